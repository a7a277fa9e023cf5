"""CSV in which no cell runs as a formula."""

import csv
import io
import re
from collections.abc import Iterator, Sequence

from rag.export import document, wording
from rag.export.document import Exportable
from rag.plain import one_line
from rag.records import Answer, Paper, Table

_Row = Sequence[str | int | None]

# Without this mark, Excel reads the file in the system's legacy encoding.
_BYTE_ORDER_MARK = "\ufeff"
# https://owasp.org/www-community/attacks/CSV_Injection. Where the list separator is a semicolon,
# a spreadsheet starts a new cell after one, whatever the quotes say.
_FORMULA_START = re.compile(r"^(?=\s*[=+\-@＝＋－＠])|(?<=;)(?=\"*[=+\-@])")


def to_csv(item: Exportable) -> str:
    if isinstance(item, Answer):
        rows = _answer(item)
    elif isinstance(item, Table):
        rows = _table(item)
    else:
        rows = _papers(item)
    text = io.StringIO()
    csv.writer(text).writerows([_inert(cell) for cell in row] for row in rows)
    return _BYTE_ORDER_MARK + text.getvalue()


def _answer(answer: Answer) -> Iterator[_Row]:
    """A row for each sentence and paper that it cites."""
    yield ("question", "theme", "sentence", "origin", "paper", "key", "id", "evidence")
    for claim in answer.claims:
        start = (answer.question, claim.theme, claim.text, claim.origin)
        sources = wording.cited_sources(claim.citations, answer.sources)
        for source in sources:
            evidence = " ".join(wording.cited_sentences(source, claim.citations))
            yield (*start, *_identity(source.paper), evidence)
        if not sources:
            yield (*start, None, None, None, None)
    for remark in document.remarks(answer):
        yield (answer.question, None, remark, "remark", None, None, None, None)


def _table(table: Table) -> Iterator[_Row]:
    yield ("paper", "key", "id", *table.columns, *(f"evidence: {name}" for name in table.columns))
    for row in table.rows:
        evidence = (
            " ".join(wording.cited_sentences(row.source, cell.citations)) if cell else None
            for cell in row.cells
        )
        yield (*_identity(row.source.paper), *map(wording.describe_cell, row.cells), *evidence)


def _papers(papers: Sequence[Paper]) -> Iterator[_Row]:
    yield (
        *("key", "id", "title", "label", "authors", "year"),
        *("venue", "doi", "url", "tags", "abstract"),
    )
    for paper in papers:
        yield (
            *(paper.key, paper.id, paper.title, paper.label, "; ".join(paper.authors), paper.year),
            *(paper.venue, paper.doi, paper.url, "; ".join(paper.tags), paper.text),
        )


def _identity(paper: Paper) -> _Row:
    return (wording.describe_label(paper), paper.key, paper.id)


def _inert(cell: str | int | None) -> str:
    return "" if cell is None else _FORMULA_START.sub("'", one_line(str(cell)))
