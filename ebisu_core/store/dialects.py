"""All that differs between SQLite and PostgreSQL: set-up, locks, bulk writes, JSON functions."""

from __future__ import annotations

import io
import sqlite3
import time
import zlib
from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection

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
    joined_lines: str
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
    joined_lines = "group_concat({}, char(10))"
    among_ids = "{} IN (SELECT value FROM json_each('[' || {} || ']'))"
    replace_view = ("DROP VIEW IF EXISTS {0}", "CREATE VIEW {0} AS {1}")

    def connect(self, driver: sqlite3.Connection) -> None:
        driver.isolation_level = None
        driver.execute("PRAGMA page_size = 8192")
        _patiently(driver, "PRAGMA journal_mode = WAL")
        for setting in ("synchronous = FULL", "foreign_keys = ON", "cache_size = -100000"):
            driver.execute(f"PRAGMA {setting}")

    def begin(self, connection: Connection, *, write: bool) -> None:
        driver = connection.connection.driver_connection
        assert driver is not None
        driver.execute(f"PRAGMA query_only = {not write}")
        _patiently(driver, "BEGIN IMMEDIATE" if write else "BEGIN")

    def lock(self, connection: Connection, name: str) -> None:
        """A writer already holds SQLite's one lock."""

    def insert(self, driver: sqlite3.Connection, table: str, rows: pl.DataFrame) -> None:
        # Binding a value costs more than storing it, so columns that never vary are not bound.
        filled = [column for column in rows if column.count()]
        fixed = {
            column.name: int(column[0])
            for column in filled[1:]
            if column.dtype.is_integer() and not column.has_nulls() and column.min() == column.max()
        }
        bound = [column for column in filled if column.name not in fixed]
        names = ", ".join([*(column.name for column in bound), *fixed])
        values = ", ".join(["?"] * len(bound) + [str(number) for number in fixed.values()])
        driver.executemany(
            f"INSERT INTO {table} ({names}) VALUES ({values})",
            zip(*(column.to_list() for column in bound), strict=True),
        )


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
    joined_lines = "string_agg({}, chr(10))"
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


DIALECTS: dict[str, Dialect] = {"sqlite": SQLite(), "postgresql": PostgreSQL()}


def dialect_of(connection: Connection) -> Dialect:
    return DIALECTS[connection.dialect.name]
