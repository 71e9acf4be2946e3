"""Hulls as FollowTheMoney entities, a line of JSON each: https://followthemoney.tech."""

import json
from collections.abc import Iterable, Iterator
from functools import cache
from hashlib import sha256
from typing import BinaryIO, TypedDict

import polars as pl
import pycountry

from ebisu_analysis import parties, reports, standing
from ebisu_analysis.assessments import Assessment, Assessor, hull_ids_of
from ebisu_analysis.parties import Named
from ebisu_analysis.reports import Period, Report
from ebisu_analysis.vessels import LATER, Vessel
from ebisu_core.cli.output import as_text
from ebisu_core.queries.hulls import is_imo
from ebisu_core.queries.typed import distinct, grouped
from ebisu_core.slicing import in_parts
from ebisu_core.vessels.fao import spelt_out

#: Other roles become an UnknownLink, since an operator or a charterer owns nothing.
_OWNING = ("owner", "beneficial owner", "former owner")
#: Those outside today's ISO 3166 that FollowTheMoney has a code for. It refuses any other.
_OTHER_COUNTRIES = {
    "CSK": "cshh",
    "DDR": "dd",
    "SCG": "csxx",
    "SUN": "suhh",
    "YUG": "yucs",
}


class Entity(TypedDict):
    id: str
    schema: str
    properties: dict[str, list[str]]


def write(
    assessor: Assessor, source: str | None, frames: Iterable[pl.DataFrame], file: BinaryIO
) -> None:
    """The hulls of these vessels, with what `source`, or else any source, has said of them."""
    hull_ids = sorted({hull_id for frame in frames for hull_id in hull_ids_of(frame)})
    spellings: dict[str, set[str]] = {}
    for part in in_parts(assessor.each(hull_ids)):
        said = {
            hull_id: [
                r for r in hull.history if source in (None, r["source"]) and not r["is_later"]
            ]
            for hull_id, hull in part
        }
        named = parties.of_hulls(assessor.connection, said)
        for hull_id, hull in part:
            file.write(_line(_vessel(hull_id, said[hull_id], hull.assessment)))
            for listing in hull.judged.standing.listings:
                if source in (None, listing["source"]) and listing["state"] != LATER:
                    file.writelines(map(_line, _sanctions(listing)))
            for party in named[hull_id]:
                party_id = _party_id(party, hull_id)
                spellings.setdefault(party_id, set()).add(party["party"])
                file.write(_line(_tie(party, party_id, hull_id)))
    # A party comes once, with its spellings from all its hulls.
    for party_id, names in sorted(spellings.items()):
        file.write(_line(_entity("LegalEntity", party_id, name=names)))


def _vessel(hull_id: str, own: list[Report], assessment: Assessment) -> Entity:
    now = [r for r in own if r["in_force"]] or [r for r in own if r["stands"]]
    names, flags = distinct(r["name"] for r in now), distinct(r["flag"] for r in now)
    borne = (name for r in own for name in (r["name"], *(r["previous_names"] or ())))
    flown = (flag for r in own for flag in (r["flag"], *(r["previous_flags"] or ())))
    reasons = "".join(f"; {reason}" for reason in assessment["risk_reasons"])
    return _entity(
        "Vessel",
        _vessel_id(hull_id),
        # The schema requires a name.
        name=names or [f"{'IMO' if is_imo(hull_id) else 'Hull'} {hull_id}"],
        previousName=(name for name in borne if name not in names),
        imoNumber=(f"IMO{imo}" for imo in (hull_id, *(r["imo"] for r in own)) if is_imo(imo or "")),
        flag=map(_country, flags),
        pastFlags=(_country(flag) for flag in flown if flag and flag not in flags),
        callSign=(r["call_sign"] for r in own),
        mmsi=(r["mmsi"] for r in own),
        registrationNumber=(r["registration"] for r in own),
        registrationPort=(r["port"] for r in now),
        type=(spelt_out("vessel_type", r["vessel_type"]) for r in now),
        tonnage=(r["gross_tonnage"] for r in now),
        buildDate=(r["year_built"] for r in now),
        publisher=(r["source"] for r in own),
        topics=["sanction"] * (assessment["listed"] == standing.LISTED),
        summary=[
            f"IUU and sanctions lists: {assessment['listed']}. "
            f"Risk {assessment['risk_score']:g}{reasons}."
        ],
    )


def _sanctions(vessel: Vessel) -> Iterator[Entity]:
    undated: Period = {"from": None, "to": None}
    listings = grouped(vessel["listings"] or [undated], lambda one: (one.get("body"), one["from"]))
    for (body, start), alike in listings.items():
        ends = [listing["to"] for listing in alike]
        end = None if None in ends else max(filter(None, ends))
        yield _entity(
            "Sanction",
            _id("sanction", vessel["hull_id"], vessel["vessel_id"], body, start),
            entity=[_vessel_id(vessel["hull_id"])],
            authority=[body or vessel["source"]],
            startDate=[start],
            endDate=[end],
            status=["ended" if end and end < vessel["data_date"] else vessel["state"]],
            reason=(listing.get("reason") for listing in alike),
            description=vessel["caveats"],
            **_evidence(vessel),
        )


def _tie(party: Named, party_id: str, hull_id: str) -> Entity:
    is_owner = party["role"] in _OWNING
    ends = ("owner", "asset") if is_owner else ("subject", "object")
    return _entity(
        "Ownership" if is_owner else "UnknownLink",
        _id("tie", hull_id, party["source"], party["role"], party_id),
        **{ends[0]: [party_id], ends[1]: [_vessel_id(hull_id)]},
        role=[party["role"]],
        status=["current" if party["is_current"] else "former"],
        **_evidence(party),
    )


def _party_id(party: Named, hull_id: str) -> str:
    """That two hulls' owners are called LI WEI does not make them one person."""
    return _id("party", party["party_keys"][0], hull_id if party["is_common"] else None)


def _evidence(row: reports.Evidence) -> dict[str, list[str]]:
    """A list's date says when something was so, and not when it began."""
    place = f"{row['file_name']} row {row['row']}"
    return {"publisher": [row["source"]], "date": [row["data_date"]], "recordId": [place]}


def _entity(schema: str, entity_id: str, **properties: Iterable[object]) -> Entity:
    texts = {
        name: sorted({as_text(value) for value in values if value})
        for name, values in properties.items()
    }
    return {"id": entity_id, "schema": schema, "properties": {k: v for k, v in texts.items() if v}}


def _line(entity: Entity) -> bytes:
    return f"{json.dumps(entity)}\n".encode()


def _vessel_id(hull_id: str) -> str:
    return f"ebisu-{'imo' if is_imo(hull_id) else 'hull'}-{hull_id}"


def _id(kind: str, *parts: object) -> str:
    return f"ebisu-{kind}-{sha256(json.dumps(parts).encode()).hexdigest()[:24]}"


@cache
def _country(flag: str) -> str | None:
    country = pycountry.countries.get(alpha_3=flag)
    return str(country.alpha_2).lower() if country else _OTHER_COUNTRIES.get(flag)
