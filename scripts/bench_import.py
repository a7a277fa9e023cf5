"""Time importing: its growth, its memory, a repeat, and stock sentence-transformers beside it.

One library grows through every size, so each abstract is embedded once. Neither side's time
includes loading libraries or the model; the repeat is a whole `rag add` command.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from library_growth import grow, in_new_process, shuffled_lines, write_lines

from rag.inference.models import Models
from rag.settings import load_settings


def stock_seconds(folder: Path, lines: list[str]) -> float:
    """The same model as sentence-transformers ships it, into Chroma with its defaults."""
    import chromadb
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(Models(load_settings()).embedder.repo, device="cpu")
    started = time.perf_counter()
    texts = [f"{row['title']}. {row['abstract']}" for row in map(json.loads, lines)]
    client = chromadb.PersistentClient(folder)
    collection = client.create_collection("papers", embedding_function=None)
    size = client.get_max_batch_size()
    for start in range(0, len(texts), size):
        batch = texts[start : start + size]
        collection.add([str(start + n) for n in range(len(batch))], model.encode(batch))
    return time.perf_counter() - started


def repeat_seconds(library: Path, file: Path) -> float:
    command = [sys.executable, "-m", "rag", "add", "--json", "--library", str(library), str(file)]
    started = time.perf_counter()
    receipt = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    if receipt["added"] or receipt["updated"]:
        sys.exit(f"The repeat changed the library: {receipt}")
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder of JSON Lines files of papers")
    parser.add_argument("--small", type=int, default=500)
    parser.add_argument("--large", type=int, default=5000)
    parser.add_argument("--peer", type=int, default=3000, help="papers to compare at; 0 for none")
    args = parser.parse_args()
    lines = shuffled_lines(args.data)
    sizes = sorted({args.small, args.large, args.peer} - {0})
    if sizes[-1] > len(lines):
        parser.error(f"{args.data} has only {len(lines)} records")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files = [write_lines(folder, lines, *ends) for ends in pairwise([0, *sizes])]
        steps = dict(zip(sizes, in_new_process(grow, folder / "library", files), strict=True))
        each = {size: 1000 * step.seconds / size for size, step in steps.items()}
        for size, step in steps.items():
            print(
                f"{size:>6,} records: {step.seconds:6.1f} s, {each[size]:.1f} ms each, "
                f"peak {step.peak_mb:,.0f} MB"
            )
        print(f"Time per paper grows {each[args.large] / each[args.small]:.2f} times")
        again = repeat_seconds(folder / "library", write_lines(folder, lines, 0, args.large))
        share = again / steps[args.large].seconds
        print(f"The same {args.large:,} again: {again:.1f} s, {share:.3f} of the first", flush=True)
        if args.peer:
            stock = in_new_process(stock_seconds, folder / "stock", lines[: args.peer])
            ratio = stock / steps[args.peer].seconds
            print(f"Stock at {args.peer:,}: {stock:.1f} s, {ratio:.2f} times as long")


if __name__ == "__main__":
    main()
