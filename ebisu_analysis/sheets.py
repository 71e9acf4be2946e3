"""Answers as flat tables, for `formats` to write."""

from collections.abc import Iterable, Iterator, Sequence

import polars as pl

from ebisu_core.queries.reports import EVIDENCE
from ebisu_core.queries.rows import Row
from ebisu_core.vessels.distinct import to_json

_WHO = ("name", "imo", "flag", "call_sign")


def frame(found: Iterable[Row], columns: Sequence[str]) -> pl.DataFrame:
    cells = [[_cell(row.get(column)) for column in columns] for row in found]
    table = pl.DataFrame(cells, list(columns), orient="row", infer_schema_length=None)
    return table.cast({pl.Null: pl.String})


def changes(found: Iterable[Row]) -> pl.DataFrame:
    columns = ("as_of", "source", "change_type", "vessel_id", "name", "imo", "flag")
    return frame(found, (*columns, "risk_score", "risk_reasons", "changed_fields", *EVIDENCE[2:]))


def conflicts(found: Iterable[Row]) -> pl.DataFrame:
    """A line for each entry. Those of one conflict share its number."""
    lines = (
        {"conflict": number} | conflict | entry
        for number, conflict in enumerate(found, 1)
        for entry in conflict["entries"]
    )
    return frame(lines, ("conflict", "kind", "description", *_WHO, *EVIDENCE))


def hits(found: Iterable[Row]) -> pl.DataFrame:
    """A line for each pair of a listing and another list's entry. Leads have the same shape."""
    side = (*_WHO, "state", "in_force_until", *EVIDENCE)
    lines = (
        {"matched_on": ["IMO"]} | _prefixed("listed", listed) | other
        for hit in found
        for listed in hit["listed_on"]
        for other in hit["also_on"]
    )
    return frame(lines, ("matched_on", *(f"listed_{column}" for column in side), *side))


def fleet(answers: Iterable[Row]) -> pl.DataFrame:
    """A line for each row of the user's file."""
    cited = ("listed_on", "leads", "authorised", "also_on", "candidates")
    lines = (
        answer | _prefixed("given", answer["given"]) | {k: list(_cite(answer[k])) for k in cited}
        for answer in answers
    )
    return frame(
        lines,
        (
            *("row", *(f"given_{column}" for column in _WHO), "match", "listed", *_WHO[:3], *cited),
            *("confirmation_count", "risk_score", "risk_reasons", "problems", "caveats"),
        ),
    )


def _cite(entries: list[Row]) -> Iterator[str]:
    for entry in entries:
        until = f" until {entry['in_force_until']}" if entry["in_force_until"] else ""
        alike = "".join(f", same {what} {value}" for what, value in entry.get("shared", {}).items())
        number = f" (IMO {entry['imo']})" if entry["imo"] and alike else ""
        yield (
            f"{entry['source']}: {entry['name'] or 'no name'}{number}, "
            f"{entry['state']}{until}{alike} "
            f"({entry['data_date']}, {entry['file_name']} row {entry['row']})"
        )


def _prefixed(prefix: str, row: Row) -> Row:
    return {f"{prefix}_{column}": value for column, value in row.items()}


def _cell(value: object) -> object:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "; ".join(value) or None
    return to_json(value) if isinstance(value, list | dict) else value
