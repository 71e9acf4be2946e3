"""Which declared layout a file has, and how it writes its dates and numbers."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import polars as pl

from ebisu_core.contract.declaration import Column, Layout, Spec, columns_of
from ebisu_core.contract.source import Source
from ebisu_core.contract.written import columns_holding, dates_and_numbers
from ebisu_core.entities import VESSEL, Entity, entity_of
from ebisu_core.errors import Refused
from ebisu_core.text import fold
from ebisu_core.vessels import dates, measures
from ebisu_core.vessels.fields import Kind

T = TypeVar("T", bound=str)

#: So many distinct cells that go against the expected date order or decimal mark may be slips.
_SLIPS = 2

#: For each field, the file's headers that it was read from.
Bindings = Mapping[str, Sequence[str | None]]


@dataclass(frozen=True)
class FileLayout:
    """A batch's layout: all that `normalize` may depend on besides a row's own cells."""

    declared: Layout
    headers: tuple[str, ...]
    #: The file's header for each declared one that it has, by first declared spelling.
    found: Mapping[str, str]
    #: The required headers that the file lacks.
    missing: tuple[str, ...]
    date_order: dates.DateOrder | None = None
    decimal_mark: str = "."
    #: Why the dates or numbers cannot be read for sure, if so.
    doubt: str | None = None
    entity: Entity = VESSEL

    @property
    def fields(self) -> dict[str, Spec]:
        """The part of the column map that this file supplies."""
        return {name: spec for name, spec in self.declared.fields.items() if self._supplies(spec)}

    @property
    def bindings(self) -> Bindings:
        return {
            name: [self.found.get(spellings[0]) for spellings in _headers(columns_of(spec))]
            for name, spec in (self.fields | _removes(self.declared)).items()
        }

    @property
    def lacks_for_removals(self) -> list[str]:
        """The headers that say which rows are removals, and that the file lacks."""
        declared = _headers(columns_of(self.declared.removes))
        return [spellings[0] for spellings in declared if spellings[0] not in self.found]

    @property
    def kinds(self) -> dict[str, Kind]:
        return self.declared.kinds | dict(self.entity.canonical)

    @property
    def absent(self) -> set[str]:
        """The declared headers that the file lacks, required or not."""
        return {spellings[0] for spellings in _all_headers(self.declared)} - self.found.keys()

    @property
    def date_headers(self) -> set[str]:
        """The file's headers of the columns that hold dates."""
        held = columns_holding(self.fields, self.kinds)
        declared = (c.headers[0][0] for c, holds in held if holds == "date" and len(c.headers) == 1)
        return {self.found[header] for header in declared if header in self.found}

    @property
    def unused(self) -> list[str]:
        """The headers that the plugin neither reads nor knowingly leaves raw."""
        left = self.matching([*self.declared.raw, *self.declared.volatile])
        return [name for name in self.headers if name not in {*left, *self.found.values()}]

    def matching(self, patterns: Iterable[str]) -> list[str]:
        forms = [".*".join(map(fold, pattern.split("*"))) for pattern in patterns]
        return [name for name in self.headers if any(re.fullmatch(f, fold(name)) for f in forms)]

    def aligned(self, cells: pl.DataFrame) -> pl.DataFrame:
        """The cells, with each declared header also under its declared spelling."""
        return cells.with_columns(cells[header].alias(name) for name, header in self.found.items())

    def _supplies(self, spec: Spec) -> bool:
        present = [
            (spellings[0] in self.found, column.optional)
            for column in columns_of(spec)
            for spellings in column.headers
        ]
        some = any(found for found, _ in present)
        return not present or (some and all(found or optional for found, optional in present))


def expected_headers(source: Source) -> set[str]:
    layouts = source.declaration.layouts
    return {name for layout in layouts for spellings in _all_headers(layout) for name in spellings}


def fit(
    source: Source, headers: Sequence[str], key: Collection[str], before: Bindings | None = None
) -> FileLayout:
    """The declared layout that accounts for most of these headers, even if it lacks another.

    So a file that has lost a column is refused, and is not misread with a smaller layout.

    When a publisher renames a header and the column map follows, files already stored still
    have the old one. `before` says where their fields were read from, so that they still are.
    """
    entity = entity_of(source.declaration.entity)
    essential = {*entity.essential, *key}
    fits = [_bind(each, headers, essential, before or {}) for each in source.declaration.layouts]
    best = min(fits, key=lambda each: (len(each.unused), bool(each.missing), -len(each.found)))
    return replace(best, entity=entity)


