"""The facts that a plugin declares: who publishes the list, and what its columns mean."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from datetime import date
from typing import Any, TypeAlias, get_args

from ebisu_core.contract.files import File
from ebisu_core.contract.parts import Part
from ebisu_core.entities import VESSEL, checked_word
from ebisu_core.errors import PluginError, suggest
from ebisu_core.vessels.dates import DateOrder
from ebisu_core.vessels.fields import FIELDS, PERIOD_FIELDS, Category, DecimalMark, Kind

#: A header, or a tuple of its spellings. Case, spacing and punctuation never matter.
Header: TypeAlias = str | tuple[str, ...]


def _check_lists(**arguments: object) -> None:
    """A lone text would pass for a list of its letters."""
    for name, given in arguments.items():
        if isinstance(given, str | Layout):
            item = repr(given) if isinstance(given, str) else "layout"
            raise PluginError(f"`{name}` takes a list, as in {name}=[{item}]")


def _check_choice(noun: str, given: str | None, choices: object) -> None:
    if given is not None and given not in get_args(choices):
        raise PluginError(f"{given!r} is not a {noun}. {suggest(given, get_args(choices))}")


@dataclass(frozen=True)
class Constant:
    """A value that the list states once, or not at all, such as a national register's flag."""

    value: str


class Column:
    """Where a field comes from, when a bare header does not say enough.

    `convert` is a plain function. It gets one trimmed cell per header (None if empty), runs once
    per distinct value, and is skipped when all its cells are empty. A ValueError from it lists
    the row as a problem. If it has a keyword-only parameter `read`, that is a CellReader.

    `unit` and `scheme` are a text, or a Column that holds one for each row; values in different
    schemes (GT and GRT) are never compared. `kind` says how to read an extra. An `optional` column
    may be missing from a file even if identity depends on it. `whole` says that this layout drops
    a number's decimals, so its 433 is another's 433.73.
    """

    def __init__(
        self,
        *headers: Header,
        convert: Callable[..., object] | None = None,
        unit: str | Column | None = None,
        scheme: str | Column | None = None,
        kind: Kind = "text",
        optional: bool = False,
        whole: bool = False,
    ) -> None:
        if not headers or (len(headers) > 1 and convert is None):
            raise PluginError(
                "a Column takes one header, or several and a `convert` that joins them; "
                "put the spellings of one header in a tuple"
            )
        _check_choice("kind", kind, Kind)
        self.headers = [(header,) if isinstance(header, str) else header for header in headers]
        self.convert = convert
        self.unit = Constant(unit) if isinstance(unit, str) else unit
        self.scheme = Constant(scheme) if isinstance(scheme, str) else scheme
        self.kind = kind
        self.optional = optional
        self.whole = whole


Value: TypeAlias = Header | Column | Constant


@dataclass(frozen=True, kw_only=True)
class Period:
    """One authorisation. It counts for a row when any of its columns is filled."""

    scope: Value | None = None
    start: Value | None = None
    end: Value | None = None

    def parts(self) -> dict[str, Value | None]:
        return {"scope": self.scope, "from": self.start, "to": self.end}


@dataclass(frozen=True, kw_only=True)
class Listing:
    """One listing by one body. It counts for a row when any of its columns is filled."""

    body: Value | None = None
    start: Value | None = None
    end: Value | None = None
    reason: Value | None = None

    def parts(self) -> dict[str, Value | None]:
        return {"body": self.body, "from": self.start, "to": self.end, "reason": self.reason}


Spec: TypeAlias = Value | Period | Listing | list[Period] | list[Listing]


def as_column(value: Value) -> Column | Constant:
    return value if isinstance(value, Column | Constant) else Column(value)


def columns_of(spec: Spec | None) -> Iterator[Column]:
    """Every Column that a column map reads for one field."""
    if isinstance(spec, list):
        for period in spec:
            yield from columns_of(period)
    elif isinstance(spec, Period | Listing):
        for part in spec.parts().values():
            yield from columns_of(part)
    elif spec is not None and isinstance(column := as_column(spec), Column):
        yield column
        yield from columns_of(column.unit)
        yield from columns_of(column.scheme)


