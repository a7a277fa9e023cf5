"""The Python API for scripts and notebooks. Every name and argument here is a promise."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

from rag import records
from rag.api.workspace import Workspace, final_answer
from rag.export.markdown import to_markdown
from rag.export.notebook import to_html
from rag.records import NO_FILTERS, Check, Event, Filters, Hit, Paper, Receipt
from rag.settings import load_settings


class Answer(records.Answer):
    """An answer or a summary. It prints as Markdown, and shows its citations in Jupyter."""

    def __str__(self) -> str:
        return to_markdown(self)

    def _repr_html_(self) -> str:
        return to_html(self)


class Library:
    """A library of abstracts, by name or folder; `"sample"` is the bundled one.

    Arguments left out come from the `RAG_*` variables, as on the command line. With `create`,
    a library that does not exist is made. Models load on first use. Threads may share one.
    """

    def __init__(
        self,
        name: str | os.PathLike[str] | None = None,
        *,
        create: bool = False,
        models: str | os.PathLike[str] | None = None,
        llm: str | None = None,
        offline: bool = False,
        chroma_url: str | None = None,
    ) -> None:
        settings = load_settings(
            # A path object is a folder even where its text could be a name.
            library=Path(name).expanduser().absolute() if isinstance(name, os.PathLike) else name,
            models=models,
            llm=llm,
            offline=offline,
            chroma_url=chroma_url,
        )
        self._workspace = Workspace.open(settings, writing=create)

    def __repr__(self) -> str:
        return f"Library({self._workspace.name!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._workspace.close()

    def add(self, *paths: str | os.PathLike[str]) -> Receipt:
        """Import files and folders. Adding the same file again changes nothing."""
        return self._workspace.add([Path(path).expanduser() for path in paths])

    def papers(self, *, filters: Filters = NO_FILTERS) -> list[Paper]:
        """The papers, in import order."""
        return self._workspace.papers(filters)

    def search(self, query: str, *, k: int = 10, filters: Filters = NO_FILTERS) -> list[Hit]:
        """The best `k` papers, each with its best sentence. No language model is loaded."""
        return self._workspace.search(query, k=k, filters=filters)

    def ask(
        self, question: str, *, history: Sequence[str] = (), filters: Filters = NO_FILTERS
    ) -> Answer:
        """A cited answer. `history` holds the conversation's earlier questions, oldest first."""
        return _displayable(self._workspace.ask(question, history=history, filters=filters))

    def summarize(self, topic: str = "", *, k: int = 10, filters: Filters = NO_FILTERS) -> Answer:
        """A cited summary of up to `k` papers on a topic, or of those in `filters.papers`."""
        return _displayable(self._workspace.summarize(topic, filters=filters, limit=k))

    def check(self, text: str) -> list[Check]:
        """For each sentence of a draft, whether the library supports it."""
        return list(self._workspace.check_draft(text))


def _displayable(events: Iterable[Event]) -> Answer:
    return Answer(**vars(final_answer(events)))
