"""Score search on SciFact, and compare Chroma's top ten with exact search."""

import argparse
import math
import statistics
from itertools import product
from pathlib import Path

import numpy as np
from grade import Row, read_rows

from rag.inference.models import Models
from rag.library.store import Store
from rag.records import NO_FILTERS
from rag.retrieval.fusion import DEFAULT_FUSION, Fusion, rank_papers
from rag.retrieval.query import Query, prepare
from rag.settings import load_settings

DEPTH = 10


def ndcg(ranked: list[str | None], relevant: list[str]) -> float:
    gains = [1 / math.log2(rank + 2) for rank in range(DEPTH)]
    found = sum(gain for gain, key in zip(gains, ranked, strict=False) if key in relevant)
    return found / sum(gains[: len(relevant)])


def mean_ndcg(store: Store, queries: list[tuple[Query, Row]], fusion: Fusion) -> float:
    def keys(query: Query) -> list[str | None]:
        ranked = rank_papers(store, query, k=DEPTH, filters=NO_FILTERS, fusion=fusion)
        return [found.paper.key for found in ranked]

    return statistics.fmean(ndcg(keys(query), row["relevant"]) for query, row in queries)


def agreement(store: Store, queries: list[Query]) -> float:
    passages = store.vectors(paper.id for paper in store.papers())
    ids = np.array(list(passages))
    starts = np.cumsum([0, *map(len, passages.values())])[:-1]
    vectors = np.concatenate(list(passages.values()))

    def shared(query: Query) -> float:
        exact = ids[np.argsort(-np.maximum.reduceat(vectors @ query.vector, starts))[:DEPTH]]
        return len(set(exact) & dict(store.vector_search(query.vector, k=DEPTH)).keys()) / DEPTH

    return statistics.fmean(map(shared, queries))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="a library of SciFact's papers")
    parser.add_argument("queries", type=Path, help="JSON Lines with `query` and `relevant`")
    parser.add_argument("--tune", action="store_true", help="try other weights; for train queries")
    args = parser.parse_args()
    embedder = Models(load_settings()).embedder
    store = Store.open(args.library, embedder)
    queries = [(prepare(store, embedder, row["query"]), row) for row in read_rows(args.queries)]
    grid = [Fusion(*weights) for weights in product((0.4, 0.5, 0.6), (1.0, 3.0))]
    for fusion in grid if args.tune else [DEFAULT_FUSION]:
        print(f"nDCG@{DEPTH} {mean_ndcg(store, queries, fusion):.4f} with {fusion}", flush=True)
    print(f"Agreement with exact search {agreement(store, [query for query, _ in queries]):.4f}")


if __name__ == "__main__":
    main()
