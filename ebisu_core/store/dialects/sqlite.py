"""SQLite: one file, and one writer at a time."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from datetime import timedelta
from functools import cache, partial
from math import nan
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlalchemy import URL, Connection, Table, text

from ebisu_core.store.dialects import waiting
from ebisu_core.store.dialects.base import Dialect, Unusable

if TYPE_CHECKING:
    import polars as pl

#: The first to take more than 999 parameters in a statement.
OLDEST = (3, 32)

_ROWS_AT_ONCE = 100
_CACHE_KB, _SORTING_KB = 40_000, 2000
_SETTINGS = (
    "synchronous = FULL",
    "foreign_keys = ON",
    f"cache_size = -{_CACHE_KB}",
    "threads = 2",
    # A run's sources write the same pages of the indexes, which are then copied from the log once.
    "wal_autocheckpoint = 8000",
)

#: SQLite's JSON keeps only 15 digits of a float. `quote` keeps them all, but is slow, so a float
#: that is a whole number of ten-thousandths goes as that number.
_EXACTLY = """CASE WHEN CAST({0} * 1e4 + 0.5 AS integer) / 1e4 = {0} AND abs({0}) < 1e11
    THEN CAST({0} * 1e4 + 0.5 AS integer) WHEN {0} IS NOT NULL THEN quote({0} + 0.0) END"""


class SQLite(Dialect):
    as_json = "{}"
    json_list = "json_group_array({})"
    json_items = "json_each({})"
    json_member = "json_extract({}, '$.{}')"
    json_from_arrays = (
        "(SELECT json_group_object(h.value, json_extract({1}, '$[' || h.key || ']'))"
        " FROM json_each({0}) h)"
    )
    iso_date = "{}"
    default_collation = "{}"
    among_ids = "{} IN (SELECT value FROM json_each('[' || {} || ']'))"
    replace_view = ("DROP VIEW IF EXISTS {0}", "CREATE VIEW {0} AS {1}")

    def connect(self, driver: sqlite3.Connection) -> None:
        _check_library()
        driver.isolation_level = None
        driver.execute("PRAGMA page_size = 8192")
        _patiently(driver, "PRAGMA journal_mode = WAL", waiting.LONG)
        for setting in _SETTINGS:
            driver.execute(f"PRAGMA {setting}")

    def begin(self, connection: Connection, *, write: bool, patience: timedelta) -> None:
        driver = connection.connection.driver_connection
        assert driver is not None
        driver.execute(f"PRAGMA query_only = {not write}")
        _patiently(driver, "BEGIN IMMEDIATE" if write else "BEGIN", patience)

    def lock(self, connection: Connection, name: str) -> None:
        """A writer already holds SQLite's one lock."""

    def explain(self, error: Exception, url: URL) -> str | None:
        file = Path(url.database or "")
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_NOTADB:
                return "this file is not a SQLite database. Check the address of the database"
            case sqlite3.SQLITE_CORRUPT:
                return "the file is damaged. Restore it from a backup"
            case sqlite3.SQLITE_CANTOPEN if file.is_dir():
                return "this is a folder. Name a file, such as ebisu.db in it"
            case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY:
                return _missing_right(file)
        return None

    def insert(self, driver: sqlite3.Connection, table: str, rows: pl.DataFrame) -> None:
        # Binding a value costs more than storing it. So a column that never varies is bound
        # once, an empty one never, and a statement takes many rows.
        fixed: list[pl.Series] = []
        varying: list[pl.Series] = []
        for column in (column for column in rows if column.count()):
            alike = not column.has_nulls() and column[0] == column[-1]
            (fixed if alike and (column == column[0]).all() else varying).append(column)
        names = ", ".join(column.name for column in [*fixed, *varying])
        constants, width = [column[0] for column in fixed], len(varying)
        values: list[object] = [None] * (width * len(rows))
        for place, column in enumerate(varying):
            values[place::width] = _bindable(column)
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            count = min(_ROWS_AT_ONCE, len(rows) - start)
            marks = _marks(len(fixed), width, count)
            # Any failure undoes the whole transaction anyway, and saying so spares a journal.
            driver.execute(
                f"INSERT OR ROLLBACK INTO {table} ({names}) VALUES {marks}",
                constants + values[start * width : (start + count) * width],
            )

    def gather(
        self, connection: Connection, sql: str, schema: pl.Schema, values: Mapping[str, Any]
    ) -> pl.LazyFrame:
        import polars as pl

        arrays = (
            f"json_group_array({_EXACTLY.format(name) if dtype == pl.Float64 else name})"
            for name, dtype in schema.items()
        )
        query = f"WITH found ({', '.join(schema)}) AS ({sql}) SELECT {', '.join(arrays)} FROM found"
        texts = [[column] for column in connection.execute(text(query), values).one()]
        found = pl.LazyFrame(texts, schema.names(), orient="col")
        return found.select(_parsed(pl.col(name), dtype) for name, dtype in schema.items())

    @contextmanager
    def loading(
        self, connection: Connection, table: Table, rows: int
    ) -> Iterator[Callable[[pl.DataFrame], None]]:
        driver = connection.connection.driver_connection
        assert driver is not None
        # A sorted index has no room in any page, so the next import would split them all. A few
        # rows go in afterwards and do that now, as PostgreSQL's fill factor would.
        room, held = rows - rows // 50, []

        def insert(some: pl.DataFrame) -> None:
            nonlocal room
            self.insert(driver, table.name, some.head(room))
            if len(some) > room:
                held.append(some.slice(room))
            room = max(0, room - len(some))

        # Readers keep their snapshot of the old indexes.
        for index in table.indexes:
            index.drop(connection)
        yield insert
        # SQLite sorts in runs of its cache's size. Small ones are quicker, and threads share them.
        driver.execute(f"PRAGMA cache_size = -{_SORTING_KB}")
        try:
            for index in table.indexes:
                index.create(connection)
        finally:
            driver.execute(f"PRAGMA cache_size = -{_CACHE_KB}")
        for some in held:
            self.insert(driver, table.name, some)


