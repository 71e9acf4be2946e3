"""The vessels notified for the North-East Atlantic, with a row per species and period."""

import re

from ebisu_core import Column, Declaration, Layout, Period

# The London Convention of 1969 defines GT; the Oslo Convention of 1947, GRT.
_TONNAGES = {"LC": "GT", "OC": "GRT"}


def code(cell: str) -> str | None:
    """A measure starts with a code for its unit or scheme: `OA 32`, `KW 350`."""
    return cell.removesuffix(amount(cell)).strip().upper() or None


def amount(cell: str) -> str:
    return re.sub("^[A-Za-z]+ ?", "", cell)


def tonnage_scheme(cell: str) -> str | None:
    return _TONNAGES.get(code(cell) or "", code(cell))


export = Layout(
    {
        "name": "NAME",
        "imo": "IMO_NUMBER",
        "flag": "FLAG",
        "call_sign": "IRCS",
        "external_marking": "EXT_MARK",
        "vessel_type": "TYPE",
        "length_m": Column("LENGTH", convert=amount, scheme=Column("LENGTH", convert=code)),
        "gross_tonnage": Column(
            "TONNAGE", convert=amount, scheme=Column("TONNAGE", convert=tonnage_scheme)
        ),
        "engine_power_kw": Column("POWER", convert=amount, unit=Column("POWER", convert=code)),
        "status": "AUTHORISED",
        "authorizations": Period(scope="SPECIES", start="STARTS", end="ENDS"),
    },
    extras={"submitted_by": Column("SENDER", kind="member")},
    decimal_mark=".",
)

declaration = Declaration(
    category="RFMO",
    publisher="North-East Atlantic Fisheries Commission (NEAFC)",
    download="https://www.neafc.org",
    max_age_days=60,
    layouts=[export],
    # A sold hull keeps its old rows beside the new ones, so the IMO alone would blend the two.
    key=[("imo", "flag", "call_sign"), "imo", ("flag", "call_sign")],
)
