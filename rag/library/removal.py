"""Taking papers out of a library."""

from collections.abc import Iterable

from rag.errors import RagError
from rag.library.catalog import EACH, KEYWORD_TABLES, array
from rag.library.conversations import forget_removed
from rag.library.store import Store
from rag.records import Paper, ignore_progress


def remove(store: Store, ids: Iterable[str]) -> list[Paper]:
    """Remove papers from every index and conversation. With an unknown id, none is removed."""
    wanted = list(dict.fromkeys(ids))
    database = store.database
    with database.transaction():
        papers = store.get(wanted)
        if unknown := set(wanted) - {paper.id for paper in papers}:
            raise RagError(f"There is no paper {min(unknown)!r} in this library. See `rag list`.")
        database.rows(f"DELETE FROM papers WHERE id IN {EACH}", [array(wanted)])
        # FTS5 keeps a deleted row's words on disk until its segments are merged.
        for table in KEYWORD_TABLES:
            database.rows(f"INSERT INTO {table} ({table}) VALUES ('optimize')")
        forget_removed(store)
        database.note_change(passages=True)
    database.rows("PRAGMA wal_checkpoint(TRUNCATE)")
    store.index.catch_up(ignore_progress)
    return papers
