"""A LaTeX document whose paragraphs can be lifted, citations and all, into the user's own."""

from collections.abc import Iterator

from rag.export import document, wording
from rag.export.bibtex import citation_keys, to_bibtex
from rag.export.document import Exportable
from rag.export.tex_text import fallbacks, to_tex
from rag.records import Answer, Claim, Paper, Table

_PREAMBLE = r"""\documentclass{article}
\usepackage{iftex}
\ifPDFTeX\usepackage[T1]{fontenc}\fi
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\usepackage{amsmath,amssymb,longtable}
\usepackage[margin=2.5cm]{geometry}"""


def to_latex(item: Exportable, bibliography: str) -> str:
    """`bibliography` is the name, without `.bib`, of the file that holds `to_bibtex(item)`."""
    keys = citation_keys(source.paper for source in document.references(item))
    if isinstance(item, Answer):
        blocks = list(_answer(item, keys))
    elif isinstance(item, Table):
        blocks = [_table(item, keys)]
    else:
        blocks = [_paper(paper, keys) for paper in keys] or ["No papers."]
    if keys:
        blocks.append(f"\\bibliographystyle{{unsrt}}\n\\bibliography{{{bibliography}}}")
    body = "\n\n".join(blocks)
    stand_ins = fallbacks(body + to_bibtex(item))
    preamble = [_PREAMBLE, r"\ifPDFTeX", *stand_ins, r"\fi"] if stand_ins else [_PREAMBLE]
    return "\n".join([*preamble, r"\begin{document}", "", body, "", r"\end{document}", ""])


def _answer(answer: Answer, keys: dict[Paper, str]) -> Iterator[str]:
    yield rf"\section*{{{to_tex(document.heading(answer))}}}"
    for theme, claims in document.paragraphs(answer):
        opening = [rf"\paragraph{{{to_tex(theme)}}}"] if theme else []
        yield "\n".join([*opening, *(_claim(claim, answer, keys) for claim in claims)])
    yield from map(to_tex, document.remarks(answer))
    if not document.citations_of(answer):
        yield from (_paper(paper, keys) for paper in keys)


def _claim(claim: Claim, answer: Answer, keys: dict[Paper, str]) -> str:
    text = wording.attributed(claim, answer.sources)
    cited = [keys[each.paper] for each in wording.cited_sources(claim.citations, answer.sources)]
    if not cited:
        return to_tex(text)
    stop = "." if text.endswith(".") else ""
    return rf"{to_tex(text.removesuffix('.'))}~\cite{{{','.join(cited)}}}{stop}"


def _table(table: Table, keys: dict[Paper, str]) -> str:
    count = len(table.columns) + 1
    column = rf"p{{\dimexpr\linewidth/{count}-2\tabcolsep\relax}}"
    header = [rf"\textbf{{{to_tex(name)}}}" for name in ("Paper", *table.columns)]
    lines = [rf"\begin{{longtable}}{{*{{{count}}}{{{column}}}}}", _row(header), r"\endhead"]
    for row in table.rows:
        cells = (to_tex(wording.describe_cell(cell)) for cell in row.cells)
        lines.append(_row([_paper(row.source.paper, keys), *cells]))
    return "\n".join([*lines, r"\end{longtable}"])


def _row(cells: list[str]) -> str:
    return " & ".join(rf"\raggedright {cell}" for cell in cells) + r" \tabularnewline \hline"


def _paper(paper: Paper, keys: dict[Paper, str]) -> str:
    return rf"{to_tex(wording.describe_label(paper))}~\cite{{{keys[paper]}}}"
