"""The encoders that judge one text against another."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rag.inference.lazy import LazyEncoder
from rag.records import Span

_LONGEST_ANSWER_TOKENS = 40


class Ranker(LazyEncoder):
    def relevance(self, query: str, texts: Sequence[str]) -> list[float]:
        """How well each text answers the query, as a logit from about -11 to 11."""
        encoder = self.load()
        outputs = encoder.run([encoder.encode(query, text) for text in texts])
        return [float(output[0]) for output in outputs]


@dataclass(frozen=True)
class Reading:
    """The words that best answer a question; `margin` is their logit above "no answer"."""

    span: Span
    margin: float


class Reader(LazyEncoder):
    reads_one_text = True

    def read(self, question: str, text: str, parts: Sequence[Span]) -> list[Reading]:
        """The best answer within each part of the text, for the parts that fit the model."""
        encoder = self.load()
        encoding = encoder.encode(question, text)
        starts, ends = encoder.run([encoding])[0]
        tokens = [
            (n, offsets)
            for n, offsets in enumerate(encoding.offsets)
            if encoding.sequence_ids[n] == 1
        ]
        readings = []
        for part in parts:
            inside = [n for n, (_, end) in tokens if part.start < end <= part.end]
            if not inside:
                break
            length = np.subtract.outer(inside, inside).T
            possible = (length >= 0) & (length < _LONGEST_ANSWER_TOKENS)
            scores = np.where(possible, np.add.outer(starts[inside], ends[inside]), -np.inf)
            first, last = divmod(int(scores.argmax()), len(inside))
            word_start = text.rfind(" ", 0, encoding.offsets[inside[first]][1] - 1) + 1
            span = Span(word_start, encoding.offsets[inside[last]][1])
            readings.append(Reading(span, float(scores.max() - starts[0] - ends[0])))
        return readings


@dataclass(frozen=True)
class Entailment:
    """Probabilities that a premise entails a statement, and that it contradicts it."""

    entails: float
    contradicts: float


class Checker(LazyEncoder):
    reads_one_text = True

    def entailment(self, premise: str, statement: str) -> Entailment:
        encoder = self.load()
        entails, _, contradicts = encoder.run([encoder.encode(premise, statement)])[0]
        return Entailment(float(entails), float(contradicts))
