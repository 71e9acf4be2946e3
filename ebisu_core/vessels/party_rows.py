"""The parties of some reports, as rows of `report_parties`."""

import json
from collections.abc import Callable, Iterable, Mapping

import polars as pl

from ebisu_core.vessels import parties
from ebisu_core.vessels.fields import FIELDS
from ebisu_core.vessels.parties import Party

#: The fields and the extras that name parties, and in which role.
ROLES = {
    "owner": "owner",
    "operator": "operator",
    "operating_company": "operator",
    "beneficial_owner": "beneficial owner",
    "charterer": "charterer",
    "linked_to": "linked",
    "previous_owners": "former owner",
    "previous_operators": "former operator",
}
#: The role of a company in the report that is about it.
ITSELF = "itself"

_CELLS = pl.Schema({"report_id": pl.Int64, "cell": pl.String, "role": pl.String})
_PARTY = pl.Schema(
    {"cell": pl.String, "party": pl.String, "party_key": pl.String, "is_common": pl.Boolean}
)


def is_former(role: str) -> bool:
    return role.startswith("former ")


def of_vessels(fields: pl.DataFrame) -> pl.DataFrame:
    """From a `report_id`, an `owner`, an `operator` and `extras`."""
    return _rows(_cells(fields, ROLES), parties.named_in)


def of_companies(fields: pl.DataFrame) -> pl.DataFrame:
    """From a `report_id`, a `name` and the extra `aliases`. Each is one name, and stays whole."""
    return _rows(_cells(fields, dict.fromkeys(("name", "aliases"), ITSELF)), parties.called)


def _cells(fields: pl.DataFrame, roles: Mapping[str, str]) -> pl.DataFrame:
    keys = (
        fields["extras"]
        .str.extract_many([f'"{name}"' for name in roles])
        .explode()
        .unique()
        .to_list()
    )
    found = [_CELLS.to_frame()]
    for name, role in roles.items():
        if name in FIELDS and fields[name].count():
            found.append(fields.select("report_id", cell=name, role=pl.lit(role)))
        elif name not in FIELDS and f'"{name}"' in keys:
            having = fields["extras"].str.contains(f'"{name}"', literal=True)
            cell = pl.col("extras").str.json_path_match(f"$.{name}")
            extras = fields.select("report_id", "extras").filter(having)
            found.append(extras.select("report_id", cell=cell, role=pl.lit(role)))
    return pl.concat(found)


def _rows(cells: pl.DataFrame, read: Callable[[str], Iterable[Party]]) -> pl.DataFrame:
    found = [
        (cell, *party)
        for cell in cells["cell"].drop_nulls().unique().to_list()
        for text in _texts(cell)
        for party in read(text)
    ]
    known = pl.DataFrame(found, _PARTY, orient="row")
    rows = cells.join(known, on="cell", maintain_order="left_right").drop("cell")
    key = ["report_id", "role", "party_key"]
    return rows.unique(key, keep="first").sort(key)


def _texts(cell: str) -> list[str]:
    """A field of the kind `list` is a JSON array."""
    try:
        return list(map(str, json.loads(cell))) if cell.startswith('["') else [cell]
    except ValueError:
        return [cell]
