"""The vessels on Australia's Consolidated List of sanctions."""

from __future__ import annotations

import re
from collections.abc import Generator
from typing import TYPE_CHECKING

from ebisu_core import CellReader, Column, Constant, Declaration, Layout, Listing, hookimpl, where

if TYPE_CHECKING:
    import polars as pl

NAME = "Name of Individual or Entity"
# A full stop ends the sentence, unless it ends `NO.` or an initial.
_PREVIOUS = re.compile(r"(?i)previous names? includes?:? (.+?)(?:(?<!\bno)(?<!\b\w)\. |\.?$)")


def reference(cell: str, *, read: CellReader) -> str:
    """An alias has a row of its own, under its vessel's reference and a letter: `8227a`."""
    return re.sub(r"(?<=\d)[A-Z]+$", "", read.code(cell))


def previous_names(remarks: str | None, aliases: str | None) -> str:
    said = (re.sub(",? and ", "; ", names) for names in _PREVIOUS.findall(remarks or ""))
    return "; ".join([*said, aliases or ""])


consolidated = Layout(
    {
        "registry_id": Column("Reference", convert=reference),
        "name": "Main name",
        "imo": "IMO Number",
        "previous_names": Column("Additional Information", "Aliases", convert=previous_names),
        # `Control Date` is when a row was last changed, which may be long after it was listed.
        "listings": Listing(body=Constant("Australia"), reason="Instrument of Designation"),
    },
    extras={
        "control_date": Column("Control Date", kind="date"),
        "remarks": "Additional Information",
        "maritime_restriction": Column("Maritime Restriction", kind="yes_no"),
        "financial_sanction": Column("Targeted Financial Sanction", kind="yes_no"),
    },
    required=[NAME, "Name Type"],
    raw=[
        *("Alias Strength", "* of Birth", "Citizenship", "Address"),
        *("Committees", "Travel Ban", "Arms Embargo"),
    ],
    only=where({"Type": "Vessel", "Listing Information": {"not": "*class of vessels*"}}),
    date_order="dmy",
)

declaration = Declaration(
    category="BADDIE",
    publisher="Department of Foreign Affairs and Trade (DFAT), Australia",
    download="https://www.dfat.gov.au",
    origin="sanctions_lists",
    max_age_days=180,
    layouts=[consolidated],
    key=["registry_id", "imo"],
)


@hookimpl(wrapper=True)
def parse() -> Generator[None, pl.DataFrame, pl.DataFrame]:
    """Gives each row all the names under its reference, so that a vessel's rows agree."""
    import polars as pl

    rows = yield
    cells = {column.name.casefold(): pl.col(column.name) for column in rows}
    try:
        number, name, kind = cells["reference"], cells[NAME.casefold()], cells["name type"]
    except KeyError:
        return rows  # The core says which column is missing.
    vessel = number.str.replace_all(r"[.,]0$|\D", "")
    is_alias = kind.str.strip_chars().str.to_lowercase() != "primary name"
    names = name.sort_by(is_alias, name, nulls_last=True).drop_nulls().unique(maintain_order=True)
    return rows.with_columns(
        names.first().over(vessel).alias("Main name"),
        names.slice(1).str.join("; ").over(vessel).alias("Aliases"),
    )
