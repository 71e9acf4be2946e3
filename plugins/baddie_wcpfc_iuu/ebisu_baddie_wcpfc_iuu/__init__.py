"""WCPFC's IUU vessel list, as its site exports it."""

import re

from ebisu_core import Column, Constant, Declaration, Layout, Listing


def first_part(cell: str) -> str:
    """Bars divide the parts of one value: a person and a country, or a text and its format."""
    return cell.partition("|")[0].strip()


def part(header: str) -> Column:
    return Column(header, convert=first_part)


def registration(cell: str) -> str:
    return re.sub(r"(?i)^registry no\.? *", "", cell)


export = Layout(
    {
        "registry_id": "IUU_ID",
        "name": "IUU_VESSEL_NAME",
        "imo": "IUU_IMO",
        "flag": "IUU_FLAG_ISO2",
        "call_sign": "IUU_IRCS",
        "mmsi": "IUU_MMSI",
        "registration": Column("IUU_REG_NUMBER", convert=registration),
        "length_m": Column(
            "IUU_LENGTH", unit=Column("IUU_LENGTH_UNIT"), scheme=Column("IUU_LENGTH_TYPE")
        ),
        "gross_tonnage": "IUU_GROSS_TONNAGE",
        "year_built": "IUU_YEAR_BUILT",
        "owner": part("IUU_OWNER"),
        "operator": part("IUU_OPERATOR"),
        "previous_names": "IUU_PREV_VESSEL_NAME",
        "previous_flags": "IUU_PREV_FLAG_ISO2",
        "listings": Listing(
            body=Constant("WCPFC"),
            start="IUU_LISTING_EFFECTIVE_FROM",
            end="IUU_DELISTING_EFFECTIVE_FROM",
            reason=part("IUU_ACT_SUMMARY"),
        ),
    },
    extras={
        "rfmo_number": Column("IUU_RFMO_VID", kind="code", scheme=Column("IUU_RFMO_ID")),
        "previous_call_signs": Column("IUU_PREV_IRCS", kind="list"),
        "previous_mmsis": Column("IUU_PREV_MMSI", kind="list"),
        "previous_registrations": Column("IUU_PREV_REG_NUMBER", convert=registration, kind="list"),
        "beneficial_owner": part("IUU_BENE_OWNER"),
        "previous_owners": Column(
            "IUU_PREV_OWNER",
            "IUU_PREV_BENE_OWNER",
            convert=lambda *cells: [first_part(cell) for cell in cells if cell],
            kind="list",
        ),
        "previous_operators": part("IUU_PREV_OPERATOR"),
        "master": part("IUU_MASTER"),
        "previous_master": part("IUU_PREV_MASTER"),
        "list": "IUU_LIST",
        "reported_by": "IUU_NOTIFYING_RFMO_MEMBER",
        "first_listed_by": "IUU_CROSS_LIST_SOURCE",
        "also_listed_by": Column("IUU_ALSO_LISTED_BY_RFMOS", kind="list"),
        "delisting_reason": part("IUU_DELISTING_REASON"),
        "last_known_situation": part("IUU_LAST_KNOWN_SITUATION"),
    },
    raw=[
        *("UUID", "IUU_LANGCODE", "IUU_CREATED", "IUU_CRAVT_ID", "IUU_DEPTH*", "IUU_BUILT_IN"),
        *("IUU_ACT_*", "IUU_PHOTOS", "IUU_ATTACHMENTS", "IUU_OTHER_NOTES", "IUU_KEYWORDS"),
    ],
    # The site's own revision of the record, and its time. This VID is not the vessel's.
    volatile=["IUU_VID", "IUU_CHANGED"],
    decimal_mark=".",
)

declaration = Declaration(
    category="BADDIE",
    publisher="Western and Central Pacific Fisheries Commission (WCPFC)",
    download="https://www.wcpfc.int",
    origin="iuu_lists",
    # It is adopted yearly, but its handful of vessels may stay the same for years.
    max_age_days=1100,
    layouts=[export],
    key=["registry_id", "imo"],
)
