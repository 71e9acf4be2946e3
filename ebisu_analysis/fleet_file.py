"""Reads a user's own list of vessels, whatever it calls its columns."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import polars as pl

from ebisu_analysis import given
from ebisu_analysis.given import Given
from ebisu_core.errors import ConfigError, Refused, suggest
from ebisu_core.intake.margins import without_margins
from ebisu_core.intake.tables import Sheet, read_sheets, read_table
from ebisu_core.intake.tables.kinds import WORKBOOK
from ebisu_core.text import ROW, fold
from ebisu_core.vessels import vocabulary

_BARE_IMO = re.compile(r"(?i)\W*(IMO\W*)?[0-9]{7}\W*")
#: What a row was once known by is checked too, as in a column `Previous call sign`.
_ALSO_PAST = ("call_sign", "mmsi", "registration")


class NoIdentifier(ConfigError):
    def __init__(self, headers: list[str]) -> None:
        super().__init__(
            "found no column for an IMO number, a name or another identifier among "
            f"{', '.join(map(repr, headers))}. Name one, as in --column imo=HEADER."
        )
        self.headers = headers


_PARTY = re.compile(
    r"((name of( the)?|vessel|ship|registered|beneficial|ultimate|previous|former|parent|operating"
    r"|fishing|owning) )*((own|operat|charter|suppli|manag)[eo]rs?( s)?|company|vendor|armad[oe]r"
    r"|armateur|propietario|proprietario|proprietaire|operador|empresa|proveedor|fournisseur)"
    r"( (company|name|operator|\d))*"
)


@dataclass(frozen=True)
class FleetRow:
    #: Of each row that says just this.
    numbers: list[int]
    #: Each field's cell, from the first column that holds the field.
    cells: dict[str, str | None]
    given: Given


@dataclass(frozen=True)
class FleetFile:
    #: Each header that was read, and its field. The surest header of a field comes first.
    columns: list[tuple[str, str]]
    #: Every column as it was given, after the rows' numbers under ROW.
    table: pl.DataFrame
    #: So many different rows are read, and answered, at a time.
    part_size: int = 4000

    @property
    def rows(self) -> pl.Series:
        """Their numbers."""
        return self.table[ROW]

    @property
    def headers(self) -> list[str]:
        return self.table.drop(ROW).columns

    @property
    def unread(self) -> list[str]:
        return [header for header in self.headers if header not in dict(self.columns)]

    def caveats(self) -> list[str]:
        return [f"Columns not read: {', '.join(map(repr, self.unread))}."] if self.unread else []

    @property
    def part_count(self) -> int:
        return -(-len(self._different) // self.part_size)

    def part(self, number: int) -> list[FleetRow]:
        """Rows that say the same come as one."""
        some = self._different.slice(number * self.part_size, self.part_size)
        read = given.read(self.table[some["place"]].drop(ROW), self.columns)
        cells = some.drop("numbers", "place").to_dicts()
        return list(map(FleetRow, some["numbers"].to_list(), cells, read))

    @cached_property
    def _different(self) -> pl.DataFrame:
        """By name, which brings the rows of one hull into one part."""
        first = {field: header for header, field in reversed(self.columns)}
        said = given.gist(self.table.drop(ROW), self.columns)
        order = [pl.col(name).str.to_uppercase() for name in ("name", "imo") if name in first]
        return (
            self.table.select(**{name: first[name] for name in given.FIELDS if name in first})
            .with_columns(said=said, numbers=self.rows, place=pl.int_range(pl.len()))
            .group_by("said")
            .agg("numbers", pl.exclude("numbers").first())
            .drop("said")
            .sort(*order, "place")
        )


def read(
    data: bytes,
    named: Sequence[tuple[str, str]] = (),
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    guess: bool = True,
    has_header: bool = True,
) -> FleetFile:
    """`named` gives a header and its field. With `guess`, common headers are read besides."""
    table_of = partial(read_table, data, sheet=sheet, encoding=encoding)
    try:
        table = table_of(expected=partial(_is_header, {fold(header) for header, _ in named}))
    except Refused as refusal:
        raise Refused(re.sub("`(encoding|sheet)`", r"--\1", str(refusal))) from None
    if not has_header:
        table = table_of(header=[f"Column {number}" for number in range(1, table.width)])
    elif table.width == 2 and _BARE_IMO.fullmatch(table.columns[1]):
        table = table_of(header=["IMO"])
    elif any(map(_BARE_IMO.fullmatch, table.columns)):
        # A vessel's row was taken for the header, for a cell such as `Vessel` in it.
        table = table_of()
    table = without_margins(table)
    headers = [header for header in table.columns if header != ROW]
    columns = _columns(headers, named, given.FIELDS if guess else ())
    if all(field == "flag" for _, field in columns):
        raise NoIdentifier(headers)
    if sheet is None and data.startswith(WORKBOOK):
        _refuse_several_lists(read_sheets(data, encoding=encoding))
    return FleetFile(columns, table)


def _refuse_several_lists(sheets: list[Sheet]) -> None:
    """One column of names or IMO numbers is a list too, however many another sheet has."""
    lists = [
        repr(sheet.name)
        for sheet in sheets
        if len(sheet.frame) and _columns(sheet.frame.drop(ROW).columns, (), ("imo", "name"))
    ]
    if len(lists) > 1:
        raise Refused(
            f"the sheets {' and '.join(lists)} could each be the list; "
            "set --sheet to the one to read"
        )


def _is_header(named: set[str], cell: str) -> bool:
    return fold(cell) in named or any(vocabulary.names_only(name, cell) for name in given.FIELDS)


def _columns(
    headers: list[str], named: Sequence[tuple[str, str]], guessed: Sequence[str]
) -> list[tuple[str, str]]:
    by_fold = {fold(header): header for header in reversed(headers)}
    for header, _ in named:
        if fold(header) not in by_fold:
            raise ConfigError(f"the file has no column {header!r}. {suggest(header, headers)}")
    columns = [(by_fold[fold(header)], field) for header, field in named]
    for field in guessed:
        if field not in (name for _, name in named):
            ranks = _ranks(field, [header for header in headers if header not in dict(columns)])
            columns += [(header, field) for header in _chosen(field, ranks)]
    if "owner" in guessed:
        columns += [(h, "owner") for h in headers if h not in dict(columns) and _names_party(h)]
    return columns


def _names_party(header: str) -> bool:
    """Every party of a row is checked, and not only the one whose header is surest."""
    return _PARTY.fullmatch(vocabulary.words(header)) is not None


def _ranks(field: str, headers: list[str]) -> dict[str, int]:
    return {
        header: rank
        for header in headers
        if (rank := vocabulary.rank(field, header, vague=False)) is not None
        and not vocabulary.is_about_another(field, header)
        and (field in _ALSO_PAST or not vocabulary.is_about_the_past(field, header))
    }


def _chosen(field: str, ranks: Mapping[str, int]) -> list[str]:
    """The surest headers: beside `Vessel`, a plain `Name` may be the supplier's."""
    surest = [header for header, rank in ranks.items() if rank == min(ranks.values())]
    surest.sort(key=lambda header: len(vocabulary.words(header).split()))
    # A row has one IMO number and one flag. `IMO type` and `Flag since` hold neither.
    return surest[:1] if field in ("imo", "flag") else surest
