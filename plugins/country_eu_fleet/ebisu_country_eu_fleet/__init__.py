"""The EU Fleet Register. Each tuple has the 2026 export's spelling first, then that of 2024."""

from __future__ import annotations

from collections.abc import Generator
from typing import TYPE_CHECKING

from ebisu_core import CellReader, Column, Declaration, Layout, Period, Source, all_of, hookimpl

if TYPE_CHECKING:
    import polars as pl

# Census, construction, change of activity, import and modification leave a vessel in the fleet.
_IN_FLEET = ("CEN", "CST", "CHA", "IMP", "MOD")
# Destruction, export and withdrawal take it out.
_EXITS = ("DES", "EXP", "RET")
_HULL_MATERIALS = {
    "1": "Wood",
    "2": "Metal",
    "3": "Fibreglass or plastic",
    "4": "Other",
    "5": None,
    "6": "Polyester",
    "7": "Aluminium",
}
_EVENT = ("Event Type", "Event")
# `parse` adds this column to a file whose events overlap.
_EFFECTIVE_END = "Effective Event End Date"


def standing(event: str | None, licence: str | None, *, read: CellReader) -> str:
    if read.code(event) in _EXITS:
        return "Left the fleet"
    if read.code(event) not in _IN_FLEET:
        raise ValueError("unknown event")
    return "Fleet register" if read.yes(licence) else "Registered, not licensed"


def licensed(_flag: str, event: str | None, licence: str | None, *, read: CellReader) -> bool:
    """It takes the flag only so that it is asked of a row whose other two cells are empty."""
    return read.code(event) in _IN_FLEET and read.yes(licence)


def last_day(cell: str, *, read: CellReader) -> str | None:
    """The last day of 2100 stands for an event that has not ended."""
    return None if read.date(cell, end=True).year >= 2100 else cell


def year(cell: str, *, read: CellReader) -> str | int:
    """The export of 2024 gives the year's first day, which a spreadsheet makes a serial number."""
    return read.date(cell).year if len(read.code(cell)) == 5 else cell


def hull_material(code: str, *, read: CellReader) -> str | None:
    return _HULL_MATERIALS.get(read.code(code), code)


register = Layout(
    {
        "registry_id": Column("CFR", scheme="CFR"),
        "name": "Name of Vessel",
        "imo": "UVI",
        # A CFR number starts with the state that first registered the vessel, not with its flag.
        "flag": "Country of Registration",
        "call_sign": "IRCS",
        "mmsi": "MMSI",
        "registration": "Registration Number",
        "external_marking": "External Marking",
        # The name beside the code is often blank, and sometimes wrong.
        "port": Column(("Place of Registration Code", "Place of registration"), scheme="code"),
        "vessel_type": "Vessel Type",
        "gear": all_of("Main Fishing Gear", *(f"Subsidiary Fishing Gear {n}" for n in range(1, 6))),
        "length_m": Column(("LOA (m)", "LOA"), scheme="LOA"),
        "gross_tonnage": Column("Tonnage GT", scheme="GT"),
        "engine_power_kw": ("Power of Main Engine (kW)", "Power of main engine"),
        "year_built": Column("Year of Construction", convert=year),
        "status": Column("Country of Registration", _EVENT, "Licence Indicator", convert=licensed),
        "authorizations": Period(
            scope=Column(_EVENT, "Licence Indicator", convert=standing),
            start="Event Start Date",
            end=Column((_EFFECTIVE_END, "Event End Date"), convert=last_day),
        ),
    },
    extras={
        "event": _EVENT,
        "port_name": "Place of Registration Name",
        "main_gear": Column("Main Fishing Gear", kind="gear"),
        "licensed": Column("Licence Indicator", kind="yes_no"),
        "has_radio": Column("IRCS Indicator", kind="yes_no"),
        "has_vms": Column("VMS Indicator", kind="yes_no"),
        "has_ais": Column("AIS Indicator", kind="yes_no"),
        "has_ers": Column("ERS Indicator", kind="yes_no"),
        "ers_exempt": Column(("ERS Exemption Indicator", "ERS Exempt indicator"), kind="yes_no"),
        "length_bp_m": Column(("LBP (m)", "LBP"), kind="length"),
        "other_tonnage": Column("Other Tonnage", kind="measure"),
        "safety_tonnage": Column(("Tonnage GTs", "GTs"), kind="measure"),
        "auxiliary_power_kw": Column(
            ("Power of Auxiliary Engine (kW)", "Power of auxiliary engine"), kind="power"
        ),
        "hull_material": Column("Hull Material", convert=hull_material),
        "in_service_since": Column("Date of Entry Into Service", kind="date"),
        "segment": "Segment",
        "traded_with": Column("Country of Importation/Exportation", kind="flag"),
        "export_type": "Type of Export",
        "public_aid": "Public Aid",
    },
    raw=["Event End Date"],
    date_order="dmy",
    decimal_mark=".",
)

declaration = Declaration(
    category="COUNTRY",
    publisher="European Commission (EU Fleet Register)",
    download="https://webgate.ec.europa.eu/fleet-europa",
    max_age_days=60,
    layouts=[register],
)


@hookimpl(wrapper=True)
def parse(source: Source) -> Generator[None, pl.DataFrame, pl.DataFrame]:
    # Polars is slow to import, and most runs meet no new file.
    from .events import with_last_days

    return with_last_days((yield), source, _EXITS, _EFFECTIVE_END)
