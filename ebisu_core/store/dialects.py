"""All that differs between SQLite and PostgreSQL: set-up, locks, bulk writes, JSON functions."""

from __future__ import annotations

import io
import sqlite3
import time
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from math import nan
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection, Table, func, select, text

if TYPE_CHECKING:
    import polars as pl


class Dialect(ABC):
    # SQL that has no common spelling. Each {} takes an expression.
    as_json: str
    json_list: str
    json_items: str
    json_member: str
    json_from_arrays: str
    iso_date: str
    among_ids: str
    replace_view: tuple[str, ...]

    @abstractmethod
    def connect(self, driver: Any) -> None:
        """Sets up a new connection."""

    @abstractmethod
    def begin(self, connection: Connection, *, write: bool) -> None:
        """A reader sees one snapshot, and waits for nobody."""

    @abstractmethod
    def lock(self, connection: Connection, name: str) -> None:
        """Waits for a named lock, held until the transaction ends, however it ends."""

    @abstractmethod
    def insert(self, driver: Any, table: str, rows: pl.DataFrame) -> None: ...

    @abstractmethod
    def loading(
        self, connection: Connection, table: Table, rows: int
    ) -> AbstractContextManager[None]:
        """Wraps the insertion of this many rows into a table with look-up indexes."""

    def tune(self, connection: Connection, tables: Iterable[Table]) -> None:  # noqa: B027
        """Prepares for queries on tables that have just been written."""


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
    among_ids = "{} IN (SELECT value FROM json_each('[' || {} || ']'))"
    replace_view = ("DROP VIEW IF EXISTS {0}", "CREATE VIEW {0} AS {1}")

    def connect(self, driver: sqlite3.Connection) -> None:
        driver.isolation_level = None
        driver.execute("PRAGMA page_size = 8192")
        _patiently(driver, "PRAGMA journal_mode = WAL")
        for setting in ("synchronous = FULL", "foreign_keys = ON", "cache_size = -40000"):
            driver.execute(f"PRAGMA {setting}")

    def begin(self, connection: Connection, *, write: bool) -> None:
        driver = connection.connection.driver_connection
        assert driver is not None
        driver.execute(f"PRAGMA query_only = {not write}")
        _patiently(driver, "BEGIN IMMEDIATE" if write else "BEGIN")

    def lock(self, connection: Connection, name: str) -> None:
        """A writer already holds SQLite's one lock."""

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

    @contextmanager
    def loading(self, connection: Connection, table: Table, rows: int) -> Iterator[None]:
        # Sorting a whole index is three times quicker than adding to it row by row, and readers
        # keep their snapshot of the old one.
        stored = select(func.count()).select_from(table)
        if rows < 20_000 or rows < connection.execute(stored).scalar_one():
            yield
            return
        for index in table.indexes:
            index.drop(connection)
        yield
        # A sorted index has no room in any page, so the next import would split them all. A few
        # rows go in afterwards and do that now, as PostgreSQL's fill factor would.
        last = f"{table} WHERE rowid BETWEEN {{0}} - {rows // 50} AND {{0}}"
        last = last.format(connection.scalar(select(func.last_insert_rowid())))
        connection.exec_driver_sql(f"CREATE TEMP TABLE held AS SELECT * FROM {last}")
        connection.exec_driver_sql(f"DELETE FROM {last}")
        for index in table.indexes:
            index.create(connection)
        connection.exec_driver_sql(f"INSERT INTO {table} SELECT * FROM held")
        connection.exec_driver_sql("DROP TABLE held")


_ROWS_AT_ONCE = 100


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


def _patiently(driver: sqlite3.Connection, statement: str) -> None:
    """Waits for another writer, however long it takes, in steps that Ctrl-C can end."""
    while True:
        try:
            driver.execute(statement)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                raise
            time.sleep(0.01)
        else:
            return


class PostgreSQL(Dialect):
    as_json = "CAST({} AS jsonb)"
    json_list = "jsonb_agg({})"
    json_items = "jsonb_array_elements(CAST({} AS jsonb))"
    json_member = "({} ->> '{}')"
    json_from_arrays = (
        "jsonb_object(ARRAY(SELECT json_array_elements_text({0})),"
        " ARRAY(SELECT json_array_elements_text(CAST({1} AS json))))"
    )
    iso_date = "to_char({}, 'YYYY-MM-DD')"
    among_ids = "{} = ANY(CAST(string_to_array({}, ',') AS bigint[]))"
    # Replacing, unlike dropping, keeps the grants and the views that analysts built on top.
    replace_view = ("CREATE OR REPLACE VIEW {0} AS {1}",)

    def connect(self, driver: Any) -> None:
        # Compiling a query takes longer than running any of Ebisu's. The keepalives free the
        # locks of a host that vanished in about two minutes instead of two hours.
        driver.execute(
            "SET client_encoding = 'UTF8'; SET jit = off; SET tcp_keepalives_idle = 60;"
            " SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 6"
        )
        driver.commit()

    def begin(self, connection: Connection, *, write: bool) -> None:
        # After waiting for a lock, a writer must see what its holder committed.
        level = "READ COMMITTED" if write else "REPEATABLE READ, READ ONLY"
        connection.exec_driver_sql(f"SET TRANSACTION ISOLATION LEVEL {level}")

    def lock(self, connection: Connection, name: str) -> None:
        key = zlib.crc32(b"ebisu") << 31 ^ zlib.crc32(name.encode())
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({key})")

    def insert(self, driver: Any, table: str, rows: pl.DataFrame) -> None:
        buffer = io.BytesIO()
        rows.write_csv(buffer, include_header=False)
        statement = f"COPY {table} ({', '.join(rows.columns)}) FROM STDIN (FORMAT csv)"
        with driver.cursor() as cursor, cursor.copy(statement) as copy:
            copy.write(buffer.getbuffer())

    def loading(
        self, connection: Connection, table: Table, rows: int
    ) -> AbstractContextManager[None]:
        # Dropping an index here would block every reader until the commit.
        return nullcontext()

    def tune(self, connection: Connection, tables: Iterable[Table]) -> None:
        # Until autovacuum has seen a table that grew tenfold, each look-up would scan it whole.
        grown = connection.scalars(
            text(
                "SELECT relname FROM pg_class WHERE oid = ANY(CAST(:names AS regclass[]))"
                " AND pg_relation_size(oid) / 8192 > 100 + 10 * relpages"
            ),
            {"names": [table.name for table in tables]},
        ).all()
        if grown:
            connection.exec_driver_sql("SET LOCAL default_statistics_target = 10")
            connection.exec_driver_sql(f"ANALYZE (SKIP_LOCKED) {', '.join(grown)}")


DIALECTS: dict[str, Dialect] = {"sqlite": SQLite(), "postgresql": PostgreSQL()}


def dialect_of(connection: Connection) -> Dialect:
    return DIALECTS[connection.dialect.name]
