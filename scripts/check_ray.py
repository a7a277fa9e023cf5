"""Show that an import on a local Ray cluster makes the same library as one without it.

It imports the files three times: plainly, on Ray, and on Ray with the embedding worker killed.
Without files it uses the sample. It exits 1 on any difference.
"""

import argparse
import sys
import tempfile
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

import psutil

from rag.inference.models import Models
from rag.library.importing import add
from rag.library.ray_import import add_with_ray
from rag.library.store import Store
from rag.readers.files import read_paths
from rag.records import Progress, Receipt
from rag.settings import bundled, load_settings

TABLES = ("papers", "keys", "marks", "facets", "passages")


class Killer:
    """Kills this process's own Ray workers once, when the first embedded batch is back."""

    def __init__(self) -> None:
        self.killed = 0

    def __call__(self, progress: Progress) -> None:
        if progress.step == "Embedding" and progress.done and not self.killed:
            for process in psutil.Process().children(recursive=True):
                if process.status() != psutil.STATUS_ZOMBIE and "MapWorker" in str(
                    process.cmdline()
                ):
                    process.kill()
                    self.killed += 1


def outcome(run: Callable[[Store], Receipt]) -> tuple[object, ...]:
    """The receipt, every row and the index's verdict, after `run` on a new library."""
    embedder = Models(load_settings()).embedder
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Store.open(Path(folder), embedder, create=True)) as store,
    ):
        receipt = run(store)
        rows = [set(map(tuple, store.database.rows(f"SELECT * FROM {name}"))) for name in TABLES]
        return receipt, rows, store.index.fault()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "files", nargs="*", type=Path, default=sorted(bundled("seeds").glob("*.txt"))
    )
    parser.add_argument("--batch", type=int, default=8, help="papers in each of Ray's batches")
    args = parser.parse_args()
    on_ray = partial(add_with_ray, paths=args.files, batch_size=args.batch)
    killer = Killer()
    plain = outcome(lambda store: add(store, read_paths(args.files)))
    spread = outcome(on_ray)
    print("On Ray:", "the same library" if spread == plain else "DIFFERENT")
    upset = outcome(partial(on_ray, on_progress=killer))
    print(f"With {killer.killed} killed:", "the same library" if upset == plain else "DIFFERENT")
    sys.exit(0 if plain == spread == upset and killer.killed else 1)


if __name__ == "__main__":
    main()
