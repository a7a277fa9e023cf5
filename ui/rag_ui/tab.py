"""What one browser tab remembers about the library that it has open."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal
from uuid import uuid4

import streamlit as st

from rag.api import Workspace
from rag.api.browse import matching_ids
from rag.records import NO_FILTERS, Answer, Check, Claim, Event, Filters, Row, Source
from rag_ui.jobs import Job
from rag_ui.server import Asking, OpenLibrary

PageName = Literal["ask", "summarise", "check", "library"]


@dataclass(frozen=True)
class Listing:
    """Papers that the Library page shows in place of all of them."""

    title: str
    ids: tuple[str, ...]


@dataclass(frozen=True)
class Summary:
    topic: str
    job: Job[Event]


@dataclass(frozen=True)
class Comparison:
    columns: tuple[str, ...]
    job: Job[Row]


@dataclass
class Tab:
    """`visit` names this opening of the conversation; `going_to` is the page to show next."""

    name: str
    library: OpenLibrary
    conversation: int | None = None
    asking: Asking | None = None
    visit: str = field(default_factory=lambda: uuid4().hex)
    filters: Filters = NO_FILTERS
    picked: tuple[str, ...] = ()
    listing: Listing | None = None
    summaries: list[Summary] = field(default_factory=list)
    comparison: Comparison | None = None
    checking: Job[Check] | None = None
    going_to: PageName | None = None

    @property
    def workspace(self) -> Workspace:
        return self.library.workspace

    def open_conversation(self, conversation: int | None) -> None:
        self.conversation, self.asking, self.visit = conversation, None, uuid4().hex

    def note_answer(self) -> None:
        """Once a question is answered, it is a turn of the conversation like any other."""
        asking = self.asking
        if asking and asking.job.succeeded:
            self.library.asking.pop(asking.job.id, None)
            self.conversation, self.asking = asking.conversation, None

    def pick(self, ids: Iterable[str]) -> None:
        self.picked = tuple(dict.fromkeys((*self.picked, *ids)))

    def unpick(self, ids: Iterable[str]) -> None:
        unwanted = set(ids)
        self.picked = tuple(each for each in self.picked if each not in unwanted)

    def tick(self, changes: str) -> None:
        """What a view reports of its boxes: a JSON object of paper ids to true or false."""
        ticks: dict[str, bool] = json.loads(changes)
        self.pick(paper for paper, ticked in ticks.items() if ticked)
        self.unpick(paper for paper, ticked in ticks.items() if not ticked)

    def ask_within(self, ids: Iterable[str]) -> None:
        self.filters = Filters(papers=tuple(ids))
        self.open_conversation(None)
        self.going_to = "ask"

    def summarise(self, topic: str, filters: Filters) -> None:
        job = Job(lambda _: self.workspace.summarize(topic, filters=filters))
        self._show_summary(Summary(topic, job), after=[])

    def summarise_rest(self, answer: Answer, rest: tuple[str, ...]) -> None:
        """It follows the summary that left these papers out, and replaces any other."""
        job = Job(lambda _: self.workspace.summarize("", filters=Filters(papers=rest)))
        follows = any(answer in summary.job.items for summary in self.summaries)
        topic = self.summaries[0].topic if follows else answer.question
        self._show_summary(Summary(topic, job), after=self.summaries if follows else [])

    def _show_summary(self, summary: Summary, *, after: list[Summary]) -> None:
        for earlier in self.summaries:
            earlier.job.stop()
        self.summaries = [*after, summary]
        st.session_state["summarise-mode"] = "Summary"
        self.going_to = "summarise"

    def forget_removed(self) -> None:
        """Drop whatever names a paper that has since been removed, here or elsewhere."""
        named = {*self.picked, *self.filters.papers, *(each.paper.id for each in self._sources())}
        gone = named and named.difference(matching_ids(self.workspace, NO_FILTERS))
        if gone:
            self.unpick(gone)
            kept = tuple(each for each in self.filters.papers if each not in gone)
            self.filters = replace(self.filters, papers=kept)
            self.summaries, self.comparison, self.checking = [], None, None

    def _sources(self) -> Iterator[Source]:
        """Those of the results that this tab holds and the library does not."""
        for summary in self.summaries:
            for event in summary.job.items:
                yield from () if isinstance(event, Claim) else event.sources
        for row in self.comparison.job.items if self.comparison else ():
            yield row.source
        for check in self.checking.items if self.checking else ():
            yield from check.sources


def choose_library(name: str) -> None:
    """From the next run on."""
    st.session_state["chosen-library"] = name
