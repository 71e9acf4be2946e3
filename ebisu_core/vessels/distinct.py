"""Work on a column that touches only the values that need it: the distinct, or the matching."""

import json
from collections.abc import Callable
from typing import Any, NamedTuple

import polars as pl

ColumnReader = Callable[[pl.Series], pl.DataFrame]

to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=str).encode


class Partly(ValueError):
    """Part of a value is bad. The rest is kept, and the row is listed as a problem."""

    def __init__(self, reason: str, rest: object) -> None:
        super().__init__(reason)
        self.rest = rest


def repeated(text: str | None, times: int) -> pl.Series:
    """As `pl.repeat`, which would run a whole query."""
    return pl.Series("value", [text], pl.String).new_from_index(0, times)


class Distinct(NamedTuple):
    texts: pl.Series
    #: Of each row's text among them. None if they are the rows' own.
    places: pl.Series | None = None

    @classmethod
    def of(cls, values: pl.Series) -> "Distinct":
        distinct = values.unique()
        if len(distinct) == len(values):
            return cls(values)
        if distinct.has_nulls():
            distinct = distinct.filter(distinct.is_not_null())
        return cls(distinct, values.cast(pl.Enum(distinct)).to_physical().cast(pl.get_index_type()))

    def spread(self, found: pl.DataFrame) -> pl.DataFrame:
        """A row for each of the texts, as a row for each of the values."""
        return found if self.places is None else found[self.places]


def per_distinct(values: pl.Series, read: ColumnReader) -> pl.DataFrame:
    """What `read` makes of the distinct texts, spread over the rows again."""
    distinct = Distinct.of(values)
    return distinct.spread(read(distinct.texts))


def each(function: Callable[[Any], object], dtype: type[pl.DataType] = pl.String) -> ColumnReader:
    """A reader that gives `function`'s `value`, or the `problem` that it raised as ValueError."""

    def read(values: pl.Series) -> pl.DataFrame:
        results: list[object] = []
        problems: list[str | None] = []
        for value in values.to_list():
            result = problem = None
            try:
                result = None if value is None else function(value)
            except ValueError as error:
                result, problem = getattr(error, "rest", None), str(error)
            results.append(result)
            problems.append(problem)
        return pl.DataFrame(
            [pl.Series("value", results, dtype), pl.Series("problem", problems, pl.String)]
        )

    return read


def where(values: pl.Series, pattern: str, change: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """`values`, with those that match `pattern` changed. The rest cost one scan."""
    matches = values.str.contains(pattern)
    if not matches.any():
        return values
    return values.clone().scatter(matches.arg_true(), change(values.filter(matches)))


def replace(values: pl.Series, pattern: str, replacement: str) -> pl.Series:
    # On a large column, finding the few matches first is much faster than replacing in all.
    return where(values, pattern, lambda some: some.str.replace_all(pattern, replacement))
