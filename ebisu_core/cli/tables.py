"""The tables that several commands print."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ebisu_core.cli.output import Columns, Row, as_text
from ebisu_core.vessels.personal import is_personal

if TYPE_CHECKING:
    from ebisu_core.queries.batches import Problem
    from ebisu_core.queries.changes import Difference
    from ebisu_core.queries.confirmations import Confirmation


def percent(share: float | None, decimals: int = 0) -> str | None:
    return None if share is None else f"{share:.{decimals}%}"


def risk(row: Row) -> str:
    from ebisu_core.vessels.risk import HIGH

    score = row["risk_score"]
    return f"{score:g}{' high' if score >= HIGH else ''}" if score else ""


def what_changed(row: Difference) -> str:
    reasons = "; ".join(row["risk_reasons"])
    marks = ["matched by name only"] if row.get("is_weak") else []
    fields = (
        f"{name} changed" if is_personal(name) else f"{name}: {_shift(*values)}"
        for name, values in row["changed_fields"].items()
    )
    return "\n".join(filter(None, [reasons, *marks, *fields]))


def _shift(old: object, new: object) -> str:
    from ebisu_core.queries.changes import list_changes

    if isinstance(old, list) and isinstance(new, list):
        return ", ".join(f"{sign} {as_text(item)}" for sign, item in list_changes(old, new))
    return f"{as_text(old) or '(none)'} -> {as_text(new) or '(none)'}"


CHANGES: Columns[Difference] = {
    "date": "as_of",
    "source": "source",
    "change": "change_type",
    "name": "name",
    "IMO": "imo",
    "flag": "flag",
    "risk": risk,
    "what": what_changed,
}

CONFIRMATIONS: Columns[Confirmation] = {
    "name": "vessel_name",
    "IMO": "imo",
    "flag": "flag",
    "sources": "confirmation_count",
    "in force": "in_force_count",
    "confidence": lambda row: f"{row['confidence_score']:.1f} {row['confidence']}",
    "reported by": "confirming_source_names",
}

PROBLEMS: Columns[Problem] = {
    "source": "source",
    "file": "file_name",
    "row": "row",
    "name": "name",
    "field": "field",
    "value": "value",
    "problem": "reason",
}
