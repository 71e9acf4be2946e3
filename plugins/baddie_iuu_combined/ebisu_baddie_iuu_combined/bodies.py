"""Each body has a column of periods, with a `Reason` after it. Bodies come, go and move."""

import json
import re
from collections.abc import Sequence
from itertools import pairwise

import polars as pl

from ebisu_core import File, FileLayout, Refused, Source, read_table

from . import cells

_REASON = re.compile(r"\W*reason\W*\d*\W*", re.IGNORECASE)
_PERIOD = r"^\s*\d{4}.*\p{Dash}"


def read_with_reasons(file: File, source: Source, bodies: Sequence[str]) -> pl.DataFrame:
    """The table, with each `Reason` named after its body."""
    table = read_table(
        file.data,
        expected=["CurrentlyListed", "RFMOName", *bodies],
        encoding=source.settings.encoding,
        sheet=source.settings.sheet,
    )
    known = [name for name in table.columns if name.strip().upper() in bodies]
    body_of = {name: body for body, name in pairwise(table.columns) if _REASON.fullmatch(name)}
    for reason, body in body_of.items():
        if not _belong_together(table, body, reason, known):
            raise Refused(
                f"the column {reason!r} has been moved away from its body. Each Reason must follow "
                "its body's column, as in the published file"
            )
    return table.rename({reason: f"{body} Reason" for reason, body in body_of.items()})


def _belong_together(table: pl.DataFrame, body: str, reason: str, known: list[str]) -> bool:
    """Reasons stand in the rows that their body lists, so no other body fits them better."""
    explained = table.filter(pl.col(reason).str.contains(r"\w"))

    def periods(name: str) -> int:
        return int(explained[name].cast(pl.String).str.contains(_PERIOD).sum())

    return periods(body) >= max(map(periods, known), default=0)


def with_new_bodies(fields: pl.DataFrame, rows: pl.DataFrame, layout: FileLayout) -> pl.DataFrame:
    """Adds the listings of any body that the column map does not know yet."""
    new = [body for body in layout.unused if f"{body} Reason" in layout.headers]
    if not new:
        return fields
    listings = [
        [*json.loads(known or "[]"), *(_listing(row, body) for body in new if row[body])]
        for known, row in zip(fields["listings"], rows.iter_rows(named=True), strict=True)
    ]
    return fields.with_columns(listings=pl.Series(map(json.dumps, listings)))


def _listing(row: dict[str, str], body: str) -> dict[str, str]:
    start, end = cells.start(row[body]), cells.end(row[body])
    return {"body": body, "from": start, "to": end, "reason": row[f"{body} Reason"]}
