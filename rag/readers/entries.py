"""What every format's reader yields, and how that becomes a cleaned record."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rag.errors import RagError
from rag.readers import limits
from rag.readers.identifiers import find_arxiv_id, find_doi, find_url, find_year
from rag.records import Problem, Record
from rag.text.clean import clean, tidy

_PLACEHOLDER = re.compile(
    r"\W*(?:n/?a|nan|null|none|(?:no )?abstract(?: is)?(?: not| un)? ?(?:available|provided|found)?"
    r"|\[?no (?:author name|title) (?:available|found)|)\W*",
    re.IGNORECASE,
)
_ABSTRACT_LABEL = re.compile(
    r"^(?:(?:Abstract|ABSTRACT) ?[:.—–] ?|ABSTRACT |Abstract (?=(?:We|The) ))"
)
_KEY_IN_NOTE = re.compile(r"\bCitation Key: *(\S+)", re.IGNORECASE)
_DOI_IN_NOTE = re.compile(r"^DOI: *(\S+)", re.IGNORECASE | re.MULTILINE)
_ARXIV_IN_NOTE = re.compile(r"^(?:_eprint|arXiv(?: ID)?): *(\S+)", re.IGNORECASE | re.MULTILINE)


class Unreadable(RagError):
    """The rest of a file cannot be read, for the reason given."""

    def __init__(self, reason: str, where: str = "whole file") -> None:
        super().__init__(reason)
        self.where = where


@dataclass(frozen=True)
class Broken:
    """One entry that could not be parsed."""

    where: str
    reason: str


@dataclass(frozen=True, kw_only=True)
class Entry:
    """One entry as its file spells it, but for `authors`, which have the given name first.

    `note` is Zotero's "Extra" field, where it puts what a format has no field for.
    """

    where: str
    key: str = ""
    title: str = ""
    abstract: str = ""
    authors: Sequence[str] = ()
    date: str = ""
    venue: str = ""
    doi: str = ""
    arxiv: str = ""
    url: str = ""
    tags: Sequence[str] = ()
    note: str = ""
    bibtex: bool = False


class Parsed(NamedTuple):
    """An entry and its file's name, not yet cleaned."""

    file: str
    entry: Entry | Broken


def to_record(parsed: Parsed) -> Record | Problem:
    file, entry = parsed
    if isinstance(entry, Broken):
        return Problem(file, entry.where, entry.reason)
    if reason := _over_limit(entry):
        return Problem(file, entry.where, reason)

    def readable(raw: str) -> str:
        text = clean(raw, bibtex=entry.bibtex)
        return "" if len(text) < 50 and _PLACEHOLDER.fullmatch(text) else text

    title, text = readable(entry.title), _ABSTRACT_LABEL.sub("", readable(entry.abstract))
    if not title and not text:
        return Problem(file, entry.where, "no title and no abstract")
    url, venue = find_url(entry.url), readable(entry.venue)
    doi = find_doi(entry.doi or _noted(_DOI_IN_NOTE, entry), url)
    return Record(
        file=file,
        where=entry.where,
        key=tidy(_noted(_KEY_IN_NOTE, entry) or entry.key) or None,
        title=title or None,
        text=text,
        authors=tuple(name for name in map(readable, entry.authors) if name),
        year=find_year(entry.date),
        venue=venue or None,
        doi=doi,
        arxiv_id=find_arxiv_id(entry.arxiv or _noted(_ARXIV_IN_NOTE, entry), url, doi, venue),
        url=url,
        tags=_distinct(map(readable, entry.tags)),
    )


def split_tags(text: str) -> list[str]:
    """Commas part tags only where nothing stronger does: "Models, Biological; Animals"."""
    return re.split(r"[;\n|]" if re.search(r"[;\n|]", text.strip()) else ",", text)


def _noted(pattern: re.Pattern[str], entry: Entry) -> str:
    match = pattern.search(entry.note)
    return match[1] if match else ""


def _distinct(tags: Iterable[str]) -> tuple[str, ...]:
    first: dict[str, str] = {}
    for tag in filter(None, tags):
        first.setdefault(tag.casefold(), tag)
    return tuple(first.values())


def _over_limit(entry: Entry) -> str | None:
    others = (entry.key, entry.date, entry.venue, entry.doi, entry.url, *entry.authors, *entry.tags)
    for part, size, limit in (
        ("title", len(entry.title), limits.MAX_TITLE_CHARS),
        ("abstract", len(entry.abstract), limits.MAX_ABSTRACT_CHARS),
        ("metadata", sum(map(len, others)), limits.MAX_METADATA_CHARS),
    ):
        if size > limit:
            return f"the {part} has {size:,} characters, over the limit of {limit:,}"
    return None
