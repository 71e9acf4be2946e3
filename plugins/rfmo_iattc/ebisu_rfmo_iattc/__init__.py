"""The IATTC Regional Vessel Register: eastern Pacific tunas."""

import re

from ebisu_core import Column, Declaration, Layout


def former(note: str) -> list[str]:
    """`Alfa - Change to Bravo notified on 15 Jun 2022 (recorded on ...)` gives Alfa."""
    return [re.split(r"(?i) ?[-–—] ?Change to ", note)[0]]


def length_scheme(label: str) -> str | None:
    return None if "unknown" in label.casefold() else label


register = Layout(
    {
        "registry_id": Column("IATTC Vessel number", scheme="IATTC"),
        "name": "Vessel",
        "imo": "IMO number",
        "flag": "Flag",
        "call_sign": "Call sign",
        "registration": "Registration number",
        "port": "Port of registration",
        "gear": "Gear",
        "length_m": Column("Length (m)", scheme=Column("Length type", convert=length_scheme)),
        "gross_tonnage": "Gross tonnage (t)",
        "engine_power_kw": Column("Engine power (HP)", unit="hp"),
        "year_built": "Year built",
        "owner": "Company name",
        "previous_names": Column("Previous name", convert=former),
        "previous_flags": Column("Previous flag", convert=former),
        # The status is blank unless the vessel is inactive or sunk.
        "status": Column(
            "IATTC Vessel number", "Register Status", convert=lambda _, status: status or "active"
        ),
    },
    extras={
        "register_status": "Register Status",
        "hold_volume_m3": Column("Fish hold volume (m3)", kind="measure"),
        "confirmation_date": Column("Confirmation date", kind="date"),
        "carrying_capacity_t": Column("Carrying capacity (t)", kind="measure"),
        "beam_m": Column("Beam (m)", kind="length"),
        "depth_m": Column("Depth (m)", kind="length"),
        "shipyard": "Shipyard",
        "owner_address": "Business Address",
        "notes": "Notes",
    },
    raw=["Image available?", "Last modification"],
    date_order="mdy",
    decimal_mark=".",
)

declaration = Declaration(
    category="RFMO",
    publisher="Inter-American Tropical Tuna Commission (IATTC)",
    download="https://www.iattc.org",
    max_age_days=60,
    layouts=[register],
)
