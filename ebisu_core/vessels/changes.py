"""Turns the vessels that a batch touched into NEW, UPDATED and REMOVED, with their risk."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import NamedTuple

import polars as pl

from ebisu_core.vessels import risk
from ebisu_core.vessels.change_rules import Met
from ebisu_core.vessels.comparison import Changed, State
from ebisu_core.vessels.distinct import to_json
from ebisu_core.vessels.merging import merge_reports
from ebisu_core.vessels.validation import SCHEMA

#: For vessels, these are `comparison.differences` and `change_rules.met`.
Differences = Callable[[State, State, Collection[str]], tuple[Changed, list[str]]]
Rules = Callable[[State | None, State | None, Changed, bool], Met]


class _Change(NamedTuple):
    vessel_id: int
    change_type: str
    changed_fields: str
    previous_report_id: int | None
    current_report_id: int | None
    related_vessel_id: int | None
    is_returning: bool
    risk_score: float
    risk_reasons: str


CHANGES = pl.DataFrame([_Change(0, "", "", 0, 0, 0, False, 0.0, "")]).schema


@dataclass
class ChangeFinder:
    """Compares vessels for one source."""

    #: The tracked fields that each layout lacks.
    unsupplied: Mapping[int, Set[str]]
    differences: Differences
    rules: Rules
    weights: Mapping[str, float]
    #: How often each field went uncompared because its scheme had changed.
    incomparable: Counter[str] = field(default_factory=Counter)
    #: How many changes met each rule, whatever its weight.
    met: Counter[str] = field(default_factory=Counter)

    def changes(
        self,
        before: pl.DataFrame,
        after: pl.DataFrame,
        earlier: pl.DataFrame,
        older: Sequence[pl.DataFrame] = (),
    ) -> pl.DataFrame:
        """One row per changed vessel.

        Each frame holds reports, with a `vessel_id`, a `layout_id` and the `day` of their version.
        `earlier` holds what is known of new vessels' past: under `former_id`, their own last
        reports if they return, or else those of another vessel with their IMO number.
        `older` has a frame per layout, of the last reports in it, with the moment `until`.
        """
        old, new, past = map(merge_reports, (before, after, earlier))
        alike = old.join(new, on=["vessel_id", *SCHEMA], how="semi", nulls_equal=True)["vessel_id"]
        differing = ~pl.col("vessel_id").is_in(alike.implode())
        olds, news, pasts, *by_layout = (
            {row["vessel_id"]: row for row in frame.filter(differing).iter_rows(named=True)}
            for frame in (old, new, past, *map(merge_reports, older))
        )
        found = []
        for vessel_id in sorted(olds.keys() | news.keys()):
            last, state = olds.get(vessel_id) or pasts.get(vessel_id), news.get(vessel_id)
            kind = "NEW" if vessel_id not in olds else "UPDATED" if state else "REMOVED"
            recalled = [states[vessel_id] for states in by_layout if vessel_id in states]
            changed = self._changed(last, state, recalled) if last and state else {}
            if changed or kind != "UPDATED":
                found.append(self._scored(vessel_id, kind, last, state, changed))
        return pl.DataFrame(found, CHANGES, orient="row")

    def _changed(self, before: State, after: State, older: Sequence[State]) -> Changed:
        """A field that `before` had no column for is compared with the last state that had one."""
        lacking = self.unsupplied[before["layout_id"]]
        changed, incomparable = self.differences(
            before, after, lacking | self.unsupplied[after["layout_id"]]
        )
        self.incomparable.update(incomparable)
        for state in sorted(older, key=lambda state: -state["until"]):
            found, _ = self.differences(state, after, self.unsupplied[after["layout_id"]])
            given = lacking - self.unsupplied[state["layout_id"]]
            changed |= {name: values for name, values in found.items() if name in given}
            lacking = lacking - given
        return changed

    def _scored(
        self, vessel_id: int, kind: str, before: State | None, after: State | None, changed: Changed
    ) -> _Change:
        former_id = before.get("former_id") if before else None
        returning = former_id == vessel_id
        met = self.rules(None if kind == "NEW" else before, after, changed, returning)
        self.met.update(met.keys())
        score, reasons = risk.score(list(met), self.weights, met)
        return _Change(
            vessel_id,
            kind,
            to_json(changed),
            before["report_id"] if before else None,
            after["report_id"] if after else None,
            None if returning else former_id,
            returning,
            score,
            to_json(reasons),
        )
