"""IATTC's IUU vessel list: the vessels that it adopted, then those of other RFMOs."""

import re

from ebisu_core import CellReader, Column, Declaration, Layout

# A Sri Lankan or Indian boat's registration stands before its name: `Imula 0999 Xyz/Alfa`.
_REGISTRATION = re.compile(r"^((?:IMUL|IND-)[^/]*\d[^/]*)/", re.IGNORECASE)


def is_vessel(number: str | None, name: str | None, former: str | None) -> bool:
    """A section's title and the closing note are words in the first column, and no more."""
    return bool(name or former or re.fullmatch(r"[\d.,]+", number or ""))


def names(cell: str | None) -> list[str]:
    return re.split(r", |(?<=\w{3})/", _REGISTRATION.sub("", cell or ""))


def other_names(cell: str | None, former: str | None) -> str:
    return "; ".join([*names(cell)[1:], former or ""])


def registration(cell: str) -> str | None:
    return found[1] if (found := _REGISTRATION.match(cell)) else None


def mmsi(number: str, *, read: CellReader) -> str | None:
    """A vessel that has no IMO number may have its MMSI in that column."""
    return number if re.fullmatch(r"\d{9}", read.code(number)) else None


def imo(number: str, *, read: CellReader) -> str | None:
    return None if mmsi(number, read=read) else number


def listing(*cells: str | None) -> dict[str, str | None]:
    """`NAFO, NEAFC /ICCAT` names the bodies that listed it first, then those that followed."""
    first, divided, _ = (cells[0] or "").partition("/")
    reason = f"Cross-listed from {first.strip().upper()}" if divided else None
    return {"body": "IATTC", "reason": reason}


master_list = Layout(
    {
        "name": Column("Vessel", convert=lambda cell: names(cell)[0]),
        "imo": Column("IMO number", convert=imo),
        "flag": "Flag",
        "mmsi": Column("IMO number", convert=mmsi),
        "registration": Column("Vessel", convert=registration),
        "gear": "Gear",
        "previous_names": Column("Vessel", "Previous name", convert=other_names),
        "previous_flags": "Previous flag",
        # `Vessel` is read so that a row with no cross listings has its listing too.
        "listings": Column("Cross listings", "Vessel", convert=listing),
    },
    extras={
        "also_listed_by": Column(
            "Cross listings", convert=lambda cell: re.split("[,/]", cell), kind="list"
        ),
    },
    only=Column("IMO number", "Vessel", "Previous name", convert=is_vessel),
)

declaration = Declaration(
    category="BADDIE",
    publisher="Inter-American Tropical Tuna Commission (IATTC)",
    download="https://www.iattc.org",
    origin="iuu_lists",
    max_age_days=400,
    layouts=[master_list],
    # Most have no IMO number, and some are known only by a name that they once showed.
    key=["imo", "mmsi", "registration", "name", "previous_names"],
)
