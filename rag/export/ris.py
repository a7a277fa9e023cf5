"""RIS, which every reference manager imports."""

from rag.export import document, wording
from rag.export.document import Exportable
from rag.plain import one_line
from rag.records import Paper


def to_ris(item: Exportable) -> str:
    return "".join(_entry(source.paper) for source in document.references(item))


def _entry(paper: Paper) -> str:
    fields = [
        ("TY", "JOUR" if paper.venue else "GEN"),
        ("ID", paper.key),
        ("TI", paper.title),
        *(("AU", author) for author in paper.authors),
        ("PY", paper.year),
        ("T2", paper.venue),
        ("DO", paper.doi),
        ("UR", paper.url),
        *(("KW", tag) for tag in paper.tags),
        ("N1", None if paper.title else wording.describe_label(paper)),
        ("AB", paper.text),
    ]
    lines = [f"{tag}  - {one_line(str(value))}" for tag, value in fields if value]
    return "\r\n".join([*lines, "ER  - ", "", ""])
