"""The GFCM Fleet Register: the Mediterranean and the Black Sea."""

import re

from ebisu_core import CellReader, Column, Constant, Declaration, Layout, Period

_NUMBER = "Vessel registration number"
_LICENCE = "Licence indicator"
_GEARS = ("Fishing gear 1", "Fishing gear 2 (if any)", "Fishing gear 3 (if any)")
_FISHING = "Period authorized for fishing and/or transshipping - {} date (if applicable)"
_TRAWLING = "Period authorized for fishing with demersal trawl gear ({} date)"
# A CFR number starts with the state that first registered the vessel.
_CFR = re.compile(
    "BEL|BGR|CYP|DEU|DNK|ESP|EST|FIN|FRA|GBR|GRC|HRV|IRL|ITA|LTU|LVA|MLT|NLD|POL|PRT|RO[MU]|SVN|SWE"
)


def known(cell: str) -> str | None:
    return None if cell.upper() in ("NK", "NOT REPORTED") else cell


def all_known(*cells: str | None) -> list[str]:
    return [cell for cell in cells if cell and known(cell)]


def register_of(number: str) -> str:
    return "CFR" if _CFR.match(number.upper()) else "GFCM"


def standing(licence: str, *, read: CellReader) -> str:
    return "Fleet register" if read.yes(licence) else "Registered, no licence reported"


def areas(*cells: str | None, read: CellReader) -> list[str]:
    return [read.code(cell).lstrip("0") for cell in all_known(*cells)]


register = Layout(
    {
        "registry_id": Column(_NUMBER, convert=known, scheme=Column(_NUMBER, convert=register_of)),
        "name": Column("Vessel name", convert=known),
        "imo": Column("IMO number (if applicable)", convert=known),
        "flag": "Country",
        "call_sign": Column("IRCS (if applicable)", convert=known),
        "mmsi": Column("MMSI (if applicable)", convert=known),
        "registration": Column("National registration number", convert=known),
        "port": Column("Port of registration", convert=known),
        "gear": Column(*_GEARS, convert=all_known),
        "length_m": Column("LOA", convert=known, scheme="LOA"),
        "gross_tonnage": Column("GT", convert=known, scheme="GT"),
        "engine_power_kw": Column("Engine Power (kW)", convert=known),
        "year_built": Column("Construction year", convert=known),
        "previous_names": Column("Previous vessel name (if any)", convert=known),
        "previous_flags": Column("Previous flag State (if any)", convert=known),
        # `Not reported` stays unread, and so is not in force.
        "status": Column(_LICENCE, convert=lambda cell: known(cell) or "Not reported"),
        "authorizations": [
            # A licensed vessel seldom has these dates, and is authorised without them.
            Period(
                scope=Column(_LICENCE, convert=standing),
                start=Column(_FISHING.format("Starting"), convert=known),
                end=_FISHING.format("Ending"),
            ),
            Period(
                scope=Constant("Demersal trawling"),
                start=Column(_TRAWLING.format("starting"), convert=known),
                end=_TRAWLING.format("ending"),
            ),
        ],
    },
    extras={
        "operating": Column(
            "Operational status (Activity indicator)", convert=known, kind="yes_no"
        ),
        "subareas": Column("GSA 1", "GSA 2 (if any)", "GSA 3 (if any)", convert=areas, kind="list"),
        "fleet_segment": Column("Fleet segment", convert=known),
        "has_vms": Column("VMS indicator", convert=known, kind="yes_no"),
        "hull_material": Column("Hull material", convert=known),
        "hold_volume_m3": Column("Fish hold capacity (m3)", convert=known, kind="measure"),
        "auxiliary_power_kw": Column(
            "Power of auxiliary engine(s) (if any)", convert=known, kind="power"
        ),
        "deleted_from": Column("Previous deletion from other registers (if any)", convert=known),
    },
    raw=[
        *("Registration authority", "Year of entry *", "Powered/motorized *", "Main fishing gear"),
        *("* equipment", "Lights for fishing", "Fish finder", "Deck machinery", "Notes"),
    ],
    # The day on which the state last sent its whole fleet.
    volatile=["Last update"],
    date_order="dmy",
    decimal_mark=".",
)

declaration = Declaration(
    category="RFMO",
    publisher="General Fisheries Commission for the Mediterranean (GFCM)",
    download="https://www.fao.org/gfcm",
    max_age_days=60,
    layouts=[register],
)
