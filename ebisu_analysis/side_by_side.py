"""Two vessels in full, for an analyst to rule on."""

from collections.abc import Sequence
from typing import TypedDict

from sqlalchemy import Connection

from ebisu_analysis import vessels
from ebisu_analysis.reports import Fields
from ebisu_analysis.vessels import Vessel
from ebisu_core.errors import ConfigError
from ebisu_core.queries import hulls
from ebisu_core.queries.typed import only


class Side(Vessel):
    #: The fields that both vessels state, and not alike.
    differing: list[str]


class Pair(TypedDict):
    vessels: list[Side]
    is_one_hull: bool


def of(connection: Connection, pairs: Sequence[tuple[int, int]]) -> list[Pair]:
    now_called = hulls.surviving_ids(connection, (key for pair in pairs for key in pair))
    known = vessels.with_ids(connection, now_called.values())
    for given, vessel_id in now_called.items():
        if vessel_id not in known:
            raise ConfigError(f"there is no vessel {given}. A hull's page shows its vessel ids.")
    return [_pair(known[now_called[one]], known[now_called[other]]) for one, other in pairs]


def _pair(one: Vessel, other: Vessel) -> Pair:
    stated = zip(only(Fields, one).items(), only(Fields, other).values(), strict=True)
    differing = [name for (name, own), theirs in stated if own and theirs and own != theirs]
    return {
        "vessels": [{**vessel, "differing": differing} for vessel in (one, other)],
        "is_one_hull": one["hull_id"] == other["hull_id"],
    }
