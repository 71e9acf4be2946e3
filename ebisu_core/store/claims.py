"""Claims: locks that may be held across network I/O, because they hold up no writer.

A claim ends with its process, however that ends, so none is ever left behind.
"""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ebisu_core.store.database import Database

_A_DAY = 86_400


@contextmanager
def claim(database: Database, name: str, *, wait: bool = False) -> Iterator[bool]:
    """True if nobody else holds `name`."""
    key = int(hashlib.sha256(f"ebisu {name}".encode()).hexdigest()[:15], 16)
    if database.file:
        with _file_lock(Path(f"{database.file}-claims", f"{key:x}"), wait=wait) as won:
            yield won
    elif database.url.get_backend_name() == "postgresql":
        with database.reading() as connection:
            take = "pg_advisory_lock" if wait else "pg_try_advisory_lock"
            won = connection.exec_driver_sql(f"SELECT {take}({key})").scalar() is not False
            connection.rollback()
            try:
                yield won
            finally:
                connection.invalidate()  # Ending the session frees its lock.
    else:
        yield True  # Nobody else can open a database in memory.


@contextmanager
def _file_lock(path: Path, *, wait: bool) -> Iterator[bool]:
    """An empty SQLite database is a lock that works on every system."""
    path.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(path, timeout=_A_DAY if wait else 0)) as lock:
        try:
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
        yield lock.in_transaction
