"""The vessels authorised to fish in the Northwest Atlantic."""

import re

from ebisu_core import Column, Declaration, Layout

_PERIOD = re.compile(r"(\d[\d./-]+) to (\d[\d./-]+) ?:", re.IGNORECASE)
# A species, then its areas if it has any: `COD 3M`, `HAL ANY`, `SQI 3_4`, or just `HKS`.
_STOCK = re.compile(r"[A-Z]{3}(?: (?:ANY|\d\w*))?")


def authorizations(text: str) -> list[dict[str, str]]:
    """`2025-01-01 to 2025-12-31: COD 3M RED 3O`, and perhaps further periods after it."""
    before, *parts = _PERIOD.split(text)
    if before.strip():
        raise ValueError("expected periods like `2025-01-01 to 2025-12-31: COD 3M`")
    return [
        {"scope": _in_order(stocks), "from": start, "to": end}
        for start, end, stocks in zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    ]


def _in_order(stocks: str) -> str:
    """Each flag state lists stocks in an order of its own, which means nothing."""
    found = sorted(set(_STOCK.findall(stocks.upper())))
    return stocks.strip() if _STOCK.sub("", stocks.upper()).strip() else ", ".join(found)


workbook = Layout(
    {
        "flag": "Flag State",
        "name": "Vessel Name",
        "call_sign": "Radio",
        "imo": "IMO *",
        "external_marking": "External Reference number",
        "length_m": Column("Length OA (M)", scheme="LOA"),
        "engine_power_kw": "Engine Power (KW)",
        "authorizations": Column("Current Year Authorizations", convert=authorizations),
    }
)

re_export = Layout(
    {"flag": "countryId", "name": "name", "call_sign": "IRCS", "imo": "IMO"},
    volatile=["sourceRefreshDate", "sourceGoldfishUpdate"],
    raw=["originalSource", "originalSourceType"],
)

declaration = Declaration(
    category="RFMO",
    publisher="Northwest Atlantic Fisheries Organization (NAFO)",
    download="https://www.nafo.int",
    max_age_days=180,
    layouts=[workbook, re_export],
    key=["imo", ("flag", "call_sign")],
)
