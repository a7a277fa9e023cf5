"""Models that are fetched and loaded when they are first used."""

import threading
from abc import ABC, abstractmethod
from pathlib import Path
from typing import TYPE_CHECKING, Generic, Literal, TypeVar

from rag.inference.hardware import gpu_provider, usable_cores
from rag.inference.weights import Weights
from rag.records import OnProgress

if TYPE_CHECKING:
    from rag.inference.encoder import Encoder

Loaded = TypeVar("Loaded")


class LazyModel(ABC, Generic[Loaded]):
    def __init__(self, weights: Weights, on_progress: OnProgress) -> None:
        self.weights = weights
        self.spec = weights.spec
        self._on_progress = on_progress
        self._loading = threading.Lock()
        self._loaded: Loaded | None = None
        self._busy: Literal["downloading", "loading"] | None = None

    @property
    def state(self) -> Literal["missing", "downloading", "present", "loading", "ready"]:
        if self._loaded is not None:
            return "ready"
        return self._busy or ("missing" if self.weights.fault() else "present")

    def fetch(self, *, checksums: bool = False) -> None:
        if self.weights.fault(checksums=checksums):
            self._busy = "downloading"
            try:
                self.weights.fetch(self._on_progress)
            finally:
                self._busy = None

    def load(self) -> Loaded:
        with self._loading:
            if self._loaded is None:
                self.fetch()
                self._busy = "loading"
                try:
                    self._loaded = self._open(self.weights.path)
                finally:
                    self._busy = None
            return self._loaded

    @abstractmethod
    def device(self) -> str:
        """Where the model runs."""

    @abstractmethod
    def _open(self, path: Path) -> Loaded: ...


class LazyEncoder(LazyModel["Encoder"]):
    # Many short texts run fastest with a core each; a single long one wants every core.
    reads_one_text = False

    def device(self) -> str:
        return self.load().device if gpu_provider() and not self.weights.fault() else "CPU"

    def _open(self, path: Path) -> "Encoder":
        from rag.inference.encoder import Encoder

        threads = usable_cores() if self.reads_one_text else 1
        return Encoder(path, max_tokens=self.spec.max_tokens, threads_per_text=threads)
