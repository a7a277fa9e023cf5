"""What the import and sizing benchmarks share: a library grown in steps, in a fresh process."""

import random
import resource
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple, ParamSpec, TypeVar

from rag.inference.models import Models
from rag.library.importing import add
from rag.library.store import Store
from rag.readers.files import read_paths
from rag.settings import load_settings

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Step(NamedTuple):
    """A library after an import. `seconds` counts every import so far, but no start-up."""

    papers: int
    seconds: float
    peak_mb: float


def shuffled_lines(folder: Path) -> list[str]:
    """The records of a folder's JSON Lines files, mixed so that every slice is alike."""
    texts = [path.read_text(encoding="utf-8") for path in sorted(folder.glob("*.jsonl"))]
    lines = [line for text in texts for line in text.split("\n") if line]
    random.Random(0).shuffle(lines)
    return lines


def write_lines(folder: Path, lines: Sequence[str], start: int, stop: int) -> Path:
    path = folder / f"{start}-{stop}.jsonl"
    path.write_text("\n".join(lines[start:stop]), encoding="utf-8")
    return path


def in_new_process(
    function: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Result:
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(function, *args, **kwargs).result()


def peak_mb() -> float:
    """This process's greatest resident size. Linux's `ru_maxrss` would count its parent's too."""
    if sys.platform == "linux":
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def grow(library: Path, files: Sequence[Path]) -> list[Step]:
    """Import each file in turn: reading, cleaning, merging, embedding and indexing."""
    import chromadb  # noqa: F401  (start-up would flatter the growth from a small library)

    embedder = Models(load_settings()).embedder
    embedder.load()
    steps, started = [], time.perf_counter()
    with closing(Store.open(library, embedder, create=True)) as store:
        for file in files:
            add(store, read_paths([file]))
            steps.append(Step(store.count(), time.perf_counter() - started, peak_mb()))
    return steps
