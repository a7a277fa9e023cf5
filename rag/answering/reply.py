"""A reply before it is worded, and the stream of events that delivers it."""

import time
from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass

from rag.records import (
    Answer,
    Citation,
    Claim,
    Coverage,
    Event,
    Evidence,
    Filters,
    Paper,
    Seconds,
    Source,
    Status,
    YesNo,
)

_NEAREST = 3


@dataclass(frozen=True, kw_only=True)
class Reply:
    """`claims` is lazy: each is written and checked only when the stream reaches it."""

    sources: tuple[Source, ...] = ()
    sentences: tuple[Citation, ...] = ()
    claims: Iterable[Claim] = ()
    status: Status = "answered"
    verdict: YesNo | None = None
    message: str | None = None
    coverage: Coverage | None = None


def numbered(papers: Iterable[Paper]) -> tuple[Source, ...]:
    return tuple(Source(n, paper) for n, paper in enumerate(dict.fromkeys(papers), start=1))


def decline(status: Status, message: str, nearest: Sequence[Paper]) -> Reply:
    return Reply(status=status, message=message, sources=numbered(nearest)[:_NEAREST])


def stream(
    reply: Reply, question: str, *, interpreted: str | None, filters: Filters, started: float
) -> Generator[Event, None, None]:
    """`started` is the `time.perf_counter` of receiving the question."""
    evidence, first_claim = time.perf_counter() - started, None
    yield Evidence(reply.sources, reply.sentences, interpreted, filters)
    claims = []
    for claim in reply.claims:
        first_claim = first_claim or time.perf_counter() - started
        claims.append(claim)
        yield claim
    yield Answer(
        question=question,
        status=reply.status,
        seconds=Seconds(evidence, first_claim, time.perf_counter() - started),
        verdict=reply.verdict,
        claims=tuple(claims),
        sources=reply.sources,
        message=reply.message,
        interpreted=interpreted,
        filters=filters,
        coverage=reply.coverage,
    )
