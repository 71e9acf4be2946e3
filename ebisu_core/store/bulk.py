"""Frames in and out of tables. No object or query per row."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from functools import cache, partial
from typing import Any

import polars as pl
from sqlalchemy import Connection, func, select, text
from sqlmodel import SQLModel

from ebisu_core.store.columns import table_of
from ebisu_core.store.dialects import dialect_of

Model = type[SQLModel]

#: Rows cross into Python this many at a time, which bounds the memory that they take there.
SLICE = 25_000

_RANDOMLY_INDEXED = ("report_fields", "hull_members")
_FEWEST_TO_SORT = 50_000

_DTYPES = {int: pl.Int64, float: pl.Float64, str: pl.String, bool: pl.Boolean}


@cache
def schema_of(model: Model) -> pl.Schema:
    return pl.Schema({c.name: _DTYPES[c.type.python_type] for c in table_of(model).columns})


def insert(connection: Connection, model: Model, rows: pl.DataFrame) -> None:
    with loading(connection, model, len(rows)) as put:
        put(rows)


@contextmanager
def loading(
    connection: Connection, model: Model, rows: int
) -> Iterator[Callable[[pl.DataFrame], None]]:
    """Gives a function that inserts rows, about this many in all. Read none until the end."""
    dialect, table = dialect_of(connection), table_of(model)
    one_by_one = partial(dialect.insert, connection.connection.driver_connection, table.name)
    # Sorting a whole index is three times quicker than adding random values to it.
    is_bulk = (
        table.name in _RANDOMLY_INDEXED
        and rows >= _FEWEST_TO_SORT
        and rows > connection.execute(select(func.count()).select_from(table)).scalar_one()
    )
    with dialect.loading(connection, table, rows) if is_bulk else nullcontext(one_by_one) as put:

        def in_slices(frame: pl.DataFrame) -> None:
            for part in frame.iter_slices(SLICE):
                put(part)

        yield in_slices


def tune(connection: Connection, *models: Model) -> None:
    dialect_of(connection).tune(connection, map(table_of, models))


def query(connection: Connection, sql: str, schema: pl.Schema, **values: Any) -> pl.DataFrame:
    """The result of a query whose columns are `schema`'s, in order."""
    parts = [schema.to_frame()]
    result = connection.execute(text(sql), values)
    while rows := result.cursor.fetchmany(SLICE):
        columns = zip(schema.items(), zip(*rows, strict=True), strict=True)
        parts.append(pl.DataFrame([_series(*column, cells) for column, cells in columns]))
    result.close()
    return pl.concat(parts)


def gather(connection: Connection, sql: str, schema: pl.Schema, **values: Any) -> pl.LazyFrame:
    """Like `query`, but no row crosses into Python, which is several times quicker for many.

    The whole result is held as text until it is collected, so ask for wide rows a part at a time.
    """
    return dialect_of(connection).gather(connection, sql, schema, values)


def query_ids(connection: Connection, sql: str, **values: Any) -> pl.Series:
    """The result of a query that has one column, of ids."""
    return query(connection, sql, pl.Schema({"id": pl.Int64}), **values).to_series()


def _series(name: str, dtype: pl.DataType, cells: Sequence[Any]) -> pl.Series:
    # SQLite gives booleans as numbers.
    return pl.Series(name, cells, pl.Int8 if dtype == pl.Boolean else dtype).cast(dtype)


def holds(connection: Connection, ids: pl.Series) -> tuple[str, Mapping[str, str]]:
    """A condition, with its values, that the column named like `ids` holds one of them."""
    joined = ids.drop_nulls().unique().sort().cast(pl.String).str.join(",").item()
    return dialect_of(connection).among_ids.format(ids.name, ":ids"), {"ids": joined}


def read(connection: Connection, model: Model, ids: pl.Series) -> pl.DataFrame:
    """The rows whose column named like `ids` holds one of them."""
    schema = schema_of(model)
    if (ids := ids.drop_nulls().unique().sort()).is_empty():
        return schema.to_frame()
    if len(block := range(ids[0], ids[-1] + 1)) == len(ids):
        return read_block(connection, model, ids.name, block)
    condition, values = holds(connection, ids)
    sql = f"SELECT {', '.join(schema)} FROM {table_of(model).name} WHERE {condition}"
    return query(connection, sql, schema, **values)


def gather_by(
    connection: Connection, model: Model, ids: pl.Series, columns: Sequence[str]
) -> pl.LazyFrame:
    """Some columns of the rows that `read` gives, by way of `gather`."""
    schema = pl.Schema({name: schema_of(model)[name] for name in columns})
    condition, values = holds(connection, ids)
    sql = f"SELECT {', '.join(schema)} FROM {table_of(model).name} WHERE {condition}"
    return gather(connection, sql, schema, **values)


def read_block(connection: Connection, model: Model, key: str, block: range) -> pl.DataFrame:
    """The rows whose `key` is in `block`."""
    schema = schema_of(model)
    sql = f"SELECT {', '.join(schema)} FROM {table_of(model).name} WHERE {key} BETWEEN :a AND :b"
    return query(connection, sql, schema, a=block[0], b=block[-1])


def sync(
    connection: Connection, model: Model, key: str, stored: pl.DataFrame, wanted: pl.DataFrame
) -> int:
    """Turns the `stored` rows into the `wanted` ones. Gives the number of keys that differed."""
    if stored.is_empty() and wanted.is_empty():
        return 0
    wanted = wanted.select(stored.columns).cast(stored.schema)
    if stored.is_empty():
        insert(connection, model, wanted)
        return wanted[key].n_unique()
    differing = pl.concat([stored, wanted]).unique(keep="none")[key].unique()
    if len(differing):
        condition, values = holds(connection, differing)
        connection.execute(text(f"DELETE FROM {table_of(model).name} WHERE {condition}"), values)
        insert(connection, model, wanted.filter(pl.col(key).is_in(differing.implode())).sort(key))
    return len(differing)
