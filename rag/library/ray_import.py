"""An import whose cleaning and embedding are spread over a Ray cluster.

Workers only compute. The driver alone merges and writes, in the order of the files, so the
library is the same as without Ray and a batch that Ray runs twice does no harm.
"""

import pickle
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from rag.inference.embedder import Embedder
from rag.library.embedding import (
    BATCH,
    PassageEmbedder,
    embed,
    pending_ids,
    pending_papers,
    require_embedder,
    save,
)
from rag.library.importing import read_all, sole_import
from rag.library.merging import Merger
from rag.library.ray_cluster import cluster
from rag.library.store import Store
from rag.readers.entries import Parsed, to_record
from rag.readers.files import parse_paths
from rag.records import OnProgress, Problem, Progress, Receipt, Record, ignore_progress

Item = TypeVar("Item")
Result = TypeVar("Result")


def add_with_ray(
    store: Store,
    paths: Sequence[Path],
    *,
    address: str | None = None,
    on_progress: OnProgress = ignore_progress,
    batch_size: int = BATCH,
) -> Receipt:
    """Import on the cluster at `address`, or without one on a new one on this machine."""
    database, merger = store.database, Merger(store.database)
    require_embedder(database, store.embedder)
    parsed = read_all(parse_paths(paths), on_progress)
    on_progress(Progress("Starting Ray"))
    with cluster(address), sole_import(store, on_progress):
        for records in _spread("Cleaning", _clean, parsed, batch_size, on_progress):
            merger.land(records)
        if papers := pending_papers(database, pending_ids(database)):
            work = partial(embed, _portable(store.embedder))
            for batch in _spread(
                "Embedding", work, papers, batch_size, on_progress, whole_machines=True
            ):
                save(database, store.embedder, batch)
    store.index.catch_up(on_progress)
    return merger.receipt()


def _clean(parsed: Sequence[Parsed]) -> list[Record | Problem]:
    return [to_record(item) for item in parsed]


def _portable(embedder: PassageEmbedder) -> PassageEmbedder:
    """A model is fetched here, where progress shows, and each worker loads it for itself."""
    if not isinstance(embedder, Embedder):
        return embedder
    embedder.fetch()
    return _Unloaded(embedder.weights, ignore_progress)


class _Unloaded(Embedder):
    """Crosses to a worker without its lock."""

    def __reduce__(self) -> tuple[type[Embedder], tuple[object, ...]]:
        return type(self), (self.weights, ignore_progress)


class _Worker:
    """Holds `work`, and so a loaded model, from one batch to the next."""

    def __init__(self, work: Callable[[Any], Any]) -> None:
        self._work = work

    def __call__(self, row: dict[str, bytes]) -> dict[str, bytes]:
        return {"batch": pickle.dumps(self._work(pickle.loads(row["batch"])))}


def _spread(
    step: str,
    work: Callable[[Sequence[Item]], Result],
    items: Sequence[Item],
    size: int,
    on_progress: OnProgress,
    *,
    whole_machines: bool = False,
) -> Iterator[Result]:
    """Each batch's result, in order. Ray restarts a worker that dies and repeats its batch."""
    import ray

    if not items:
        return
    starts = range(0, len(items), size)
    # Pickled, since Arrow would turn tuples into lists and a missing year into NaN.
    rows = [{"batch": pickle.dumps(items[start : start + size])} for start in starts]
    nodes: Callable[[], list[dict[str, Any]]] = ray.nodes
    machines = [node["Resources"].get("CPU", 0) for node in nodes() if node["Alive"]]
    cores = min(filter(None, machines), default=1) if whole_machines else 1
    workers = min(len(rows), max(1, int(sum(machines) // cores)))
    results = ray.data.from_items(rows, override_num_blocks=len(rows)).map(
        _Worker,
        fn_constructor_args=[work],
        compute=ray.data.ActorPoolStrategy(min_size=1, max_size=workers),
        num_cpus=cores,
    )
    on_progress(Progress(step, 0, len(items)))
    for start, row in zip(starts, results.iter_rows(), strict=True):
        yield pickle.loads(row["batch"])
        on_progress(Progress(step, min(start + size, len(items)), len(items)))
