"""Check that each export in a folder is read as the folder's expected.json says.

expected.json maps each file's relative path to `records`, `with_abstract`, `first_title`,
`first_abstract_starts` and, optionally, `abstract_ends`. Text is compared by letters and digits.
"""

import argparse
import json
import re
import sys
from pathlib import Path
from typing import Any

from rag.readers.files import read_paths
from rag.records import Problem, Record


def letters(text: str | None) -> str:
    return re.sub(r"[\W_]", "", re.sub(r"</?[a-z][\w:]*>", "", text or "").casefold())


def differences(path: Path, expected: dict[str, Any]) -> list[str]:
    items = list(read_paths([path]))
    faults = [f"{item.where}: {item.reason}" for item in items if isinstance(item, Problem)]
    records = [item for item in items if isinstance(item, Record)]
    abstracts = [record.text for record in records if record.text]
    for name, count in (("records", len(records)), ("with_abstract", len(abstracts))):
        if count != expected[name]:
            faults.append(f"{name} is {count}, not {expected[name]}")
    title = records[0].title if records else None
    if letters(title) != letters(expected["first_title"]):
        faults.append(f"the first title is {title!r}")
    abstract = abstracts[0] if abstracts else ""
    if not letters(abstract).startswith(letters(expected["first_abstract_starts"])):
        faults.append(f"the first abstract starts {abstract[:80]!r}")
    if not letters(abstract).endswith(letters(expected.get("abstract_ends"))):
        faults.append(f"the first abstract ends {abstract[-80:]!r}")
    return faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the exports and expected.json")
    folder: Path = parser.parse_args().folder
    expected = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    wrong = 0
    for name, facts in expected.items():
        faults = differences(folder / name, facts)
        wrong += bool(faults)
        print(f"{name}: {'; '.join(faults) or 'ok'}")
    print(f"{len(expected) - wrong} of {len(expected)} files are read as expected")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
