"""Read files and folders as records."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from rag.errors import RagError
from rag.readers.entries import Broken, Parsed, Unreadable, to_record
from rag.readers.formats import read_bytes
from rag.readers.limits import MAX_FILE_BYTES
from rag.records import Problem, Record

# What systems and editors leave in folders: hidden files, Office's locks, thumbnails.
_CLUTTER = (".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini")


def read_paths(paths: Iterable[Path]) -> Iterator[Record | Problem]:
    """Each record in these files and folders, or a problem in the place of one that is skipped.

    A path that does not exist raises `RagError` before anything is read.
    """
    return map(to_record, parse_paths(paths))


def parse_paths(paths: Iterable[Path]) -> Iterator[Parsed]:
    """The first half of `read_paths`. The second, `to_record`, can run in other processes."""
    paths = list(paths)
    for path in paths:
        if not path.exists():
            raise RagError(f"{path} does not exist. Check the path.")
    return (item for path in paths for item in _read_or_report(path))


def _read_or_report(path: Path) -> Iterator[Parsed]:
    found = False
    for item in _walk(path, set()):
        found = True
        yield item
    if not found:
        yield Parsed(_name(path), Broken("whole folder", "it holds no files"))


def _walk(path: Path, seen: set[Path]) -> Iterator[Parsed]:
    try:
        if not path.is_dir():
            yield from _read_file(path)
        elif path.resolve() not in seen:
            seen.add(path.resolve())
            for child in sorted(path.iterdir()):
                if not child.name.startswith(_CLUTTER):
                    yield from _walk(child, seen)
    except RagError as fault:
        where = fault.where if isinstance(fault, Unreadable) else "whole file"
        yield Parsed(_name(path), Broken(where, str(fault)))
    except OSError as fault:
        yield Parsed(_name(path), Broken("whole file", f"it cannot be opened: {fault.strerror}"))


def _read_file(path: Path) -> Iterator[Parsed]:
    size = path.stat().st_size
    if not path.is_file():
        raise Unreadable("not a regular file")
    if size == 0:
        raise Unreadable("the file is empty")
    if size > MAX_FILE_BYTES:
        raise Unreadable(
            f"{size / 10**6:,.0f} MB is over the limit of {MAX_FILE_BYTES // 10**6} MB for a file; "
            "export it in parts"
        )
    found = False
    for entry in read_bytes(path.read_bytes(), path.suffix.lower()):
        found = True
        yield Parsed(_name(path), entry)
    if not found:
        raise Unreadable("it holds no records")


def _name(path: Path) -> str:
    """The path as text that can be printed and stored, even if its bytes are not UTF-8."""
    return str(path).encode(errors="replace").decode()