def with_conventions(
    layout: FileLayout, cells: pl.DataFrame, source: Source, *, pooled: bool = False
) -> FileLayout:
    """Adds the date order and decimal mark.

    `pooled` cells come from many stored files, which were read with the conventions of `layout`.
    """
    written, numbers = dates_and_numbers(layout.aligned(cells), layout.fields, layout.kinds)
    texts = sorted(set(written.filter(~written.str.contains("^[0-9]{4}"))))
    order, date_doubt = _decide(
        dates.date_order(texts),
        source.settings.date_order,
        layout.declared.date_order or layout.date_order,
        next((text for text in texts if dates.is_ambiguous(text)), None),
        "could be day-first or month-first: set `date_order: dmy` or `mdy`",
        pooled_under=layout.date_order if pooled else None,
    )
    marks, ambiguous = measures.decimal_evidence(numbers)
    mark, number_doubt = _decide(
        marks,
        source.settings.decimal_mark,
        layout.declared.decimal_mark,
        ambiguous,
        'could have decimals or thousands: set `decimal_mark: "."` or `","`',
        pooled_under=layout.decimal_mark if pooled else None,
    )
    return replace(
        layout,
        date_order=order,
        decimal_mark=mark or layout.decimal_mark,
        doubt=date_doubt or number_doubt,
    )


def _decide(
    proofs: Mapping[T, list[str]],
    setting: T | None,
    declared: T | None,
    ambiguous: str | None,
    advice: str,
    pooled_under: str | None,
) -> tuple[T | None, str | None]:
    """The convention, and why it is in doubt if it is. What the cells prove outranks the rest."""
    if setting and setting == pooled_under:
        # The setting stood against the slips in each file, so it stands against their sum.
        return setting, None
    doubt = ambiguous and f"{ambiguous!r} {advice} for this source in sources.yaml"
    expected = setting or declared
    if len(proofs) != 1:
        # A file that often goes both ways is not written as its plugin declares.
        mixed = any(len(cells) > _SLIPS for proven, cells in proofs.items() if proven != declared)
        return expected, None if setting or (declared and not mixed) else doubt
    [(proven, cells)] = proofs.items()
    if not ambiguous or expected in (None, proven) or len(cells) > _SLIPS:
        return proven, None
    # A slip in one row must not change what the other rows mean.
    return expected, None if setting else f"{cells[0]!r} is not written as usual, and {doubt}"


def _bind(
    layout: Layout, headers: Sequence[str], essential: Collection[str], before: Bindings
) -> FileLayout:
    by_fold: dict[str, list[str]] = {}
    for header in headers:
        by_fold.setdefault(fold(header), []).append(header)

    found: dict[str, str] = {}
    for spellings in _all_headers(layout):
        exact = [name for name in spellings if name in headers][:1]
        alike = exact or next((by_fold[f] for f in map(fold, spellings) if f in by_fold), [])
        if len(alike) > 1:
            raise Refused(f"both {alike[0]!r} and {alike[1]!r} could be column {spellings[0]!r}")
        if alike:
            found[spellings[0]] = alike[0]
    for name, spec in (layout.fields | _removes(layout)).items():
        wanted, former = list(_headers(columns_of(spec))), before.get(name, ())
        if len(wanted) == len(former):
            found = {new[0]: old for new, old in zip(wanted, former, strict=True) if old} | found

    specs = [spec for name, spec in layout.fields.items() if name in essential]
    needed = [c for spec in [*specs, *_own(layout)] for c in columns_of(spec) if not c.optional]
    missing = dict.fromkeys(names[0] for names in _headers(needed) if names[0] not in found)
    return FileLayout(layout, tuple(headers), found, tuple(missing))


def _own(layout: Layout) -> list[Column]:
    return [*map(Column, layout.required), *filter(None, [layout.only])]


def _removes(layout: Layout) -> dict[str, Spec]:
    """As if it were a field, so that stored files keep their removals if its header is renamed."""
    return {"(removes)": layout.removes} if layout.removes else {}


def _all_headers(layout: Layout) -> Iterator[tuple[str, ...]]:
    specs = [*layout.fields.values(), *_own(layout), layout.removes]
    return _headers(c for spec in specs for c in columns_of(spec))


def _headers(columns: Iterable[Column]) -> Iterator[tuple[str, ...]]:
    return (spellings for column in columns for spellings in column.headers)
