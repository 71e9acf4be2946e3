"""Finds the fleets whose vessels were all resized at once, which says nothing about any one."""

from collections import defaultdict

import polars as pl
from sqlalchemy import Connection

from ebisu_core.ledger import states
from ebisu_core.vessels import risk

#: A fleet was remeasured if at least this many of its vessels were resized, and this share.
_LEAST, _SHARE = 10, 0.2


def fleets(
    connection: Connection, changes: pl.DataFrame, present: pl.DataFrame
) -> dict[str | None, pl.DataFrame]:
    """The resized vessels of each remeasured fleet: a flag's, or under None the whole list's."""
    is_resized = pl.col("risk_reasons").str.contains(risk.RULES["resized"][1], literal=True)
    resized = changes.filter(is_resized, change_type="UPDATED")
    resized = resized.select("vessel_id", report_id="current_report_id")
    if len(resized) < _LEAST:
        return {}
    found = _by_flag(connection, resized, present)
    others = len(resized) - sum(map(len, found.values()))
    is_whole_list = others >= max(_LEAST, _SHARE * present["vessel_id"].n_unique())
    return {None: resized} if is_whole_list else found


def _by_flag(
    connection: Connection, resized: pl.DataFrame, present: pl.DataFrame
) -> dict[str | None, pl.DataFrame]:
    flagged = states.with_flags(connection, resized).group_by("flag")
    found = {flag: vessels for (flag,), vessels in flagged if flag and len(vessels) >= _LEAST}
    # A large list is read only until each of these fleets has proved too large.
    fleet: dict[str, set[int]] = defaultdict(set)
    for part in present.iter_slices(states.CHUNK):
        if not found:
            break
        for (flag,), vessels in states.with_flags(connection, part).group_by("flag"):
            fleet[flag].update(vessels["vessel_id"])
        found = {flag: few for flag, few in found.items() if len(few) >= _SHARE * len(fleet[flag])}
    return found
