"""Read files and folders as records."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from rag.errors import RagError
from rag.records import Problem, Record
from rag.text.clean import clean


def read_paths(paths: Iterable[Path]) -> Iterator[Record | Problem]:
    files: list[Path] = []
    for path in paths:
        if not path.exists():
            raise RagError(f"{path} does not exist. Check the path.")
        files += sorted(p for p in path.rglob("*") if p.is_file()) if path.is_dir() else [path]
    return (item for file in files for item in _read(file))


def _read(path: Path) -> Iterator[Record | Problem]:
    file, lines = str(path), path.read_text(encoding="utf-8").split("\n")
    venue, year = None, None
    for number, line in enumerate(lines, 1):
        where = f"line {number}"
        if not line.strip():
            continue
        if path.suffix != ".jsonl":
            if heading := re.fullmatch(r"(\w+) (\d{4}) Papers", line):
                venue, year = heading[1], int(heading[2])
            else:
                yield Record(file=file, where=where, text=clean(line), venue=venue, year=year)
            continue
        try:
            row = json.loads(line)
        except ValueError:
            yield Problem(file, where, "not valid JSON")
            continue
        yield Record(
            file=file,
            where=where,
            key=row.get("id"),
            title=clean(row.get("title") or "") or None,
            text=clean(row.get("abstract") or ""),
            authors=tuple(row.get("authors") or ()),
            year=row.get("year"),
            venue=row.get("venue"),
            url=row.get("url"),
        )
