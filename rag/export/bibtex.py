"""BibTeX, under the user's own citation keys."""

import re
from collections.abc import Iterable

from rag.export import document, wording
from rag.export.document import Exportable
from rag.export.tex_text import to_tex
from rag.records import Paper

FIRST_LINE = "% Exported by Abstract RAG"

_UNFIT_FOR_KEY = re.compile(r"[^\w:./+&'!?*;@|\[\]<>-]+")
_UNFIT_FOR_LINK = re.compile(r"[{}\\\s\x00-\x1f]")
_SPLITS_A_NAME = re.compile(r"\band\b|,.*,.*,|^\s*,|,\s*$", re.IGNORECASE)


def to_bibtex(item: Exportable) -> str:
    keys = citation_keys(source.paper for source in document.references(item))
    return "\n\n".join([FIRST_LINE, *(_entry(paper, key) for paper, key in keys.items())]) + "\n"


def citation_keys(papers: Iterable[Paper]) -> dict[Paper, str]:
    """Each paper's own key where it has one that TeX accepts, made distinct by its id."""
    keys: dict[Paper, str] = {}
    taken: set[str] = set()
    for paper in papers:
        key = _UNFIT_FOR_KEY.sub("-", paper.key or "").strip("-*") or paper.id
        # BibTeX ignores the case of keys.
        keys[paper] = f"{key}-{paper.id}" if key.lower() in taken else key
        taken.add(keys[paper].lower())
    return keys


def _entry(paper: Paper, key: str) -> str:
    fields = {
        # The inner braces keep the title's capitals.
        "title": paper.title and f"{{{to_tex(paper.title)}}}",
        "author": " and ".join(map(_author, paper.authors)),
        "journal": to_tex(paper.venue or ""),
        "year": paper.year,
        "doi": _link(paper.doi),
        "url": _link(paper.url),
        "keywords": to_tex(", ".join(paper.tags)),
        "note": None if paper.title else to_tex(wording.describe_label(paper)),
        "abstract": to_tex(paper.text),
    }
    body = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@{'article' if paper.venue else 'misc'}{{{key},\n{body}}}"


def _author(name: str) -> str:
    return f"{{{to_tex(name)}}}" if _SPLITS_A_NAME.search(name) else to_tex(name)


def _link(link: str | None) -> str:
    """Styles print these fields verbatim, so they are percent-encoded and not escaped."""
    return _UNFIT_FOR_LINK.sub(
        lambda match: "".join(f"%{byte:02X}" for byte in match[0].encode()), link or ""
    )
