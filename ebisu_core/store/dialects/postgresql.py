"""PostgreSQL: a server, on which each source has a lock of its own."""

from __future__ import annotations

import io
import secrets
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from typing import TYPE_CHECKING, Any

from sqlalchemy import URL, Connection, Table, text

from ebisu_core.store.dialects import waiting
from ebisu_core.store.dialects.base import Dialect, Unusable

if TYPE_CHECKING:
    import polars as pl

#: The first with `ANALYZE (SKIP_LOCKED)` and `plan_cache_mode`.
OLDEST = 12

_SETTINGS = (
    # A server's own defaults must not change how text, times and numbers come back.
    "client_encoding = 'UTF8'",
    "DateStyle = ISO",
    "extra_float_digits = 1",
    # Compiling a query takes longer than running any of Ebisu's.
    "jit = off",
    # The driver prepares a query that it has run five times. A plan made without its values may
    # then split a list of ids again for every row.
    "plan_cache_mode = force_custom_plan",
    # These free the locks of a host that vanished in about two minutes instead of two hours.
    "tcp_keepalives_idle = 60",
    "tcp_keepalives_interval = 10",
    "tcp_keepalives_count = 6",
)

_RIGHTS = (
    "To create, upgrade or write the database, connect as the owner of Ebisu's tables, with "
    "USAGE and CREATE on their schema. To read, USAGE and SELECT are enough"
)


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
    default_collation = '{} COLLATE "default"'
    among_ids = "{} = ANY(CAST(string_to_array({}, ',') AS bigint[]))"
    # Replacing, unlike dropping, keeps the grants and the views that analysts built on top.
    replace_view = ("CREATE OR REPLACE VIEW {0} AS {1}",)

    def connect(self, driver: Any) -> None:
        if (version := driver.info.server_version // 10_000) < OLDEST:
            raise Unusable(f"the server is PostgreSQL {version}, and Ebisu needs {OLDEST} or later")
        if (encoding := driver.pgconn.parameter_status(b"server_encoding").decode()) != "UTF8":
            raise Unusable(
                f"its encoding is {encoding}, and vessels' names need UTF8. Make one with "
                "`createdb --encoding UTF8 --locale C --template template0 NAME`"
            )
        driver.execute("; ".join(f"SET {setting}" for setting in _SETTINGS))
        driver.commit()

    def begin(self, connection: Connection, *, write: bool, patience: timedelta) -> None:
        # After waiting for a lock, a writer must see what its holder committed.
        level = "READ COMMITTED" if write else "REPEATABLE READ, READ ONLY"
        connection.exec_driver_sql(
            f"SET TRANSACTION ISOLATION LEVEL {level};"
            f" SET LOCAL lock_timeout = {patience // timedelta(milliseconds=1)}"
        )

    def lock(self, connection: Connection, name: str) -> None:
        key = zlib.crc32(b"ebisu") << 31 ^ zlib.crc32(name.encode())
        attempt = text(f"SELECT pg_try_advisory_xact_lock({key})")
        if not waiting.quietly(f"the lock on {name}", lambda: bool(connection.scalar(attempt))):
            # The server's own queue is fair, finds deadlocks, and ends at `lock_timeout`.
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({key})")

    def explain(self, error: Exception, url: URL) -> str | None:
        said = str(error).partition("\n")[0]
        match getattr(error, "sqlstate", None):
            case "55P03":  # lock_not_available
                return waiting.GAVE_UP
            case "42501":  # insufficient_privilege
                return f"{said}. {_RIGHTS}"
            case "3F000":  # invalid_schema_name
                return f"this role may use no schema on its search_path. {_RIGHTS}"
        return None

    def insert(self, driver: Any, table: str, rows: pl.DataFrame) -> None:
        buffer = io.BytesIO()
        rows.write_csv(buffer, include_header=False)
        statement = f"COPY {table} ({', '.join(rows.columns)}) FROM STDIN (FORMAT csv)"
        with driver.cursor() as cursor, cursor.copy(statement) as copy:
            copy.write(buffer.getbuffer())

    def gather(
        self, connection: Connection, sql: str, schema: pl.Schema, values: Mapping[str, Any]
    ) -> pl.LazyFrame:
        import polars as pl

        named = f"SELECT * FROM ({sql}) found ({', '.join(schema)})"
        statement = text(f"COPY ({named}) TO STDOUT (FORMAT csv, HEADER)").compile(connection)
        driver: Any = connection.connection.driver_connection
        with driver.cursor() as cursor, cursor.copy(statement.string, values) as copy:
            lines = b"".join(copy)
        flags = [name for name, dtype in schema.items() if dtype == pl.Boolean]
        as_written = pl.scan_csv(lines, schema=schema | dict.fromkeys(flags, pl.String()))
        return as_written.with_columns(pl.col(flags) == "t")

    @contextmanager
    def loading(
        self, connection: Connection, table: Table, rows: int
    ) -> Iterator[Callable[[pl.DataFrame], None]]:
        # Dropping an index would block every reader until the commit. So the rows get a table of
        # their own, which then inherits from this one, and is read and edited as a part of it.
        run, part = connection.exec_driver_sql, f"{table.name}_{secrets.token_hex(4)}"
        run(f"CREATE TABLE {part} (LIKE {table.name})")
        yield partial(self.insert, connection.connection.driver_connection, part)
        indexes = "SELECT pg_get_indexdef(indexrelid) FROM pg_index WHERE indrelid = '{}'::regclass"
        for definition in run(indexes.format(table.name)).scalars().all():
            kind, how = definition.partition(" INDEX ")[0], definition.partition(" USING ")[2]
            run(f"{kind} INDEX ON {part} USING {how}")
        run(f"ALTER TABLE {part} INHERIT {table.name}")
        self._analyze(connection, [table.name, part])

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
            self._analyze(connection, grown)

    def _analyze(self, connection: Connection, tables: Iterable[str]) -> None:
        connection.exec_driver_sql("SET LOCAL default_statistics_target = 10")
        connection.exec_driver_sql(f"ANALYZE (SKIP_LOCKED) {', '.join(tables)}")
