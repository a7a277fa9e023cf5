"""Measure disk, memory, import and search as a library grows.

The `real` part grows one library through each size. The `synthetic` part repeats the real
abstracts under serial numbers, with blends of real vectors in place of embedding: its import
time leaves out reading and the model, and its agreement is not that of real vectors.
"""

import argparse
import json
import statistics
import tempfile
import time
from collections.abc import Sequence
from contextlib import closing
from itertools import cycle, pairwise
from pathlib import Path

import numpy as np
from library_growth import Step, grow, in_new_process, peak_mb, shuffled_lines, write_lines
from numpy.typing import NDArray

from rag.inference.models import Models
from rag.library.embedding import matrix, paper_of
from rag.library.importing import add
from rag.library.store import Store
from rag.records import Record
from rag.retrieval.search import search
from rag.settings import load_settings

QUERIES = 40
HEADINGS = (
    *("papers", "disk MB", "import s", "ms a paper", "import MB"),
    *("first search s", "search ms", "vector ms", "search MB", "agreement"),
)


class Blender:
    """Stands in for the embedder, under its name so that real queries can search the result."""

    max_tokens = 1

    def __init__(self, titles: Sequence[str]) -> None:
        embedder = Models(load_settings()).embedder
        self.name = embedder.name
        self._real = embedder.embed_passages(titles)
        self._random = np.random.default_rng(0)

    def count_tokens(self, texts: Sequence[str]) -> list[int]:
        return [1] * len(texts)

    def embed_passages(self, texts: Sequence[str]) -> NDArray[np.float32]:
        picked = self._real[self._random.integers(len(self._real), size=(len(texts), 3))]
        blends = (picked * self._random.exponential(size=(len(texts), 3, 1))).sum(axis=1)
        return np.asarray(blends / np.linalg.norm(blends, axis=1, keepdims=True), np.float32)


def grow_synthetic(library: Path, lines: Sequence[str], size: int) -> Step:
    rows = [json.loads(line) for line in lines]
    records = (
        Record(
            file="synthetic",
            where=str(n),
            title=f"{row['title']} {n}",
            text=f"{row['abstract']} {n}.",
            authors=tuple(row["authors"]),
            year=row["year"],
            venue=row["venue"],
        )
        for n, row in zip(range(size), cycle(rows), strict=False)
    )
    blender = Blender([row["title"] for row in rows[:300]])
    started = time.perf_counter()
    with closing(Store.open(library, blender, create=True)) as store:
        add(store, records)
        return Step(store.count(), time.perf_counter() - started, peak_mb())


def measure_search(library: Path, queries: Sequence[str]) -> list[str]:
    """The last five columns. The first search includes loading the model and the index."""
    models = Models(load_settings())
    with closing(Store.open(library, models.embedder)) as store:
        whole, nearest, found = [], [], []
        vectors = []
        for query in queries:
            started = time.perf_counter()
            search(store, models, query)
            whole.append(time.perf_counter() - started)
            vectors.append(models.embedder.embed_query(query))
            started = time.perf_counter()
            found.append(dict(store.vector_search(vectors[-1], k=10)))
            nearest.append(time.perf_counter() - started)
        medians = [f"{1000 * statistics.median(times[1:]):.1f}" for times in (whole, nearest)]
        peak = peak_mb()
        ids, blobs = zip(*store.database.rows("SELECT id, vector FROM passages"), strict=True)
    agreed = 0
    for scores, papers in zip(np.stack(vectors) @ matrix(blobs).T, found, strict=True):
        exact = list(dict.fromkeys(paper_of(ids[n]) for n in np.argsort(-scores)[:100]))[:10]
        agreed += len(papers.keys() & exact)
    return [f"{whole[0]:.1f}", *medians, f"{peak:,.0f}", f"{agreed / 10 / len(queries):.3f}"]


def report(library: Path, step: Step, queries: Sequence[str]) -> None:
    disk = sum(path.stat().st_size for path in library.rglob("*")) / 2**20
    cells = [f"{step.papers:,}", f"{disk:,.0f}", f"{step.seconds:.0f}"]
    cells += [f"{1000 * step.seconds / step.papers:.2f}", f"{step.peak_mb:,.0f}"]
    print_row([*cells, *in_new_process(measure_search, library, queries)])


def print_row(cells: Sequence[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder of JSON Lines files of papers")
    parser.add_argument("--only", choices=["real", "synthetic"])
    parser.add_argument("--sizes", type=int, nargs="+", help="default: 3000, then every record")
    parser.add_argument("--synthetic", type=int, default=300_000, metavar="SIZE")
    args = parser.parse_args()
    lines = shuffled_lines(args.data)
    queries = [json.loads(line)["title"] for line in lines[-QUERIES:]]
    print_row(HEADINGS)
    print_row(["---"] * len(HEADINGS))
    with tempfile.TemporaryDirectory() as name:
        folder, seconds = Path(name), 0.0
        if args.only != "synthetic":
            for ends in pairwise([0, *sorted(args.sizes or [3000, len(lines)])]):
                (step,) = in_new_process(grow, folder / "real", [write_lines(folder, lines, *ends)])
                seconds += step.seconds
                report(folder / "real", step._replace(seconds=seconds), queries)
        if args.only != "real":
            step = in_new_process(grow_synthetic, folder / "synthetic", lines, args.synthetic)
            report(folder / "synthetic", step, queries)


if __name__ == "__main__":
    main()
