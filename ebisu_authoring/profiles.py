"""What a column holds: how full it is, how varied, and what its values could be."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl

from ebisu_core.text import ROW
from ebisu_core.vessels import measures, names, values
from ebisu_core.vessels.fields import NUMBER_KINDS, Kind
from ebisu_core.vessels.placeholders import without_placeholders

#: Enough distinct values to judge a column by.
_SAMPLE_SIZE = 300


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

    @property
    def is_candidate_key(self) -> bool:
        """Mostly filled with codes that seldom repeat; a vessel may have several rows."""
        # A column of 1, 2, 3 may only number the rows, and name other vessels in the next file.
        counts_rows = all(cell == str(place) for place, cell in enumerate(self.cells, 1))
        if self.filled < 0.5 or self.unique < 0.8 or counts_rows:
            return False
        texts = self.sample
        is_code = texts.str.contains(r"^\S*( \S+){0,2}$") & texts.str.contains(r"\d")
        is_other = texts.str.contains(r"^\d+[.,]\d+( |$)|://|^\d+[-/.]\w+[-/.]\d+\b")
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


def _share(marks: pl.Series) -> float:
    return int(marks.sum()) / max(len(marks), 1)
