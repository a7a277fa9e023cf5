"""An open library: its catalogue, keyword search and vector search."""

from __future__ import annotations

import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from rag.errors import UsageError
from rag.library.catalog import EACH, array, condition, paper_from
from rag.library.database import Database, explained
from rag.library.embedding import (
    BATCH,
    PassageEmbedder,
    embed_pending,
    matrix,
    paper_of,
    pending_ids,
    require_embedder,
)
from rag.library.folder_index import FolderIndex
from rag.library.server_index import ServerIndex
from rag.records import NO_FILTERS, Filters, Paper

if TYPE_CHECKING:
    from rag.library.embedding import Vectors

_log = logging.getLogger(__name__)
# Reading and scoring this many vectors from SQLite costs about as much as one result from Chroma.
_EXACT_PER_RESULT = 4


class Store:
    """Safe to share between threads. Every call sees what other processes have written."""

    def __init__(
        self, database: Database, embedder: PassageEmbedder, index: FolderIndex | ServerIndex
    ) -> None:
        self.database = database
        self.embedder = embedder
        self.index = index
        self.folder = database.folder

    @classmethod
    def open(
        cls,
        folder: Path,
        embedder: PassageEmbedder,
        *,
        create: bool = False,
        chroma_url: str | None = None,
    ) -> Store:
        if chroma_url and not chroma_url.startswith(("http://", "https://")):
            raise UsageError(
                f"{chroma_url!r} is not a server's URL. Give one such as http://127.0.0.1:8000."
            )
        database = Database.open(folder.resolve(), create=create)
        index = ServerIndex(database, chroma_url) if chroma_url else FolderIndex(database)
        return cls(database, embedder, index)

    def close(self) -> None:
        self.index.close()
        self.database.close()

    def warm(self) -> None:
        """Import and open Chroma ahead of the first search."""
        for blob in self.database.column("SELECT vector FROM passages LIMIT 1"):
            self.index.nearest(matrix([blob])[0], 1)

    def version(self) -> int:
        """A number that grows whenever papers or vectors change."""
        return int(self.database.value("SELECT changes FROM library"))

    def papers(self, filters: Filters = NO_FILTERS) -> list[Paper]:
        """In import order."""
        where, values = condition(filters)
        rows = self.database.rows(f"SELECT * FROM papers WHERE {where} ORDER BY n", values)
        return [paper_from(row) for row in rows]

    def count(self, filters: Filters = NO_FILTERS) -> int:
        where, values = condition(filters)
        return int(self.database.value(f"SELECT count(*) FROM papers WHERE {where}", values))

    def get(self, ids: Iterable[str]) -> list[Paper]:
        """In the order asked, leaving out any that the library does not have."""
        wanted = list(ids)
        rows = self.database.rows(f"SELECT * FROM papers WHERE id IN {EACH}", [array(wanted)])
        found = {row["id"]: paper_from(row) for row in rows}
        return [found[paper_id] for paper_id in wanted if paper_id in found]

    def find(self, id_or_key: str) -> Paper | None:
        """The paper with this id, else the first that ever had this citation key."""
        rows = self.database.rows("SELECT * FROM papers WHERE id = ?", [id_or_key])
        rows = rows or self.database.rows(
            """SELECT papers.* FROM keys JOIN papers ON n = paper WHERE keys.key = ? COLLATE NOCASE
            ORDER BY keys.key != ?, n LIMIT 1""",
            [id_or_key, id_or_key],
        )
        return paper_from(rows[0]) if rows else None

    def venues(self) -> dict[str, int]:
        return self._facet("venue")

    def authors(self) -> dict[str, int]:
        return self._facet("author")

    def tags(self) -> dict[str, int]:
        return self._facet("tag")

    def years(self) -> dict[int, int]:
        sql = "SELECT year, count(*) FROM papers WHERE year IS NOT NULL GROUP BY 1 ORDER BY 1"
        return {row[0]: row[1] for row in self.database.rows(sql)}

    def _facet(self, kind: str) -> dict[str, int]:
        """Commonest first. Spellings that a filter cannot tell apart count as one."""
        sql = """SELECT min(value), count(*) FROM facets WHERE kind = ?
            GROUP BY folded ORDER BY 2 DESC, 1"""
        return {row[0]: row[1] for row in self.database.rows(sql, [kind])}

    def keyword_search(
        self,
        terms: Sequence[str],
        *,
        k: int,
        filters: Filters = NO_FILTERS,
        title_weight: float = 1.0,
    ) -> list[tuple[str, float]]:
        """Ids and BM25 scores of the best papers with any term. One with spaces is a phrase."""
        if not terms:
            return []
        where, values = condition(filters)
        allowed = (
            "1" if filters == NO_FILTERS else f"+rowid IN (SELECT n FROM papers WHERE {where})"
        )
        rows = self.database.rows(
            f"""SELECT id, score FROM (
                SELECT rowid AS n, -bm25(stems, ?, 1.0) AS score FROM stems
                WHERE stems MATCH ? AND {allowed} ORDER BY score DESC, n LIMIT ?
            ) JOIN papers USING (n) ORDER BY score DESC, n""",
            [title_weight, " OR ".join(map(_phrase, terms)), *values, k],
        )
        return [(row["id"], row["score"]) for row in rows]

    def frequency(self, term: str) -> int:
        """How many papers have this term or phrase."""
        sql = "SELECT count(*) FROM stems WHERE stems MATCH ?"
        return int(self.database.value(sql, [_phrase(term)]))

    def words(self) -> list[str]:
        """Every word of the titles and abstracts, in lower case and without accents."""
        return self.database.column("SELECT term FROM vocabulary")

    def vectors(self, ids: Iterable[str]) -> dict[str, Vectors]:
        """Each paper's passage vectors, as rows."""
        wanted = list(ids)
        require_embedder(self.database, self.embedder)
        embed_pending(self.database, self.embedder, wanted)
        blobs = defaultdict(list)
        for passage, vector in self._passages(Filters(papers=tuple(wanted))) if wanted else ():
            blobs[paper_of(passage)].append(vector)
        return {paper: matrix(blobs[paper]) for paper in wanted if paper in blobs}

    def vector_search(
        self, vector: Vectors, *, k: int, filters: Filters = NO_FILTERS
    ) -> list[tuple[str, float]]:
        """Ids of the `k` nearest papers, each with the cosine of its best passage."""
        self._finish_embedding()
        total = self.database.value("SELECT count(*) FROM passages")
        allowed = None
        if filters != NO_FILTERS:
            where, values = condition(filters)
            allowed = set(self.database.column(f"SELECT id FROM papers WHERE {where}", values))
        matching = self.count() if allowed is None else len(allowed)
        k = min(k, matching)
        if k <= 0 or not total:
            return []
        count = 2 * k * max(total, matching) // matching
        while allowed is None or count * _EXACT_PER_RESULT < matching:
            found = self.index.nearest(vector, min(count, total))
            best = _best(hit for hit in found if allowed is None or paper_of(hit[0]) in allowed)
            if len(best) >= k:
                return best[:k]
            if count >= total:
                break
            count *= 4
        return self._exact_search(vector, filters)[:k]

    def _exact_search(self, vector: Vectors, filters: Filters) -> list[tuple[str, float]]:
        """For a narrow filter, whose papers a graph search would mostly pass by."""
        if not (passages := self._passages(filters)):
            return []
        ids, blobs = zip(*passages, strict=True)
        return _best(zip(ids, (matrix(blobs) @ vector).tolist(), strict=True))

    def _passages(self, filters: Filters) -> list[tuple[str, bytes]]:
        where, values = condition(filters)
        sql = f"""SELECT passages.id, vector FROM papers JOIN passages ON paper = n
            WHERE {where} ORDER BY n, start"""
        return [(row[0], row[1]) for row in self.database.rows(sql, values)]

    def import_lock(self) -> FileLock:
        """Held by the import that is running, which embeds the papers that it lands."""
        return FileLock(self.folder / "import.lock")

    def _finish_embedding(self) -> None:
        """Embed what an interrupted import, or the sample's first opening, left without vectors."""
        require_embedder(self.database, self.embedder)
        if not pending_ids(self.database):
            return
        with explained(self.folder), FileLock(self.folder / "embed.lock"):
            try:
                with self.import_lock().acquire(timeout=0):
                    ids = pending_ids(self.database)
            except Timeout:
                return
            if len(ids) > BATCH:
                _log.warning("Embedding %d papers left by an interrupted import.", len(ids))
            embed_pending(self.database, self.embedder, ids)


def _phrase(term: str) -> str:
    """Quoted, so that FTS5 reads nothing in it as syntax."""
    return '"{}"'.format(term.replace('"', " ").replace("\0", " "))


def _best(passages: Iterable[tuple[str, float]]) -> list[tuple[str, float]]:
    """Each paper once, with its best passage's score, best first."""
    best: dict[str, float] = {}
    for passage, cosine in sorted(passages, key=lambda hit: (-hit[1], hit[0])):
        best.setdefault(paper_of(passage), cosine)
    return list(best.items())
