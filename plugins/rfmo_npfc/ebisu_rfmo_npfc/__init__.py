"""The NPFC Vessel Registry: the high seas of the North Pacific."""

from ebisu_core import Column, Declaration, Layout

registry = Layout(
    {
        "registry_id": Column("NPFC Vessel_id", scheme="NPFC"),
        "name": "vessel_name",
        "imo": "imo",
        "flag": "flag_state",
        "call_sign": "call_sign",
        "mmsi": "mmsi",
        "registration": "registration_no",
        "port": "port_of_registry",
        "vessel_type": "vessel_type",
        "gear": "type_of_fishing_method",
        "length_m": Column("length", unit=Column("unit_length"), scheme=Column("type_of_length")),
        "gross_tonnage": Column("tonnage", scheme=Column("tonnage_type")),
        "engine_power_kw": Column("power_of_engine", unit=Column("unit_engine")),
        "previous_names": "previous_name",
        "previous_flags": "previous_flag",
    },
    extras={
        "previous_registration": Column("Previous Registration", kind="code"),
        "previous_ports": Column("Previous Port(s) of Registry", kind="list"),
        "communications": "communication_details",
        "crew": Column("crew", kind="measure"),
        "depth_m": Column(
            "depth", kind="length", unit=Column("unit_depth"), scheme=Column("type_of_depth")
        ),
        "beam_m": Column(
            "beam", kind="length", unit=Column("unit_beam_depth"), scheme=Column("type_of_beam")
        ),
        "hold_volume_m3": Column("fish_hold_capacity", kind="measure"),
        # One figure for each freezer, so not always a number.
        "freezing_capacity": Column("freezer_capacity", scheme=Column("unit_freezer")),
        "freezer_types": Column("freezer_type", kind="list"),
    },
    decimal_mark=".",
)

declaration = Declaration(
    category="RFMO",
    publisher="North Pacific Fisheries Commission (NPFC)",
    download="https://www.npfc.int",
    max_age_days=60,
    layouts=[registry],
)
