"""The vector index in a library's own `chroma` folder.

Embedded Chroma does not see another process's writes, loses them if it writes too, and can
crash the interpreter on a torn file (chroma-core/chroma#7238). So every use holds a file lock,
and every finished write leaves a seal: the files' checksums. A process that meets a new seal
reopens Chroma, and files that do not match their seal are rebuilt without being loaded.
"""

from __future__ import annotations

import json
import logging
import secrets
import shutil
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from filelock import FileLock

from rag.errors import RagError
from rag.library.chroma import ChromaFault, Collection
from rag.library.database import Database, explained
from rag.library.probing import probe, state
from rag.records import OnProgress, ignore_progress

if TYPE_CHECKING:
    from rag.library.embedding import Vectors

_log = logging.getLogger(__name__)


class _Loaded:
    """A process's one client for a folder: a second would share the first's stale state."""

    def __init__(self) -> None:
        self.collection: Collection | None = None
        self.seal: dict[str, Any] = {}

    def unload(self) -> None:
        collection, self.collection = self.collection, None
        if collection:
            collection.close()

    __del__ = unload


_LOADED: WeakValueDictionary[Path, _Loaded] = WeakValueDictionary()


class FolderIndex:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._folder = database.folder / "chroma"
        self._seal_file = self._folder / "seal.json"
        self._loaded: _Loaded | None = None

    def nearest(self, vector: Vectors, count: int) -> list[tuple[str, float]]:
        with self._locked() as loaded:
            try:
                return self._current(loaded).nearest(vector, count)
            except ChromaFault as fault:
                self._discard(loaded, fault)
            return self._current(loaded).nearest(vector, count)

    def catch_up(self, on_progress: OnProgress, *, rebuild: bool = False) -> None:
        with self._locked() as loaded:
            if rebuild:
                self._discard(loaded)
            try:
                if self._behind(self._seal()):
                    self._write(loaded, on_progress)
            except ChromaFault as fault:
                self._discard(loaded, fault)
                self._write(loaded, on_progress)

    def fault(self) -> str | None:
        """What is wrong with the index. One that is merely behind is brought up to date."""
        with self._locked() as loaded:
            loaded.unload()
            try:
                self._verify(self._seal())
                collection = self._current(loaded)
                probe(collection, self._database, loaded.seal["stamp"], thorough=True)
            except ChromaFault as fault:
                return str(fault)
        return None

    def close(self) -> None:
        self._loaded = None

    @contextmanager
    def _locked(self) -> Iterator[_Loaded]:
        folder = self._database.folder
        with explained(folder), FileLock(folder / "index.lock"):
            loaded = self._loaded = _LOADED.setdefault(self._folder, _Loaded())
            try:
                yield loaded
            except ChromaFault as fault:
                loaded.unload()
                raise RagError(
                    f"Cannot build the vector index in {self._folder}: {fault}. Your papers are "
                    "kept. Check free space and permissions, then run `rag doctor --repair`."
                ) from fault

    def _current(self, loaded: _Loaded) -> Collection:
        if self._behind(self._seal()):
            self._write(loaded, ignore_progress)
        seal = self._seal()
        if loaded.collection is None or loaded.seal != seal:
            loaded.unload()
            self._verify(seal)
            loaded.collection, loaded.seal = Collection.in_folder(self._folder), seal
            try:
                loaded.collection.attach()
                probe(loaded.collection, self._database, seal["stamp"])
            except BaseException:
                loaded.unload()
                raise
        return loaded.collection

    def _write(self, loaded: _Loaded, on_progress: OnProgress) -> None:
        loaded.unload()
        target, seal = state(self._database), self._seal()
        if seal.get("recipe") == target["recipe"]:
            self._verify(seal)
            self._seal_file.unlink()
        else:
            self._discard(loaded)
        with closing(Collection.in_folder(self._folder)) as collection:
            collection.attach()
            collection.mirror(self._database, on_progress)
        seal = {**target, "write": secrets.token_hex(8), "files": self._checksums()}
        self._seal_file.write_text(json.dumps(seal), encoding="utf-8")

    def _discard(self, loaded: _Loaded, fault: ChromaFault | None = None) -> None:
        if fault:
            _log.warning("Rebuilding the vector index from the library: %s.", fault)
        loaded.unload()
        if self._folder.exists():
            shutil.rmtree(self._folder)

    def _seal(self) -> dict[str, Any]:
        try:
            return dict(json.loads(self._seal_file.read_bytes()))
        except (OSError, ValueError, TypeError):
            return {}

    def _behind(self, seal: dict[str, Any]) -> bool:
        return any(seal.get(name) != value for name, value in state(self._database).items())

    def _verify(self, seal: dict[str, Any]) -> None:
        if not seal:
            raise ChromaFault("it is missing, or was left half written")
        if seal.get("files") != self._checksums():
            raise ChromaFault("its files have been damaged or deleted")

    def _checksums(self) -> dict[str, int]:
        """Of the HNSW files. Chroma's own SQLite file changes on reading, and fails safely."""
        checksums = {}
        for path in self._folder.glob("*/*"):
            # File managers leave hidden files in folders that they show.
            if path.suffix in {".bin", ".pickle"} and not path.name.startswith("."):
                checksum = 0
                with path.open("rb") as file:
                    while block := file.read(1 << 20):
                        checksum = zlib.crc32(block, checksum)
                checksums[path.relative_to(self._folder).as_posix()] = checksum
        return checksums
