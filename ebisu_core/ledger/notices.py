"""What a batch says once, instead of as a change to every vessel."""

import json
from collections.abc import Callable, Iterable

import polars as pl

from ebisu_core.entities import Entity
from ebisu_core.ledger import Ledger, keys, reports
from ebisu_core.ledger.comparing import Compared
from ebisu_core.store.tables import LayoutRow, Record
from ebisu_core.text import count, fold

_SAMPLE = 20


def of_layout(
    ledger: Ledger,
    record: Record,
    previous: Record | None,
    reworded: pl.DataFrame,
    vessels: int,
) -> list[str]:
    """`reworded` pairs an old and a new report for each vessel that changed only in its cells."""
    new = ledger.session.get_one(LayoutRow, record.layout_id)
    notices = []
    if previous is None:
        if absent := [name for name in new.unsupplied if name in new.bindings]:
            notices.append(f"the file has no column for {_few(absent)}")
    elif previous.layout_id != record.layout_id:
        notices += _changed_columns(ledger.session.get_one(LayoutRow, previous.layout_id), new)
    elif len(reworded) > max(vessels / 2, 2) and (
        columns := _always_changing(ledger, new, reworded)
    ):
        notices.append(
            f"{_few(columns)} changed in most rows, and no {ledger.profile.entity.singular} "
            "with it: if that happens in every download, list it under `volatile`"
        )
    return notices


def of_comparison(compared: Compared) -> list[str]:
    incomparable = [
        f"{field} is in another scheme for {count(number, 'vessel')}, so it was not compared"
        for field, number in sorted(compared.incomparable.items())
    ]
    return incomparable + [
        f"{count(number, 'vessel')}{f' flagged {flag}' if flag else ''} changed in length or "
        "tonnage at once: the fleet seems to have been remeasured, so that adds no risk"
        for flag, number in sorted(compared.remeasured.items())
    ]


def of_shared_keys(shared: pl.DataFrame) -> list[str]:
    """`shared` has a `key` and an `imo` for each vessel whose key another has too."""
    clashes = shared.drop_nulls().sort("key", "imo").group_by("key", maintain_order=True).agg("imo")
    named = [
        f"{key.replace(':', ' ', 1)} ({_few(numbers, str)})" for key, numbers in clashes.iter_rows()
    ]
    if not named:
        return []
    return [f"several IMO numbers under one id, each kept as a vessel: {_few(named, str)}"]


def of_idle_removals(entity: Entity, number: int) -> list[str]:
    why = f"its key fits no one {entity.singular} in the list, or this file also lists that one"
    return [f"{count(number, 'removal')} did nothing: {why}"] if number else []


def of_hidden_rows(entity: Entity, listed: pl.DataFrame) -> list[str]:
    if (hidden := keys.hidden(entity, listed)).is_empty():
        return []
    shared = _few(hidden.unique(maintain_order=True), str)
    return [f"rows that differ share a key, and only one of each is tracked: {shared}"]


def _changed_columns(old: LayoutRow, new: LayoutRow) -> list[str]:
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


def _always_changing(ledger: Ledger, layout: LayoutRow, reworded: pl.DataFrame) -> list[str]:
    """The columns that differ in every one of a few reworded rows."""
    sample = reworded.sort("old_id").head(_SAMPLE)
    sides = []
    for side in ("old_id", "new_id"):
        rows = {
            at: json.loads(cells)
            for at, cells in reports.cells(ledger, layout, sample[side]).rows()
        }
        sides.append([rows.get(report_id) for report_id in sample[side]])
    pairs = [(old, new) for old, new in zip(*sides, strict=True) if old and new]
    return [
        header
        for place, header in enumerate(layout.headers)
        if pairs and all(old[place] != new[place] for old, new in pairs)
    ]


def _few(names: Iterable[str], show: Callable[[str], str] = repr, most: int = 6) -> str:
    shown = list(map(show, names))
    return ", ".join(shown[:most]) + (f" and {len(shown) - most} more" if shown[most:] else "")
