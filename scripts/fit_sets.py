"""The labelled questions that thresholds are fitted on, each with the library to ask."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from grade import Row, read_rows

from rag.inference.models import Models
from rag.library.importing import add
from rag.library.store import Store
from rag.readers.files import read_paths
from rag.records import Paper, Problem, Record

SETS = Path(__file__).parent / "eval"
PUBMEDQA_FITTED = 295
SMALL_PAPERS = 60


class Asked(NamedTuple):
    store: Store
    row: Row


class Sets(NamedTuple):
    """`shrunk` puts the large library's questions to small libraries, where rivals are fewer."""

    questions: list[Asked]
    shrunk: list[Asked]
    clinical: list[Asked]
    claims: list[Asked]


def load_sets(models: Models, iclr2023: Path, pubmedqa: Path, work: Path) -> Sets:
    def library(name: str, records: Iterable[Record | Problem]) -> Store:
        store = Store.open(work / name, models.embedder, create=True)
        add(store, records)
        return store

    def asked(store: Store, rows: Path) -> list[Asked]:
        return [Asked(store, row) for row in read_rows(rows)]

    records = [each for each in read_paths([iclr2023]) if isinstance(each, Record)]
    large, small = library("fit", records), library("small", records[:SMALL_PAPERS])
    questions = asked(large, SETS / "fit_questions.jsonl")
    direct = [row for _, row in questions if row["kind"] in ("fact", "yesno")]
    absent = [row for _, row in questions if row["subkind"] in ("off_topic", "not_covered")]
    needed = [each for each in records if any(holds(row["sources"], each.text) for row in direct)]
    shrunk = []
    for half in (0, 1):
        papers = needed[half::2]
        store = library(f"half-{half}", papers)
        for n, row in enumerate(direct):
            if any(holds(row["sources"], paper.text) for paper in papers):
                shrunk.append(Asked(store, row))
            elif n % 2 == 0:
                shrunk.append(Asked(store, row | {"kind": "unanswerable", "sources": []}))
        shrunk += [Asked(store, row) for row in absent[half::2]]
    questions += asked(large, SETS / "fit_named_questions.jsonl")
    clinical = library("pubmedqa", read_paths([pubmedqa / "papers.jsonl"]))
    return Sets(
        questions + asked(small, SETS / "fit_small_questions.jsonl"),
        shrunk,
        asked(clinical, pubmedqa / "questions.jsonl")[:PUBMEDQA_FITTED],
        asked(large, SETS / "fit_claims.jsonl"),
    )


def holds(phrases: Sequence[str], text: str) -> bool:
    return any(phrase.casefold() in text.casefold() for phrase in phrases)


def source_of(store: Store, row: Row) -> Paper:
    found = store.get(paper for paper, _ in store.keyword_search(row["sources"][:1], k=5))
    return next(paper for paper in found or store.papers() if holds(row["sources"], paper.text))
