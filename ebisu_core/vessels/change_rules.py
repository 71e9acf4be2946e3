"""Which of the rules in `risk` a change meets. It sees one source only, as the log does."""

import json
from collections.abc import Iterator

import polars as pl

from ebisu_core.vessels.comparison import Changed, State, without_padding
from ebisu_core.vessels.names import name_key
from ebisu_core.vessels.parties import share_a_party

#: Rules, each with the facts that its reason names.
Met = dict[str, list[str]]

_IDENTIFIERS = ("identifier", "registry_id", "imo", "call_sign", "mmsi", "registration")


def met(
    before: State | None, after: State | None, changed: Changed, returning: bool, *, baddie: bool
) -> Met:
    """A state is None where a version lacks the vessel."""
    if baddie:
        standing = of_listing(before, after, changed, returning=returning)
    else:
        standing = of_registration(after, changed, returning=returning)
    return standing | {rule: [] for rule in of_fields(changed)}


def of_fields(changed: Changed) -> Iterator[str]:
    """The rules for what the vessel is called, who has it and how large it is."""
    replaced = {field: values for field, values in changed.items() if None not in values}
    if "imo" in replaced:
        yield "imo_changed"
    elif "imo" in changed and changed["imo"][1] is None:
        yield "imo_dropped"
    if "name" in replaced:
        yield "renamed"
    # A new flag state issues a new call sign and MMSI: that is one event, not three.
    if "flag" in replaced:
        yield "reflagged"
    else:
        yield from (f"{field}_changed" for field in ("call_sign", "mmsi") if field in replaced)

    sold = "owner" in replaced and not share_a_party(*replaced["owner"])
    if sold:
        yield "owner_changed"
    if "operator" in replaced:
        former, operator = replaced["operator"]
        # A buyer who also operates the vessel is one event.
        expected = [former, replaced["owner"][1]] if sold else [former]
        if not any(share_a_party(operator, party) for party in expected):
            yield "operator_changed"

    sizes = (replaced[field] for field in ("length_m", "gross_tonnage") if field in replaced)
    if any(abs(new - old) > old / 10 for old, new in sizes):
        yield "resized"


def of_registration(after: State | None, changed: Changed, *, returning: bool) -> Met:
    """The rules for a vessel's standing on any list but a BADDIE one."""
    if returning:
        return {"returned": []}
    return {"withdrawn": []} if after and _is_withdrawn(after) and "status" in changed else {}


def of_listing(
    before: State | None, after: State | None, changed: Changed, *, returning: bool
) -> Met:
    """The rules for its standing on a BADDIE list."""
    if not after:
        return {"delisted": []} if before and not _is_withdrawn(before) else {}
    if not before:
        return {} if _is_withdrawn(after) else {"relisted" if returning else "listed": []}
    met: Met = {}
    if "name" in changed and _is_listed(after) and not _is_surely_one(before, after):
        met["maybe_listed"] = []
    if "status" in changed and _is_withdrawn(before) != _is_withdrawn(after):
        met["delisted" if _is_withdrawn(after) else "relisted"] = []
    elif "listings" in changed and _is_listed(before) != _is_listed(after):
        met["relisted" if _is_listed(after) else "delisted"] = []
    elif "listings" in changed and _is_listed(after):
        bodies = sorted(_bodies(after) - _bodies(before) - {""})
        met |= {"cross_listed": bodies} if bodies else {}
    return met


def _is_withdrawn(state: State) -> bool:
    return bool(state["status"] == "withdrawn")


def _is_listed(state: State) -> bool:
    return not _is_withdrawn(state) and (not state["listings"] or bool(_bodies(state)))


def _bodies(state: State) -> set[str]:
    """Those whose listings had not ended by the date of the state's version."""
    listings = json.loads(state["listings"] or "[]")
    return {each["body"] or "" for each in listings if (each["to"] or "9999") >= state["day"]}


def _is_surely_one(before: State, after: State) -> bool:
    """Whether two states have an identifier, or a present or former name, in common."""
    if any(before[field] and before[field] == after[field] for field in _IDENTIFIERS):
        return True
    given = (
        [state["name"], *json.loads(state["previous_names"] or "[]")] for state in (before, after)
    )
    keys = (name_key(pl.Series(names, dtype=pl.String)).drop_nulls() for names in given)
    return bool(set.intersection(*(set(map(without_padding, side)) for side in keys)))
