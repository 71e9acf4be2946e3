"""Risk is triage: a score from 0 to 1 that says which changes to read first, and why."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

HIGH = 0.5

#: Each rule's weight and reason. A score is the sum of the weights that apply, at most 1.
RULES: dict[str, tuple[float, str]] = {
    "relisted": (0.9, "listed again on an IUU or sanctions list"),
    "listed": (0.8, "listed on an IUU or sanctions list"),
    "imo_changed": (0.7, "IMO number changed"),
    "renamed": (0.3, "renamed"),
    "reflagged": (0.3, "reflagged"),
    "returned": (0.2, "returned after removal"),
    "imo_dropped": (0.15, "IMO number no longer given"),
    "call_sign_changed": (0.15, "call sign changed under the same flag"),
    "mmsi_changed": (0.15, "MMSI changed under the same flag"),
    "owner_changed": (0.15, "owner changed"),
    "operator_changed": (0.1, "operator changed"),
    "resized": (0.1, "length or tonnage changed by over a tenth"),
    "withdrawn": (0.1, "withdrawn by the source"),
    "delisted": (0.1, "taken off an IUU or sanctions list"),
    # These judge a hull's whole history, as do `listed` and `returned`.
    "formerly_listed": (0.5, "formerly on an IUU or sanctions list"),
    "new_identity": (0.5, "renamed and reflagged together"),
    "flag_hopping": (0.3, "three or more flags"),
    "repeated_renaming": (0.3, "three or more names"),
}
WEIGHTS = {rule: weight for rule, (weight, _) in RULES.items()}

#: One new name or flag comes with an ordinary sale.
HABIT = 3

Changed = Mapping[str, list[Any]]


def score(
    rules: list[str], weights: Mapping[str, float], facts: Mapping[str, Sequence[str]] | None = None
) -> tuple[float, list[str]]:
    """The score for these rules and its reasons, weightiest first. `weights` are overrides."""
    weight = {rule: weights.get(rule, WEIGHTS[rule]) for rule in rules}
    counted = sorted((rule for rule in rules if weight[rule]), key=lambda rule: -weight[rule])
    reasons = [
        RULES[rule][1] + (f": {', '.join(facts[rule])}" if facts else "") for rule in counted
    ]
    return round(min(1.0, sum(weight.values())), 2), reasons


def history_rules(
    *,
    listed_by: Sequence[str],
    once_listed_by: Sequence[str],
    new_identities: Sequence[str],
    flags: Sequence[str],
    names: Sequence[str],
    returned_to: Sequence[str],
) -> dict[str, Sequence[str]]:
    """The rules that a whole history meets, each with the sources, flags or names that meet it."""
    facts = {
        "listed": listed_by,
        "formerly_listed": () if listed_by else once_listed_by,
        "new_identity": new_identities,
        "flag_hopping": flags if len(flags) >= HABIT else (),
        "repeated_renaming": names if len(names) >= HABIT else (),
        "returned": returned_to,
    }
    return {rule: met for rule, met in facts.items() if met}


def rules_for(
    change_type: str, changed: Changed, *, baddie: bool, withdrawn: bool, returning: bool
) -> Iterator[str]:
    """The rules that one change meets. `withdrawn` is the vessel's status, as last given."""

    def replaced(field: str) -> bool:
        return field in changed and None not in changed[field]

    if baddie:
        yield from _listing_rules(change_type, changed, withdrawn, returning)
    elif returning:
        yield "returned"
    elif withdrawn and "status" in changed:
        yield "withdrawn"

    if replaced("imo"):
        yield "imo_changed"
    elif "imo" in changed and changed["imo"][1] is None:
        yield "imo_dropped"
    if replaced("name"):
        yield "renamed"
    # A new flag state issues a new call sign and MMSI: that is one event, not three.
    if replaced("flag"):
        yield "reflagged"
    else:
        yield from (f"{field}_changed" for field in ("call_sign", "mmsi") if replaced(field))
    yield from (f"{field}_changed" for field in ("owner", "operator") if replaced(field))
    sizes = (changed[field] for field in ("length_m", "gross_tonnage") if replaced(field))
    if any(abs(new - old) > old / 10 for old, new in sizes):
        yield "resized"


def _listing_rules(
    change_type: str, changed: Changed, withdrawn: bool, returning: bool
) -> Iterator[str]:
    was_withdrawn = changed["status"][0] == "withdrawn" if "status" in changed else withdrawn
    before, after = (
        {listing["body"] for listing in listings or () if listing["to"] is None}
        for listings in changed.get("listings", (None, None))
    )
    if change_type == "REMOVED" or withdrawn:
        if change_type != "NEW" and not was_withdrawn:
            yield "delisted"
    elif returning or was_withdrawn:
        yield "relisted"
    elif change_type == "NEW" or after - before:
        yield "listed"
