"""Long work in its own thread, so that a click, another page or a reload does not cut it off."""

import logging
import threading
from collections.abc import Callable, Generator, Iterable
from time import monotonic
from typing import Generic, TypeVar
from uuid import uuid4

from rag.errors import RagError
from rag.records import OnProgress, Progress

T = TypeVar("T")


class _Stopped(BaseException):
    """Unwinds a job's thread past any handler meant for faults."""


class Job(Generic[T]):
    """Starts at once, and collects what `work` yields in `items`."""

    def __init__(self, work: Callable[[OnProgress], Iterable[T]]) -> None:
        self.id = uuid4().hex
        self.items: list[T] = []
        self.progress: Progress | None = None
        self.seconds_left: float | None = None
        self.error: str | None = None
        self.stopped = False
        self._step_began = (0.0, 0)
        self._ended = threading.Event()
        threading.Thread(target=self._run, args=(work,), daemon=True).start()

    @property
    def running(self) -> bool:
        return not (self.stopped or self._ended.is_set())

    @property
    def succeeded(self) -> bool:
        return self._ended.is_set() and not (self.stopped or self.error)

    def stop(self) -> None:
        """Nothing more is collected, and the work ends at its next item or report."""
        self.stopped = not self._ended.is_set()

    def report(self, progress: Progress) -> None:
        if self.stopped:
            raise _Stopped
        now = monotonic()
        if self.progress is None or self.progress.step != progress.step:
            self._step_began = (now, progress.done)
        began, done_then = self._step_began
        pace = (now - began) / (progress.done - done_then) if progress.done > done_then else None
        left = progress.total - progress.done if progress.total else None
        self.seconds_left = pace * left if pace and left else None
        self.progress = progress

    def _run(self, work: Callable[[OnProgress], Iterable[T]]) -> None:
        try:
            self._collect(work(self.report))
        except _Stopped:
            pass
        except RagError as error:
            self.error = str(error)
        except Exception as error:
            logging.getLogger(__name__).exception("A job failed")
            self.error = f"Something went wrong ({error!r}). The terminal has the details."
        finally:
            self._ended.set()

    def _collect(self, items: Iterable[T]) -> None:
        for item in items:
            if self.stopped:
                break
            self.items.append(item)
        if isinstance(items, Generator):
            items.close()
