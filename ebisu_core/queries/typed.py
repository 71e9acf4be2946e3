"""Runs a query and gives typed rows that are the same on both databases, and ready for JSON.

A row is a TypedDict, so mypy checks its keys. Its annotations also say how each column is read.
"""

import json
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from datetime import UTC, datetime
from functools import cache, lru_cache
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    TypeVar,
    Union,
    cast,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

from sqlalchemy import BindParameter, Connection, bindparam, text

from ebisu_core.slicing import in_parts
from ebisu_core.vessels.fields import FIELDS

Row = TypeVar("Row", bound=Mapping[str, object])
Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)

_PLACES = {key: place for place, key in enumerate([*FIELDS, "scope", "body", "from", "to"])}

#: Well under the number of parameters that either database takes.
_MOST_VALUES = 10_000


def as_time(value: datetime | str) -> str:
    if isinstance(value, str):
        value = datetime.fromisoformat(value).replace(tzinfo=UTC)
    return f"{value.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"


#: `2025-08-26`, and `2025-08-26T06:00:00Z`.
Day = Annotated[str, str]
Time = Annotated[str, as_time]


def stream(connection: Connection, shape: type[Row], sql: str, **values: object) -> Iterator[Row]:
    """The query's columns are the keys of `shape`. A list among `values` is for `IN :name`."""
    lists: list[BindParameter[Any]] = [
        bindparam(name, expanding=True) for name, v in values.items() if isinstance(v, list)
    ]
    result = connection.execute(text(sql).bindparams(*lists), values)
    names, readers = list(result.keys()), _readers(shape)
    if differing := readers.keys() ^ names:
        raise TypeError(f"the query and {shape.__name__} differ in {sorted(differing)}")
    needed = [(name, read) for name, read in readers.items() if read]
    for found in result:
        row = dict(zip(names, found, strict=True))
        for name, read in needed:
            if row[name] is not None:
                row[name] = read(row[name])
        yield cast(Row, row)


def rows(connection: Connection, shape: type[Row], sql: str, **values: object) -> list[Row]:
    return list(stream(connection, shape, sql, **values))


def one(connection: Connection, shape: type[Row], sql: str, **values: object) -> Row:
    """The row of a query that always has exactly one."""
    [row] = stream(connection, shape, sql, **values)
    return row


def rows_for(
    connection: Connection, shape: type[Row], sql: str, keys: Iterable[Any], **values: object
) -> list[Row]:
    """The rows of a query that says `IN :keys`, however many or few the keys are."""
    parts = in_parts(sorted(set(keys) - {None}), _MOST_VALUES)
    return [row for part in parts for row in stream(connection, shape, sql, keys=part, **values)]


def where(conditions: Mapping[str, object]) -> str:
    """A WHERE clause of the conditions whose value is not None."""
    kept = [condition for condition, value in conditions.items() if value is not None]
    return f"WHERE {' AND '.join(kept)}" if kept else ""


def joined(ids: Iterable[int] | None) -> str:
    """The value for a dialect's `among_ids`, which takes any number of ids in one query."""
    return ",".join(map(str, ids or ()))


def only(shape: type[Row], row: Mapping[str, object]) -> Row:
    """The part of a row that a narrower shape names."""
    return cast(Row, {key: row[key] for key in shape.__annotations__})


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def distinct(values: Iterable[Key | None]) -> list[Key]:
    """Each value once, in the order in which they first come, and without None."""
    return list(dict.fromkeys(value for value in values if value is not None))


@cache
def _readers(shape: type) -> dict[str, Callable[[Any], object] | None]:
    hints = get_type_hints(shape, include_extras=True)
    return {name: _reader(hint) for name, hint in hints.items()}


def _reader(hint: Any) -> Callable[[Any], object] | None:
    origin = get_origin(hint)
    if origin in (Union, UnionType):
        return _reader(next(kind for kind in get_args(hint) if kind is not NoneType))
    if origin is Annotated:
        return cast(Callable[[Any], object], get_args(hint)[1])
    if origin in (list, dict) or is_typeddict(hint):
        return lambda value: _in_order(json.loads(value) if isinstance(value, str) else value)
    # SQLite gives booleans as numbers, and PostgreSQL gives sums as decimals.
    return hint if hint in (bool, int, float) else None


def _in_order(value: Any) -> Any:
    """PostgreSQL's jsonb keeps keys in an order of its own."""
    if isinstance(value, list):
        return list(map(_in_order, value))
    if isinstance(value, dict):
        return {
            key: item if isinstance(item := value[key], str) else _in_order(item)
            for key in _ordered(tuple(value))
        }
    return value


@lru_cache(1024)
def _ordered(keys: tuple[str, ...]) -> list[str]:
    return sorted(keys, key=lambda key: (_PLACES.get(key, len(_PLACES)), key))
