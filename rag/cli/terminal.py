"""Lines for a person or a script. Nothing else in the CLI writes results or notes."""

import json
import os
import shutil
import sys
import textwrap
from typing import Literal

from rag.plain import one_line

Style = Literal["plain", "bold", "dim", "italic", "red", "green", "yellow"]

_SGR_CODES = {"bold": 1, "dim": 2, "italic": 3, "red": 31, "green": 32, "yellow": 33}
_WIDEST = 100


def say(text: str = "", style: Style = "plain", *, lead: str = "") -> None:
    """A paragraph of the result. Wrapped lines line up after `lead`, such as "[1] "."""
    text, lead = one_line(text), one_line(lead)
    if sys.stdout.isatty():
        width = max(min(shutil.get_terminal_size().columns, _WIDEST) - len(lead), 20)
        lines = textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)
        text = f"\n{' ' * len(lead)}".join(lines)
        if style != "plain" and not os.environ.get("NO_COLOR"):
            text = f"\x1b[{_SGR_CODES[style]}m{text}\x1b[0m"
    print(f"{lead}{text}".rstrip(), flush=True)


def tell(text: str) -> None:
    """A note, warning or error, always on one line."""
    print(one_line(text), file=sys.stderr, flush=True)


def print_json(value: object) -> None:
    # ASCII only, so that neither the terminal's encoding nor a control character matters.
    print(json.dumps(value), flush=True)
