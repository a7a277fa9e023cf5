"""Telling whether a vector index is current, and whether it really finds what it holds."""

import json

from rag.library.chroma import HNSW, ChromaFault, Collection
from rag.library.database import Database
from rag.library.embedding import matrix


def state(database: Database) -> dict[str, str]:
    """What a current index carries. A new `stamp` means catching up, a new `recipe` rebuilding."""
    ((embedder, stamp),) = database.rows("SELECT embedder, stamp FROM library")
    return {"recipe": json.dumps([embedder, HNSW]), "stamp": stamp}


def probe(
    collection: Collection, database: Database, stamp: str, *, thorough: bool = False
) -> None:
    """Query known vectors: an index that has lost its graph still reports the right count.

    `stamp` is the one that the index was last brought up to.
    """
    last = database.value("SELECT max(rowid) FROM passages") or 0
    tries = 100 if thorough else 4
    sql = "SELECT vector FROM passages WHERE rowid >= ? LIMIT 1"
    known = {blob for i in range(tries) for blob in database.column(sql, [last * (i + 1) // tries])}
    missed = sum(
        not any(cosine > 0.9999 for _, cosine in collection.nearest(matrix([blob])[0], 1))
        for blob in known
    )
    fault = None
    # The search is approximate, so a sound index may miss a vector now and then.
    if missed > len(known) * (0.05 if thorough else 0.5):
        fault = f"it cannot find {missed} of {len(known)} known vectors"
    elif thorough and collection.ids() != set(database.column("SELECT id FROM passages")):
        fault = "it does not hold the library's passages"
    # Passages that an import saved a moment ago are not in the index yet.
    if fault and stamp == state(database)["stamp"]:
        raise ChromaFault(fault)
