"""Which changes are news, and each in a few words.

Of a vessel's values only its name, IMO number and flag are quoted. Any other cell, even an
owner's, may hold a person's address or identity number.
"""

from collections.abc import Iterator

from ebisu_analysis.assessments import Assessment
from ebisu_analysis.standing import NOT_LISTED, UNKNOWN
from ebisu_core.queries.changes import Change
from ebisu_core.text import count
from ebisu_core.vessels.risk import HIGH, RULES

#: Each field that is quoted, and the rule whose reason would only repeat it.
_QUOTED = {"name": "renamed", "imo": "imo_changed", "flag": "reflagged"}
_LABELS = {"imo": "IMO", "authorizations": "authorisations"}


def is_news(change: Change, hull: Assessment | None, *, on_baddie_list: bool) -> bool:
    """The more is held against a hull, the less has to happen to it.

    A hull against which nothing is held need not be assessed, unless it is new.
    """
    is_new = change["change_type"] == "NEW"
    if change["risk_score"] >= HIGH:
        return True
    if on_baddie_list:
        # Bodies copy each other's listings, so one more says little.
        is_scored = bool(_rules(change) - {"cross_listed"})
        return is_new or is_scored or not _QUOTED.keys().isdisjoint(change["changed_fields"])
    return is_suspect(hull) or bool(is_new and hull and hull["risk_score"] >= HIGH)


def is_suspect(hull: Assessment | None) -> bool:
    """`unknown` is the verdict on a listing in doubt, but also on any hull if no list is there."""
    if not hull:
        return False
    return hull["listed"] not in (NOT_LISTED, UNKNOWN) or "formerly_listed" in _rules(hull)


def is_listing(change: Change) -> bool:
    return not _rules(change).isdisjoint(["listed", "relisted", "maybe_listed"])


def _rules(row: Change | Assessment) -> set[str]:
    reasons = {reason.partition(":")[0] for reason in row["risk_reasons"]}
    return {rule for rule, (_, reason) in RULES.items() if reason in reasons}


def in_words(change: Change) -> str:
    return "; ".join(_clauses(change))


def _clauses(change: Change) -> Iterator[str]:
    fields, who = change["changed_fields"], change["name"] or "(no name)"
    if change["change_type"] != "UPDATED":
        verb = "added" if change["change_type"] == "NEW" else "removed"
        yield f"{verb} as {who}{f' ({flag})' if (flag := change['flag']) else ''}"
    for name in (name for name in _QUOTED if name in fields):
        old, new = (value or "(none)" for value in fields[name])
        yield f"{_LABELS.get(name, name)} {old} → {new}"
    repeated = {RULES[rule][1] for rule in _QUOTED.values()}
    yield from (reason for reason in change["risk_reasons"] if reason not in repeated)
    if change["is_weak"]:
        yield "matched by name only"
    if change["change_type"] == "UPDATED" and not change["risk_score"]:
        standing = [name for name in ("status", "authorizations", "listings") if name in fields]
        yield from (f"{_LABELS.get(name, name)} changed" for name in standing)
        if rest := fields.keys() - {*_QUOTED, *standing}:
            yield f"{count(len(rest), 'detail')} changed"
