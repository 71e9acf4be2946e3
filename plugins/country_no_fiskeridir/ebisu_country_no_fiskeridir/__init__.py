"""Norway's register of fishing vessels, from the API of its Directorate of Fisheries."""

import json
import re
from collections.abc import Iterator
from itertools import count
from typing import Any

from ebisu_core import (
    Column,
    Constant,
    Declaration,
    File,
    Layout,
    Nested,
    Refused,
    Source,
    hookimpl,
    http_client,
)

#: Pages count from 1. In the order of ids, a vessel registered meanwhile moves no other.
QUERY = {"per_page": "200", "sort_by": "ID", "sort_asc": "true"}
#: By the conventions of London (1969) and Oslo (1947).
SCHEMES = {"LC": "GT", "OC": "GRT"}

#: A person's id is a national identity number.
identity_numbers = Nested("owners", "id", where={"entityType": {"not": "COMPANY"}})


def as_painted(mark: str) -> str:
    """The register pads county, number and municipality: `M 0025G` is M-25-G on the hull."""
    parts = re.fullmatch(r"(\D{1,2}?) ?0*(\d+) ?(\D{1,3})", mark)
    return "-".join(parts.groups()) if parts else mark


register = Layout(
    {
        "registry_id": "id",
        "name": "name",
        # An absent value has no key, so a file of small boats has none for these two.
        "imo": Column("imoNumber", optional=True),
        "call_sign": Column("radioCallSign", optional=True),
        "flag": Constant("NOR"),
        "external_marking": Column("registrationMark", convert=as_painted),
        "length_m": "length",
        "gross_tonnage": Column(
            "tonnage", scheme=Column("tonnageType", convert=lambda kind: SCHEMES.get(kind, kind))
        ),
        "engine_power_kw": Column("enginePower", unit="hp"),
        "year_built": "buildYear",
        "owner": Nested("owners", "name"),
    },
    extras={
        "beam_m": Column("width", kind="length"),
        "municipality": Column("municipalityCode", kind="code"),
        "registered_on": Column("registrationDate", kind="date"),
        "year_rebuilt": Column("rebuildYear", kind="year"),
        "company_numbers": Nested(
            "owners", "id", where={"entityType": "COMPANY"}, kind="list", optional=True
        ),
    },
    raw=["engineBuildYear", "measureDate"],
    decimal_mark=".",
)

declaration = Declaration(
    category="COUNTRY",
    publisher="Norwegian Directorate of Fisheries (Fiskeridirektoratet)",
    download="https://api.fiskeridir.no/vessel-api/api/v1/vessels",
    max_age_days=30,
    layouts=[register],
    key=["registry_id", "imo"],
    withheld=[identity_numbers],
)


@hookimpl
def fetch(source: Source) -> Iterator[File]:
    if source.settings.url:
        vessels = [without_identity_numbers(vessel) for vessel in whole_register(source)]
        yield File("vessels.json", json.dumps(vessels, ensure_ascii=False).encode())


def without_identity_numbers(vessel: dict[str, Any]) -> dict[str, Any]:
    """A file is kept byte for byte, so `withheld` alone would leave them in the database."""
    owners = identity_numbers.without(json.dumps(vessel.get("owners", [])))
    return vessel | {"owners": json.loads(owners or "[]")}


def whole_register(source: Source) -> list[Any]:
    """A vessel struck off meanwhile moves the later pages up, and another would seem removed."""
    vessels: dict[str, Any] = {}
    totals: set[str] = set()
    with http_client(source, headers={"Accept": "application/json"}) as client:
        for number in count(1):
            response = client.get("", params={**QUERY, "page": number})
            try:
                page = {vessel["id"]: vessel for vessel in response.json()}
            except (ValueError, TypeError, KeyError):
                raise Refused(f"page {number} is not a JSON list of vessels") from None
            if page and page.keys() <= vessels.keys():
                raise Refused(f"page {number} repeats earlier ones, so the pages would never end")
            vessels |= page
            totals.update(response.headers.get_list("X-TotalCount"))
            if not page or str(len(vessels)) in totals:
                break
    if totals - {str(len(vessels))}:
        raise Refused(
            f"the pages hold {len(vessels):,} vessels, but the API counted "
            f"{' and '.join(sorted(totals))}. If the register changed meanwhile, run it again"
        )
    return list(vessels.values())
