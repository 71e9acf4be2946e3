"""Risk is triage: a score from 0 to 1 that says which changes to read first, and why."""

from collections.abc import Mapping, Sequence

HIGH = 0.5

#: Each rule's weight and reason. A score is the sum of the weights that apply, at most 1.
#: A reason has no colon, since that is where its facts begin.
RULES: dict[str, tuple[float, str]] = {
    "relisted": (0.9, "listed again on an IUU or sanctions list"),
    "listed": (0.8, "listed on an IUU or sanctions list"),
    "imo_changed": (0.7, "IMO number changed"),
    "maybe_listed": (0.5, "perhaps newly listed, as only listings tie it to its former name"),
    "renamed": (0.3, "renamed"),
    "reflagged": (0.3, "reflagged"),
    "returned": (0.2, "returned after removal"),
    "imo_dropped": (0.15, "IMO number no longer given"),
    "call_sign_changed": (0.15, "call sign changed under the same flag"),
    "mmsi_changed": (0.15, "MMSI changed under the same flag"),
    "owner_changed": (0.15, "owner changed"),
    "cross_listed": (0.1, "also listed by"),
    "operator_changed": (0.1, "operator changed"),
    "resized": (0.1, "length or tonnage changed by over a tenth"),
    "withdrawn": (0.1, "withdrawn by the source"),
    "delisted": (0.1, "taken off an IUU or sanctions list"),
    # These judge a hull's whole history, as do `listed` and `returned`.
    "formerly_listed": (0.5, "formerly on an IUU or sanctions list"),
    "new_identity": (0.5, "renamed and reflagged together"),
    "party_listed": (0.5, "has a party that is on a sanctions list"),
    "party_shared": (0.3, "shares a party with a listed hull"),
    "party_formerly": (0.1, "has a past tie to a listed party or hull"),
    "flag_hopping": (0.3, "three or more flags"),
    "repeated_renaming": (0.3, "three or more names"),
}
WEIGHTS = {rule: weight for rule, (weight, _) in RULES.items()}


def score(
    rules: list[str], weights: Mapping[str, float], facts: Mapping[str, Sequence[str]] | None = None
) -> tuple[float, list[str]]:
    """The score for these rules and its reasons, weightiest first.

    `weights` are the user's overrides. A rule's `facts` are named after its reason.
    """
    weight = {rule: weights.get(rule, WEIGHTS[rule]) for rule in rules}
    counted = sorted((rule for rule in rules if weight[rule]), key=lambda rule: -weight[rule])
    named = {rule: f": {', '.join(given)}" for rule, given in (facts or {}).items() if given}
    reasons = [RULES[rule][1] + named.get(rule, "") for rule in counted]
    return round(min(1.0, sum(weight.values())), 2), reasons
