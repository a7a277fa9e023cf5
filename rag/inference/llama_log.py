"""Keep llama.cpp's log off the terminal, and its errors at hand for messages."""

from collections import deque
from functools import cache
from typing import Any

import llama_cpp

_ERROR_LEVEL = 4  # GGML_LOG_LEVEL_ERROR in ggml.h


def capture_log() -> deque[str]:
    """The errors that llama.cpp logs from now on."""
    errors, _ = _install()
    errors.clear()
    return errors


@cache
def _install() -> tuple[deque[str], Any]:
    """The cache also keeps the callback alive, which C code holds no reference to."""
    errors: deque[str] = deque(maxlen=20)

    def record(level: int, text: bytes, _: object) -> None:
        if level == _ERROR_LEVEL:
            errors.append(text.decode(errors="replace").strip())

    callback = llama_cpp.llama_log_callback(record)
    llama_cpp.llama_log_set(callback, None)
    return errors, callback
