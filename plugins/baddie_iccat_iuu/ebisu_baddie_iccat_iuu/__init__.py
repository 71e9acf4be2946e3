"""ICCAT's IUU vessel list. Its second sheet has the vessels' former identities."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ebisu_core import Column, Constant, Declaration, File, Layout, Listing, Source, hookimpl

if TYPE_CHECKING:
    import polars as pl

NAME, IMO, FLAG = "Name of Vessel (Latin)", "Lloyds/IMO Number", "Current Flag"
CALL_SIGN, OWNER, OPERATOR = "Radio Call Sign", "Owner Name", "Operator Name"


def known(cell: str) -> str | None:
    """`Unclassified flag`, `Unclassified (unknown)` and `Unclear/unknown` say nothing."""
    return None if cell.casefold().startswith(("unclassified", "unclear/")) else cell


def call_signs(cell: str) -> list[str]:
    """`ZQA 024 ZQA 089` is two. `4SFXXXX` is one of which only the prefix was seen."""
    signs = re.split(r"[,;/|]|(?<=\d) +(?=[A-Za-z]{2})", cell)
    return [sign for sign in signs if not sign.strip().upper().endswith("XXXX")]


def registration(name: str) -> str | None:
    """A Sri Lankan or Indian boat is listed by its registration: `IMULA 0999 XYZ`."""
    return name if re.match(r"(?i)(?:IMUL|IND-).*\d", name) else None


def reason(summary: str | None, details: str | None) -> str | None:
    """Nearly every summary is `Other (specified in Additional information)`."""
    is_vague = (summary or "other").casefold().startswith(("other", "unknown"))
    return details if is_vague else ". ".join(filter(None, [summary, details]))


def former(header: str, fitting: str = "") -> Column:
    """The history sheet's other values for this column: all, or those that fit a pattern."""

    def values(cell: str) -> list[str]:
        return [each for each in cell.split(" | ") if known(each) and re.match(fitting, each)]

    return Column(f"Former {header}", convert=values, kind="list", optional=True)


iuu_list = Layout(
    {
        "registry_id": "Serial Number",
        "name": NAME,
        "imo": IMO,
        "flag": Column(FLAG, convert=known),
        "call_sign": Column(CALL_SIGN, convert=lambda cell: next(iter(call_signs(cell)), None)),
        "registration": Column(NAME, convert=registration),
        "gear": Column("Gear", convert=known),
        "owner": OWNER,
        "operator": OPERATOR,
        # A colon stands between two names, as a comma would.
        "previous_names": Column(
            f"Former {NAME}", convert=lambda cell: cell.replace(":", ";"), optional=True
        ),
        "previous_flags": former(FLAG),
        "listings": Listing(
            body=Constant("ICCAT"),
            start="Date Included On List",
            reason=Column("Summary or activities", "Additional Info", convert=reason),
        ),
    },
    extras={
        "other_call_signs": Column(
            CALL_SIGN, convert=lambda cell: call_signs(cell)[1:], kind="list"
        ),
        "previous_call_signs": Column(
            f"Former {CALL_SIGN}", convert=call_signs, kind="list", optional=True
        ),
        # The history has a few registrations among its IMO numbers.
        "previous_imos": former(IMO, r"\d"),
        "previous_registrations": former(IMO, r"\D"),
        "previous_owners": former(OWNER),
        "previous_operators": former(OPERATOR),
        "owner_address": "Owner Address",
        "operator_address": "Operator Address",
        "area": Column("Area", convert=known),
        "reported_by": Column("Reporting CPC", convert=known),
        "first_listed_by": "Reporting RFMO",
    },
    raw=["Owner Place Registration", "Notes", "Reference *", "Historic Data"],
    date_order="mdy",
)

declaration = Declaration(
    category="BADDIE",
    publisher="International Commission for the Conservation of Atlantic Tunas (ICCAT)",
    download="https://www.iccat.int/en/IUUlist.html",
    origin="iuu_lists",
    max_age_days=400,
    layouts=[iuu_list],
    key=["registry_id", "imo"],
)


@hookimpl
def parse(file: File, source: Source) -> pl.DataFrame:
    # Polars is slow to import, and most runs meet no new file.
    from .sheets import read_with_history

    return read_with_history(file, source, [NAME, IMO, FLAG, CALL_SIGN, OWNER, OPERATOR])
