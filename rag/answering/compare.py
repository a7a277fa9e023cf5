"""A table of papers by questions."""

from collections.abc import Iterator, Sequence

from rag.answering.direct import read
from rag.answering.reply import numbered
from rag.answering.targets import Target
from rag.answering.writing import restate
from rag.inference.models import Models
from rag.library.store import Store
from rag.records import DEFAULT_COLUMNS, Claim, Paper, Row, Source
from rag.retrieval.query import require_question
from rag.text.voice import contribution, problem, result

_PARTS = dict(zip(map(str.lower, DEFAULT_COLUMNS), (problem, contribution, result), strict=True))


def compare(
    store: Store, models: Models, papers: Sequence[Paper], columns: Sequence[str]
) -> Iterator[Row]:
    questions = [require_question(models.embedder, column, what="column") for column in columns]
    for source in numbered(papers):
        yield Row(source, tuple(_cell(store, models, source, question) for question in questions))


def _cell(store: Store, models: Models, source: Source, question: str) -> Claim | None:
    if part_of := _PARTS.get(question.lower()):
        span = part_of(source.paper)
        return restate(models, source, span) if span else None
    part = read(store, models, Target(source.paper, question), source, one_of_many=False)
    return next(iter(part.claims)) if part else None
