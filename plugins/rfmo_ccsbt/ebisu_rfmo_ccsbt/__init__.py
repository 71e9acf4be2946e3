"""The CCSBT Record of Authorised Vessels: southern bluefin tuna."""

from ebisu_core import Column, Declaration, Layout, Period

record = Layout(
    {
        # A carrier has a number from each member that authorises it.
        "registry_id": Column("CCSBT Registration Number", scheme="CCSBT"),
        "name": "Vessel Name",
        "imo": "IMO",
        "flag": "Flag",
        "call_sign": "Callsign",
        "registration": "Vessel Registration Number",
        "vessel_type": "Vessel Type",
        "gear": "Gear Type",
        "length_m": Column("Length", scheme=Column("Length Type")),
        "gross_tonnage": "Tonnage",
        "owner": "Owner Name",
        "operator": "Operator Name",
        "previous_names": "Previous Vessel Name",
        "authorizations": Period(
            scope="Vessel Group", start="Authorisation Start Date", end="Authorisation End Date"
        ),
    },
    extras={
        "submitted_by": Column("Authorising Entity", kind="member"),
        "owner_address": "Owner Address",
        "owner_country": Column("Owner Country", kind="member"),
        "operator_address": "Operator Address",
        "operator_country": Column("Operator Country", kind="member"),
        "has_freezer": Column("Onboard Freezing Capacity", kind="yes_no"),
    },
    decimal_mark=".",
)

declaration = Declaration(
    category="RFMO",
    publisher="Commission for the Conservation of Southern Bluefin Tuna (CCSBT)",
    download="https://www.ccsbt.org",
    max_age_days=60,
    layouts=[record],
)
