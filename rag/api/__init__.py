"""The facade that every front end calls."""

from rag.api.workspace import Workspace
from rag.export.wording import describe_coverage, describe_filters
from rag.inference.models import Models
from rag.library.locations import list_libraries

__all__ = ["Models", "Workspace", "describe_coverage", "describe_filters", "list_libraries"]
