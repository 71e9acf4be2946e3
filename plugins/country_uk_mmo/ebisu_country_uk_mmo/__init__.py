"""The UK's licensed fishing vessels, with a row per licence category.

The lists over and under 10 m are two parts. A tuple has their spellings in that order.
"""

from ebisu_core import CellReader, Column, Constant, Declaration, Layout, Part, Period

# Both tables of codes are in the workbook's Notes sheet.
_HULL_MATERIALS = {
    "A": "Aluminium",
    "C": "Concrete",
    "F": "Fibreglass",
    "S": "Steel",
    "U": None,
    "W": "Wood",
}
_COUNTRIES = {"CHI": "Chile", "OTH": None}


def hull_material(code: str, *, read: CellReader) -> str | None:
    return _HULL_MATERIALS.get(read.code(code), code)


def country(code: str, *, read: CellReader) -> str | None:
    return _COUNTRIES.get(read.code(code), code)


vessel_list = Layout(
    {
        "registry_id": "Registry of Shipping and Seamen number",
        "name": "Vessel name",
        "flag": Constant("GBR"),
        "registration": "Registry of Shipping and Seamen number",
        "external_marking": ("Port letters and numbers", "Port letters and number"),
        "port": "Home port",
        "length_m": Column("Overall length", scheme="LOA"),
        # A mixture of GT and GRT, with nothing to tell them apart.
        "gross_tonnage": "Registered tonnage",
        "engine_power_kw": ("Engine power", "Engine Power (kw)"),
        "year_built": "Year built",
        "authorizations": Period(scope=("Licence Category", "Category")),
    },
    extras={
        "administrative_port": "Administrative port",
        "licence_number": Column("Licence number", kind="code"),
        "producer_organisation": "Fish producer organisation",
        "capacity_units": Column("Vessel capacity units", kind="measure"),
        "hull_material": Column(("Hull", "Hull Material"), convert=hull_material),
        "built_in": Column(
            ("Country of construction", "Country of Build"), kind="flag", convert=country
        ),
        "shellfish_licence": Column("Shellfish licence (Y/N)", kind="yes_no"),
        "scallop_licence": Column("Scallop licence (Y/N)", kind="yes_no"),
    },
    decimal_mark=".",
)

declaration = Declaration(
    category="COUNTRY",
    publisher="Marine Management Organisation (MMO), United Kingdom",
    download="https://www.gov.uk/government/collections/uk-vessel-lists",
    max_age_days=75,
    layouts=[vessel_list],
    key=["registry_id"],
    parts=[
        Part("over_10m", ["*over?10*", "*over10*"], optional=True),
        Part("under_10m", ["*under?10*", "*under10*"], optional=True),
    ],
)
