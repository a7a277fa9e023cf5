"""The shapes of a paper in JSON: flat records, CSL-JSON, arXiv's metadata and OpenAlex's works."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from rag.readers.authors import given_first
from rag.readers.columns import column_name, entry_from_columns, field_of
from rag.readers.entries import Broken, Entry
from rag.readers.identifiers import find_arxiv_id

_WRAPPERS = ("results", "items", "papers", "records", "works", "references", "data", "message")
_NAME_PARTS = (
    "given",
    "firstName",
    "dropping-particle",
    "non-dropping-particle",
    "family",
    "lastName",
    "suffix",
)
_TEXT_KEYS = ("literal", "name", "display_name", "tag", "term", "raw")


def entries_from_json(value: Any, where: str) -> Iterator[Entry | Broken]:
    """One record, or each record of a list or of a page of results."""
    if isinstance(value, list):
        for number, item in enumerate(value, 1):
            yield from entries_from_json(item, f"{where}, record {number}")
        return
    if not isinstance(value, dict):
        yield Broken(where, "not a JSON object with a title or an abstract")
        return
    item = {column_name(key): field for key, field in value.items()}
    if not any(field_of(name) in ("title", "abstract") for name in item):
        for name in _WRAPPERS:
            if isinstance(item.get(name), dict | list):
                yield from entries_from_json(item[name], where)
                return
    entry = _flat(item, where)
    if "authorships" in item or "abstractinvertedindex" in item:
        entry = _openalex(entry, item)
    elif "categories" in item or "entryid" in item or "arxiv.org/" in entry.key:
        entry = _arxiv(entry, item)
    yield entry


def _flat(item: dict[str, Any], where: str) -> Entry:
    cells = {name: _text(value) for name, value in item.items() if field_of(name)}
    lists = {name: value for name, value in item.items() if isinstance(value, list)}
    for name, values in lists.items():
        if field_of(name) == "abstract":
            cells[name] = " ".join(map(_text, values))
        elif field_of(name) == "tags":
            cells[name] = "".join(f"{_text(tag)};" for tag in values)
    entry = entry_from_columns(cells, where)
    people = next((v for name, v in lists.items() if field_of(name) == "authors" and v), None)
    return replace(entry, authors=[_person(person) for person in people]) if people else entry


def _text(value: Any) -> str:
    """The text of a value, or of the first item of a list, or of an object that names a thing."""
    if isinstance(value, list):
        return _text(value[0]) if value else ""
    if isinstance(value, dict):
        keys = ("date-parts", *_TEXT_KEYS)
        return next((text for key in keys if (text := _text(value.get(key)))), "")
    return value if isinstance(value, str) else ""


def _person(person: Any) -> str:
    if not isinstance(person, dict):
        return given_first(_text(person))
    return " ".join(filter(None, (_text(person.get(key)) for key in _NAME_PARTS))) or _text(person)


def _dig(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _openalex(entry: Entry, work: dict[str, Any]) -> Entry:
    index = work.get("abstractinvertedindex")
    words = sorted(
        # Positions are digits, so the shorter is the smaller.
        (len(position), position, word)
        for word, positions in (index.items() if isinstance(index, dict) else ())
        for position in map(_text, _items(positions))
    )
    location = work.get("primarylocation")
    return replace(
        entry,
        key=entry.key.removeprefix("https://openalex.org/"),
        abstract=entry.abstract or " ".join(word for _, _, word in words),
        authors=[
            _text(_dig(author, "author") or _dig(author, "raw_author_name"))
            for author in _items(work.get("authorships"))
        ],
        venue=_text(
            _dig(location, "source") or _dig(location, "raw_source_name") or work.get("hostvenue")
        ),
        url=_text(_dig(location, "landing_page_url")) or entry.key,
    )


def _arxiv(entry: Entry, item: dict[str, Any]) -> Entry:
    source = _text(item.get("entryid")) or _text(item.get("id"))
    arxiv_id = find_arxiv_id(source)
    if arxiv_id is None:
        return entry
    parsed = [list(map(_text, _items(name))) for name in _items(item.get("authorsparsed"))]
    versions = _items(item.get("versions"))
    return replace(
        entry,
        key=arxiv_id if entry.key in ("", source) and "arxiv.org/" in source else entry.key,
        # Each name is [family, given, suffix], and affiliations may follow.
        authors=[" ".join([*name[1:2], *name[:1], *name[2:3]]) for name in parsed] or entry.authors,
        date=entry.date or (_text(_dig(versions[0], "created")) if versions else ""),
        arxiv=arxiv_id,
        url=entry.url or f"https://arxiv.org/abs/{arxiv_id}",
        tags=entry.tags if "tags" in item else [c for tag in entry.tags for c in tag.split()],
    )
