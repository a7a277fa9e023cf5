"""An answer or a summary on the page, finished or still arriving."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rag.api import export
from rag.records import (
    NO_FILTERS,
    Answer,
    Citation,
    Claim,
    Event,
    Evidence,
    Filters,
    Source,
    Span,
)
from rag_ui.formatting import spans_by_paper
from rag_ui.jobs import Job
from rag_ui.tab import Listing, Tab
from rag_ui.view import Actions, live, view


@dataclass(frozen=True)
class Reply:
    """What is known so far. `answer` is set once it is finished."""

    question: str
    sources: Sequence[Source] = ()
    claims: Sequence[Claim] = ()
    evidence: Sequence[Citation] = ()
    interpreted: str | None = None
    filters: Filters = NO_FILTERS
    answer: Answer | None = None

    @property
    def citations(self) -> Sequence[Citation]:
        """What the claims cite; for a source that none cites yet, the sentences found in it."""
        cited = [citation for claim in self.claims for citation in claim.citations]
        numbers = {citation.source for citation in cited}
        return cited + [found for found in self.evidence if found.source not in numbers]

    @property
    def spans(self) -> dict[str, list[Span]]:
        return spans_by_paper([(self.citations, self.sources)])

    @property
    def paragraphs(self) -> list[tuple[str | None, list[Claim]]]:
        """Runs of claims, each under the theme that it opens, if any.

        A quotation stands alone, and outside a theme so does each paper.
        """
        paragraphs: list[tuple[str | None, list[Claim]]] = []
        previous: Claim | None = None
        for claim in self.claims:
            same_theme = previous is not None and previous.theme == claim.theme
            if previous and same_theme and _runs_on(previous, claim):
                paragraphs[-1][1].append(claim)
            else:
                paragraphs.append((None if same_theme else claim.theme, [claim]))
            previous = claim
        return paragraphs

    @property
    def provenance(self) -> str:
        origins = {claim.origin for claim in self.claims}
        if "generated" in origins:
            return "Checked against the source"
        return "Quoted from the source" if "quoted" in origins else "From the catalogue"


def _runs_on(previous: Claim, claim: Claim) -> bool:
    before, now = ({each.source for each in one.citations} for one in (previous, claim))
    written = previous.origin == claim.origin == "generated"
    return written and (claim.theme is not None or before == now)


def _gather(question: str, events: Sequence[Event]) -> Reply:
    match events:
        case [*_, Answer() as last]:
            return Reply(
                question, last.sources, last.claims, (), last.interpreted, last.filters, last
            )
        case [Evidence() as found, *later]:
            claims = [event for event in later if isinstance(event, Claim)]
            return Reply(
                question, found.sources, claims, found.sentences, found.interpreted, found.filters
            )
    return Reply(question)


def show_reply(
    tab: Tab, question: str, work: Answer | Job[Event], *, key: str, latest: bool = True
) -> None:
    """Only the `latest` reply opens its first source unasked."""
    job = work if isinstance(work, Job) else None

    def draw() -> None:
        reply = _gather(question, list(work.items) if isinstance(work, Job) else [work])
        answer = reply.answer
        stop: dict[str, Callable[[str], object]] = {"stop": lambda _: job.stop()} if job else {}
        view(
            "answer",
            key=key,
            actions=_follow_ups(tab, answer) if answer else stop,
            exports=(lambda: answer) if answer else None,
            ticked=tab.picked,
            reply=reply,
            job=None if answer else job,
            latest=latest,
            text=export(answer, ".md") if answer else "",
        )

    if job:
        live(job, draw)
    else:
        draw()


def _follow_ups(tab: Tab, answer: Answer) -> Actions:
    rest = tuple(paper.id for paper in answer.coverage.rest) if answer.coverage else ()

    def browse(_: str) -> None:
        tab.listing = Listing("Not covered by the answer", rest)
        tab.going_to = "library"

    return {
        "tick": tab.tick,
        "rest": lambda _: tab.summarise_rest(answer, rest),
        "browse": browse,
    }
