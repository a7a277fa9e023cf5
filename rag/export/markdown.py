"""Markdown: numbered citations, then the references with the sentences cited."""

import re
from collections.abc import Iterator, Sequence

from rag.export import document, wording
from rag.export.document import Exportable
from rag.plain import one_line
from rag.records import Answer, Citation, Claim, Source, Table

# `$` is maths on GitHub and in Jupyter, `@` a citation in Pandoc.
_SPECIAL = re.compile(r"[\\`*_\[\]<>$|~#&^@{}]")
_BLOCK_START = re.compile(r"^(\d*)([-+=.):])(?=[-+=:\s]|$)")


def to_markdown(item: Exportable) -> str:
    return "\n\n".join(_blocks(item)) + "\n"


def _blocks(item: Exportable) -> Iterator[str]:
    if isinstance(item, Answer):
        yield from _answer(item)
    elif isinstance(item, Table):
        yield _table(item)
    sources, citations = document.references(item), document.citations_of(item)
    if sources:
        yield "## References"
    for source in sources:
        yield from _reference(source, citations)


def _answer(answer: Answer) -> Iterator[str]:
    yield f"# {_escape(document.heading(answer))}"
    for theme, claims in document.paragraphs(answer):
        if theme:
            yield f"## {_escape(theme)}"
        yield "\n".join(_claim(claim, answer.sources) for claim in claims)
    yield from map(_escape, document.remarks(answer))


def _table(table: Table) -> str:
    lines = [["Paper", *map(_escape, table.columns)], ["---"] * (len(table.columns) + 1)]
    for row in table.rows:
        name = f"{_escape(wording.describe_label(row.source.paper))} [{row.source.n}]"
        lines.append([name, *(_escape(wording.describe_cell(cell)) for cell in row.cells)])
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _claim(claim: Claim, sources: Sequence[Source]) -> str:
    # "[1][2]" would be read as a link to the reference named 2.
    markers = wording.markers(claim.citations).replace("][", ", ")
    return f"{_escape(wording.attributed(claim, sources))} {markers}".rstrip()


def _reference(source: Source, citations: Sequence[Citation]) -> Iterator[str]:
    paper = source.paper
    link = f"doi:{paper.doi}" if paper.doi else paper.url
    parts = (wording.describe_reference(paper), link)
    yield f"[{source.n}] {' · '.join(_escape(part) for part in parts if part)}"
    for sentence in wording.cited_sentences(source, citations):
        yield f"> {_escape(sentence)}"


def _escape(text: str) -> str:
    return _BLOCK_START.sub(r"\1\\\2", _SPECIAL.sub(r"\\\g<0>", one_line(text).strip()))
