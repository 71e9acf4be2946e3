"""The IOTC Record of Authorised Vessels: Indian Ocean tunas."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ebisu_core import Column, Declaration, File, Layout, Period, gt_or_grt, hookimpl

if TYPE_CHECKING:
    import polars as pl

_TWO_TYPES = {
    "longliner and carrier vessel": "LL; FO",
    "longliner-pole and line vessel": "LL; LP",
}

record = Layout(
    {
        "registry_id": Column("IOTC Number", scheme="IOTC"),
        "name": "Name",
        "imo": "IMO",
        "flag": "Flag State Code",
        "call_sign": "IRCS",
        "registration": "REGNO",
        "port": "Port Name",
        # IOTC's codes clash with FAO's: its SP is a supply vessel, and FAO's a purse seiner.
        "vessel_type": Column("Type Name", convert=lambda name: _TWO_TYPES.get(name.lower(), name)),
        "gear": "Gears Name",
        "length_m": Column("LOA (m)", scheme="LOA"),
        "gross_tonnage": gt_or_grt("GT", "GRT"),
        "owner": "Owner",
        "operator": "Operator",
        "authorizations": Period(scope="Range Name", start="From", end="To"),
    },
    extras={
        "vessel_kind": "Vessel Kind Name",
        "gross_register_tonnage": Column("GRT", kind="measure"),
        "hold_volume_m3": Column("Total Volume (m3)", kind="measure"),
        "carrying_capacity_t": Column("CC (MT)", kind="measure"),
        "owner_address": "Owner Address",
        "operator_address": "Operator Address",
        "operating_company": "Operating Company",
        "operating_company_address": "Operating Company Address",
        "operating_company_number": Column("Operating Company Reg Num", kind="code"),
        "beneficial_owner": "Beneficial Owner",
        "beneficial_owner_address": "Beneficial Owner Address",
    },
    raw=[
        *("Type Code", "Flag State Name", "Range Code", "Port Code", "Vessel Kind Code"),
        *("Gears Code", "* Photo", "Last Updated"),
    ],
    date_order="mdy",
    decimal_mark=".",
)


def older_gears(text: str) -> list[str]:
    """What today's record calls a longline was then called a drifting one."""
    gears = re.split(",| and/or | and (?!line)", text.lower().replace("drifting ", ""))
    return ["bottom trawls" if gear == "bottom" else gear.strip() for gear in gears]


def registration(cell: str) -> str:
    if re.fullmatch("(?i)(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)-[0-9]{2}", cell):
        raise ValueError("a spreadsheet made a date of it, as it makes Apr-18 of 4/3718")
    return cell


# As published in 2017, in English and French.
positive_list = Layout(
    {
        "registry_id": Column("IOTC_no", scheme="IOTC"),
        "name": "SHIP_NAME/NOM_BATEAU",
        "imo": "IMO",
        "flag": "FLAG",
        "call_sign": "RCS/SAR",
        "registration": Column("NRN/NNR", convert=registration),
        "vessel_type": "VESSEL_TYPE",
        "gear": Column("GEAR", convert=older_gears),
        "length_m": Column("LOA/LHT", scheme="LOA"),
        "gross_tonnage": gt_or_grt("GT/UMS", "GRT/TJB"),
        "owner": "OWNER/PROP",
        "operator": "OPERATOR/OPERATEUR",
        "authorizations": Period(start="AutFrom/AutDes", end="AutTo/AutJusq"),
    },
    extras={
        "other_registration": Column("NI/IN", kind="code"),
        "operating_port": "OPER_PORT",
        "gross_register_tonnage": Column("GRT/TJB", kind="measure"),
        "owner_address": "ADDRESSOW",
        "operator_address": "ADDRESSOP",
    },
    raw=["PAVILLON", "ENGIN", "TYPE_BATEAU", "LOA_class*", "Date1stReport*", "AutBefore_2004"],
    date_order="mdy",
    decimal_mark=".",
)

declaration = Declaration(
    category="RFMO",
    publisher="Indian Ocean Tuna Commission (IOTC)",
    download="https://iotc.org",
    max_age_days=30,
    layouts=[record, positive_list],
)


@hookimpl
def parse(file: File) -> pl.DataFrame | None:
    """The list of 2017 survives as a Mac saved it: in Mac Roman, with CR line ends."""
    data = file.data
    if not data.startswith(b"FLAG,PAVILLON,") or b"\n" in data:
        return None
    # It brings Polars, which loading a plugin must not.
    from ebisu_core import read_table

    # A copy without the é of "dérivante" was opened as Windows-1252 and saved again, which
    # made „ of its Ñ. The è came through, since Windows-1252 lacks that byte.
    if b"d_rivante" in data:
        data = data.decode("mac_roman").encode("cp1252", "replace").replace(b"\xe8", b"\x8f")
    return read_table(data, encoding="mac_roman")
