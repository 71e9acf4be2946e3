"""What a column holds: how full it is, how varied, and what its values could be."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from ebisu_core.text import ROW
from ebisu_core.vessels import fao, measures, names, values
from ebisu_core.vessels.fields import NUMBER_KINDS, Kind
from ebisu_core.vessels.placeholders import without_placeholders

#: Enough distinct values to judge a column by.
_SAMPLE_SIZE = 300
#: Consecutive numbers that start higher than this are a register's own.
_LONGEST_PAGES = 1000


@dataclass(frozen=True, eq=False)
class Profile:
    header: str
    #: A cell for each row, with null for a placeholder such as `N/A`.
    cells: pl.Series

    @cached_property
    def distinct(self) -> pl.Series:
        return self.cells.drop_nulls().unique(maintain_order=True)

    @property
    def sample(self) -> pl.Series:
        """Some distinct values from all over the column."""
        return self.distinct.gather_every(len(self.distinct) // _SAMPLE_SIZE + 1)

    @property
    def filled(self) -> float:
        return self.cells.count() / max(len(self.cells), 1)

    @property
    def unique(self) -> float:
        """Distinct values for each filled cell: 1 if none repeats."""
        return len(self.distinct) / max(self.cells.count(), 1)

    @cached_property
    def counts_rows(self) -> bool:
        """Whether it may only number the rows, and so name other vessels in the next file."""
        digits = self.cells.drop_nulls().str.extract(r"^#?([0-9]{1,9})(?:[.,]0*|\))?$")
        numbers = digits.cast(pl.Int64).drop_nulls()
        if numbers.is_empty() or len(numbers) < 0.9 * len(digits):
            return False
        first, last = numbers.sort().gather([0, -1])
        # The rows may have been sorted since; or the count restarts, or goes on from a page before.
        is_whole = first <= 1 and last <= len(self.cells) and self.unique == 1
        steps = numbers.diff().drop_nulls().abs() == 1
        return is_whole or (first < _LONGEST_PAGES and _share(steps) >= 0.8)

    @cached_property
    def nested_keys(self) -> list[str]:
        """If its cells hold records, the dotted keys of their values."""
        keys: dict[str, None] = {}
        for text in self.sample.filter(self.sample.str.contains(r'^\[?\{"')):
            with suppress(ValueError):
                keys |= dict.fromkeys(_keys(json.loads(text), ()))
        return list(keys)

    @property
    def share_like_names(self) -> float:
        """The share of its distinct values that are a few words, as vessels' names are."""
        texts = self.sample
        is_worded = texts.str.contains(r"^[\pL\pN .,'&()/-]{2,40}$") & texts.str.contains(r"\pL{3}")
        return _share(is_worded & ~texts.str.contains(r"\pN{5}|^\S*\pN\S*$"))

    @property
    def share_of_gears(self) -> float:
        """The share of its cells that name a gear in words. Short codes match by chance."""
        gears = [text for text in self.sample if len(text) > 4 and fao.gear(text)]
        return _share(self.cells.drop_nulls().is_in(gears))

    @property
    def is_candidate_key(self) -> bool:
        """Mostly filled with codes that seldom repeat; a vessel may have several rows."""
        if self.filled < 0.5 or self.unique < 0.8 or self.counts_rows or self.nested_keys:
            return False
        texts = self.sample
        is_code = texts.str.contains(r"^\S*( \S+){0,2}$") & texts.str.contains(r"\d")
        is_other = texts.str.contains(
            r"^\d+[.,]\d+( |$)|://|^\d{1,4}[-/.]\w{1,9}[-/.]\d{1,4}(\b|T)"
        )
        return _share(is_code & ~is_other) >= 0.8

    def read(self, kind: Kind) -> pl.Series:
        """Each row's value as this kind; null where it is not one."""
        return _read(without_placeholders(self.cells, kind), kind)

    def share_valid(self, kind: Kind) -> float:
        """The share of its distinct values that can be read as this kind."""
        said = without_placeholders(self.sample, kind).drop_nulls()
        return _share(_read(said, kind).is_not_null())


def profiles(frame: pl.DataFrame) -> list[Profile]:
    columns = (column for column in frame if column.name != ROW)
    return [
        Profile(column.name, without_placeholders(names.tidy(column.alias("")), "name"))
        for column in columns
    ]


def _read(texts: pl.Series, kind: Kind) -> pl.Series:
    if kind in NUMBER_KINDS:
        return measures.split(texts, ".")["number"]
    read = values.reader(kind, "dmy")(texts)["value"]
    return read.fill_null(values.reader(kind, "mdy")(texts)["value"]) if kind == "date" else read


def _keys(value: object, path: tuple[str, ...]) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from _keys(item, path)
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from _keys(inner, (*path, key))
    else:
        yield ".".join(path)


def _share(marks: pl.Series) -> float:
    return int(marks.sum()) / max(len(marks), 1)
