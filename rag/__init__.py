"""Cited, checked answers from your own library of paper abstracts.

from rag import Library

with Library("sample") as library:
    print(library.ask("Does river topology help GNN forecasts?"))
"""

from importlib import import_module
from typing import TYPE_CHECKING

from rag.errors import RagError

if TYPE_CHECKING:
    from rag.api.library import Answer, Library
    from rag.records import Filters

__all__ = ["Answer", "Filters", "Library", "RagError"]
__version__ = "0.1.0"

_HOMES = {"Answer": "rag.api.library", "Filters": "rag.records", "Library": "rag.api.library"}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Every module of the package runs this file first, so the API loads on first use."""
        if name not in _HOMES:
            raise AttributeError(f"module 'rag' has no attribute '{name}'")
        return getattr(import_module(_HOMES[name]), name)
