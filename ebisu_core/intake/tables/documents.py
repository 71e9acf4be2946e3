"""JSON: an array of objects, an object that wraps one, or an object on each line."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

import polars as pl

from ebisu_core import limits
from ebisu_core.errors import Refused
from ebisu_core.intake.tables.cells import as_row, to_cells
from ebisu_core.intake.tables.headers import Table, Wanted

_SPACE = re.compile(r"[\s\x1a]*")
_TOO_DEEP = f"the JSON is nested more than {limits.NESTING} deep, which is the limit"


class _Number(str):
    """A number as it was spelt: `1.50` stays `1.50`."""

    __slots__ = ()


def find_tables(data: bytes, wanted: Wanted) -> list[Table]:
    """A table for each array of objects, named by the keys that lead to it."""
    if data.count(b"{") + data.count(b"[") > limits.ROWS or data.count(b",") > limits.CELLS:
        raise Refused(
            f"the JSON has more than {limits.ROWS:,} objects and arrays "
            f"or {limits.CELLS:,} values, which is the limit"
        )
    first, *others = values = list(_values(data.decode()))
    if others:
        return [_table("", values)]
    tables = [_table(name, items) for name, items in _arrays(first, ())]
    if isinstance(first, dict):
        # One JSON line looks like a wrapper, if it has an array of its own.
        best = max((wanted.fit(table.headers) for table in tables), default=0)
        if not tables or wanted.fit(first) > max(best, 1):
            return [_table("", values)]
    return tables


def _values(text: str) -> Iterator[Any]:
    decoder = json.JSONDecoder(
        parse_int=_Number, parse_float=_Number, parse_constant=_Number, strict=False
    )
    at = 0
    try:
        while (space := _SPACE.match(text, at)) and space.end() < len(text):
            value, at = decoder.raw_decode(text, space.end())
            yield value
    except json.JSONDecodeError as error:
        raise Refused(
            f"the JSON is damaged or cut off at line {error.lineno}, column {error.colno} "
            f"({error.msg.removesuffix(' at').removesuffix(' starting').lower()})"
        ) from None
    except RecursionError:
        raise Refused(_TOO_DEEP) from None


def _arrays(value: object, path: tuple[str, ...]) -> Iterator[tuple[str, list[Any]]]:
    if len(path) > limits.NESTING:
        raise Refused(_TOO_DEEP)
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _arrays(inner, (*path, key))
    elif isinstance(value, list) and (
        not path or not value or any(isinstance(item, dict) for item in value)
    ):
        yield ".".join(path), value


def _table(name: str, items: list[Any]) -> Table:
    keys = dict.fromkeys(chain.from_iterable(item for item in items if isinstance(item, dict)))

    def read() -> pl.DataFrame:
        return to_cells(_row(number, item) for number, item in enumerate(items, 1))

    return Table(name, None, list(keys), len(items) * len(keys), read, omits_empty=True)


def _row(number: int, item: object) -> dict[str, object]:
    if item is None:
        return {}
    if not isinstance(item, dict):
        raise Refused(f"item {number} of the JSON is not an object")
    return as_row({key: _cell(value) for key, value in item.items()})


def _cell(value: object) -> str | None:
    return value if value is None or isinstance(value, str) else _dump(value, 2)


def _dump(value: object, depth: int) -> str:
    """Like `json.dumps`, which cannot keep a number's spelling."""
    if isinstance(value, dict | list) and depth >= limits.NESTING:
        raise Refused(_TOO_DEEP)
    match value:
        case _Number():
            return value
        case list():
            return f"[{', '.join(_dump(item, depth + 1) for item in value)}]"
        case dict():
            pairs = (f"{_dump(key, 0)}: {_dump(item, depth + 1)}" for key, item in value.items())
            return f"{{{', '.join(pairs)}}}"
    return json.dumps(value, ensure_ascii=False)
