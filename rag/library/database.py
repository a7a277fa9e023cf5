"""The SQLite file that is a library's truth: opening, migrating and transactions."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from filelock import FileLock

from rag.errors import RagError, UsageError
from rag.library.schema import MIGRATIONS

FILE_NAME = "library.sqlite3"
_BUSY_SECONDS = 120


class Database:
    """One connection, shared by threads. Each read sees what any process has committed."""

    def __init__(self, folder: Path, connection: sqlite3.Connection) -> None:
        self.folder = folder
        self._connection = connection
        self._lock = threading.RLock()

    @classmethod
    def open(cls, folder: Path, *, create: bool = False) -> Self:
        if not create and not is_library(folder):
            raise RagError(f"There is no library at {folder}. Create one with `rag add`.")
        with explained(folder):
            folder.mkdir(parents=True, exist_ok=True)
            connection = sqlite3.connect(
                folder / FILE_NAME, _BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
        connection.row_factory = sqlite3.Row
        database = cls(folder, connection)
        try:
            database._migrate()
        except BaseException:
            database.close()
            raise
        return database

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def rows(self, sql: str, values: Sequence[object] = ()) -> list[sqlite3.Row]:
        """Run one statement."""
        try:
            with self._lock:
                return self._connection.execute(sql, values).fetchall()
        except (OverflowError, UnicodeEncodeError) as error:
            raise UsageError("A number is too large, or text is not valid Unicode.") from error
        except sqlite3.Error:
            with explained(self.folder):
                raise

    def column(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        return [row[0] for row in self.rows(sql, values)]

    def value(self, sql: str, values: Sequence[object] = ()) -> Any:
        """The first value of the first row, or `None` without a row."""
        return next(iter(self.column(sql, values)), None)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Write all or nothing, one writer at a time."""
        with self._lock, explained(self.folder), self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield

    def note_change(self, *, passages: bool) -> None:
        """Tell caches, and the vector index if `passages` changed, that they are behind."""
        self.rows("UPDATE library SET changes = changes + 1")
        if passages:
            self.rows("UPDATE library SET stamp = hex(randomblob(16))")

    def _migrate(self) -> None:
        if self._format() < len(MIGRATIONS):
            # SQLite does not wait for another process when it changes the journal mode.
            with explained(self.folder), FileLock(self.folder / "format.lock"):
                self.rows("PRAGMA journal_mode = WAL")
                with self.transaction():
                    for migration in MIGRATIONS[self._format() :]:
                        for statement in migration:
                            self.rows(statement)
                    self.rows(f"PRAGMA user_version = {len(MIGRATIONS)}")
        self.rows("PRAGMA foreign_keys = ON")
        self.rows("PRAGMA secure_delete = ON")
        self.rows("PRAGMA cache_size = -32000")  # KiB

    def _format(self) -> int:
        version: int = self.value("PRAGMA user_version")
        if version > len(MIGRATIONS):
            raise RagError(
                f"The library at {self.folder} has format {version}, newer than this release "
                f"reads ({len(MIGRATIONS)}). Upgrade abstract-rag to open it."
            )
        return version


def is_library(folder: Path) -> bool:
    with explained(folder):
        return (folder / FILE_NAME).is_file()


@contextmanager
def explained(folder: Path) -> Iterator[None]:
    """Turn a fault of the disk or the file into a message."""
    try:
        yield
    except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
        raise
    except (sqlite3.OperationalError, OSError) as error:
        raise RagError(
            f"Cannot use the library at {folder}: {error}. Check free space and permissions, "
            "then run the command again; what was saved before is kept."
        ) from error
    except sqlite3.DatabaseError as error:
        raise RagError(
            f"{folder / FILE_NAME} is damaged: {error}. Restore it from a backup, "
            "or add your files to a new library."
        ) from error
