"""Judge the best few papers of a search more closely, for questions that name none."""

import math
from dataclasses import dataclass

from rag.inference.models import Models
from rag.library.store import Store
from rag.records import Paper
from rag.retrieval.fitted import Signals
from rag.retrieval.fusion import Candidate
from rag.retrieval.query import Query
from rag.text.naming import full_text
from rag.text.words import stem, stems

_SHORTLIST = 12
# Keywords mislead when a question is a paraphrase, so here they only break near ties.
_FUSED_WEIGHT = 0.1
# A leading paper with this much of the question's words, and this far ahead, has no rival.
_PLAIN_COVERAGE = 0.6
_PLAIN_LEAD = 0.2


@dataclass(frozen=True)
class Match:
    paper: Paper
    signals: Signals


def shortlist(store: Store, query: Query, ranked: list[Candidate]) -> list[Candidate]:
    """The candidates that deserve the matcher's time."""
    if len(ranked) < 2 or (
        ranked[0].score - ranked[1].score >= _PLAIN_LEAD
        and coverage(query, full_text(ranked[0].paper), store.count()) >= _PLAIN_COVERAGE
    ):
        return ranked[:1]
    by_meaning = sorted(ranked, key=lambda found: -found.cosine - _FUSED_WEIGHT * found.score)
    return list(dict.fromkeys([ranked[0], *by_meaning]))[:_SHORTLIST]


def match(store: Store, models: Models, query: Query, candidates: list[Candidate]) -> list[Match]:
    texts = [full_text(found.paper) for found in candidates]
    total = store.count()
    return [
        Match(
            found.paper,
            {
                "close_cosine": close,
                "cosine": found.cosine,
                "fused": found.score,
                "coverage": coverage(query, text, total),
                "relevance": relevance,
            },
        )
        for found, text, close, relevance in zip(
            candidates,
            texts,
            models.matcher.cosines(query.text, texts),
            models.ranker.relevance(query.text, texts),
            strict=True,
        )
    ]


def coverage(query: Query, text: str, papers: int) -> float:
    """The share of the query's words that a text has, rare words counting for more."""
    weights = {
        stem(term): math.log(1 + papers / (count + 1)) for term, count in query.frequencies.items()
    }
    present = stems(text)
    return sum(w for term, w in weights.items() if term in present) / (sum(weights.values()) or 1)
