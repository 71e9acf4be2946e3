"""Changes as a flat table, to hand on. So it withholds the values of personal fields."""

from collections.abc import Iterable, Iterator

import polars as pl
from sqlalchemy import Connection

from ebisu_core.queries.changes import Change, CitedChange, with_evidence
from ebisu_core.slicing import in_parts
from ebisu_core.vessels.distinct import to_json
from ebisu_core.vessels.personal import WITHHELD, is_personal

_COLUMNS = pl.Schema(
    {
        **dict.fromkeys(("as_of", "source", "change_type"), pl.String()),
        "vessel_id": pl.Int64(),
        **dict.fromkeys(("name", "imo", "flag"), pl.String()),
        "risk_score": pl.Float64(),
        **dict.fromkeys(("risk_reasons", "changed_fields", "file_name"), pl.String()),
        "row": pl.Int64(),
    }
)
_PART = 10_000


def frame(changes: Iterable[CitedChange]) -> pl.DataFrame:
    return pl.DataFrame(list(map(_line, changes)), _COLUMNS)


def frames(connection: Connection, changes: Iterable[Change]) -> Iterator[pl.DataFrame]:
    """In their order, with the file and row of each. The first frame is empty."""
    yield frame([])
    for part in in_parts((change["change_id"] for change in changes), _PART):
        cited = with_evidence(connection, part)
        yield frame(cited[change_id] for change_id in part)


def _line(change: CitedChange) -> dict[str, object]:
    shown = {
        name: [WITHHELD, WITHHELD] if is_personal(name) else values
        for name, values in change["changed_fields"].items()
    }
    reasons = "; ".join(change["risk_reasons"]) or None
    return {**change, "risk_reasons": reasons, "changed_fields": to_json(shown)}
