"""The list of a model's files with their sizes and checksums, which tells whole from truncated."""

import hashlib
import json
from pathlib import Path

_MANIFEST_FILE = "manifest.json"


def write_manifest(folder: Path) -> None:
    files = {
        path.name: {"bytes": path.stat().st_size, "sha256": _checksum(path)}
        for path in sorted(folder.iterdir())
    }
    (folder / _MANIFEST_FILE).write_text(json.dumps(files, indent=1), encoding="utf-8")


def find_fault(folder: Path, *, checksums: bool = False) -> str | None:
    """What is wrong with a model's folder. Sizes are quick to compare; checksums take seconds."""
    try:
        files = json.loads((folder / _MANIFEST_FILE).read_text(encoding="utf-8"))
        for name, entry in files.items():
            if (folder / name).stat().st_size != entry["bytes"]:
                return f"{folder / name} is truncated or changed"
            if checksums and _checksum(folder / name) != entry["sha256"]:
                return f"{folder / name} does not match its checksum"
    except FileNotFoundError as error:
        return f"{error.filename} is missing"
    except ValueError:
        return f"{folder / _MANIFEST_FILE} is damaged"
    return None


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
