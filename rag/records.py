"""The frozen data types that pass between the parts."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

Status = Literal["answered", "not_stated", "not_found"]
Origin = Literal["generated", "quoted", "catalog"]
YesNo = Literal["yes", "no", "unclear"]
Verdict = Literal["supported", "contradicted", "not_stated"]


class Span(NamedTuple):
    """String offsets into a paper's `text`."""

    start: int
    end: int


@dataclass(frozen=True, kw_only=True)
class Record:
    """One entry of a user's file, cleaned, and the place it was read from."""

    file: str
    where: str
    key: str | None = None
    title: str | None = None
    text: str = ""
    authors: tuple[str, ...] = ()
    year: int | None = None
    venue: str | None = None
    doi: str | None = None
    arxiv_id: str | None = None
    url: str | None = None
    tags: tuple[str, ...] = ()


@dataclass(frozen=True)
class Problem:
    """A record or file that was skipped, and why."""

    file: str
    where: str
    reason: str


@dataclass(frozen=True, kw_only=True)
class Paper:
    """A paper in a library. Without a `title`, its `label` is derived from the abstract."""

    id: str
    label: str
    text: str
    key: str | None = None
    title: str | None = None
    authors: tuple[str, ...] = ()
    year: int | None = None
    venue: str | None = None
    doi: str | None = None
    url: str | None = None
    tags: tuple[str, ...] = ()


@dataclass(frozen=True)
class Receipt:
    """What became of each record of an import. The tuples of text hold paper ids."""

    added: tuple[str, ...] = ()
    updated: tuple[str, ...] = ()
    duplicates: tuple[str, ...] = ()
    no_abstract: tuple[str, ...] = ()
    problems: tuple[Problem, ...] = ()

    @property
    def read(self) -> int:
        return len(self.added) + len(self.updated) + len(self.duplicates) + len(self.problems)


@dataclass(frozen=True, kw_only=True)
class Filters:
    """Limits on which papers count. Years are inclusive; `papers` holds ids."""

    year_from: int | None = None
    year_to: int | None = None
    venue: str | None = None
    author: str | None = None
    tag: str | None = None
    papers: tuple[str, ...] = ()


NO_FILTERS = Filters()


@dataclass(frozen=True)
class Hit:
    """A search result, with its best sentence unless the paper has no abstract."""

    paper: Paper
    score: float
    sentence: Span | None = None


@dataclass(frozen=True)
class Citation:
    """Whole sentences of the source numbered `source`."""

    source: int
    start: int
    end: int


@dataclass(frozen=True)
class Source:
    n: int
    paper: Paper


@dataclass(frozen=True)
class Claim:
    """One sentence of an answer. In a summary, `theme` heads the paragraph it belongs to."""

    text: str
    origin: Origin
    citations: tuple[Citation, ...] = ()
    theme: str | None = None


@dataclass(frozen=True)
class Seconds:
    """Times from receiving the question, with models loaded."""

    evidence: float
    first_claim: float | None
    total: float


@dataclass(frozen=True)
class Coverage:
    """How many of the matching papers an answer covers. `rest` holds the others, best first."""

    shown: int
    total: int
    exact: bool
    rest: tuple[Paper, ...] = ()


@dataclass(frozen=True)
class Evidence:
    """What was found for a question, known before any sentence is written."""

    sources: tuple[Source, ...]
    sentences: tuple[Citation, ...] = ()
    interpreted: str | None = None
    filters: Filters = NO_FILTERS


@dataclass(frozen=True, kw_only=True)
class Answer:
    """An answer or a summary.

    `message` says why it was declined. `interpreted` says what a follow-up or a misspelt word
    was taken to mean. `filters` includes those read from the question's words.
    """

    question: str
    status: Status
    seconds: Seconds
    verdict: YesNo | None = None
    claims: tuple[Claim, ...] = ()
    sources: tuple[Source, ...] = ()
    message: str | None = None
    interpreted: str | None = None
    filters: Filters = NO_FILTERS
    coverage: Coverage | None = None


# An answer streams as one Evidence, then each Claim as it passes the check, then the Answer.
Event = Evidence | Claim | Answer


@dataclass(frozen=True)
class Check:
    """Whether the library supports one sentence of a draft; `reason` says why not."""

    claim: str
    verdict: Verdict
    citations: tuple[Citation, ...] = ()
    sources: tuple[Source, ...] = ()
    reason: str | None = None
    unknown_keys: tuple[str, ...] = ()


@dataclass(frozen=True)
class Row:
    """One paper's line of a comparison: a claim for each column, `None` where not stated."""

    source: Source
    cells: tuple[Claim | None, ...]


DEFAULT_COLUMNS = ("Problem", "Method", "Result")


@dataclass(frozen=True)
class Table:
    columns: tuple[str, ...]
    rows: tuple[Row, ...]


@dataclass(frozen=True)
class Progress:
    """How far a long step has come. `total` is `None` where it cannot be counted."""

    step: str
    done: int = 0
    total: int | None = None
    unit: Literal["papers", "bytes"] = "papers"


OnProgress = Callable[[Progress], None]


def ignore_progress(progress: Progress) -> None:
    """The default listener."""


@dataclass(frozen=True, kw_only=True)
class ModelState:
    """A model of the catalogue, or the user's own, and how near it is to answering."""

    name: str
    role: str
    repo: str | None
    path: Path
    active: bool
    state: Literal["missing", "downloading", "present", "loading", "ready"]
    licence: str | None = None
    download_mb: int | None = None
    note: str | None = None
