"""Runs a query and gives rows that are the same on both databases, and ready for JSON."""

import json
from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, text

from ebisu_core.vessels.fields import FIELDS, JSON_FIELDS

Row = dict[str, Any]

_JSON = {
    *JSON_FIELDS,
    *("changed_fields", "risk_reasons", "notices", "headers", "unsupplied", "cells"),
    *("raw_vessel_data", "previous_data", "current_data"),
    *("confirming_sources", "confirming_source_names"),
}
_PLACES = {key: place for place, key in enumerate([*FIELDS, "scope", "body", "from", "to"])}
_DATES = {"as_of", "data_date", "version_date", "valid_from", "valid_to"}


def stream(connection: Connection, sql: str, **values: Any) -> Iterator[Row]:
    """A column's name says how it is read: `is_*` is a boolean, and `*_at` a UTC time."""
    result = connection.execute(text(sql), values)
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


def where(conditions: Mapping[str, object]) -> str:
    """A WHERE clause of the conditions whose value is not None."""
    kept = [condition for condition, value in conditions.items() if value is not None]
    return f"WHERE {' AND '.join(kept)}" if kept else ""


def _decoder(name: str) -> Callable[[Any], Any] | None:
    if name in _JSON:
        return lambda value: _in_order(json.loads(value) if isinstance(value, str) else value)
    if name in _DATES:
        return str
    if name.startswith("is_") or name == "in_force":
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
