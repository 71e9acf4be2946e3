"""Claims: locks that may be held across network I/O, because they hold up no writer.

A claim ends with its process, however that ends, so none is ever left behind.
"""

import hashlib
import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import text

from ebisu_core.store.database import Database
from ebisu_core.store.dialects import waiting
from ebisu_core.store.dialects.base import Unusable
from ebisu_core.store.dialects.sqlite import unless_busy


@contextmanager
def claim(database: Database, name: str, *, wait: bool = False) -> Iterator[bool]:
    """True if nobody else holds `name`."""
    key = int(hashlib.sha256(f"ebisu {name}".encode()).hexdigest()[:15], 16)
    with database.explaining(), _lock(database, key) as take:
        if wait:
            waiting.wait_for(name, take, waiting.LONG)
        yield wait or take()


@contextmanager
def _lock(database: Database, key: int) -> Iterator[Callable[[], bool]]:
    """A function that tries to take the lock, which is then held until the block ends."""
    if database.file:
        with closing(_lock_file(Path(f"{database.file}-claims", f"{key:x}"))) as lock:
            yield lambda: unless_busy(lock, "PRAGMA journal_mode = OFF; BEGIN IMMEDIATE")
    elif database.url.get_backend_name() == "postgresql":
        with database.reading() as connection:

            def take() -> bool:
                won = bool(connection.scalar(text(f"SELECT pg_try_advisory_lock({key})")))
                connection.rollback()
                return won

            try:
                yield take
            finally:
                connection.invalidate()  # Ending the session frees its lock.
    else:
        yield lambda: True  # Nobody else can open a database in memory.


def _lock_file(path: Path) -> sqlite3.Connection:
    """An empty SQLite database is a lock that works on every system."""
    path.parent.mkdir(exist_ok=True)
    # On a file that it may only read, SQLite would begin a transaction and lock nothing.
    if not os.access(needed := path if path.exists() else path.parent, os.W_OK):
        raise Unusable(f"this user may not write to {needed}")
    return sqlite3.connect(path)
