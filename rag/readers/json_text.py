"""Cut JSON and JSON Lines into records, so that a broken one costs only itself."""

import json
import re
from collections.abc import Iterator

from rag.readers.entries import Broken, Entry
from rag.readers.json_records import entries_from_json
from rag.readers.limits import MAX_NESTING, TOO_DEEP

_BETWEEN_VALUES = re.compile(r"[\s,\]]*")
_OBJECT_ON_ONE_LINE = re.compile(r"^\{.*\}[ \t]*$", re.MULTILINE)


def read_json(text: str) -> Iterator[Entry | Broken]:
    text = re.sub(r"^[ \t]*//.*", "", text, flags=re.MULTILINE)
    is_array = re.match(r"\s*\[", text)
    if not is_array and _OBJECT_ON_ONE_LINE.search(text):
        for number, line in enumerate(text.split("\n"), 1):
            yield from _values(line, 0, first_line=number)
    else:
        yield from _values(text, is_array.end() if is_array else 0, first_line=1)


def _values(text: str, at: int, *, first_line: int) -> Iterator[Entry | Broken]:
    """The values from `at` onwards, whether they follow one another or fill an array."""
    # Numbers stay as written: an id such as 2101.00010 would lose its zero as a float.
    decoder = json.JSONDecoder(strict=False, parse_float=str, parse_int=str)
    line, counted, count = first_line, 0, 0
    while (between := _BETWEEN_VALUES.match(text, at)) and (at := between.end()) < len(text):
        breaks = text.count("\n", counted, at)
        line, counted, count = line + breaks, at, count + 1
        where = f"line {line}" if breaks or count == 1 else f"line {line}, record {count}"
        try:
            value, at = decoder.raw_decode(text, at)
        except (json.JSONDecodeError, RecursionError) as fault:
            reason = TOO_DEEP
            if isinstance(fault, json.JSONDecodeError):
                place = f"line {first_line + fault.lineno - 1}, column {fault.colno}"
                reason = f"not valid JSON at {place}: {fault.msg.removesuffix(' at')}"
            at = _next_record(text, at)
            is_last = at == len(text) and text.rstrip().endswith("]")
            yield Broken(where, f"{reason}; nothing after it was read" if is_last else reason)
            continue
        if _is_too_deep(value):
            yield Broken(where, TOO_DEEP)
        else:
            yield from entries_from_json(value, where)


def _next_record(text: str, at: int) -> int:
    """Where the next object opens that is indented like the broken one."""
    indent = re.sub(r"\S", " ", text[text.rfind("\n", 0, at) + 1 : at][:80])
    found = text.find(f"\n{indent}{{", at)
    return len(text) if found < 0 else found


def _is_too_deep(value: object) -> bool:
    level = [value]
    for _ in range(MAX_NESTING):
        level = [
            child
            for parent in level
            if isinstance(parent, dict | list)
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
        if not level:
            return False
    return True
