"""Options that several commands share, and the types of their values."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from rag.records import Filters
from rag.settings import Settings, load_settings

_YEARS = re.compile(r"(\d{4})?\s*(\.\.|-|–)?\s*(\d{4})?")
_LARGEST = 1_000_000


def add_settings(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("settings")
    add = group.add_argument
    add("--library", metavar="NAME_OR_DIR", help="the library to use (RAG_LIBRARY)")
    add("--models", metavar="DIR", help="where models are kept (RAG_MODELS)")
    add("--llm", metavar="MODEL", help="a catalogue name, FILE.gguf or REPO:FILE (RAG_LLM)")
    add("--offline", action="store_true", help="never download a model (RAG_OFFLINE=1)")
    add("--chroma-url", metavar="URL", help="keep vectors on a Chroma server (RAG_CHROMA_URL)")


def settings_from(args: Namespace) -> Settings:
    return load_settings(
        library=args.library,
        models=args.models,
        llm=args.llm,
        offline=args.offline,
        chroma_url=args.chroma_url,
    )


def add_filters(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("filters")
    add = group.add_argument
    add("--year", type=_years, default=(None, None), help="2024, 2020..2024, 2020.. or ..2024")
    add("--venue", help="only papers from this venue")
    add("--author", help="only papers by this author")
    add("--tag", help="only papers with this tag")
    add("--paper", action="append", default=[], metavar="ID", help="only this paper; repeatable")


def filters_from(args: Namespace) -> Filters:
    first, last = args.year
    return Filters(
        year_from=first,
        year_to=last,
        venue=args.venue,
        author=args.author,
        tag=args.tag,
        papers=tuple(args.paper),
    )


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON value")


def add_output(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--output", type=Path, metavar="FILE", help="also export as .md, .tex, .bib, .ris or .csv"
    )


def add_batch(parser: ArgumentParser, keys: str) -> None:
    parser.add_argument(
        "--batch",
        metavar="FILE",
        help=f"read JSON Lines with {keys} (- is standard input); print a JSON line for each",
    )


def positive(value: str) -> int:
    return _whole_number(value, _LARGEST)


def port(value: str) -> int:
    return _whole_number(value, 65535)


def _whole_number(value: str, largest: int) -> int:
    if not value.isdecimal() or not 1 <= int(value) <= largest:
        raise ArgumentTypeError(f"'{value}' is not a whole number from 1 to {largest}")
    return int(value)


def _years(value: str) -> tuple[int | None, int | None]:
    match = _YEARS.fullmatch(value.strip())
    if not match or not (match[1] or match[3]) or (match[3] and not match[2]):
        raise ArgumentTypeError(f"'{value}' is neither a year nor a range such as 2020..2024")
    first, last = (int(year) if year else None for year in (match[1], match[3]))
    if first and last and first > last:
        raise ArgumentTypeError(f"'{value}' ends before it starts")
    return (first, last) if match[2] else (first, first)
