"""One open library and its models: all that the CLI, the app and the MCP server call."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from rag.errors import RagError, UsageError
from rag.inference.catalogue import ROLES
from rag.inference.models import Models
from rag.library import conversations, doctor, importing, removal
from rag.library.conversations import Conversation
from rag.library.doctor import Finding
from rag.library.locations import SAMPLE, open_store
from rag.library.store import Store
from rag.readers.files import read_paths
from rag.records import (
    NO_FILTERS,
    Answer,
    Check,
    Event,
    Filters,
    Hit,
    OnProgress,
    Paper,
    Receipt,
    Row,
    ignore_progress,
)
from rag.settings import Settings

SEARCH_ROLES = ("embedder",)


def final_answer(events: Iterable[Event]) -> Answer:
    """Run a stream of events to its end."""
    (answer,) = (event for event in events if isinstance(event, Answer))
    return answer


@dataclass(frozen=True)
class Workspace:
    """Threads may share one. Wherever a paper is named, its id or any of its keys will do.

    `notice` is something to tell the user about which library was opened.
    """

    store: Store
    models: Models
    name: str
    notice: str | None

    @classmethod
    def open(
        cls,
        settings: Settings,
        *,
        models: Models | None = None,
        writing: bool = False,
        on_progress: OnProgress = ignore_progress,
    ) -> Self:
        """Open the library that `settings` names; only `writing` creates a missing one."""
        models = models or Models(settings, on_progress=on_progress)
        opened = open_store(settings, models.embedder, writing=writing, on_progress=on_progress)
        return cls(opened.store, models, opened.name, opened.notice)

    def close(self) -> None:
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def warm(self, roles: Iterable[str] = ROLES) -> None:
        """Load the vector index and the models of these roles side by side."""
        with ThreadPoolExecutor(1) as pool:
            index = pool.submit(self.store.warm)
            self.models.load(roles)
            index.result()

    def version(self) -> int:
        """A number that changes whenever the library does, for caches."""
        return self.store.version()

    def paper(self, id_or_key: str) -> Paper:
        paper = self.store.find(id_or_key)
        if paper is None:
            raise RagError(
                f"No paper in the library '{self.name}' has the id or key '{id_or_key}'. "
                "`rag list` shows them."
            )
        return paper

    def resolve(self, filters: Filters) -> Filters:
        """The same filters with their papers as ids. An unknown paper is an error."""
        return replace(filters, papers=tuple(paper.id for paper in self._named(filters.papers)))

    def papers(self, filters: Filters = NO_FILTERS) -> list[Paper]:
        return self.store.papers(self.resolve(filters))

    def count(self, filters: Filters = NO_FILTERS) -> int:
        return self.store.count(self.resolve(filters))

    def venues(self) -> dict[str, int]:
        return self.store.venues()

    def authors(self) -> dict[str, int]:
        return self.store.authors()

    def tags(self) -> dict[str, int]:
        return self.store.tags()

    def years(self) -> dict[int, int]:
        return self.store.years()

    def add(self, paths: Iterable[Path], *, on_progress: OnProgress = ignore_progress) -> Receipt:
        """Import files and folders. `on_progress` cancels by raising; what has landed stays."""
        self._require_changeable()
        return importing.add(self.store, read_paths(paths), on_progress=on_progress)

    def add_with_ray(
        self, paths: Sequence[Path], *, address: str | None, on_progress: OnProgress
    ) -> Receipt:
        """The same import on the Ray cluster at `address`, or without one on a new local one."""
        from rag.library.ray_import import add_with_ray

        self._require_changeable()
        return add_with_ray(self.store, paths, address=address, on_progress=on_progress)

    def remove(self, ids_or_keys: Iterable[str]) -> list[Paper]:
        """Remove these papers, or none of them if one is unknown."""
        self._require_changeable()
        return removal.remove(self.store, [paper.id for paper in self._named(ids_or_keys)])

    def examine(self) -> list[Finding]:
        return doctor.examine(self.store)

    def repair(self, *, on_progress: OnProgress = ignore_progress) -> list[Finding]:
        """Rebuild what can be derived from the papers, and examine the result."""
        return doctor.repair(self.store, on_progress=on_progress)

    def search(self, query: str, *, k: int = 10, filters: Filters = NO_FILTERS) -> list[Hit]:
        from rag.retrieval.search import search

        return search(self.store, self.models, query, k=k, filters=self.resolve(filters))

    def similar(self, id_or_key: str, *, k: int = 10) -> list[Hit]:
        from rag.retrieval.search import similar

        return similar(self.store, self.paper(id_or_key), k=k)

    def ask(
        self, question: str, *, history: Sequence[str] = (), filters: Filters = NO_FILTERS
    ) -> Generator[Event, None, None]:
        """`history` holds the conversation's earlier questions, oldest first."""
        from rag.answering.ask import ask

        filters = self.resolve(filters)
        return ask(self.store, self.models, question, history=history, filters=filters)

    def summarize(
        self, topic: str, *, filters: Filters = NO_FILTERS, limit: int = 10
    ) -> Generator[Event, None, None]:
        """`topic` may be empty when `filters` picks the papers."""
        from rag.answering.summarize import summarize

        filters = self.resolve(filters)
        return summarize(self.store, self.models, topic, filters=filters, limit=limit)

    def compare(self, ids_or_keys: Iterable[str], columns: Sequence[str]) -> Iterator[Row]:
        from rag.answering.compare import compare

        return compare(self.store, self.models, self._named(ids_or_keys), columns)

    def check_draft(self, text: str) -> Iterator[Check]:
        from rag.answering.draft import check_draft

        return check_draft(self.store, self.models, text)

    def check_claim(self, claim: str) -> Check:
        from rag.answering.draft import check_claim

        return check_claim(self.store, self.models, claim)

    def example_questions(self, count: int = 4) -> list[str]:
        from rag.answering.examples import example_questions

        return example_questions(self.store, count)

    def conversations(self) -> list[Conversation]:
        return conversations.list_conversations(self.store)

    def turns(self, conversation: int) -> list[Answer]:
        return conversations.turns(self.store, conversation)

    def save_turn(self, conversation: int | None, answer: Answer) -> int:
        """Returns the conversation's id, a new one if `conversation` is `None`."""
        return conversations.append(self.store, conversation, answer)

    def delete_conversation(self, conversation: int) -> None:
        conversations.delete(self.store, conversation)

    def _require_changeable(self) -> None:
        if self.name == SAMPLE:
            raise UsageError(
                "The sample library cannot be changed. Name or create one of your own."
            )

    def _named(self, ids_or_keys: Iterable[str]) -> list[Paper]:
        return list(dict.fromkeys(map(self.paper, ids_or_keys)))
