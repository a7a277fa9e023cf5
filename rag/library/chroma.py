"""The calls to Chroma, in a folder or on a server."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rag.errors import RagError
from rag.library.catalog import EACH, array
from rag.library.database import Database
from rag.library.embedding import matrix, paper_of
from rag.plain import one_line
from rag.records import OnProgress, Progress

if TYPE_CHECKING:
    from chromadb.config import Settings

    from rag.library.embedding import Vectors

# With a threshold of 1 every write reaches the HNSW files, so opening them replays no log.
# `ef_search` is set for the agreement with exact search that scripts/bench_sizing.py prints.
HNSW = {
    "space": "cosine",
    "max_neighbors": 16,
    "ef_construction": 100,
    "ef_search": 600,
    "sync_threshold": 1,
}
_WRITE_ROWS = 5000  # Chroma takes at most 5,461 in a call.
_READ_ROWS = 30_000
_GREETING_SECONDS = 5
_REQUEST_SECONDS = 120


class ChromaFault(Exception):
    """Chroma failed, or does not hold what it should."""


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, SystemExit, RagError):
        raise
    # Chroma raises anything from ValueError to a Rust panic, which is not an Exception.
    except BaseException as error:
        first_line = str(error).strip().partition("\n")[0].rstrip(".")
        raise ChromaFault(one_line(first_line[:200]) or type(error).__name__) from error


def _settings() -> Settings:
    from chromadb.config import Settings

    return Settings(_env_file=None, anonymized_telemetry=False)  # type: ignore[call-arg]


class Collection:
    """The vectors of one library's passages. Chroma holds no text."""

    def __init__(self, client: Any, name: str) -> None:
        self._client = client
        self._name = name
        self._collection: Any = None

    @classmethod
    def in_folder(cls, folder: Path) -> Collection:
        import chromadb
        from chromadb.api.shared_system_client import SharedSystemClient

        # A client that failed to start stays in Chroma's cache and would fail this one too.
        # Its public clear_system_cache() would also break every other open library.
        SharedSystemClient._identifier_to_system.pop(str(folder), None)
        with _translated():
            return cls(chromadb.PersistentClient(folder, _settings()), "passages")

    @classmethod
    def on_server(cls, url: str, name: str) -> Collection:
        import chromadb
        import httpx

        with _translated():
            # Chroma's client has no timeout, and would wait for ever on a server that hangs.
            httpx.get(f"{url}/api/v2/heartbeat", timeout=_GREETING_SECONDS).raise_for_status()
            client: Any = chromadb.HttpClient(url, settings=_settings())
            client._server._session.timeout = _REQUEST_SECONDS
            return cls(client, name)

    def attach(self) -> dict[str, str]:
        """Find or create the collection, and return the notes kept with it."""
        with _translated():
            self._collection = self._client.get_or_create_collection(
                self._name, configuration={"hnsw": dict(HNSW)}, embedding_function=None
            )
            return dict(self._collection.metadata or {})

    def note(self, notes: dict[str, str]) -> None:
        with _translated():
            self._collection.modify(metadata=notes)

    def clear(self) -> None:
        with _translated():
            self._client.delete_collection(self._name)
        self.attach()

    def close(self) -> None:
        self._collection = None
        self._client.close()

    def nearest(self, vector: Vectors, count: int) -> list[tuple[str, float]]:
        """Passage ids with their cosines, best first."""
        with _translated():
            found = self._collection.query([vector], n_results=count, include=["distances"])
        return [(i, 1 - d) for i, d in zip(found["ids"][0], found["distances"][0], strict=True)]

    def ids(self) -> set[str]:
        held: set[str] = set()
        with _translated():
            for start in range(0, self._collection.count(), _READ_ROWS):
                held.update(self._collection.get(include=[], limit=_READ_ROWS, offset=start)["ids"])
        return held

    def mirror(self, database: Database, on_progress: OnProgress) -> None:
        """Add and delete until the collection holds the passages that SQLite does."""
        wanted = database.column("SELECT id FROM passages")
        held = self.ids()
        extra = sorted(held.difference(wanted))
        # HNSW only hides what is deleted, and finds less once much of it is hidden.
        if len(extra) > len(held) / 2:
            self.clear()
            held, extra = set(), []
        for start in range(0, len(extra), _WRITE_ROWS):
            with _translated():
                self._collection.delete(extra[start : start + _WRITE_ROWS])
        missing = [passage for passage in wanted if passage not in held]
        papers = len(set(map(paper_of, missing)))
        for start in range(0, len(missing), _WRITE_ROWS):
            on_progress(Progress("Indexing", papers * start // len(missing), papers))
            batch = array(missing[start : start + _WRITE_ROWS])
            if rows := database.rows(
                f"SELECT id, vector FROM passages WHERE id IN {EACH}", [batch]
            ):
                ids, vectors = zip(*rows, strict=True)
                with _translated():
                    self._collection.add(list(ids), matrix(vectors))
