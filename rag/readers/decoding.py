"""Bytes to text."""

import re

from rag.errors import RagError


def decode(data: bytes) -> str:
    """The text, with `\\n` ending each line. Raises `RagError` if the bytes are not text."""
    from charset_normalizer import from_bytes

    match = from_bytes(data, preemptive_behaviour=False).best()
    if match is None:
        raise RagError("not a text file")
    # Exports that were joined into one file each bring their own byte order mark.
    return re.sub(r"\r+\n?", "\n", str(match).replace("\ufeff", ""))
