"""After a replay, brings the hulls and the findings in step with the source's spans."""

import polars as pl

from ebisu_core.history.pairing import occurs_in
from ebisu_core.ledger import Ledger, keys
from ebisu_core.queries.findings import upkeep
from ebisu_core.store import membership
from ebisu_core.store.touched import Touched


def update(ledger: Ledger, moment: int, before: pl.DataFrame) -> None:
    """From its spans `before` the replay."""
    touched = Touched.by_replay(ledger.block, moment, before, ledger.spans)
    theirs = ledger.spans.filter(occurs_in("vessel_id", touched.vessel_ids))
    reports = keys.load(ledger)
    places = reports["report_id"].search_sorted(theirs["report_id"])
    numbered = theirs.with_columns(reports["imo"].gather(places))
    ledger.rewritten["hulls"] += membership.update(ledger.connection, touched, numbered)
    _findings(ledger, touched)


def rebuild(ledger: Ledger) -> None:
    """A source that came out as it was adds nothing to what an earlier one's rebuild derived."""
    is_news = bool(ledger.rewritten.total()) or not ledger.sweep.has_derived_all
    derive = membership.rebuild if is_news else membership.place
    ledger.rewritten["hulls"] += derive(ledger.connection, ledger.block)
    # Findings rest on its settings too, such as its origin.
    if is_news or ledger.rewritten["hulls"] or ledger.has_new_rules:
        _findings(ledger, None)
    ledger.has_derived_all = True


def _findings(ledger: Ledger, touched: Touched | None) -> None:
    postpones = ledger.sweep.postpones_findings
    ledger.rewritten["findings"] += upkeep.after_replay(
        ledger.connection, touched, postpones=postpones
    )
