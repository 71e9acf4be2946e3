"""The IOTC Record of Authorised Vessels: Indian Ocean tunas."""

from ebisu_core import Column, Declaration, Layout, Period, gt_or_grt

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

declaration = Declaration(
    category="RFMO",
    publisher="Indian Ocean Tuna Commission (IOTC)",
    download="https://iotc.org",
    max_age_days=30,
    layouts=[record],
)
