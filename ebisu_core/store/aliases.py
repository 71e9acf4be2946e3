"""A vessel id that a backfill has retired leads to the id that took its place."""

import re
from collections.abc import Iterable

from sqlalchemy import Connection, text

from ebisu_core.store.dialects import dialect_of


def is_vessel_id(given: str) -> bool:
    return re.fullmatch("[1-9][0-9]{9,17}", given) is not None


def surviving(connection: Connection, references: Iterable[str]) -> dict[str, str]:
    """What each of these goes by now. All but aliases stay as they are, IMO numbers too."""
    now = {reference: reference for reference in references}
    if ids := ",".join(filter(is_vessel_id, now)):
        # A backfill can make an alias of an alias.
        query = f"""
            WITH RECURSIVE chain(given, vessel_id) AS (
                SELECT vessel_id, alias_of FROM retired_vessel_ids
                WHERE {dialect_of(connection).among_ids.format("vessel_id", ":ids")}
                    AND alias_of IS NOT NULL
                UNION SELECT c.given, r.alias_of FROM chain c
                JOIN retired_vessel_ids r ON r.vessel_id = c.vessel_id AND r.alias_of IS NOT NULL)
            SELECT given, vessel_id FROM chain c WHERE NOT EXISTS (
                SELECT 1 FROM retired_vessel_ids r
                WHERE r.vessel_id = c.vessel_id AND r.alias_of IS NOT NULL)"""
        now |= {str(old): str(new) for old, new in connection.execute(text(query), {"ids": ids})}
    return now
