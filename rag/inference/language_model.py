"""The model that words sentences."""

from pathlib import Path
from typing import TYPE_CHECKING

from rag.inference.lazy import LazyModel
from rag.inference.prompt import Prompt

if TYPE_CHECKING:
    from rag.inference.generator import Generator


class LanguageModel(LazyModel["Generator"]):
    def write(self, prompt: Prompt) -> str | None:
        """One whole sentence, or `None` where the prompt or the reply exceeds its budget."""
        return self.load().write(prompt)

    def device(self) -> str:
        from rag.inference.llama import device

        return device()

    def _open(self, path: Path) -> "Generator":
        from rag.inference.generator import Generator
        from rag.inference.llama import Llama

        return Generator(Llama(path), self.weights.settings.home / "cache")
