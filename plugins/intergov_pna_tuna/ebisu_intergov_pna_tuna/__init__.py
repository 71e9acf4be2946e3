"""The tuna vessels registered under the Vessel Day Scheme (VDS) of the Pacific's PNA states."""

from ebisu_core import Column, Constant, Declaration, Layout, Period

register = Layout(
    {
        "registry_id": Column("FFA ID", scheme="FFA"),
        "name": "Vessel Name",
        "imo": "IMO #",
        "flag": "Flag State",
        "call_sign": "IRCS",
        "vessel_type": "Vessel Type",
        "length_m": Column("Length Overall", scheme="LOA"),
        "gross_tonnage": "Gross Weight",
        "authorizations": Period(scope=Constant("VDS"), start="Valid From", end="Valid To"),
    },
    # Issued anew each year, so it numbers the licence and not the vessel.
    extras={"vds_number": Column("VDS Reg No.", kind="code", scheme="VDS")},
    decimal_mark=".",
)

declaration = Declaration(
    category="INTERGOV",
    publisher="Parties to the Nauru Agreement (PNA)",
    download="https://www.pnatuna.com",
    max_age_days=60,
    layouts=[register],
)
