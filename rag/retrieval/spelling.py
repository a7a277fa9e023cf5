"""Mend words that neither the library nor the language knows."""

import re

from rapidfuzz import process
from rapidfuzz.distance import OSA

from rag.inference.embedder import Embedder
from rag.library.store import Store
from rag.text.words import STOP_WORDS, is_coined

_SHORTEST_WORD = 4
# A shorter coined name is one letter from too many others: AutoGAN is not AutoDAN.
_SHORTEST_NAME = 8
_TWO_SLIPS_FROM = 10
_ENDINGS = (
    "",
    "s",
    "es",
    "ed",
    "d",
    "ing",
    "er",
    "ers",
    "r",
    "ly",
    "ie",
    "y",
    "ness",
    "rs",
    "able",
)


def respell(store: Store, embedder: Embedder, text: str) -> str:
    vocabulary: list[str] = []

    def mend(match: re.Match[str]) -> str:
        word = match[0].lower()
        shortest = _SHORTEST_NAME if is_coined(match[0]) else _SHORTEST_WORD
        if len(word) < shortest or word in STOP_WORDS or store.frequency(word):
            return match[0]
        if is_ordinary(embedder, word):
            # The ending "-er" passes on any verb, also where the noun has "-or".
            variant = re.sub(r"er(s?)$", r"or\1", word)
            return variant if len(word) > _SHORTEST_NAME and store.frequency(variant) else match[0]
        for cut in range(2, len(word) - 2):
            if store.frequency(hyphenated := f"{match[0][:cut]}-{match[0][cut:]}"):
                return hyphenated
        if not vocabulary:
            vocabulary.extend([*sorted(STOP_WORDS), *store.words()])
        if len(word) == _SHORTEST_WORD and any(other.startswith(word) for other in vocabulary):
            return match[0]  # an abbreviation, such as "eval"
        slips = 2 if len(word) >= _TWO_SLIPS_FROM and not is_coined(match[0]) else 1
        near = process.extract(word, vocabulary, scorer=OSA.distance, score_cutoff=slips, limit=20)
        ranked = [
            (distance, other not in STOP_WORDS, -store.frequency(other), other)
            for other, distance, _ in near
            if other[0] == word[0] and other.isalpha()
        ]
        return min(ranked)[-1] if ranked else match[0]

    return re.sub(r"\b[A-Za-z]+\b", mend, text)


def is_ordinary(embedder: Embedder, word: str) -> bool:
    """Whether it is an everyday word. The embedder's whole-word tokens serve as a dictionary."""
    word = word.lower()
    roots = [word.removesuffix(ending) for ending in _ENDINGS if word.endswith(ending)]
    return 1 in embedder.count_tokens([root for root in roots if root == word or len(root) > 3])
