"""What every browser tab shares: the models, the open libraries and the work going on in them."""

import threading
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace

import streamlit as st

from rag.api import Models, Workspace, list_libraries
from rag.api.browse import DEFAULT, SAMPLE
from rag.records import Answer, Event, Filters, OnProgress, Progress, Receipt
from rag.settings import Settings, load_settings
from rag_ui.jobs import Job


class Asking:
    """A question on its way. Its answer is saved whether or not a tab is still watching."""

    def __init__(
        self, workspace: Workspace, conversation: int | None, question: str, filters: Filters
    ) -> None:
        self.question = question
        self.conversation = conversation
        turns = workspace.turns(conversation) if conversation else []
        self.history = [turn.question for turn in turns]
        self.job = Job(lambda _: self._answer(workspace, filters))

    def _answer(self, workspace: Workspace, filters: Filters) -> Iterator[Event]:
        with closing(workspace.ask(self.question, history=self.history, filters=filters)) as events:
            for event in events:
                yield event
                if isinstance(event, Answer):
                    self.conversation = workspace.save_turn(self.conversation, event)


@dataclass
class OpenLibrary:
    """`asking` is keyed by job id. A reloaded page finds its unfinished work here."""

    workspace: Workspace
    asking: dict[str, Asking] = field(default_factory=dict)
    importing: Job[Receipt] | None = None


class Server:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._report: OnProgress | None = None
        self.models = Models(settings, on_progress=self._on_progress)
        self.loading: Job[None] = Job(self._load)
        self._libraries: dict[str, OpenLibrary] = {}
        self._lock = threading.Lock()

    def load_again(self) -> None:
        if not self.loading.running:
            self.loading = Job(self._load)

    def sizes(self) -> dict[str, int | None]:
        """The libraries on offer, with how many papers each has where that is known."""
        sizes = {library.name: library.papers for library in list_libraries(self.settings)}
        launched = self.settings.library
        return sizes if launched is None or launched in sizes else {launched: None, **sizes}

    def first_choice(self, sizes: dict[str, int | None]) -> str:
        """The library that a command would read."""
        return self.settings.library or (SAMPLE if sizes.get(DEFAULT, 0) == 0 else DEFAULT)

    def open(self, name: str, *, create: bool = False) -> OpenLibrary:
        with self._lock:
            if name not in self._libraries:
                settings = replace(self.settings, library=name)
                workspace = Workspace.open(settings, models=self.models, writing=create)
                self._libraries[name] = OpenLibrary(workspace)
                # A fault here comes back, to be shown, with the first search.
                Job(lambda _: _warm(workspace))
            return self._libraries[name]

    def _load(self, report: OnProgress) -> Iterator[None]:
        self._report = report
        self.models.load()
        yield

    def _on_progress(self, progress: Progress) -> None:
        if self._report:
            self._report(progress)


def _warm(workspace: Workspace) -> Iterator[None]:
    """A first search opens the index, and gives the sample its vectors."""
    workspace.search("library", k=1)
    yield


@st.cache_resource(show_spinner=False)
def the_server() -> Server:
    return Server(load_settings())
