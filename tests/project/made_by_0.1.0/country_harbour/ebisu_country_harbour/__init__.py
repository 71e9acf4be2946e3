"""The Ebisu plugin country_harbour."""

from ebisu_core import Column, Declaration, Layout

layout = Layout(
    # Each canonical field, and the header that it is read from.
    {
        "registry_id": "Boat no",
        "name": "Boat name",
        "imo": "IMO",
        "flag": "Flag",
        "call_sign": "Call sign",
        "length_m": Column("Length (ft)", unit="ft"),
    },
    # Other facts about the vessel whose changes should be logged, as in {"crew": "Crew"}.
    extras={},
    # Stored, but not tracked. Move each column that describes the vessel to a map above.
    raw=[
        "Crew",
    ],
)

declaration = Declaration(
    category="COUNTRY",
    publisher="The publisher of country_harbour",
    # Where a person gets the file. Ebisu shows it, and never contacts it.
    download="",
    layouts=[layout],
    # What identifies a vessel from one file to the next, strongest first.
    key=["registry_id", "imo", ("flag", "call_sign")],
)
