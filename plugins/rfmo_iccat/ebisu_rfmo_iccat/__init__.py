"""The ICCAT Record of Vessels: Atlantic tunas. Each of its three lists is a source."""

import re

from ebisu_core import (
    Column,
    Constant,
    Declaration,
    Layout,
    Period,
    imo_by_type,
    other_by_type,
)

#: The authorisation groups: 20 m and over, swordfish, albacore, tropical tunas, eastern bluefin
#: (catching and other), carriers and charters.
GROUPS = "P20m SWOn SWOs ALBn ALBs Trop SWOm ALBm BFEc BFEo Carr Char"
_DATES = {group: (f"{group}_dtFrom", f"{group}_dtTo") for group in GROUPS.split()}


def status(_serial: str | None, *dates: str | None) -> str:
    """No column says which list a row is from, but an inactive vessel loses all its dates."""
    return "active" if any(re.search("[1-9]", day or "") for day in dates) else "withdrawn"


def real_number(cell: str) -> str | None:
    """`0000001` stands for none, and a spreadsheet makes it `1`."""
    return None if re.fullmatch("0*1([.,]0+)?", cell) else cell


_PARTICULARS: dict[str, str | Column] = {
    "registry_id": Column("ICCATSerialNo", scheme="ICCAT"),
    "name": "VesselName",
    "imo": imo_by_type("IntRegNo", "IRNoTypeCode"),
    "flag": "FlagVesCode",
    "call_sign": "IRCS",
    "registration": Column("NatRegNo", convert=real_number),
    "external_marking": "ExternalMark",
    "port": "HomePort",
    "vessel_type": "IsscfvCode",
    "gear": "IsscfgCode",
    "length_m": Column("LOAm", scheme="LOA"),
    "gross_tonnage": Column("Tonnage", scheme=Column("TonTypeCode")),
    "engine_power_kw": Column("EnginePowerHP", unit="hp"),
    "year_built": "YearBuilt",
    "owner": "OwName",
    "operator": "OpName",
    "previous_names": "VesselNamePrev",
    "previous_flags": "FlagVesCodePrev",
}

_EXTRAS: dict[str, str | Column] = {
    "former_serial_number": Column("OLDICCATSerialNo", kind="code", scheme="ICCAT"),
    "other_number": other_by_type("IntRegNo", "IRNoTypeCode"),
    "submitted_by": "FlagRepCode",
    "chartered_to": Column(("FlagChartCode", "FlagChartTo"), kind="member"),
    "hold_capacity": Column("CarCapacity", kind="measure", scheme=Column("CarCapUnitCode")),
    "depth_m": Column("DepthM", kind="length"),
    "shipyard_country_code": Column("ShipyardNatID", kind="code"),
    "vms": Column(("VmsComSysCode", "VMSSysCode")),
    "bluefin_quota": Column("BFEc_CatchQuota", kind="number"),
    "bluefin_quota_year": Column("BFEc_YearQuota", kind="year"),
    "owner_address": "OwAddress",
    "owner_city": "OwCity",
    "owner_postcode": "OwZipCd",
    "owner_country": Column(("OwCountry", "OwCtryCode"), kind="member"),
    "operator_address": "OpAddress",
    "operator_city": "OpCity",
    "operator_postcode": "OpZipCd",
    "operator_country": Column(("OpCountry", "OpCtryCode"), kind="member"),
}

with_groups = Layout(
    {
        **_PARTICULARS,
        "status": Column(
            "ICCATSerialNo", *(day for days in _DATES.values() for day in days), convert=status
        ),
        "authorizations": [
            Period(scope=Constant(group), start=start, end=end)
            for group, (start, end) in _DATES.items()
        ],
    },
    extras=_EXTRAS,
    # Days left in force, counted anew for each download.
    volatile=["*_ddIF"],
    raw=["*_dtNotif", "*_RM"],
    date_order="dmy",
)

# The site's exports of inactive and of inoperative vessels have no groups.
without_groups = Layout({**_PARTICULARS, "status": Constant("withdrawn")}, extras=_EXTRAS)

declaration = Declaration(
    category="RFMO",
    publisher="International Commission for the Conservation of Atlantic Tunas (ICCAT)",
    download=(
        "https://www.iccat.int/en/Vesexport.asp?vessAll=True&vStatus=1 "
        "(2 for inactive, 3 for inoperative)"
    ),
    origin="iccat",
    max_age_days=60,
    layouts=[with_groups, without_groups],
)
