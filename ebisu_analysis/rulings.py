"""The analyst's rulings on which vessels are one hull, and the pairs that wait for one."""

from collections.abc import Iterable

import polars as pl
from sqlalchemy import Connection, delete, insert, text

from ebisu_analysis import vessels
from ebisu_analysis.paging import ALL, Page, Paging
from ebisu_core.errors import ConfigError
from ebisu_core.queries import hulls
from ebisu_core.queries.findings import upkeep
from ebisu_core.store import hull_members, membership
from ebisu_core.store.aliases import surviving
from ebisu_core.store.analyst_tables import Ruling
from ebisu_core.store.columns import now, table_of
from ebisu_core.store.tables import block_of
from ebisu_core.vessels import identifiers


class ToReview(hulls.Likely):
    vessels: list[vessels.Brief]


class Ruled(hulls.Ruling):
    """A ruling, with the hull that each side is in now, and the sides that are vessels."""

    hull_ids: list[str]
    vessels: list[vessels.Brief]


def to_review(
    connection: Connection,
    about: str | None = None,
    source: str | None = None,
    paging: Paging = ALL,
) -> Page[ToReview]:
    """The likely pairs, best first: all, or those of one hull, or of one source's vessels."""
    found = hulls.likely(connection, [hulls.hull_of(connection, about)] if about else None)
    if source:
        query = text("SELECT source_id FROM original_sources_vessels WHERE name = :source")
        block = block_of(connection.scalar(query, {"source": source}) or 0)
        found = [pair for pair in found if any(pair[side] in block for side in hulls.VESSEL_IDS)]
    shown = paging.cut(found)
    known = _described(connection, (pair[side] for pair in shown for side in hulls.VESSEL_IDS))
    pairs = [
        ToReview(**pair, vessels=[known[pair[side]] for side in hulls.VESSEL_IDS]) for pair in shown
    ]
    return paging.of(pairs, len(found))


def made(connection: Connection) -> list[Ruled]:
    found = hulls.rulings(connection)
    now_called = surviving(connection, (side for r in found for side in (r["one"], r["other"])))
    hull_ids = hulls.hulls_of(connection, now_called)
    known = _described(connection, map(int, filter(hulls.is_vessel_id, now_called.values())))

    def describe(ruling: hulls.Ruling) -> Ruled:
        sides = ruling["one"], ruling["other"]
        ids = (int(now_called[side]) for side in sides)
        return Ruled(
            **ruling,
            hull_ids=[hull_ids[side] for side in sides],
            vessels=[known[vessel_id] for vessel_id in ids if vessel_id in known],
        )

    return list(map(describe, found))


def rule(
    connection: Connection, one: str, other: str, reason: str | None, *, is_same: bool
) -> Ruled:
    """Makes a ruling, in place of any on the same two. Hold `membership.LOCK`."""
    one, other = _checked(connection, one), _checked(connection, other)
    if one == other:
        raise ConfigError(f"both sides are {one}: name two vessels")
    if hulls.is_imo(one) and hulls.is_imo(other):
        raise ConfigError("give at least one vessel id. `ebisu vessel IMO` shows them.")
    for ruling_id, ruled in hull_members.rulings(connection).items():
        if {ruled.one, ruled.other} == {one, other}:
            withdraw(connection, ruling_id)
    broken = _broken(connection)
    values = {"one": one, "other": other, "is_same": is_same, "reason": reason}
    connection.execute(insert(table_of(Ruling)).values(**values, created_at=now()))
    membership.after_ruling(connection, [one, other])
    upkeep.after_ruling(connection)
    if _broken(connection) - broken:
        raise ConfigError(
            f"that contradicts your earlier rulings on {one} and {other}, or on their hulls. "
            "`ebisu rulings` lists them, and `ebisu rulings --remove N` takes one back."
        )
    return made(connection)[-1]


def withdraw(connection: Connection, ruling_id: int) -> None:
    ruled = hull_members.rulings(connection).get(ruling_id)
    if not ruled:
        raise ConfigError(f"there is no ruling {ruling_id}. See `ebisu rulings`.")
    table = table_of(Ruling)
    connection.execute(delete(table).where(table.c.ruling_id == ruling_id))
    membership.after_ruling(connection, [ruled.one, ruled.other])
    upkeep.after_ruling(connection)


def _broken(connection: Connection) -> set[int]:
    """The rulings that the hulls do not follow, since another overrides them."""
    found = hulls.rulings(connection)
    hull = hulls.hulls_of(connection, (side for r in found for side in (r["one"], r["other"])))
    return {r["ruling_id"] for r in found if r["is_same"] != (hull[r["one"]] == hull[r["other"]])}


def _checked(connection: Connection, given: str) -> str:
    """A valid IMO number, or the id that a known vessel goes by now."""
    given = given.strip()
    if hulls.is_vessel_id(given):
        vessel_id = surviving(connection, [given])[given]
        if not _described(connection, [int(vessel_id)]):
            raise ConfigError(f"there is no vessel {given}. `ebisu vessel NAME` shows vessel ids.")
        return vessel_id
    imo: str | None = identifiers.forms("imo", pl.Series([given])).item()
    if not imo:
        raise ConfigError(
            f"{given!r} is neither a vessel id nor a valid IMO number. "
            "`ebisu review` and `ebisu vessel NAME` show vessel ids."
        )
    return imo


def _described(connection: Connection, vessel_ids: Iterable[int]) -> dict[int, vessels.Brief]:
    found = vessels.with_ids(connection, vessel_ids)
    return {vessel_id: vessels.brief(vessel) for vessel_id, vessel in found.items()}
