"""Putting records into SQLite, so that each paper is there once."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import count

from rag.library.catalog import array, facets
from rag.library.database import Database
from rag.library.folding import fold
from rag.library.identity import conflict, digest, fingerprint, marks, real_abstract
from rag.records import Problem, Receipt, Record
from rag.text.labels import derive_label

_PLAIN_FIELDS = ("key", "title", "text", "year", "venue", "doi", "arxiv_id", "url")
_COLUMNS = ", ".join((*_PLAIN_FIELDS, "authors", "tags", "label"))
_SLOTS = ", ".join("?" * (len(_PLAIN_FIELDS) + 3))
_MARKED = "SELECT papers.* FROM marks JOIN papers ON n = paper WHERE mark = ? ORDER BY paper"


class Merger:
    """Lands the records of one import, batch by batch, and keeps its receipt."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._outcomes: dict[str, list[str]] = defaultdict(list)
        self._problems: list[Problem] = []
        self._places: dict[tuple[str, bytes], dict[str, int]] = defaultdict(dict)

    def land(self, items: Iterable[Record | Problem]) -> None:
        """Save these in one transaction. Their vectors are still to be made."""
        with self._database.transaction():
            outcomes = set()
            for item in items:
                if isinstance(item, Problem):
                    self._problems.append(item)
                elif not (item.title or item.text.strip()):
                    self._problems.append(
                        Problem(item.file, item.where, "no title and no abstract")
                    )
                else:
                    outcome, paper_id = self._land(item)
                    outcomes.add(outcome)
                    self._outcomes[outcome].append(paper_id)
                    if outcome != "duplicates" and not self._has_text(item, paper_id):
                        self._outcomes["no_abstract"].append(paper_id)
            if outcomes - {"duplicates"}:
                self._database.note_change(passages="updated" in outcomes)

    def receipt(self) -> Receipt:
        return Receipt(
            added=tuple(self._outcomes["added"]),
            updated=tuple(self._outcomes["updated"]),
            duplicates=tuple(self._outcomes["duplicates"]),
            no_abstract=tuple(self._outcomes["no_abstract"]),
            problems=tuple(self._problems),
        )

    def _has_text(self, record: Record, paper_id: str) -> bool:
        sql = "SELECT text FROM papers WHERE id = ?"
        return bool(record.text or self._database.value(sql, [paper_id]))

    def _land(self, record: Record) -> tuple[str, str]:
        seen = self._seen_mark(record)
        if rows := self._database.rows(_MARKED, [seen]):
            return "duplicates", rows[0]["id"]
        names = marks(record)
        row = self._match(record, names)
        if row is None:
            outcome, paper_id = "added", self._new_id(names[0] if names else seen, seen)
            n = self._insert(paper_id, record)
        else:
            paper_id, n, known = row["id"], row["n"], _record_from(row)
            merged = _merge(known, record)
            outcome = "duplicates" if merged == known else "updated"
            if merged != known:
                self._update(n, merged)
                names += marks(merged)
        for mark in (seen, *names):
            self._database.rows("INSERT OR IGNORE INTO marks VALUES (?, ?)", [mark, n])
        if record.key:
            self._database.rows("INSERT OR IGNORE INTO keys VALUES (?, ?)", [record.key, n])
        return outcome, paper_id

    def _seen_mark(self, record: Record) -> bytes:
        """Recognises this very record next time, though nothing in it may identify a paper.

        A file's second bare "Editorial" is told from its first by counting.
        """
        mark = fingerprint(record)
        places = self._places[record.file, mark]
        repeat = places.setdefault(record.where, len(places))
        return digest(mark.hex(), repeat) if repeat else mark

    def _match(self, record: Record, names: list[bytes]) -> sqlite3.Row | None:
        for mark in names:
            for row in self._database.rows(_MARKED, [mark]):
                if not conflict(_record_from(row), record):
                    return row
        return None

    def _new_id(self, name: bytes, seen: bytes) -> str:
        mark, salt = name, count()
        while self._database.value("SELECT 1 FROM papers WHERE id = ?", [mark.hex()[:12]]):
            mark = digest(seen.hex(), next(salt))
        return mark.hex()[:12]

    def _insert(self, paper_id: str, record: Record) -> int:
        sql = f"INSERT INTO papers (id, {_COLUMNS}) VALUES (?, {_SLOTS})"
        self._database.rows(sql, [paper_id, *_values(record)])
        n: int = self._database.value("SELECT last_insert_rowid()")
        self._add_facets(n, record)
        return n

    def _update(self, n: int, record: Record) -> None:
        sql = f"UPDATE papers SET ({_COLUMNS}) = ({_SLOTS}) WHERE n = ?"
        self._database.rows(sql, [*_values(record), n])
        self._add_facets(n, record)

    def _add_facets(self, n: int, record: Record) -> None:
        sql = "INSERT OR IGNORE INTO facets (paper, kind, folded, value) VALUES (?, ?, ?, ?)"
        for facet in facets(record.venue, record.authors, record.tags):
            self._database.rows(sql, [n, *facet])


def _values(record: Record) -> list[object]:
    plain = [getattr(record, field) for field in _PLAIN_FIELDS]
    label = record.title or derive_label(record.text)
    return [*plain, array(record.authors), array(record.tags), label]


def _record_from(row: sqlite3.Row) -> Record:
    return Record(
        file="",
        where="",
        authors=tuple(json.loads(row["authors"])),
        tags=tuple(json.loads(row["tags"])),
        **{field: row[field] for field in _PLAIN_FIELDS},
    )


def _merge(known: Record, new: Record) -> Record:
    """The known paper, with what it lacked. A real abstract is never replaced."""
    gained = {
        field: getattr(new, field)
        for field in (*_PLAIN_FIELDS, "authors")
        if getattr(new, field) and not getattr(known, field)
    }
    if real_abstract(new.text) and not real_abstract(known.text):
        gained["text"] = new.text
    tagged = {fold(tag) for tag in known.tags}
    tags = (*known.tags, *(tag for tag in new.tags if fold(tag) not in tagged))
    return replace(known, tags=tags, **gained)
