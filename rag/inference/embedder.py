"""Text to unit vectors."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from rag.inference.lazy import LazyEncoder
from rag.inference.weights import Weights
from rag.records import OnProgress

_FRAME_TOKENS = 6  # the start and end tokens, and a prefix such as "passage: "
_REMEMBERED_TEXTS = 5000


class Embedder(LazyEncoder):
    @property
    def name(self) -> str:
        """The identity that a library records."""
        return self.spec.name

    @property
    def repo(self) -> str:
        return str(self.spec.repo)

    @property
    def max_tokens(self) -> int:
        """The longest passage that is embedded whole."""
        return self.spec.max_tokens - _FRAME_TOKENS

    def count_tokens(self, texts: Sequence[str]) -> list[int]:
        encoder = self.load()
        return [encoder.count_tokens(text) for text in texts]

    def embed_passages(self, texts: Sequence[str]) -> NDArray[np.float32]:
        return self._embed([self.spec.passage_prefix + text for text in texts])

    def embed_query(self, text: str) -> NDArray[np.float32]:
        vector: NDArray[np.float32] = self._embed([self.spec.query_prefix + text])[0]
        return vector

    def _embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        encoder = self.load()
        return np.array(encoder.run([encoder.encode(text) for text in texts]), dtype=np.float32)


class Matcher(Embedder):
    """A slower, stronger embedder for a search's best few papers. It remembers their vectors."""

    def __init__(self, weights: Weights, on_progress: OnProgress) -> None:
        super().__init__(weights, on_progress)
        self._known: dict[str, NDArray[np.float32]] = {}

    def cosines(self, query: str, texts: Sequence[str]) -> list[float]:
        if len(self._known) > _REMEMBERED_TEXTS:
            self._known = {}
        known = self._known
        new = [text for text in dict.fromkeys(texts) if text not in known]
        *vectors, query_vector = self._embed([*new, query])
        known.update(zip(new, vectors, strict=True))
        return [float(known[text] @ query_vector) for text in texts]
