"""Finding a library's faults, and rebuilding what can be derived from its papers."""

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass

from rag.errors import RagError
from rag.library.catalog import KEYWORD_TABLES
from rag.library.embedding import embed_pending, embedder_fault, forget_vectors, pending_ids
from rag.library.importing import sole_import
from rag.library.store import Store
from rag.records import OnProgress, ignore_progress

_REPAIR = "Run `rag doctor --repair`."


@dataclass(frozen=True)
class Finding:
    """The state of one part of a library. `detail` names a fault's cause and what to do."""

    part: str
    ok: bool
    detail: str


def examine(store: Store) -> list[Finding]:
    """Check each part, without loading a model."""
    checks: dict[str, Callable[[Store], str]] = {
        "papers": _check_papers,
        "keyword index": _check_keywords,
        "vectors": _check_vectors,
        "vector index": _check_index,
    }
    findings = []
    for part, check in checks.items():
        try:
            findings.append(Finding(part, True, check(store)))
        except RagError as fault:
            findings.append(Finding(part, False, str(fault)))
    return findings


def repair(store: Store, *, on_progress: OnProgress = ignore_progress) -> list[Finding]:
    """Rebuild the indexes, embed what needs it, and examine the result."""
    database = store.database
    with sole_import(store, on_progress):
        with database.transaction():
            for table in KEYWORD_TABLES:
                database.rows(f"INSERT INTO {table} ({table}) VALUES ('rebuild')")
            database.note_change(passages=False)
        if embedder_fault(database, store.embedder):
            # The old vectors go only once the new model is known to run.
            store.embedder.embed_passages(["A trial."])
            forget_vectors(database)
        embed_pending(database, store.embedder, pending_ids(database), on_progress)
        store.index.catch_up(on_progress, rebuild=True)
    return examine(store)


def _check_papers(store: Store) -> str:
    verdict = store.database.value("PRAGMA integrity_check(1)")
    if verdict != "ok":
        raise RagError(
            f"The SQLite file is damaged: {' '.join(verdict.split())}. Restore {store.folder} "
            "from a backup, or add your files to a new library."
        )
    return f"{store.count():,} in {store.folder}"


def _check_keywords(store: Store) -> str:
    for table in KEYWORD_TABLES:
        try:
            sql = f"INSERT INTO {table} ({table}, rank) VALUES ('integrity-check', 1)"
            store.database.rows(sql)
        except RagError as fault:
            if isinstance(fault.__cause__, sqlite3.OperationalError):
                raise
            raise RagError(f"The keyword index does not match the papers. {_REPAIR}") from fault
    return "matches the papers"


def _check_vectors(store: Store) -> str:
    database = store.database
    if fault := embedder_fault(database, store.embedder):
        raise RagError(f"{fault} {_REPAIR}")
    detail = f"{database.value('SELECT count(*) FROM passages'):,} by {store.embedder.name}"
    if waiting := len(pending_ids(database)):
        return f"{detail}; {waiting:,} papers get theirs at the next search or import"
    return detail


def _check_index(store: Store) -> str:
    if not store.database.value("SELECT 1 FROM passages LIMIT 1"):
        return "nothing to index yet"
    if fault := store.index.fault():
        raise RagError(f"Chroma's index is unsound: {fault}. {_REPAIR}")
    return "Chroma finds known vectors"