@dataclass(frozen=True)
class Layout:
    """One form in which the list is published."""

    #: The column map: each canonical field, and where it comes from.
    columns: Mapping[str, Spec] = field(default_factory=dict)
    _: KW_ONLY
    #: Further facts to track, under names of the plugin's choosing.
    extras: Mapping[str, Value] = field(default_factory=dict)
    #: Headers (`*` matches anything) that change by themselves, and so never make a row new.
    volatile: Sequence[str] = ()
    #: Headers (`*` matches anything) that are stored but knowingly not tracked.
    raw: Sequence[str] = ()
    #: Headers that the plugin's own `normalize` reads. A file without them is refused.
    required: Sequence[Header] = ()
    #: Keeps only the rows for which this column's `convert` gives True: the rest are not vessels.
    only: Column | None = None
    #: The rows for which this gives True say that their vessel is gone, and need only its key.
    removes: Column | None = None
    #: How the publisher writes 01/02/2025 and 1.234, for a file that does not show it.
    date_order: DateOrder | None = None
    decimal_mark: DecimalMark | None = None

    def __post_init__(self) -> None:
        _check_lists(volatile=self.volatile, raw=self.raw, required=self.required)
        _check_choice("date order", self.date_order, DateOrder)
        _check_choice("decimal mark", self.decimal_mark, DecimalMark)

    def check_vessel_fields(self) -> None:
        for name, spec in self.columns.items():
            if name not in FIELDS:
                raise PluginError(
                    f"{name!r} is not a canonical field. {suggest(name, FIELDS)} "
                    "A field of your own goes under `extras`."
                )
            if isinstance(spec, list | Period | Listing) and name not in PERIOD_FIELDS:
                raise PluginError(f"{name!r} takes a header, a Column or a Constant")
        if clash := sorted(FIELDS.keys() & self.extras):
            raise PluginError(f"{clash[0]!r} is a canonical field: move it to `columns`")

    @property
    def fields(self) -> dict[str, Spec]:
        return {**self.columns, **self.extras}

    @property
    def kinds(self) -> dict[str, Kind]:
        """As declared. A vessel's canonical fields have kinds of their own."""
        fields = self.fields.items()
        return {name: spec.kind if isinstance(spec, Column) else "text" for name, spec in fields}


@dataclass(frozen=True, kw_only=True)
class Declaration:
    """A plugin's facts. Its module exposes one under the name `declaration`."""

    category: Category
    publisher: str
    #: What each row is about. Anything but a vessel has fields of any name, and needs a `key`.
    entity: str = VESSEL.word
    #: Where a person gets the file. Ebisu shows it, and never contacts it unasked.
    download: str = ""
    #: Lists that repeat one another name one origin, and so confirm an identity once.
    origin: str | None = None
    #: The list should have changed within this many days. An older one is stale.
    max_age_days: int | None = None
    #: A file is read with the layout that fits its headers best.
    layouts: Sequence[Layout] = (Layout(),)
    #: The fields that identify a vessel, strongest first. An inner list is one identifier.
    key: Sequence[str | Sequence[str]] = ("registry_id", "imo", ("flag", "call_sign"))
    #: The files that make up each version, if there are several.
    parts: Sequence[Part] = ()
    #: Headers, or keys of a Nested cell, whose values are private: they never reach the database.
    withheld: Sequence[str | Column] = ()
    #: The column names of a file that has no header row.
    header: Sequence[str] | None = None
    encoding: str | None = None
    #: Finds the data date inside a file.
    data_date: Callable[[File], date | None] | None = None
    #: The keys allowed under `options` in sources.yaml, with their defaults.
    options: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        _check_lists(layouts=self.layouts, key=self.key, header=self.header, withheld=self.withheld)
        _check_choice("category", self.category, Category)
        try:
            checked_word(self.entity)
        except ValueError as error:
            raise PluginError(f"`entity`: {error}") from None
        for layout in self.layouts:
            if self.entity == VESSEL.word:
                layout.check_vessel_fields()
            if twice := sorted(layout.columns.keys() & layout.extras):
                raise PluginError(f"{twice[0]!r} is under both `columns` and `extras`: keep one")
