"""Progress on standard error: a bar at a terminal, an occasional line in a log."""

import sys
import threading
from typing import TYPE_CHECKING, NoReturn, Self

from rag.cli.terminal import tell
from rag.plain import one_line
from rag.records import Progress

if TYPE_CHECKING:
    from tqdm import tqdm

_BAR = "{desc}: {percentage:3.0f}% |{bar:24}| {n_fmt} of {total_fmt}{unit}, {remaining} left"
_LOG_LINE = "{desc}: {n_fmt} of {total_fmt}{unit}, {remaining} left"
_LOG_SECONDS = 10


class ProgressDisplay:
    """An `OnProgress` listener. Models download side by side, so steps may overlap."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._bars: dict[str, tqdm[NoReturn]] = {}
        self._announced: set[str] = set()

    def __call__(self, progress: Progress) -> None:
        with self._lock:
            if progress.total is None:
                self._announce(progress.step)
            elif progress.done < progress.total:
                self._advance(progress)
            elif bar := self._bars.pop(progress.step, None):
                bar.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._close_bars()

    def _announce(self, step: str) -> None:
        if step not in self._announced:
            self._announced.add(step)
            self._close_bars()
            tell(f"{step}...")

    def _advance(self, progress: Progress) -> None:
        if progress.step not in self._bars:
            self._bars[progress.step] = _new_bar(progress)
        bar = self._bars[progress.step]
        bar.total = progress.total
        bar.update(progress.done - bar.n)

    def _close_bars(self) -> None:
        while self._bars:
            self._bars.popitem()[1].close()


class _Log:
    """Turns each redrawing of a bar into a line of its own."""

    def write(self, text: str) -> int:
        if line := text.replace("\x1b[A", "").strip():
            tell(line)
        return len(text)

    def flush(self) -> None:
        sys.stderr.flush()


def _new_bar(progress: Progress) -> "tqdm[NoReturn]":
    from tqdm import tqdm

    terminal = sys.stderr.isatty()
    return tqdm(
        desc=one_line(progress.step),
        total=progress.total,
        initial=progress.done,
        unit="B" if progress.unit == "bytes" else " papers",
        unit_scale=progress.unit == "bytes",
        bar_format=_BAR if terminal else _LOG_LINE,
        file=sys.stderr if terminal else _Log(),
        mininterval=0.2 if terminal else _LOG_SECONDS,
        miniters=0,
        leave=False,
    )
