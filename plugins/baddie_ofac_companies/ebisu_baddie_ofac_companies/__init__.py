"""The companies and other bodies among the US Treasury's Specially Designated Nationals (SDN)."""

import json
import re

from ebisu_core import Column, Declaration, Layout, Part, where

# Neither file has a header row. These are the names in OFAC's data specification.
HEADER = (
    *("ent_num", "SDN_Name", "SDN_Type", "Program", "Title", "Call_Sign"),
    *("Vess_type", "Tonnage", "GRT", "Vess_flag", "Vess_owner", "Remarks"),
)
ALT_HEADER = ("ent_num", "alt_num", "alt_type", "alt_name", "alt_remarks")

# A name follows three initials, such as a.k.a. or f.k.a., and may have an apostrophe of its own.
# OFAC cuts remarks off at 1,000 characters, so the last may lack its end, and is then no name.
ALIAS = re.compile(r"\b(?:[a-z]\.){3} '([^;]+)'(?=;|\.?$)", re.IGNORECASE)


def aliases(remarks: str | None, alt_rows: str | None) -> list[str]:
    """OFAC puts weak aliases in the remarks, and the others in ALT.CSV."""
    return ALIAS.findall(remarks or "") + [row["alt_name"] for row in json.loads(alt_rows or "[]")]


def programs(cell: str) -> list[str]:
    """`IRAN] [SDGT` is two programs."""
    return cell.split("] [")


sdn = Layout(
    {
        "number": Column("ent_num", kind="code"),
        "name": "SDN_Name",
        "aliases": Column("Remarks", "aliases", convert=aliases, kind="list", optional=True),
        "programs": Column("Program", convert=programs, kind="list"),
    },
    raw=["Title", "Call_Sign", "Vess_*", "Tonnage", "GRT"],
    # Individuals, vessels and aircraft have a type. All else has OFAC's null.
    only=where({"SDN_Type": ["-0-", ""]}),
)

declaration = Declaration(
    category="BADDIE",
    entity="company",
    publisher="Office of Foreign Assets Control (OFAC), US Treasury",
    download="https://sanctionslistservice.ofac.treas.gov/api/PublicationPreview/exports/SDN.CSV",
    origin="sanctions_lists",
    max_age_days=60,
    layouts=[sdn],
    key=["number"],
    header=HEADER,
    parts=[
        Part("sdn"),
        Part(
            "aliases",
            ["alt*", "*[-_ ]alt[-_. ]*"],
            optional=True,
            join=("ent_num", "ent_num"),
            header=ALT_HEADER,
        ),
    ],
)
