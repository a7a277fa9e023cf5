"""Write docs/cli.md from the commands' own `--help`."""

import os
from argparse import ArgumentParser, _SubParsersAction
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

from rag.cli.parser import build_parser

PAGE = Path(__file__).resolve().parent.parent / "docs" / "cli.md"

_OPENING = """\
# Command reference

Generated from `--help` by `python scripts/cli_reference.py`. In a checkout, `scripts/run` stands
for `rag`. [Using it](using.md) has examples, the JSON shapes and the exit statuses.
"""


def reference() -> str:
    with patch.dict(os.environ, COLUMNS="100", NO_COLOR="1"):
        return "\n".join([_OPENING, *_sections(build_parser())])


def _sections(parser: ArgumentParser) -> Iterator[str]:
    yield f"## `{parser.prog}`\n\n```text\n{parser.format_help()}```\n"
    for action in parser._actions:
        if isinstance(action, _SubParsersAction):
            for command in action.choices.values():
                yield from _sections(command)


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
