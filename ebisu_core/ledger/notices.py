"""Drift: what a batch says once, instead of as a change to every vessel."""

from collections.abc import Iterable

import polars as pl

from ebisu_core.ledger import Ledger, layouts, reports
from ebisu_core.store.tables import LayoutRow, Record
from ebisu_core.text import count, fold
from ebisu_core.vessels.changes import Judge

_SAMPLE = 20


def about(
    ledger: Ledger,
    record: Record,
    previous: Record | None,
    judge: Judge,
    reworded: pl.DataFrame,
    vessels: int,
) -> list[str]:
    """`reworded` pairs an old and a new report for each vessel that changed only in its cells."""
    new = ledger.session.get_one(LayoutRow, record.layout_id)
    notices = []
    if previous is None:
        declared = layouts.fitted(ledger.binding, new).declared.fields
        if absent := [name for name in new.unsupplied if name in declared]:
            notices.append(f"the file has no column for {_few(absent)}")
    elif previous.layout_id != record.layout_id:
        notices += _layout_drift(ledger.session.get_one(LayoutRow, previous.layout_id), new)
    elif len(reworded) > max(vessels / 2, 2) and (columns := _restless(ledger, new, reworded)):
        notices.append(
            f"{_few(columns)} changed in most rows, and no vessel with it: "
            "if that happens in every download, list it under `volatile`"
        )
    return notices + [
        f"{field} is in another scheme for {count(number, 'vessel')}, so it was not compared"
        for field, number in sorted(judge.incomparable.items())
    ]


def _layout_drift(old: LayoutRow, new: LayoutRow) -> list[str]:
    def lacking(headers: list[str], others: list[str]) -> list[str]:
        known = set(map(fold, others))
        return [header for header in headers if fold(header) not in known]

    parts = {
        "new columns": lacking(new.headers, old.headers),
        "columns gone": lacking(old.headers, new.headers),
        "not compared, as only one version has them": sorted({*old.unsupplied} ^ {*new.unsupplied}),
    }
    said = [f"{what}: {_few(names)}" for what, names in parts.items() if names]
    return [f"the layout changed; {'; '.join(said)}"] if said else []


def _restless(ledger: Ledger, layout: LayoutRow, reworded: pl.DataFrame) -> list[str]:
    """The columns that differ in every one of a few reworded rows."""
    sample = reworded.sort("old_id").head(_SAMPLE)
    sides = []
    for side in ("old_id", "new_id"):
        rows = {row[0]: row[1:] for row in reports.cells(ledger, layout, sample[side]).rows()}
        sides.append([rows.get(report_id) for report_id in sample[side]])
    pairs = [(old, new) for old, new in zip(*sides, strict=True) if old and new]
    return [
        header
        for place, header in enumerate(layout.headers)
        if pairs and all(old[place] != new[place] for old, new in pairs)
    ]


def _few(names: Iterable[str], most: int = 6) -> str:
    quoted = list(map(repr, names))
    return ", ".join(quoted[:most]) + (f" and {len(quoted) - most} more" if quoted[most:] else "")
