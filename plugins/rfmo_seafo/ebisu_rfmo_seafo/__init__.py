"""The vessels authorised in the South East Atlantic: a web page, printed to PDF."""

from ebisu_core import Column, Declaration, File, Layout, hookimpl

page = Layout(
    {
        "name": "Vessel Name",
        "imo": "IMO",
        "flag": "Flag State",
        "call_sign": "Radio Call Sign",
        "gear": "Gear",
        "length_m": "Length(m)",
        "gross_tonnage": Column("Gross Tonnage", scheme="GT"),
    },
    decimal_mark=".",
)

declaration = Declaration(
    category="RFMO",
    publisher="South East Atlantic Fisheries Organisation (SEAFO)",
    download="https://www.seafo.org/Management/Authorized-Vessel-List",
    max_age_days=400,
    layouts=[page],
    key=["imo", ("flag", "call_sign")],
)


@hookimpl
def parse(file: File) -> list[dict[str, str]] | None:
    """Any other file, such as the table pasted into a spreadsheet, is left to the default."""
    if not file.data.startswith(b"%PDF"):
        return None
    # pypdf is slow to import, and most runs meet no new file.
    from .printout import read_rows

    return read_rows(file.data)
