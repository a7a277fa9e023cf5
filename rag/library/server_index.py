"""The vector index on a Chroma server, one collection for each library."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from filelock import FileLock

from rag.errors import RagError
from rag.library.chroma import ChromaFault, Collection
from rag.library.database import Database, explained
from rag.library.identity import digest
from rag.library.probing import probe, state
from rag.records import OnProgress, ignore_progress

if TYPE_CHECKING:
    from rag.library.embedding import Vectors


class ServerIndex:
    def __init__(self, database: Database, url: str) -> None:
        self._database = database
        self._url = url.rstrip("/")
        self._collection: Collection | None = None

    def nearest(self, vector: Vectors, count: int) -> list[tuple[str, float]]:
        with self._current(ignore_progress) as collection:
            return collection.nearest(vector, count)

    def catch_up(self, on_progress: OnProgress, *, rebuild: bool = False) -> None:
        with self._current(on_progress, rebuild=rebuild):
            pass

    def fault(self) -> str | None:
        """What is wrong with the index. One that is merely behind is brought up to date."""
        with self._current(ignore_progress) as collection:
            try:
                probe(collection, self._database, collection.attach()["stamp"], thorough=True)
            except ChromaFault as fault:
                return str(fault)
        return None

    def close(self) -> None:
        collection, self._collection = self._collection, None
        if collection:
            collection.close()

    @contextmanager
    def _current(self, on_progress: OnProgress, *, rebuild: bool = False) -> Iterator[Collection]:
        folder = self._database.folder
        with explained(folder), FileLock(folder / "index.lock"):
            try:
                self._collection = self._collection or Collection.on_server(self._url, self._name())
                notes, target = self._collection.attach(), state(self._database)
                if rebuild or notes.get("recipe") not in (None, target["recipe"]):
                    self._collection.clear()
                if rebuild or notes != target:
                    self._collection.mirror(self._database, on_progress)
                    self._collection.note(target)
                yield self._collection
            except ChromaFault as fault:
                self.close()
                raise RagError(
                    f"The Chroma server at {self._url} failed: {fault}. Your papers are kept, and "
                    "its index catches up when it is back. Start it, or leave out --chroma-url."
                ) from fault

    def _name(self) -> str:
        """The folder counts too, because a copy of a library is another library."""
        identity = self._database.value("SELECT identity FROM library")
        return f"abstract-rag-{digest(identity, str(self._database.folder)).hex()}"
