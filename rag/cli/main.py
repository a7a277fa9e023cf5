"""The entry point, and the one place where an error becomes a line and an exit status."""

import io
import os
import pkgutil
import sys
from collections.abc import Sequence

from rag.cli.parser import build_parser
from rag.cli.terminal import tell
from rag.errors import RagError, UsageError

FAULT = 1
WRONG_USAGE = 2
INTERRUPTED = 130  # What a shell reports for Ctrl-C.


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A terminal's encoding may lack a paper's characters.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        args = build_parser().parse_args((sys.argv[1:] if argv is None else argv) or ["ui"])
        # Only the chosen command's module is imported, which keeps `--help` instant.
        pkgutil.resolve_name(f"rag.cli.{args.run}")(args)
        sys.stdout.flush()
    except RagError as error:
        tell(f"rag: {error}")
        return WRONG_USAGE if isinstance(error, UsageError) else FAULT
    except BrokenPipeError:
        # https://docs.python.org/3/library/signal.html#note-on-sigpipe
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAULT
    except OSError as error:
        tell(f"rag: {error.filename}: {error.strerror}." if error.filename else f"rag: {error}")
        return FAULT
    except KeyboardInterrupt:
        tell("rag: Stopped.")
        return INTERRUPTED
    return 0
