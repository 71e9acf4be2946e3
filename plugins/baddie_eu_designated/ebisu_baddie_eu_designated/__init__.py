"""The vessels in Annex XLII of EU Regulation 833/2014, from the Danish Maritime Authority."""

import re

from ebisu_core import Column, Constant, Declaration, Layout, Listing

# `Alfa (formerly Bravo; Charlie)`. The bracket is not always closed.
_FORMERLY = re.compile(r"\s*\(\s*formerly\b[\s:]*", re.IGNORECASE)


def name(cell: str) -> str:
    return _FORMERLY.split(cell)[0]


def former_names(cell: str) -> str:
    return "; ".join(names.removesuffix(")") for names in _FORMERLY.split(cell)[1:])


annex = Layout(
    {
        "name": Column("Vessel name", convert=name),
        "imo": "IMO number",
        "previous_names": Column("Vessel name", convert=former_names),
        "listings": Listing(
            body=Constant("EU"),
            start="Date of application",
            reason=Constant("Regulation 833/2014, Annex XLII"),
        ),
    },
    date_order="dmy",
)

declaration = Declaration(
    category="BADDIE",
    publisher="European Union, as published by the Danish Maritime Authority",
    download="https://www.dma.dk",
    origin="sanctions_lists",
    max_age_days=180,
    layouts=[annex],
    # The name keeps a vessel whose IMO number is mistyped.
    key=["imo", "name"],
)
