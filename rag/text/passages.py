"""Group sentences into passages that fit an embedding model."""

from collections.abc import Callable, Sequence

from rag.records import Span
from rag.text.sentences import split_sentences

CountTokens = Callable[[Sequence[str]], list[int]]
_Piece = tuple[Span, int]


def split_passages(text: str, *, limit: int, count_tokens: CountTokens) -> list[Span]:
    """As few passages of whole sentences as fit in `limit` tokens each, evenly sized.

    A sentence over the limit is cut between words, and a word over the limit inside it. A
    passage's size is taken as the sum of its sentences' sizes.
    """
    pieces = _fit(text, split_sentences(text), limit, count_tokens)
    passages = _pack(pieces, limit)
    # The least size that needs no more passages spreads the sentences most evenly.
    low, high = 1, limit
    while len(passages) > 1 and low < high:
        middle = (low + high) // 2
        tighter = _pack(pieces, middle)
        if len(tighter) > len(passages):
            low = middle + 1
        else:
            passages, high = tighter, middle
    return passages


def _fit(text: str, spans: list[Span], limit: int, count_tokens: CountTokens) -> list[_Piece]:
    """Each span with its size, halved until it is within the limit."""
    sizes = count_tokens([text[start:end] for start, end in spans]) if spans else []
    pieces = []
    for span, size in zip(spans, sizes, strict=True):
        if size <= limit or span.end - span.start == 1:
            pieces.append((span, size))
        else:
            pieces += _fit(text, _halves(text, span), limit, count_tokens)
    return pieces


def _halves(text: str, span: Span) -> list[Span]:
    start, end = span
    middle = (start + end) // 2
    gaps = [gap for gap in (text.rfind(" ", start, middle), text.find(" ", middle, end)) if gap > 0]
    cut = min(gaps, key=lambda gap: abs(gap - middle), default=middle)
    return [
        Span(start, start + len(text[start:cut].rstrip())),
        Span(end - len(text[cut:end].lstrip()), end),
    ]


def _pack(pieces: list[_Piece], limit: int) -> list[Span]:
    passages: list[Span] = []
    used = 0
    for span, size in pieces:
        if passages and used + size <= limit:
            passages[-1] = Span(passages[-1].start, span.end)
            used += size
        else:
            passages.append(span)
            used = size
    return passages
