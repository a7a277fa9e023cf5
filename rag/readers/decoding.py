"""Bytes to text."""

import re

from rag.errors import RagError

# Left to choose among all code pages, it takes a lone "ü" for a Baltic or a Turkish letter.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def decode(data: bytes) -> str:
    """The text, with `\\n` ending each line. Raises `RagError` if the bytes are not text."""
    from charset_normalizer import from_bytes

    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1, preemptive_behaviour=False)
    # Bytes are hardly ever valid UTF-8 by chance, yet `best()` can rank Windows-1252 above it.
    match = max(matches, key=lambda match: match.encoding == "utf_8", default=None)
    if match is None:
        raise RagError("not text, or in a rare encoding; save it as UTF-8")
    # Exports that were joined into one file each bring their own byte order mark.
    return re.sub(r"\r+\n?", "\n", str(match).replace("\ufeff", ""))
