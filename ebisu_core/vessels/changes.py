"""Turns the vessels that a batch touched into NEW, UPDATED and REMOVED, with their risk."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from ebisu_core.vessels import risk
from ebisu_core.vessels.comparison import State, differences
from ebisu_core.vessels.distinct import to_json
from ebisu_core.vessels.merging import merge_reports
from ebisu_core.vessels.validation import SCHEMA

CHANGES = pl.Schema(
    {
        "vessel_id": pl.Int64,
        "change_type": pl.String,
        "changed_fields": pl.String,
        "previous_report_id": pl.Int64,
        "current_report_id": pl.Int64,
        "related_vessel_id": pl.Int64,
        "is_returning": pl.Boolean,
        "risk_score": pl.Float64,
        "risk_reasons": pl.String,
    }
)


@dataclass
class ChangeFinder:
    """Compares vessels for one source."""

    #: The tracked fields that each layout lacks.
    unsupplied: Mapping[int, Collection[str]]
    baddie: bool
    weights: Mapping[str, float]
    #: How often each field went uncompared because its scheme had changed.
    incomparable: Counter[str] = field(default_factory=Counter)

    def changes(
        self, before: pl.DataFrame, after: pl.DataFrame, earlier: pl.DataFrame
    ) -> pl.DataFrame:
        """One row per changed vessel. Each frame holds reports, with a `vessel_id`.

        `earlier` holds what is known of new vessels' past: under `former_id`, their own last
        reports if they return, or else those of another vessel with their IMO number.
        """
        old, new, past = map(merge_reports, (before, after, earlier))
        alike = old.join(new, on=["vessel_id", *SCHEMA], how="semi", nulls_equal=True)["vessel_id"]
        differing = ~pl.col("vessel_id").is_in(alike.implode())
        rows = self._rows(*(_by_vessel(frame.filter(differing)) for frame in (old, new, past)))
        return pl.DataFrame(list(rows), CHANGES, orient="row")

    def _rows(
        self, old: dict[int, State], new: dict[int, State], past: dict[int, State]
    ) -> Iterator[tuple[Any, ...]]:
        for vessel_id in sorted(old.keys() | new.keys()):
            before, after = old.get(vessel_id) or past.get(vessel_id), new.get(vessel_id)
            changed = self._changed(before, after) if before and after else {}
            kind = "NEW" if vessel_id not in old else "UPDATED" if after else "REMOVED"
            if kind == "UPDATED" and not changed:
                continue
            former_id = before.get("former_id") if before else None
            returning = former_id == vessel_id
            latest = after or old[vessel_id]
            rules = risk.rules_for(
                kind,
                changed,
                baddie=self.baddie,
                withdrawn=latest["status"] == "withdrawn",
                returning=returning,
            )
            score, reasons = risk.score(list(rules), self.weights)
            yield (
                vessel_id,
                kind,
                to_json(changed),
                before and before["report_id"],
                after and after["report_id"],
                None if returning else former_id,
                returning,
                score,
                to_json(reasons),
            )

    def _changed(self, before: State, after: State) -> dict[str, list[Any]]:
        unsupplied = {*self.unsupplied[before["layout_id"]], *self.unsupplied[after["layout_id"]]}
        changed, incomparable = differences(before, after, unsupplied)
        self.incomparable.update(incomparable)
        return changed


Judge = ChangeFinder


def _by_vessel(vessels: pl.DataFrame) -> dict[int, State]:
    return {row["vessel_id"]: row for row in vessels.iter_rows(named=True)}
