"""The WCPFC Record of Fishing Vessels: western and central Pacific tunas.

Between 2018 and 2025 nearly every header was renamed. Each tuple has the new spelling first.
"""

import re

from ebisu_core import CellReader, Column, Declaration, Layout, Period

# Anywhere else CM would be centimetres.
_HOLD_UNITS = {"CM": "m3", "CF": "ft3"}
_CALL_SIGN = ("International Radio Call Sign", "IRCS")
_WIN = ("WCPFC Identification Number (WIN)", "WIN")


def given(cell: str) -> str | None:
    return None if re.fullmatch("[0.,]+", cell) else cell


def unit(*spellings: str) -> Column:
    return Column(spellings, convert=lambda cell: _HOLD_UNITS.get(cell.upper(), given(cell)))


def status(_vid: str, why_deleted: str | None, *, read: CellReader) -> str:
    return "withdrawn" if read.code(why_deleted) else "active"


def other_call_sign(win: str | None, *known: str | None) -> str | None:
    """A WIN is the call sign, or else holds the registration. A few kept a former call sign."""
    form, *forms = (re.sub(r"\W", "", cell or "").upper() for cell in (win, *known))
    return None if any(each and each in form for each in forms) else win


def only_yes(cell: str, *, read: CellReader) -> str | None:
    """NO, NOT APPLICABLE and Not specified stand in for one another from year to year."""
    return cell if read.yes(cell) else None


_COLUMNS: dict[str, str | tuple[str, ...] | Column | Period] = {
    "registry_id": Column("VID", scheme="WCPFC"),
    "name": ("Name of fishing vessel", "Vessel Name"),
    "imo": ("IMO or LR number", "IMO-LR"),
    "flag": ("Flag of fishing vessel", "Flag"),
    "call_sign": _CALL_SIGN,
    "registration": "Registration number",
    "vessel_type": ("Type of vessel", "Vessel Type"),
    "gear": ("Type of fishing method or methods", "Fishing Methods"),
    "length_m": Column(
        "Length",
        unit=unit("Unit of length", "Length Units"),
        scheme=Column(("Type of length", "Length Type")),
    ),
    "gross_tonnage": Column(
        ("Gross registered tonnage (GRT) or gross tonnage (GT)", "Tonnage"),
        scheme=Column(("Type of tonnage", "Tonnage Type")),
    ),
    "year_built": ("When the vessel was built", "Built in Year"),
    "owner": ("Name of the owner or owners", "Owner Name"),
    "previous_names": ("Previous names (if known)", "Previous Names"),
    "previous_flags": ("Previous flag (if any)", "Previous Flags"),
    "authorizations": Period(
        scope=("Any specific areas in which authorized to fish", "Auth Area"),
        start=("Start of period of validity of authorization", "Auth Period From"),
        end=("End of period of validity of authorization", "Auth Period To"),
    ),
}

_EXTRAS: dict[str, str | tuple[str, ...] | Column] = {
    "submitted_by": Column("Submitted by CCM", kind="member"),
    "win": Column(_WIN, kind="code"),
    "other_call_sign": Column(_WIN, _CALL_SIGN, "Registration number", convert=other_call_sign),
    "owner_address": ("Address of the owner or owners", "Owner Address"),
    "master": ("Name of the master", "Master Name"),
    "master_nationality": Column(("Nationality of the master", "Master Nationality"), kind="flags"),
    "communications": ("Vessel communication types and numbers", "Communication Details"),
    "built_in": Column(("Where the vessel was built", "Built in Country"), kind="flag"),
    "crew": Column(("Normal crew complement", "Crew"), kind="measure"),
    "depth_m": Column(
        "Moulded depth", kind="length", unit=unit("Unit of depth", "Moulded Depth Units")
    ),
    "beam_m": Column("Beam", kind="length", unit=unit("Unit of Beam", "Beam Units")),
    "freezer_types": Column(("Freezer type(s)", "Freezer Types"), convert=given, kind="list"),
    "freezing_capacity": Column(
        "Freezing capacity",
        convert=given,
        scheme=unit("Units of freezing capacity", "Freezing Capacity Units"),
    ),
    "freezers": Column(("Number of freezer units", "Number of Freezers"), convert=given),
    "authorization_form": ("Form of the authorization granted by the flag State", "Auth Type"),
    "authorization_number": ("Authorization number granted by the flag State", "Auth Number"),
    "authorized_species": ("Any specific species for which authorized to fish", "Auth Species"),
    "high_seas_transshipment": Column(
        ("Authorized to tranship on the high seas", "Authorisation to tranship on the high seas"),
        kind="yes_no",
    ),
    "purse_seine_transshipment": Column(
        (
            "Purse seine vessel authorized to tranship at sea",
            "Purse seine vessel authorised to tranship at sea",
        ),
        convert=only_yes,
        kind="yes_no",
    ),
    "chartered_to": Column(("Host CCM", "Chartering CCM"), kind="member"),
    "charterer": ("Name of charterer", "Charterer Name"),
    "charterer_address": ("Address of charterer", "Address of Charter"),
    "charter_start": Column(("Start date of charter", "Charter Start Date"), kind="date"),
    "charter_end": Column(("Expiration date of charter", "Charter End Date"), kind="date"),
}

with_codes = Layout(
    {
        **_COLUMNS,
        "port": Column("Port of registry", scheme="code"),
        "engine_power_kw": Column(
            "Power of main engine or engines", unit=unit("Unit of power of main engine or engines")
        ),
        "status": Column("VID", "Reason for deletion", convert=status),
    },
    extras={
        **_EXTRAS,
        "hold_capacity": Column(
            "Fish hold capacity", kind="measure", scheme=unit("Units of fish hold capacity")
        ),
        "deletion_reason": "Reason for deletion",
    },
    raw=["Colour photograph of the vessel (link)"],
    decimal_mark=".",
)

with_labels = Layout(
    {
        **_COLUMNS,
        "port": Column("Reg Port", scheme="name"),
        "engine_power_kw": Column("Engine Power", unit=unit("Power Units"), whole=True),
    },
    extras={
        **_EXTRAS,
        "hold_capacity": Column(
            "FishHold Capacity", kind="measure", scheme=unit("FishHold Cap Units"), whole=True
        ),
    },
    raw=["Under Charter"],
    required=["Reg Port"],
    decimal_mark=".",
)

declaration = Declaration(
    category="RFMO",
    publisher="Western and Central Pacific Fisheries Commission (WCPFC)",
    download="https://vessels.wcpfc.int",
    max_age_days=30,
    layouts=[with_codes, with_labels],
)
