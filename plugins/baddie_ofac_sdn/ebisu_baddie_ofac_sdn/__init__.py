"""The vessels among the US Treasury's Specially Designated Nationals (SDN)."""

import json
import re

from ebisu_core import Column, Constant, Declaration, Layout, Listing, Part

# The file has no header row. These are the names in OFAC's data specification.
HEADER = (
    *("ent_num", "SDN_Name", "SDN_Type", "Program", "Title", "Call_Sign"),
    *("Vess_type", "Tonnage", "GRT", "Vess_flag", "Vess_owner", "Remarks"),
)
ALIASES = Part(
    "aliases",
    # ALT as a word of the name, so that `sdn_malta.csv` is not taken for it.
    ["alt[!a-z]*", "*[!a-z]alt[!a-z]*"],
    optional=True,
    join=("ent_num", "ent_num"),
    header=("ent_num", "alt_num", "alt_type", "alt_name", "alt_remarks"),
)

# Seven digits are an IMO number even without the word, unless a state is named as their issuer.
IMO = (
    r"(?:[\w ]*Identification[\w ]* )?IMO\D*(\d+).*",
    r"[\w ]*Identification(?: Number)? +(\d{7})",
)
MMSI = r"MMSI ([^(]+).*"
REGISTRATION = r"[\w ]*Identification(?: Number)? +(?! |IMO|Number)([^(]+).*"
STATES_NUMBER = r"[\w ]*Identification(?: Number)? +(\d{7}) *\(.*"


def given(cell: str) -> str | None:
    return None if cell == "-0-" else cell


def vessel_type(cell: str) -> str | None:
    """FAO's dredger fishes for shellfish; OFAC's digs channels."""
    return "Dredging ship" if cell.casefold() == "dredger" else given(cell)


def programs(cell: str) -> str:
    """`IRAN] [SDGT` is two programs."""
    return ", ".join(sorted(cell.split("] [")))


def remarked(patterns: tuple[str, ...], remarks: str) -> list[str]:
    """What the remarks that fit each pattern say. `alt.` marks a second of its kind."""
    each = re.split(r";\s*(?:alt\. )?", remarks.removesuffix("."), flags=re.IGNORECASE)
    fits = (re.fullmatch(form, remark, re.IGNORECASE) for form in patterns for remark in each)
    return list(dict.fromkeys(match[1].strip() for match in fits if match))


def every(*patterns: str) -> Column:
    return Column("Remarks", convert=lambda text: remarked(patterns, text), kind="list")


def first(*patterns: str) -> Column:
    return Column("Remarks", convert=lambda text: next(iter(remarked(patterns, text)), None))


def others(*patterns: str) -> Column:
    return Column("Remarks", convert=lambda text: remarked(patterns, text)[1:], kind="list")


def other_imos(remarks: str) -> list[str]:
    """A state's number of seven digits may be an IMO number all the same, so it gives a lead."""
    return remarked(IMO, remarks)[1:] + remarked((STATES_NUMBER,), remarks)


def other_names(remarks: str | None, aliases: str | None) -> list[str]:
    """The remarks have only the weak aliases. The others are in ALT.CSV."""
    weak = remarked((r"[afn]\.k\.a\. '(.+)'",), remarks or "")
    return weak + [alias["alt_name"] for alias in json.loads(aliases or "[]")]


sdn = Layout(
    {
        "registry_id": "ent_num",
        "name": "SDN_Name",
        "imo": first(*IMO),
        "flag": Column("Vess_flag", convert=given),
        "call_sign": Column("Call_Sign", convert=given),
        "mmsi": first(MMSI),
        "registration": first(REGISTRATION),
        "vessel_type": Column("Vess_type", convert=vessel_type),
        "gross_tonnage": Column("GRT", convert=given, scheme="GRT"),
        "year_built": first("Vessel Year of Build (.+)"),
        "owner": Column("Vess_owner", convert=given),
        "previous_names": Column("Remarks", ALIASES.name, convert=other_names, optional=True),
        "previous_flags": every("Former Vessel Flag (.+)"),
        "listings": Listing(body=Constant("OFAC"), reason=Column("Program", convert=programs)),
    },
    extras={
        "tonnage": Column("Tonnage", convert=given, kind="measure"),
        "linked_to": every("Linked To: (.+)"),
        "other_flags": every("Other Vessel Flag (.+)"),
        "other_call_signs": every("Other Vessel Call Sign (.+)"),
        "other_imos": Column("Remarks", convert=other_imos, kind="list"),
        "other_mmsis": others(MMSI),
        "other_registrations": others(REGISTRATION),
        "other_types": every("Other Vessel Type (.+)"),
    },
    raw=["Title"],
    only=Column("SDN_Type", convert=lambda kind: "vessel" in kind.casefold()),
    decimal_mark=".",
)

declaration = Declaration(
    category="BADDIE",
    publisher="Office of Foreign Assets Control (OFAC), US Treasury",
    download="https://sanctionslistservice.ofac.treas.gov/api/PublicationPreview/exports/SDN.CSV",
    origin="sanctions_lists",
    max_age_days=60,
    layouts=[sdn],
    parts=[Part("sdn", ["SDN.CSV", "*"]), ALIASES],
    header=HEADER,
)
