"""Runs a query and gives rows that are the same on both databases, and ready for JSON."""

import json
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from datetime import UTC, datetime
from operator import itemgetter
from typing import Any

from sqlalchemy import BindParameter, Connection, bindparam, text

from ebisu_core.vessels.fields import FIELDS, JSON_FIELDS

Row = dict[str, Any]

_JSON = {
    *JSON_FIELDS,
    *("changed_fields", "risk_reasons", "notices", "headers", "unsupplied", "cells"),
    *("raw_vessel_data", "previous_data", "current_data"),
    *("confirming_sources", "confirming_source_names"),
}
_PLACES = {key: place for place, key in enumerate([*FIELDS, "scope", "body", "from", "to"])}
_DATES = {"as_of", "data_date", "version_date", "valid_from", "valid_to", "last_seen"}

#: Well under the number of parameters that either database takes.
_MOST_VALUES = 10_000


def stream(connection: Connection, sql: str, **values: Any) -> Iterator[Row]:
    """A column's name says how it is read: `is_*` is a boolean, and `*_at` a UTC time.

    A value that is a list stands for its items, as in `imo IN :imos`.
    """
    lists: list[BindParameter[Any]] = [
        bindparam(name, expanding=True) for name, v in values.items() if isinstance(v, list)
    ]
    result = connection.execute(text(sql).bindparams(*lists), values)
    names = list(result.keys())
    decoders = [(name, decode) for name in names if (decode := _decoder(name))]
    for found in result:
        row = dict(zip(names, found, strict=True))
        for name, decode in decoders:
            if row[name] is not None:
                row[name] = decode(row[name])
        yield row


def rows(connection: Connection, sql: str, **values: Any) -> list[Row]:
    return list(stream(connection, sql, **values))


def among(connection: Connection, sql: str, keys: Iterable[Any], **values: Any) -> list[Row]:
    """The rows of a query that says `IN :keys`, however many or few the keys are."""
    wanted = sorted(set(keys) - {None})
    return [
        row
        for start in range(0, len(wanted), _MOST_VALUES)
        for row in stream(connection, sql, keys=wanted[start : start + _MOST_VALUES], **values)
    ]


def grouped(found: Iterable[Row], *columns: str) -> dict[Any, list[Row]]:
    """The rows under their value in one column, or their tuple of values in several."""
    groups: dict[Hashable, list[Row]] = {}
    key = itemgetter(*columns)
    for row in found:
        groups.setdefault(key(row), []).append(row)
    return groups


def distinct(found: Iterable[Row], column: str) -> list[Any]:
    """The values that a column holds, in the order in which they first come."""
    return list(dict.fromkeys(row[column] for row in found if row[column] is not None))


def pick(row: Row, *columns: str) -> Row:
    return {column: row[column] for column in columns}


def where(conditions: Mapping[str, object]) -> str:
    """A WHERE clause of the conditions whose value is not None."""
    kept = [condition for condition, value in conditions.items() if value is not None]
    return f"WHERE {' AND '.join(kept)}" if kept else ""


def _decoder(name: str) -> Callable[[Any], Any] | None:
    if name in _JSON:
        return lambda value: _in_order(json.loads(value) if isinstance(value, str) else value)
    if name in _DATES:
        return str
    if name.startswith("is_") or name in ("in_force", "in_force_now"):
        return bool
    return _time if name.endswith("_at") else None


def _in_order(value: Any) -> Any:
    """PostgreSQL's jsonb keeps keys in an order of its own."""
    if isinstance(value, dict):
        keys = sorted(value, key=lambda key: (_PLACES.get(key, len(_PLACES)), key))
        return {key: _in_order(value[key]) for key in keys}
    return list(map(_in_order, value)) if isinstance(value, list) else value


def _time(value: datetime | str) -> str:
    if isinstance(value, str):
        value = datetime.fromisoformat(value).replace(tzinfo=UTC)
    return f"{value.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
