"""A cheap embedder and made-up records, for tests that need thousands of passages."""

import random
import zlib
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from rag.records import Record

WORDS = [f"{a}{b}{c}" for a in "bdfgklmnprst" for b in "aeiou" for c in ("lk", "mb", "rx", "zt")]


@cache
def _word_vector(word, dimensions):
    return np.random.default_rng(zlib.crc32(word.encode())).normal(size=dimensions)


@dataclass
class WordEmbedder:
    """Each word is a token with a random vector; a text's vector is their sum."""

    name: str = "words"
    max_tokens: int = 64
    dimensions: int = 32
    embedded: list = field(default_factory=list)

    def count_tokens(self, texts):
        return [len(text.split()) for text in texts]

    def embed_passages(self, texts):
        self.embedded += texts
        return np.stack([self.embed_query(text) for text in texts])

    def embed_query(self, text):
        total = sum(_word_vector(w.strip("."), self.dimensions) for w in text.lower().split())
        return (total / np.linalg.norm(total)).astype(np.float32)


def prose(rng, sentences):
    return " ".join(
        " ".join(rng.choices(WORDS, k=rng.randint(8, 14))).capitalize() + "."
        for _ in range(sentences)
    )


def record(where="line 1", **fields):
    return Record(file="made-up.jsonl", where=where, **fields)


def made_up(count, seed=0):
    """Distinct papers of one passage each."""
    rng = random.Random(seed)
    return [
        record(
            f"line {n}",
            key=f"key-{seed}-{n}",
            title=" ".join(rng.choices(WORDS, k=5)),
            text=prose(rng, 2),
            year=2000 + n % 20,
            venue="Rare" if n % 100 == 0 else "Common",
        )
        for n in range(count)
    ]


def unfound(store, step=1):
    """The papers, one in every `step`, that a search for their own vector misses."""
    vectors = store.vectors(paper.id for paper in store.papers()[::step])
    assert vectors
    return [
        paper
        for paper, rows in vectors.items()
        if paper not in dict(store.vector_search(rows[0], k=3))
    ]
