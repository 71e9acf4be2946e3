"""The canonical fields, and the kind of value that each holds."""

from typing import Literal

Category = Literal["RFMO", "COUNTRY", "INTERGOV", "BADDIE", "CIVIL_SOCIETY", "OTHER"]
DecimalMark = Literal[".", ","]

Kind = Literal[
    "text",
    "code",
    "name",
    "imo",
    "mmsi",
    "flag",
    "member",
    "call_sign",
    "vessel_type",
    "gear",
    "number",
    "measure",
    "length",
    "power",
    "year",
    "date",
    "yes_no",
    "status",
    "list",
    "names",
    "flags",
    "authorizations",
    "listings",
]

FIELDS: dict[str, Kind] = {
    "registry_id": "code",
    "name": "name",
    "imo": "imo",
    "flag": "flag",
    "call_sign": "call_sign",
    "mmsi": "mmsi",
    "registration": "code",
    "external_marking": "code",
    "port": "text",
    "vessel_type": "vessel_type",
    "gear": "gear",
    "length_m": "length",
    "gross_tonnage": "measure",
    "engine_power_kw": "power",
    "year_built": "year",
    "owner": "text",
    "operator": "text",
    "previous_names": "names",
    "previous_flags": "flags",
    "status": "status",
    "authorizations": "authorizations",
    "listings": "listings",
}

NUMBER_KINDS: tuple[Kind, ...] = ("number", "measure", "length", "power")
LIST_KINDS: tuple[Kind, ...] = ("list", "names", "flags")

#: The parts of each period.
PERIOD_FIELDS = {
    "authorizations": ("scope", "from", "to"),
    "listings": ("body", "from", "to", "reason"),
}

#: What a report holds as JSON: its lists, its extras, and the schemes and units of its values.
JSON_FIELDS = ("previous_names", "previous_flags", *PERIOD_FIELDS, "extras", "schemes", "units")

#: Without one of these, a file would misstate who a vessel is or whether its entry is in force.
ESSENTIAL = ("registry_id", "name", "imo", "flag", "call_sign", "status", *PERIOD_FIELDS)

#: Completeness is the share of these that a report fills. Every vessel could have them all.
COMPLETENESS = (
    "name",
    "imo",
    "flag",
    "call_sign",
    "mmsi",
    "vessel_type",
    "length_m",
    "gross_tonnage",
    "year_built",
    "owner",
)
