"""The vessels that the UN Security Council has designated under resolution 1718, on the DPRK."""

import re

from ebisu_core import CellReader, Column, Declaration, File, Layout, Nested, hookimpl

#: The list's columns of measures: the paragraph that heads each, and what that imposes.
MEASURES = {
    "8 (d) of resolution 1718": "asset freeze (resolution 1718)",
    "12 (a) of resolution 2321": "de-flagging (resolution 2321)",
    "12 (d) of resolution 2321": "asset freeze (resolution 2321)",
    "6 of resolution 2371": "port ban (resolutions 2371 and 2375)",
    "Ocean Maritime Management": "asset freeze, as a resource of Ocean Maritime Management",
}


def numbered(cell: str) -> list[str]:
    """`1: Alfa 2 2: Bravo` is two names. A flag's number may have a full stop instead."""
    items = re.split(r"(?:^| )\d(?:: ?|\. )", cell)
    return [item.strip() for item in items if item.strip()]


def first(cell: str) -> str | None:
    return next(iter(numbered(cell)), None)


def others(cell: str) -> list[str]:
    return numbered(cell)[1:]


def other_names(names: str | None, remarks: str | None) -> list[str]:
    """The remarks may add: `is now operating as a vessel named the ALFA3 or Alfa 3.`"""
    said = re.findall(r"(?i)\bnamed (?:the )?(.+?)(?:(?<!\bno)\. |\.?$)", remarks or "")
    return [*others(names or ""), *(name for each in said for name in re.split("(?i) or ", each))]


def imo(cell: str) -> str | None:
    return None if cell.casefold() == "does not exist" else cell


def listing(designation: dict[str, str | None], *, read: CellReader) -> dict[str, str | None]:
    imposed = (said for column, said in MEASURES.items() if read.yes(designation[column] or ""))
    return {"body": "UN", "from": designation["from"], "reason": "; ".join(imposed)}


def linked_to(company: str | None, remarks: str | None) -> list[str]:
    """Each is followed by its short name or its number on the UN's list, in brackets."""
    said = re.findall(r"(?i)designated company (.+?) ?\(", remarks or "")
    return [*said, *filter(None, [(company or "").partition("(")[0]])]


designated = Layout(
    {
        "name": Column("Vessel Name", convert=first),
        "imo": Column("IMO number", convert=imo),
        "flag": Column("Flag", convert=first),
        "call_sign": Column("Call Sign", convert=first),
        "mmsi": Column("MMSI", convert=first),
        "vessel_type": "Type",
        "previous_names": Column("Vessel Name", "Other information", convert=other_names),
        "previous_flags": Column("Flag", convert=others),
        "listings": Nested(
            "Designations",
            {"from": "Date of designation", **{column: column for column in MEASURES}},
            convert=listing,
        ),
    },
    extras={
        "other_call_signs": Column("Call Sign", convert=others, kind="list"),
        "other_mmsis": Column("MMSI", convert=others, kind="list"),
        "linked_to": Column(
            "Designated as economic resources of",
            "Other information",
            convert=linked_to,
            kind="list",
        ),
        "remarks": "Other information",
    },
    raw=["Picture link"],
)

declaration = Declaration(
    category="BADDIE",
    publisher="UN Security Council (1718 Committee)",
    download="https://main.un.org/securitycouncil/en/sanctions/1718",
    origin="sanctions_lists",
    # The Committee adds no vessel for years on end, so an old list is no sign of a fault.
    max_age_days=3650,
    layouts=[designated],
    key=["imo", "name"],
)


@hookimpl
def parse(file: File) -> list[dict[str, object]] | None:
    if not file.data.startswith(b"%PDF"):
        return None
    # pypdf is slow to import, and most runs meet no new file.
    from .document import read_rows

    return read_rows(file.data, list(MEASURES))
