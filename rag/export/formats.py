"""Choose a format by its extension, and write its files."""

import re
from collections.abc import Callable
from pathlib import Path

from rag.errors import RagError, UsageError
from rag.export.bibtex import FIRST_LINE, to_bibtex
from rag.export.document import Exportable
from rag.export.latex import to_latex
from rag.export.markdown import to_markdown
from rag.export.ris import to_ris
from rag.export.spreadsheet import to_csv

FORMATS = {".md": "Markdown", ".tex": "LaTeX", ".bib": "BibTeX", ".ris": "RIS", ".csv": "CSV"}


def export(item: Exportable, suffix: str, *, bibliography: str = "references") -> str:
    """The item in one of `FORMATS`. LaTeX looks for the `.bib` export under `bibliography`."""
    writers: dict[str, Callable[[Exportable], str]] = {
        ".md": to_markdown,
        ".tex": lambda item: to_latex(item, bibliography),
        ".bib": to_bibtex,
        ".ris": to_ris,
        ".csv": to_csv,
    }
    return writers[suffix](item)


def check_destination(path: Path) -> None:
    """Raise what `write_export` would, so that no work is spent first."""
    suffix = path.suffix.lower()
    if suffix not in FORMATS:
        raise UsageError(f"Cannot export to '{path}'. End its name with {', '.join(FORMATS)}.")
    if not path.parent.is_dir():
        raise RagError(f"Cannot export to '{path}': there is no folder '{path.parent}'.")
    if suffix == ".tex" and _is_someone_elses(bib := _bibliography(path)):
        raise RagError(f"Exporting '{path}' would overwrite your '{bib}'. Choose another name.")


def write_export(item: Exportable, path: Path) -> list[Path]:
    """Write `path`, and beside a `.tex` its `.bib`. Returns the files written."""
    check_destination(path)
    bib = _bibliography(path)
    targets = [path, bib] if path.suffix.lower() == ".tex" else [path]
    for target in targets:
        text = export(item, target.suffix.lower(), bibliography=bib.stem)
        target.write_bytes(text.encode(errors="replace"))
    return targets


def _bibliography(tex: Path) -> Path:
    # BibTeX cannot open a name that holds a space, a comma or one of TeX's own characters.
    stem = re.sub(r"[^A-Za-z0-9_-]+", "-", tex.stem).strip("-") or "references"
    return tex.with_name(f"{stem}.bib")


def _is_someone_elses(bib: Path) -> bool:
    return bib.exists() and not bib.read_bytes().startswith(FIRST_LINE.encode())
