"""Adding records to a library."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from filelock import Timeout

from rag.library.database import explained
from rag.library.embedding import BATCH, embed_pending, pending_ids, require_embedder
from rag.library.merging import Merger
from rag.library.store import Store
from rag.records import OnProgress, Problem, Progress, Receipt, Record, ignore_progress

Item = TypeVar("Item")


def add(
    store: Store, items: Iterable[Record | Problem], *, on_progress: OnProgress = ignore_progress
) -> Receipt:
    """Import, batch by batch. If `on_progress` raises, the batches that have landed are kept."""
    require_embedder(store.database, store.embedder)
    read = read_all(items, on_progress)
    merger = Merger(store.database)
    with sole_import(store, on_progress):
        embed_pending(store.database, store.embedder, pending_ids(store.database), on_progress)
        for start in range(0, len(read), BATCH):
            on_progress(Progress("Importing", start, len(read)))
            merger.land(read[start : start + BATCH])
            embed_pending(store.database, store.embedder, pending_ids(store.database))
        on_progress(Progress("Importing", len(read), len(read)))
        store.index.catch_up(on_progress)
    return merger.receipt()


def read_all(items: Iterable[Item], on_progress: OnProgress) -> list[Item]:
    """Reading comes first, so that progress has a total to tell the time left from."""
    read: list[Item] = []
    for item in items:
        if len(read) % BATCH == 0:
            on_progress(Progress("Reading", len(read)))
        read.append(item)
    return read


@contextmanager
def sole_import(store: Store, on_progress: OnProgress) -> Iterator[None]:
    """Wait for any other import to end. Searches go on meanwhile."""
    lock = store.import_lock()
    while not lock.is_locked:
        with explained(store.folder), suppress(Timeout):
            lock.acquire(timeout=0.5)
        if not lock.is_locked:
            on_progress(Progress("Waiting for another import"))
    try:
        yield
    finally:
        lock.release()
