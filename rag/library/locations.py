"""Which folder a library's name stands for, and the sample library."""

import os
import re
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from rag.errors import RagError, UsageError
from rag.library.database import Database, is_library
from rag.library.embedding import PassageEmbedder, embedder_fault, forget_vectors
from rag.library.merging import Merger
from rag.library.store import Store
from rag.records import OnProgress, Problem, Progress, Record, ignore_progress
from rag.settings import Settings, bundled

DEFAULT = "default"
SAMPLE = "sample"
_NAME = re.compile(r"\w([\w .+&-]{0,62}\w)?")


@dataclass(frozen=True)
class Opened:
    """An open library. `notice` tells the user when it is not the one they may expect."""

    store: Store
    name: str
    notice: str | None = None


@dataclass(frozen=True)
class LibraryInfo:
    """A named library. `papers` is `None` if it cannot be opened."""

    name: str
    path: Path
    papers: int | None


def open_store(
    settings: Settings,
    embedder: PassageEmbedder,
    *,
    writing: bool,
    on_progress: OnProgress = ignore_progress,
) -> Opened:
    """Open the library that the settings name. Only `writing` creates one."""
    name = settings.library or DEFAULT
    if name.lower() == SAMPLE:
        if writing:
            raise UsageError("The sample library cannot be changed. Name another with --library.")
        return Opened(_open_sample(settings, embedder, on_progress), SAMPLE)
    folder = _folder(settings, name)
    if not writing and not settings.library and not _size(folder):
        notice = "Your library is empty, so this is the sample. Add your own papers with `rag add`."
        return Opened(_open_sample(settings, embedder, on_progress), SAMPLE, notice)
    if not writing and not is_library(folder):
        raise RagError(
            f"There is no library '{name}'. See `rag libraries`, or create it with `rag add`."
        )
    return Opened(
        Store.open(folder, embedder, create=writing, chroma_url=settings.chroma_url), name
    )


def list_libraries(settings: Settings) -> list[LibraryInfo]:
    """The user's libraries by name, then the sample."""
    libraries = []
    for folder in sorted(filter(is_library, (settings.home / "libraries").glob("*"))):
        papers = None
        with suppress(RagError):
            papers = _size(folder)
        libraries.append(LibraryInfo(folder.name, folder, papers))
    sample = settings.home / SAMPLE
    return [*libraries, LibraryInfo(SAMPLE, sample, _size(sample) or len(_seeds()))]


def _folder(settings: Settings, name: str) -> Path:
    if "/" in name or os.sep in name or name.startswith((".", "~")):
        return Path(name).expanduser()
    named = settings.home / "libraries" / name
    if not _NAME.fullmatch(name):
        raise UsageError(
            f"{name!r} cannot name a library. Use up to 64 letters, digits, spaces and hyphens, "
            "or a folder's path such as ./papers."
        )
    return Path(name) if not is_library(named) and is_library(Path(name)) else named


def _size(folder: Path) -> int:
    if not is_library(folder):
        return 0
    with closing(Database.open(folder)) as database:
        return int(database.value("SELECT count(*) FROM papers"))


def _open_sample(settings: Settings, embedder: PassageEmbedder, on_progress: OnProgress) -> Store:
    """Its papers land in one transaction, and get their vectors when a search first needs them."""
    folder = settings.home / SAMPLE
    store = Store.open(folder, embedder, create=True, chroma_url=settings.chroma_url)
    if not store.count():
        on_progress(Progress("Preparing the sample library"))
        Merger(store.database).land(_seeds())
    if embedder_fault(store.database, embedder):
        forget_vectors(store.database)
    return store


def _seeds() -> list[Record | Problem]:
    # The readers' parsers are slow to import, and needed here only once.
    from rag.readers.files import read_paths

    return list(read_paths(sorted(bundled("seeds").glob("*.txt"))))
