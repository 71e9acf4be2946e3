"""The core's readers, for a `convert` that needs to know what a cell says."""

from __future__ import annotations

import datetime
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from inspect import signature

from ebisu_core.vessels.dates import DateOrder, parse_date
from ebisu_core.vessels.fields import Kind

# Polars is imported on first use: loading a plugin must not load it.


@dataclass(frozen=True)
class CellReader:
    """Reads text as the core would, with one file's date order and decimal mark.

    A `convert` gets one if it has a keyword-only parameter called `read`. Use it in place of
    `float`, `strptime` or a comparison with a literal, which all fail once a spreadsheet has
    saved the file.
    """

    date_order: DateOrder | None = None
    decimal_mark: str = "."

    def number(self, text: str) -> float:
        """`1,234.5`, `1.234,5` and `1234.50 t` are one number. Other text is a ValueError."""
        if (number := _number(text, self.decimal_mark)) is None:
            raise ValueError("not a number")
        return number

    def date(self, text: str, *, end: bool = False) -> datetime.date:
        """As an `end`, `2025` is that year's last day. Text that is no date is a ValueError."""
        return parse_date(text, self.date_order, end=end)

    def code(self, text: str | None) -> str:
        """The form in which to look a code up: `des` is `DES`, `3.0` is `3`, and `N/A` is empty."""
        return (_value("code", text) or "").upper()

    def yes(self, text: str | None) -> bool:
        """Whether it says yes, as `Y`, `TRUE` and `1` do."""
        return _value("yes_no", text) == "yes"


@lru_cache(maxsize=4096)
def _number(text: str, decimal_mark: str) -> float | None:
    import polars as pl

    from ebisu_core.vessels import measures

    number: float | None = measures.split(pl.Series([text]), decimal_mark)["number"][0]
    return number


@lru_cache(maxsize=4096)
def _value(kind: Kind, text: str | None) -> str | None:
    import polars as pl

    from ebisu_core.vessels import placeholders, values

    texts = placeholders.without_placeholders(pl.Series([text], dtype=pl.String), kind)
    value: str | None = values.reader(kind, None)(texts)["value"][0]
    return value


def with_reader(convert: Callable[..., object], read: CellReader) -> Callable[..., object]:
    """`convert`, given `read` if it asks for it."""
    # Built-ins such as `int` have no signature.
    with suppress(ValueError):
        asked = signature(convert).parameters.get("read")
        if asked and asked.kind is asked.KEYWORD_ONLY:
            return partial(convert, read=read)
    return convert
