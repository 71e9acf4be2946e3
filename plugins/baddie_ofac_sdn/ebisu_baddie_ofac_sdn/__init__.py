"""The vessels among the US Treasury's Specially Designated Nationals (SDN)."""

import re

from ebisu_core import Column, Constant, Declaration, Layout, Listing

# The file has no header row. These are the names in OFAC's data specification.
HEADER = (
    *("ent_num", "SDN_Name", "SDN_Type", "Program", "Title", "Call_Sign"),
    *("Vess_type", "Tonnage", "GRT", "Vess_flag", "Vess_owner", "Remarks"),
)


def given(cell: str) -> str | None:
    return None if cell == "-0-" else cell


def vessel_type(cell: str) -> str | None:
    """FAO's dredger fishes for shellfish; OFAC's digs channels."""
    return "Dredging ship" if cell == "Dredger" else given(cell)


def programs(cell: str) -> str:
    """`IRAN] [SDGT` is two programs."""
    return ", ".join(sorted(cell.split("] [")))


def remarked(pattern: str, remarks: str) -> list[str]:
    """What each remark that fits the pattern says. `alt.` marks a second of its kind."""
    each = (remark.removeprefix("alt. ") for remark in remarks.removesuffix(".").split("; "))
    return [match[1] for remark in each if (match := re.fullmatch(pattern, remark))]


def every(pattern: str) -> Column:
    return Column("Remarks", convert=lambda remarks: remarked(pattern, remarks), kind="list")


def first(pattern: str) -> Column:
    return Column("Remarks", convert=lambda remarks: next(iter(remarked(pattern, remarks)), None))


sdn = Layout(
    {
        "registry_id": "ent_num",
        "name": "SDN_Name",
        "imo": first(r".*Identification.* IMO (\S+).*"),
        "flag": Column("Vess_flag", convert=given),
        "call_sign": Column("Call_Sign", convert=given),
        "mmsi": first("MMSI (.+)"),
        "registration": first(r"Vessel Registration Identification (?!IMO)([^(]+).*"),
        "vessel_type": Column("Vess_type", convert=vessel_type),
        "gross_tonnage": Column("GRT", convert=given, scheme="GRT"),
        "year_built": first("Vessel Year of Build (.+)"),
        "owner": Column("Vess_owner", convert=given),
        "previous_names": every(r"[af]\.k\.a\. '(.+)'"),
        "previous_flags": every("Former Vessel Flag (.+)"),
        "listings": Listing(body=Constant("OFAC"), reason=Column("Program", convert=programs)),
    },
    extras={
        "tonnage": Column("Tonnage", convert=given, kind="number"),
        "linked_to": every("Linked To: (.+)"),
        "other_flags": every("Other Vessel Flag (.+)"),
        "other_call_signs": every("Other Vessel Call Sign (.+)"),
        "other_types": every("Other Vessel Type (.+)"),
    },
    raw=["Title"],
    only=Column("SDN_Type", convert=lambda kind: kind == "vessel"),
    decimal_mark=".",
)

declaration = Declaration(
    category="BADDIE",
    publisher="Office of Foreign Assets Control (OFAC), US Treasury",
    download="https://sanctionslistservice.ofac.treas.gov/api/PublicationPreview/exports/SDN.CSV",
    layouts=[sdn],
    header=HEADER,
)
