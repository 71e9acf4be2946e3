"""The vessels in good standing on the register of the Pacific Islands Forum Fisheries Agency."""

from ebisu_core import Column, Declaration, Layout, Period

register = Layout(
    {
        "registry_id": Column("FFA ID", scheme="FFA"),
        "name": "Name",
        "imo": "IMO Number",
        "flag": "Flag",
        "call_sign": "International Radio Call Sign (IRCS)",
        "mmsi": "MMSI",
        "registration": "Registration Number",
        "port": "Port of Registry",
        "vessel_type": "Type",
        "length_m": Column("Vessel Length (LOA)", scheme="LOA"),
        "gross_tonnage": Column("Vessel Tonnage (GRT)", scheme="GRT"),
        "engine_power_kw": Column(
            "Total Power of Main Engine or Engines", unit=Column("Power Unit")
        ),
        "year_built": "Built in Year",
        "owner": "Owner Company Name",
        "operator": "Operator Name",
        "previous_names": "Previous Names",
        "previous_flags": "Previous Flag",
        "status": "Current Status",
        # "Registration Period" holds the period's last day.
        "authorizations": Period(
            scope="Application Type", start="Registration Start", end="Registration Period"
        ),
    },
    extras={
        "wcpfc_id": Column("WCPFC ID", kind="code", scheme="WCPFC"),
        "built_in": Column("Built in Country", kind="flag"),
        "registrant": "Registrant",
        "registrant_role": "Registrant Acting As",
        "deregistration_reason": "Reason for Deregistration",
        "hull_material": "Hull Material",
        "length_bp_m": Column("Vessel Length (PP)", kind="length"),
        "registered_length_m": Column("Vessel Length (RL)", kind="length"),
        "speed_knots": Column("Rated Speed", kind="measure"),
        "crew": Column("Normal Crew Complement", kind="measure"),
        "engine_model": "Engine Model",
        "fuel_capacity": "Total Fuel Carrying Capacity",
        "hold_capacity": Column(
            "Fish Hold Capacity", kind="measure", scheme=Column("Fish Hold Capacity Unit")
        ),
        "freezer_types": Column("Freezer Types", kind="list"),
        "refrigerant": "Refrigerant Used Type",
        "refrigerant_capacity": "Refrigerant Used Capacity",
        "previous_call_sign": Column("Last Radio Call Sign (IRCS)", kind="code"),
        "previous_registration": Column("Last Flag State Registration Number", kind="code"),
        "owner_address": "Owner Mailing Address",
        "operator_address": "Operator Mailing Address",
        "master": "Vessel Master Name",
        "master_nationality": "Vessel Master Nationality",
        "fishing_master": "Fishing Master Name",
        "fishing_master_nationality": "Fishing Master Nationality",
    },
    # The export has the registration number twice.
    raw=["Registration Number (2)", "Recent * photo"],
    decimal_mark=".",
)

declaration = Declaration(
    category="INTERGOV",
    publisher="Pacific Islands Forum Fisheries Agency (FFA)",
    download="https://www.ffa.int",
    max_age_days=30,
    layouts=[register],
)
