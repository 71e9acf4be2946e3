"""Reads a user's own list of vessels, whatever it calls its columns."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from ebisu_analysis import clues
from ebisu_core.errors import ConfigError, suggest
from ebisu_core.intake.tables import read_table
from ebisu_core.queries.rows import Row
from ebisu_core.text import ROW, fold

#: The likeliest spelling first: in a list of suppliers, `Name` may be the company's.
SPELLINGS = {
    "imo": "IMO, IMO number, IMO no, IMO nr, IMO num, vessel IMO, ship IMO, vessel IMO number,"
    " IMO LR number, IMO UVI, IMO UVI number, UVI, Lloyds number, OMI, numero OMI, numero IMO,"
    " numéro OMI, numéro IMO, número OMI, número IMO",
    "name": "vessel name, ship name, boat name, name of vessel, name of ship, vessel, ship, boat,"
    " fishing vessel, buque, navire, name, nombre, nom",
    "flag": "flag, flag state, vessel flag, ship flag, flag code, flag country, current flag,"
    " country of registration, bandera, pabellon, pabellón, pavillon",
    "call_sign": "call sign, IRCS, radio call sign, international radio call sign, RCS,"
    " vessel call sign, call sign IRCS, IRCS call sign, indicatif",
    "mmsi": "MMSI, MMSI number, MMSI no, vessel MMSI",
}

#: A single column that starts like this has no header.
_BARE_IMO = re.compile(r"(?i)(IMO\W*)?[0-9]{7}")


@dataclass(frozen=True)
class FleetFile:
    #: The header that each field was read from.
    columns: dict[str, str]
    #: A clue for each row, with its `row` number and the cells as `given`.
    rows: list[Row]


def read(
    data: bytes, named: Mapping[str, str] | None = None, sheet: str | None = None
) -> FleetFile:
    """`named` gives the headers of fields whose spelling is not a common one."""
    named = named or {}
    spellings = {field: common.split(", ") for field, common in SPELLINGS.items()}
    expected = [*named.values(), *(header for common in spellings.values() for header in common)]
    table = read_table(data, expected=expected, sheet=sheet)
    if not named and table.width == 2 and _BARE_IMO.fullmatch(table.columns[1]):
        table = read_table(data, header=["IMO"], sheet=sheet)
    headers = {fold(header): header for header in reversed(table.columns) if header != ROW}
    columns = {}
    for field, common in spellings.items():
        tried = [named[field]] if field in named else common
        if found := [headers[fold(header)] for header in tried if fold(header) in headers]:
            columns[field] = found[0]
        elif field in named:
            advice = suggest(named[field], headers.values())
            raise ConfigError(f"the file has no column {named[field]!r}. {advice}")
    if not columns.keys() - {"flag"}:
        raise ConfigError(
            "found no column for an IMO number, a name, a call sign or an MMSI among "
            f"{', '.join(map(repr, table.columns[1:]))}. Name one, as in --column imo=HEADER."
        )
    given = pl.DataFrame({field: table[header] for field, header in columns.items()})
    read_rows = zip(table[ROW], given.to_dicts(), clues.read(given), strict=True)
    return FleetFile(columns, [clue | {"row": n, "given": cells} for n, cells, clue in read_rows])
