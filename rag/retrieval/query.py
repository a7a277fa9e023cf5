"""A user's words, made ready for searching."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rag.errors import UsageError
from rag.inference.embedder import Embedder
from rag.library.store import Store
from rag.retrieval.spelling import respell
from rag.text.words import content_words, words

MAX_QUERY_TOKENS = 200


@dataclass(frozen=True)
class Query:
    """`text` has its spelling mended. `frequencies` counts the papers that have each term."""

    text: str
    frequencies: dict[str, int]
    vector: NDArray[np.float32]


def require_question(embedder: Embedder, text: str, *, what: str = "question") -> str:
    """The text on one line. Anything empty, or longer than the models read, is refused."""
    text = " ".join(text.encode(errors="replace").decode().split())
    if not words(text[: MAX_QUERY_TOKENS * 20]):
        raise UsageError(f"The {what} is empty. Give it in words.")
    too_long = len(text) > MAX_QUERY_TOKENS * 20
    if too_long or embedder.count_tokens([text])[0] > MAX_QUERY_TOKENS:
        raise UsageError(
            f"The {what} is longer than the limit of {MAX_QUERY_TOKENS} tokens "
            "(about 140 words). Shorten it."
        )
    return text


def prepare(store: Store, embedder: Embedder, text: str) -> Query:
    text = respell(store, embedder, text)
    frequencies = {term: store.frequency(term) for term in content_words(text) or words(text)}
    return Query(text, frequencies, embedder.embed_query(text))
