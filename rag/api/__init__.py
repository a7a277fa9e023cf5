"""The facade that every front end calls. Scripts and notebooks use the names in `rag` instead."""

from rag.api.shapes import (
    Json,
    answer_json,
    check_json,
    model_json,
    paper_json,
    receipt_json,
    search_json,
    table_json,
)
from rag.api.workspace import SEARCH_ROLES, Workspace, final_answer
from rag.export.document import Exportable
from rag.export.formats import FORMATS, check_destination, export, write_export
from rag.export.wording import (
    attributed,
    cited_sentences,
    cited_sources,
    counted,
    describe_cell,
    describe_coverage,
    describe_filters,
    describe_label,
    describe_origin,
    describe_reference,
    markers,
)
from rag.inference.models import Models
from rag.library.doctor import Finding
from rag.library.locations import list_libraries
from rag.readers.decoding import decode
from rag.records import DEFAULT_COLUMNS

__all__ = [
    "DEFAULT_COLUMNS",
    "FORMATS",
    "SEARCH_ROLES",
    "Exportable",
    "Finding",
    "Json",
    "Models",
    "Workspace",
    "answer_json",
    "attributed",
    "check_destination",
    "check_json",
    "cited_sentences",
    "cited_sources",
    "counted",
    "decode",
    "describe_cell",
    "describe_coverage",
    "describe_filters",
    "describe_label",
    "describe_origin",
    "describe_reference",
    "export",
    "final_answer",
    "list_libraries",
    "markers",
    "model_json",
    "paper_json",
    "receipt_json",
    "search_json",
    "table_json",
    "write_export",
]
