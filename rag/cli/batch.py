"""`--batch`: a JSON line out for each JSON line in. A bad line costs only its own result."""

import json
from collections.abc import Callable

from rag.api import Json
from rag.cli.terminal import print_json, tell
from rag.errors import RagError, UsageError


def run_batch(text: str, handle: Callable[[Json], Json]) -> None:
    """`handle` raises `UsageError` for a bad request; any other fault would hit every line."""
    # Not splitlines(): JSON strings may hold U+2028 and other line separators.
    lines = [(n, line) for n, line in enumerate(text.split("\n"), start=1) if line.strip()]
    faults = []
    for number, line in lines:
        request: Json = {}
        try:
            request = _parse(line)
            result = handle(request)
        except UsageError as error:
            faults.append(f"Line {number} of the batch: {error}")
            result = {"error": str(error)}
        print_json({"id": request.get("id"), **result})
    for fault in faults[:-1]:
        tell(f"rag: {fault}")
    if faults:
        raise RagError(faults[-1])


def text_of(request: Json, key: str) -> str:
    value = request.get(key)
    if not isinstance(value, str) or not value.strip():
        raise UsageError(f'"{key}" is missing, empty or not text.')
    return value


def history_of(request: Json) -> list[str]:
    history = request.get("history") or []
    if not isinstance(history, list) or not all(isinstance(each, str) for each in history):
        raise UsageError('"history" must be a list of earlier questions.')
    return history


def _parse(line: str) -> Json:
    try:
        request = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"It is not valid JSON ({getattr(error, 'msg', error)}).") from error
    if not isinstance(request, dict):
        raise UsageError("It is not a JSON object.")
    return request
