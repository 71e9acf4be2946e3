"""The ships on the UK Sanctions List. The layout is as public scrapers describe it."""

from __future__ import annotations

import re
from collections.abc import Generator
from datetime import date
from typing import TYPE_CHECKING

from ebisu_core import (
    CellReader,
    Column,
    Constant,
    Declaration,
    File,
    Layout,
    Listing,
    hookimpl,
    where,
)

if TYPE_CHECKING:
    import polars as pl

#: A ship's name is in `Name 6`. The others are a person's given names.
NAMES = tuple(f"Name {number}" for number in range(1, 7))


def several(cell: str) -> list[str]:
    return list(dict.fromkeys(item.strip() for item in cell.split("|")))


def first(cell: str) -> str:
    return several(cell)[0]


def others(cell: str) -> list[str]:
    return several(cell)[1:]


def companies(cell: str) -> str:
    return "; ".join(several(cell))


def report_date(file: File) -> date | None:
    """The first line is `Report Date: 15-Jul-2025`."""
    said = re.search(rb"Report Date: *(\d\d?-[A-Za-z]{3}-\d{4})", file.data[:100])
    return CellReader().date(said[1].decode()) if said else None


uk_list = Layout(
    {
        "registry_id": "Unique ID",
        "name": "Main name",
        "imo": Column("IMO number", convert=first),
        "flag": Column("Current believed flag of ship", convert=first),
        "vessel_type": Column("Type of ship", convert=first),
        "length_m": Column("Length of ship", convert=first),
        "year_built": Column("Year Built", convert=first),
        # The list does not say which of the two a company is.
        "owner": Column("Current owner/operator (s)", convert=companies),
        "previous_names": "Aliases",
        "previous_flags": Column("Previous flags", convert=several),
        "listings": Listing(body=Constant("UK"), start="Date Designated", reason="Regime Name"),
    },
    extras={
        "other_imos": Column("IMO number", convert=others, kind="list"),
        "other_flags": Column("Current believed flag of ship", convert=others, kind="flags"),
        "other_registrations": Column("Hull identification number (HIN)", kind="list"),
        # It is not said to be gross tonnage.
        "tonnage": Column("Tonnage of ship", convert=first, kind="measure"),
        "previous_owners": Column("Previous owner/operator (s)", convert=several, kind="list"),
        "sanctions": Column("Sanctions Imposed", convert=several, kind="list"),
        "designated_by": Column("Designation source", kind="list"),
        "statement_of_reasons": "UK Statement of Reasons",
    },
    required=[*NAMES, "Name type", "Name non-latin script"],
    raw=[
        *("Last Updated", "OFSI Group ID", "UN Reference Number", "Other Information"),
        *("Alias strength", "Non-latin script *", "Title", "Address *", "Phone number"),
        *("Website", "Email address", "D.O.B", "National*", "Passport *", "Position", "Gender"),
        *("* of birth", "Type of entity", "Subsidiaries", "Parent company", "Business *"),
    ],
    only=where({"Designation Type": "Ship"}),
    date_order="dmy",
    decimal_mark=".",
)

declaration = Declaration(
    category="BADDIE",
    publisher="Foreign, Commonwealth and Development Office (FCDO), UK",
    download="https://sanctionslist.fcdo.gov.uk/docs/UK-Sanctions-List.csv",
    origin="sanctions_lists",
    max_age_days=180,
    layouts=[uk_list],
    key=["registry_id", "imo"],
    data_date=report_date,
)


@hookimpl(wrapper=True)
def parse() -> Generator[None, pl.DataFrame, pl.DataFrame]:
    """A ship has a row for each name. Each row is given them all, so that the rows agree."""
    import polars as pl

    rows = yield
    cells = {column.name.casefold(): pl.col(column.name) for column in rows}
    try:
        ship, kind, script = cells["unique id"], cells["name type"], cells["name non-latin script"]
        words = [cells[header.casefold()] for header in NAMES]
    except KeyError:
        return rows  # The core says which column is missing.
    name = pl.concat_str(words, separator=" ", ignore_nulls=True).replace("", None)
    is_alias = kind.str.strip_chars().str.to_lowercase() != "primary name"
    latin = name.sort_by(is_alias, name, nulls_last=True)
    names = latin.append(script.sort()).drop_nulls().unique(maintain_order=True)
    return rows.with_columns(
        names.first().over(ship).alias("Main name"),
        names.slice(1).str.join("; ").over(ship).alias("Aliases"),
    )
