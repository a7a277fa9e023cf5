"""When two records are the same paper."""

import hashlib
import json
import re
from difflib import SequenceMatcher

from rag.library.folding import folded_words
from rag.records import Record

_ARXIV_DOI = "10.48550/arxiv."
_MIN_ABSTRACT_LETTERS = 30
# What databases put in place of an abstract is short, and says so.
_MAX_PLACEHOLDER_WORDS = 50
_PLACEHOLDER = re.compile(
    r"\b(no|without|not have|not contain|not include) (an )?(abstract|summary)\b"
    r"|\b(abstract|summary)( \w+){0,5} (unavailable|not (available|provided|required))\b"
    r"|\ball rights reserved\b"
)
# One editor writes several of these in a year, so such a title identifies nothing.
_SECTION_TITLE = re.compile(
    r"(guest |editors? |editor s |authors? |author s )?"
    r"(editorial|introduction|preface|foreword|erratum|errata|corrigendum|correction|retraction"
    r"|reply|response|comment|commentary|discussion|letters?( to the editor| from the editor)?"
    r"|note|book reviews?|reviews?|obituary|news|in this issue|from the editors?|untitled)"
)
_NUMERAL = re.compile(r"\d+|[ivx]{1,4}")
_FILLER = frozenset({"a", "an", "and", "for", "in", "of", "on", "the", "to", "via", "with"})
_SUFFIXES = frozenset({"jr", "sr", "ii", "iii"})


def digest(*parts: object) -> bytes:
    return hashlib.sha256(json.dumps(parts).encode()).digest()[:16]


def fingerprint(record: Record) -> bytes:
    """Equal for records that agree in every field, whichever file they came from."""
    return digest(
        *(record.key, record.title, record.text, record.authors, record.year),
        *(record.venue, record.doi, record.arxiv_id, record.url, record.tags),
    )


def marks(record: Record) -> list[bytes]:
    """A digest for each way in which the record names a paper, surest first."""
    names = {
        "doi": _doi(record),
        "arxiv": _arxiv_id(record),
        "abstract": real_abstract(record.text),
        "title": _title_year_author(record),
    }
    return [digest(kind, name) for kind, name in names.items() if name]


def real_abstract(text: str) -> str | None:
    """The letters and digits of an abstract, unless it is only a placeholder."""
    words = folded_words(text)
    if len(words) <= _MAX_PLACEHOLDER_WORDS and _PLACEHOLDER.search(" ".join(words)):
        return None
    letters = "".join(words)
    return letters if len(letters) >= _MIN_ABSTRACT_LETTERS else None


def conflict(one: Record, other: Record) -> bool:
    """Whether something says that these are different papers."""
    for identifier in (_doi, _arxiv_id):
        first, second = identifier(one), identifier(other)
        if first and second and first != second:
            return True
    return bool(one.title and other.title and _plainly_different(one.title, other.title))


def _doi(record: Record) -> str:
    return (record.doi or "").lower()


def _arxiv_id(record: Record) -> str:
    doi = _doi(record)
    from_doi = doi.removeprefix(_ARXIV_DOI) if doi.startswith(_ARXIV_DOI) else ""
    return re.sub(r"v\d+$", "", (record.arxiv_id or from_doi).lower())


def _title_year_author(record: Record) -> str | None:
    title = folded_words(record.title or "")
    surname = _surname(record.authors[0]) if record.authors else None
    if not (title and record.year and surname) or _SECTION_TITLE.fullmatch(" ".join(title)):
        return None
    return f"{''.join(title)} {record.year} {surname}"


def _surname(author: str) -> str | None:
    """The last word of the family name in "Ada van Dam", "van Dam, A." or "van Dam AB"."""
    name, comma, _ = author.partition(",")
    if not comma:
        name = re.sub(r"(?<=[^\sA-Z.])( ([A-Z]\.?-?){1,3})+$", "", name)
    words = [word for word in folded_words(name) if word not in _SUFFIXES]
    return words[-1] if words else None


def _plainly_different(one: str, other: str) -> bool:
    """A dropped subtitle or a slip of spelling is no difference; "Part II" for "Part I" is."""
    first, second = folded_words(one), folded_words(other)
    if "".join(first) == "".join(second):
        return False
    few, many = sorted((set(first) - _FILLER, set(second) - _FILLER), key=len)
    if all(any(map(_NUMERAL.fullmatch, own)) for own in (few - many, many - few)):
        return True
    if few and len(few & many) >= 0.75 * len(few):
        return False
    # Matching takes quadratic time, and no real title is longer than this.
    letters = "".join(first)[:500], "".join(second)[:500]
    return SequenceMatcher(None, *letters, autojunk=False).ratio() < 0.9
