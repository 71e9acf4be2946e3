"""The SPRFMO Record of Vessels: the high seas of the South Pacific, past vessels included."""

import re

from ebisu_core import Column, Declaration, Layout, Period, gt_or_grt

_LENGTHS = {"LOA": "LOA|TOTAL", "LBP": "LBP", "registered": "^REG|^RL$"}


def length_scheme(text: str) -> str | None:
    """Members type the kind of length freely, and some type the length or the hull's material."""
    return next((name for name, form in _LENGTHS.items() if re.search(form, text.upper())), None)


record = Layout(
    {
        "name": "Vessel Name",
        "imo": "IMO Number",
        "flag": "Vessel Flag",
        "call_sign": "Call Sign",
        "registration": "Registration",
        "port": "Port of Registry",
        "vessel_type": "Vessel Type",
        "gear": "Fishing Methods",
        "length_m": Column("Length", scheme=Column("Length Type", convert=length_scheme)),
        "gross_tonnage": gt_or_grt("Gross Tonnage", "Gross Register Tonnage"),
        "engine_power_kw": "Power of main engine(s)",
        "year_built": "When Built",
        "previous_names": "Previous Names",
        "previous_flags": "Previous Flag",
        "status": "Currently Authorised",
        "authorizations": Period(
            start="Date Included in SPRFMO Record", end="Vessel Authorisation End Date"
        ),
    },
    extras={
        "submitted_by": Column(
            "Participant",
            kind="member",
            convert=lambda name: None if name.casefold() == "non-participant" else name,
        ),
        "flag_authorization_start": Column("Flag Authorisation Start Date", kind="date"),
        "gross_register_tonnage": Column("Gross Register Tonnage", kind="measure"),
        "hold_capacity": Column("Hold Capacity", kind="measure"),
        "shipyard": "Where Built",
        "depth_m": Column("Moulded Depth", kind="length"),
        "beam_m": Column("Beam", kind="length"),
    },
    decimal_mark=".",
)

declaration = Declaration(
    category="RFMO",
    publisher="South Pacific Regional Fisheries Management Organisation (SPRFMO)",
    download="https://www.sprfmo.int",
    max_age_days=60,
    layouts=[record],
    # Distinct hulls share call signs here, and a few old rows have only a name and a flag.
    key=["imo", ("flag", "registration", "name"), ("flag", "name")],
)