def _check_library() -> None:
    if sqlite3.sqlite_version_info < OLDEST or not _has_json():
        raise Unusable(
            f"this Python has SQLite {sqlite3.sqlite_version}, and Ebisu needs {OLDEST[0]}."
            f"{OLDEST[1]} or later, with its JSON functions. Use another Python, or PostgreSQL"
        )


@cache
def _has_json() -> bool:
    with closing(sqlite3.connect(":memory:")) as probe, suppress(sqlite3.OperationalError):
        return bool(probe.execute("SELECT json_valid('[]')").fetchone())
    return False


def _missing_right(file: Path) -> str | None:
    """SQLite blames the database, whichever of its files or their folder is at fault."""
    for path in (Path(f"{file}{end}") for end in ("", "-wal", "-shm")):
        if path.exists() and not os.access(path, os.R_OK | os.W_OK):
            action = "write to" if os.access(path, os.R_OK) else "read"
            return f"this user may not {action} {path}"
    if not os.access(file.parent, os.W_OK):
        return f"this user may not write in {file.parent}, where SQLite keeps its log even to read"
    return None


def _parsed(array: pl.Expr, dtype: pl.DataType) -> pl.Expr:
    """The items of a JSON array that `gather` asked for."""
    import polars as pl

    def items(kind: pl.DataType) -> pl.Expr:
        return array.str.json_decode(pl.List(kind)).explode(empty_as_null=False)

    if dtype == pl.Float64:
        spelt = items(pl.String())
        is_quoted = spelt.str.contains(".", literal=True)
        return pl.when(is_quoted).then(spelt).otherwise(spelt + "e-4").cast(dtype)
    return items(pl.Int8() if dtype == pl.Boolean else dtype).cast(dtype)


def _bindable(column: pl.Series) -> list[object]:
    """sqlite3 seeks an adapter for each None, which takes ten times as long as binding a NaN."""
    values: list[object] = column.to_list()
    # SQLite stores a NaN as NULL.
    return [nan if value is None else value for value in values] if column.has_nulls() else values


@cache
def _marks(fixed: int, varying: int, rows: int) -> str:
    """`(?1, ?), (?1, ?)`: each row shares the first parameters, and takes the next for its own."""
    row = ", ".join([*(f"?{place + 1}" for place in range(fixed)), *"?" * varying])
    return ", ".join([f"({row})"] * rows)


def unless_busy(driver: sqlite3.Connection, statement: str) -> bool:
    """Runs a statement that needs the write lock. False if another connection has that."""
    # SQLite's own wait is silent and deaf to Ctrl-C. Readers keep it, for a log's recovery.
    driver.execute("PRAGMA busy_timeout = 0")
    try:
        driver.executescript(statement)
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
            raise
        return False
    finally:
        driver.execute("PRAGMA busy_timeout = 5000")
    return True


def _patiently(driver: sqlite3.Connection, statement: str, patience: timedelta) -> None:
    waiting.wait_for("the database", partial(unless_busy, driver, statement), patience)
