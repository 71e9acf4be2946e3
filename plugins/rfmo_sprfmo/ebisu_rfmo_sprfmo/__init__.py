"""The SPRFMO Record of Vessels: the high seas of the South Pacific, past vessels included."""

import re

from ebisu_core import Column, Declaration, Layout, Period, gt_or_grt

_LENGTHS = {"LOA": "LOA|TOTAL", "LBP": "LBP", "registered": "^REG|^RL$"}


def length_scheme(text: str) -> str | None:
    """Members type the kind of length freely, and some type the length or the hull's material."""
    return next((name for name, form in _LENGTHS.items() if re.search(form, text.upper())), None)


_IDENTITY = {
    "name": "Vessel Name",
    "imo": "IMO Number",
    "flag": "Vessel Flag",
    "call_sign": "Call Sign",
    "registration": "Registration",
}
_PARTICIPANT = Column(
    "Participant",
    kind="member",
    convert=lambda name: None if name.casefold() == "non-participant" else name,
)

record = Layout(
    {
        **_IDENTITY,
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
        "submitted_by": _PARTICIPANT,
        "flag_authorization_start": Column("Flag Authorisation Start Date", kind="date"),
        "gross_register_tonnage": Column("Gross Register Tonnage", kind="measure"),
        "hold_capacity": Column("Hold Capacity", kind="measure"),
        "shipyard": "Where Built",
        "depth_m": Column("Moulded Depth", kind="length"),
        "beam_m": Column("Beam", kind="length"),
    },
    decimal_mark=".",
)

# These have a number and no abbreviation.
_GEAR_GROUPS = {"03.0.0": "TX", "03.1.0": "TB", "09.0.0": "LX"}


def gear_codes(text: str) -> list[str]:
    """Of `03.0.0, 01.1.0 PS, 03.2.8 OTM-2`, where 2 says that it is worked from the stern."""
    codes = (word for gear in text.split(",") for word in gear.split()[-1:])
    return [_GEAR_GROUPS.get(code, code.removesuffix("-2")) for code in codes]


# As published in 2016, with only the vessels that were authorised.
older_record = Layout(
    {
        **_IDENTITY,
        "vessel_type": Column("Type of Vessel", convert=lambda text: text.lstrip("0123456789. ")),
        "gear": Column("Fishing Methods", convert=gear_codes),
        "gross_tonnage": gt_or_grt("Gross Tonnage", "Gross Registered Tonnage"),
        "status": "Status",
        "authorizations": Period(start="Authorised Start Date", end="Authorised End Date"),
    },
    extras={
        "submitted_by": _PARTICIPANT,
        "gross_register_tonnage": Column("Gross Registered Tonnage", kind="measure"),
    },
    date_order="dmy",
    decimal_mark=".",
)

declaration = Declaration(
    category="RFMO",
    publisher="South Pacific Regional Fisheries Management Organisation (SPRFMO)",
    download="https://www.sprfmo.int",
    max_age_days=60,
    layouts=[record, older_record],
    # Distinct hulls share call signs here, and a few old rows have only a name and a flag.
    # The last follows a vessel that was renamed and registered anew before it had an IMO number.
    key=[
        "imo",
        ("flag", "registration", "name"),
        ("flag", "name"),
        ("flag", "call_sign", "gross_tonnage"),
    ],
)
