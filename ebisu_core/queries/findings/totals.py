"""How many identities the sources share. `status` asks this, so it needs no Polars."""

import json
from collections import Counter
from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple, TypedDict

from sqlalchemy import Connection, text

from ebisu_core.store import finding_table, views
from ebisu_core.store.dialects import dialect_of
from ebisu_core.store.tables import BLOCK

NAME = "totals"


class Totals(TypedDict):
    """Of the identities that have several current reports."""

    reports: int
    #: A number of origins, and how many identities have it.
    spread: list[tuple[int, int]]
    #: Two sources, and how many identities both report.
    overlaps: list[tuple[str, str, int]]


class Reporters(NamedTuple):
    """Who reports an identity."""

    reports: int
    sources: list[str]
    #: Sources of one origin confirm as one.
    origins: int


def current(connection: Connection) -> Totals:
    if stored := finding_table.read(connection, NAME):
        totals: Totals = json.loads(stored)
        return totals
    source_ids = dialect_of(connection).json_list.format(f"report_id / {BLOCK}")
    query = f"""
        SELECT source_ids, count(*) FROM (
            SELECT CAST({source_ids} AS text) AS source_ids FROM report_fields f
            WHERE vessel_key_hash IS NOT NULL AND {views.is_current("f")} AND name_key IN (
                SELECT name_key FROM report_fields WHERE name_key IS NOT NULL
                GROUP BY name_key HAVING count(*) > 1)
            GROUP BY {views.identity_of("f")} HAVING count(*) > 1) identities
        GROUP BY source_ids"""
    return of(connection, dict(connection.execute(text(query)).all()))


def of(connection: Connection, identities: dict[str, int]) -> Totals:
    """From how many `identities` have each JSON array of the sources of their reports."""
    reports, spread, pairs = 0, Counter[int](), Counter[tuple[str, str]]()
    for source_ids, who in reporters(connection, identities).items():
        count = identities[source_ids]
        reports += count * who.reports
        spread[who.origins] += count
        for pair in combinations(who.sources, 2):
            pairs[pair] += count
    overlaps = [(*pair, count) for pair, count in sorted(pairs.items())]
    return Totals(reports=reports, spread=sorted(spread.items()), overlaps=overlaps)


def reporters(connection: Connection, source_ids: Iterable[str]) -> dict[str, Reporters]:
    found = connection.execute(text("SELECT source_id, name, origin FROM original_sources_vessels"))
    names, origins = {}, {}
    for source_id, name, origin in found:
        names[source_id], origins[source_id] = name, origin

    def read(ids: list[int]) -> Reporters:
        return Reporters(len(ids), sorted({names[i] for i in ids}), len({origins[i] for i in ids}))

    return {ids: read(json.loads(ids)) for ids in source_ids}
