"""Keyword and vector search, fused into one ranking."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rag.library.store import Store
from rag.records import Filters, Paper
from rag.retrieval.query import Query

_POOL = 100


@dataclass(frozen=True)
class Fusion:
    """The defaults come from `scripts/bench_retrieval.py --tune`, on SciFact's train queries."""

    vector_weight: float = 0.5
    title_weight: float = 3.0


DEFAULT_FUSION = Fusion()


@dataclass(frozen=True)
class Candidate:
    """A paper with its fused score from 0 to 1, and its cosine to the query."""

    paper: Paper
    score: float
    cosine: float


def rank_papers(
    store: Store, query: Query, *, k: int, filters: Filters, fusion: Fusion = DEFAULT_FUSION
) -> list[Candidate]:
    pool = max(k, _POOL)
    near = dict(store.vector_search(query.vector, k=pool, filters=filters))
    keywords = dict(
        store.keyword_search(
            list(query.frequencies), k=pool, filters=filters, title_weight=fusion.title_weight
        )
    )
    cosines = {
        paper_id: float(paper_vector(vectors) @ query.vector)
        for paper_id, vectors in store.vectors(near | keywords).items()
    }
    cosine_floor = min(sorted(cosines.values())[-pool:], default=0.0)
    # Where the pool is not full, the other papers score zero.
    keyword_floor = min(keywords.values()) if len(keywords) == pool else 0.0
    by_vector, by_keyword = _scaled(cosines, cosine_floor), _scaled(keywords, keyword_floor)
    scores = {
        paper_id: fusion.vector_weight * score
        + (1 - fusion.vector_weight) * by_keyword.get(paper_id, 0.0)
        for paper_id, score in by_vector.items()
    }
    best = sorted(scores, key=lambda paper_id: (-scores[paper_id], paper_id))[:k]
    return [
        Candidate(paper, max(scores[paper.id], 0.0), cosines[paper.id]) for paper in store.get(best)
    ]


def paper_vector(passages: NDArray[np.float32]) -> NDArray[np.float32]:
    """The passages' mean direction. Their best cosine would favour papers with more of them."""
    total: NDArray[np.float32] = passages.sum(axis=0)
    return total / np.linalg.norm(total)


def _scaled(scores: dict[str, float], floor: float) -> dict[str, float]:
    """The best score becomes 1 and the floor 0."""
    spread = max(scores.values(), default=floor) - floor
    return {key: (score - floor) / spread if spread > 0 else 1.0 for key, score in scores.items()}
