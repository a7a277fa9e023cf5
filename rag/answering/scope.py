"""Filters that a question gives in words, such as "since 2020" or "ICLR papers"."""

import re
from dataclasses import replace

from rag.answering.forms import PAPERS
from rag.library.store import Store
from rag.records import Filters

_YEAR = r"((?:19|20)\d\d)\b(?![-–]?\w)"
_PUBLISHED = r"(?:(?:that (?:were|was) |were )?(?:published|written|presented) )?"
_RANGE = re.compile(
    rf"\b{_PUBLISHED}(?:between|from|in) ((?:19|20)\d\d) ?(?:and|to|-|–|\.\.) ?{_YEAR}", re.I
)
_LIMIT = re.compile(rf"\b{_PUBLISHED}(since|after|before|until|up to) {_YEAR}", re.I)
_ONWARDS = re.compile(
    rf"\b{_PUBLISHED}(?:from|in) {_YEAR} (?:on(?:wards?)?|or later)\b(?! \w)", re.I
)
_IN_YEAR = re.compile(rf"\b{_PUBLISHED}(?:in|from) {_YEAR}|\b{_YEAR}(?= (?:\w+ )?{PAPERS}\b)", re.I)
_PERSON = r"[^\W\d_][\w'’.-]*(?: [^\W\d_][\w'’.-]*){0,3}"
_AUTHOR = re.compile(
    rf"\b{PAPERS} (?:\w+ ){{0,2}}?(?:by|from|does|did|has) (?P<name>{_PERSON})", re.I
)


def read_scope(store: Store, question: str, filters: Filters) -> tuple[str, Filters]:
    """The question without those words, and the filters narrowed by them."""
    text, first, last = _read_years(question)
    text, venue, year = _read_venue(store, text)
    text, author = _read_author(store, text)
    return " ".join(text.split()), replace(
        filters,
        year_from=max(filter(None, (filters.year_from, first, year)), default=None),
        year_to=min(filter(None, (filters.year_to, last, year)), default=None),
        venue=filters.venue or venue,
        author=filters.author or author,
    )


def _read_years(text: str) -> tuple[str, int | None, int | None]:
    if found := _RANGE.search(text):
        return _without(text, *found.span()), int(found[1]), int(found[2])
    if found := _ONWARDS.search(text):
        return _without(text, *found.span()), int(found[1]), None
    first = last = None
    while found := _LIMIT.search(text):
        word, year = found[1].lower(), int(found[2])
        if word in ("since", "after"):
            first = year + (word == "after")
        else:
            last = year - (word == "before")
        text = _without(text, *found.span())
    # "In 2019" is a filter only when it is said of papers, not of what they describe.
    if re.search(rf"\b(?:{PAPERS}|published)\b", text, re.I) and (found := _IN_YEAR.search(text)):
        first = last = int(found[1] or found[2])
        text = _without(text, *found.span())
    return text, first, last


def _read_venue(store: Store, text: str) -> tuple[str, str | None, int | None]:
    if not re.search(rf"\b(?:{PAPERS}|published)\b", text, re.I):
        return text, None, None
    for venue in sorted(store.venues(), key=len, reverse=True):
        if venue.lower() not in text.lower():
            continue
        # "Cancer" is a journal and "cancer" a topic; an acronym is a venue in any case.
        name = f"(?{'' if venue.isupper() or ' ' in venue else '-'}i:{re.escape(venue)})"
        dated = rf"{name}(?: {_YEAR})?"
        pattern = rf"\b{_PUBLISHED}(?:at|in|from) {dated}(?!\w)|\b{dated}(?= {PAPERS}\b)"
        if found := re.search(pattern, text, re.I):
            year = found[1] or found[2]
            return _without(text, *found.span()), venue, int(year) if year else None
    return text, None, None


def _read_author(store: Store, text: str) -> tuple[str, str | None]:
    if found := _AUTHOR.search(text):
        parts = found["name"].split()
        capitalised = next((n for n, part in enumerate(parts) if part.islower()), len(parts))
        # A name typed in lower case has no clear end, so the longest known one is taken.
        for length in [capitalised] if capitalised else range(len(parts), 1, -1):
            name = " ".join(parts[:length]).rstrip(".")
            by = text[: found.start("name")].lower().endswith(" by ")
            if store.count(Filters(author=name)) or (by and capitalised > 1):
                start = found.start("name") - 3 * by
                return _without(text, start, found.start("name") + len(name)), name
    return text, None


def _without(text: str, start: int, end: int) -> str:
    return re.sub(r" +(?=[?.,])|^[ ,]+", "", f"{text[:start]} {text[end:]}")
