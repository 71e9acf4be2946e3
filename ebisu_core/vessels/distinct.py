"""Runs a plain Python function over a column, once per distinct value."""

import json
from collections.abc import Callable
from typing import Any

import polars as pl

Reader = Callable[[pl.Series], pl.DataFrame]

to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=str).encode


class Partly(ValueError):
    """Part of a value is bad. The rest is kept, and the row is listed as a problem."""

    def __init__(self, reason: str, rest: object) -> None:
        super().__init__(reason)
        self.rest = rest


def per_distinct(values: pl.Series, read: Reader) -> pl.DataFrame:
    """What `read` makes of the distinct values, spread over the rows again."""
    distinct = values.drop_nulls().unique()
    if len(distinct) == len(values):
        return read(values)
    table = read(distinct).with_columns(_given=distinct)
    rows = values.to_frame("_given")
    return rows.join(table, on="_given", how="left", maintain_order="left").drop("_given")


def each(function: Callable[[Any], object], dtype: type[pl.DataType] = pl.String) -> Reader:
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
