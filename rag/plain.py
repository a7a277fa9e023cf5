"""Text made safe for formats in which a line break or a control character has a meaning."""

import re

# Control characters, line separators, and the overrides that reorder what is shown.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]+")


def one_line(text: str) -> str:
    return _UNSAFE.sub(" ", text)
