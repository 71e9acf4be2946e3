"""Which hull a row of a user's list is about, and which listed hulls it may be instead."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, product
from typing import Final, Literal

from ebisu_analysis import leads, matcher
from ebisu_analysis.archive import Archive
from ebisu_analysis.leads import Alike
from ebisu_analysis.likeness import FLAG, SIMILAR_NAME, Likeness, compare
from ebisu_analysis.marks import OWNER, Marks
from ebisu_core.queries.hulls import hulls_of

Match = Literal["found", "likely", "not found", "cannot be identified"]
FOUND: Final = "found"
LIKELY: Final = "likely"
NOT_FOUND: Final = "not found"
UNIDENTIFIED: Final = "cannot be identified"

#: A hull is likely if it fits as well as by name and flag, and so much better than any other.
_ENOUGH, _CLEARLY_BETTER = 6.0, 3.0


@dataclass
class Identified:
    match: Match
    hull_id: str | None = None
    #: For a row with no hull of its own, the hulls that it may be.
    candidates: Alike = field(default_factory=dict)
    #: The listed hulls that it may be.
    leads: Alike = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    #: The number that found the hull may be borrowed: the row has another hull's name, or neither
    #: a name nor a flag of this one.
    is_borrowed: bool = False


def each(
    archive: Archive, listed: matcher.Listed, pairs: leads.Pairs, rows: Sequence[Marks]
) -> list[Identified]:
    connection, known = archive.connection, dict(listed.marks)

    def learn(hull_ids: Iterable[str]) -> None:
        known.update(archive.marks(set(hull_ids) - known.keys()))

    given = {row.imo for row in rows if row.imo}
    learn(given)
    # A ruling can put an IMO number in a hull that goes by another.
    moved = {imo: h for imo, h in hulls_of(connection, given - known.keys()).items() if h != imo}
    rows = [replace(row, imo=moved[row.imo]) if row.imo in moved else row for row in rows]
    learn(moved.values())
    found = [Identified(FOUND, row.imo) for row in rows]
    unsettled = [
        place
        for place, row in enumerate(rows)
        if not (row.imo and row.imo in known) or _is_misnamed(row, known[row.imo])
    ]
    near = matcher.stored(connection, [rows[place] for place in unsettled])
    learn(chain.from_iterable(near))
    for place, stored in zip(unsettled, near, strict=True):
        candidates = {*stored, *listed.like(rows[place], is_typed=True)}
        found[place] = _identify(rows[place], candidates, known)

    hull_ids = {one.hull_id for one in found if one.hull_id}
    of_hull = {h: pairs.leads(h, known[h], listed.like(known[h]), listed.marks) for h in hull_ids}
    for row, one in zip(rows, found, strict=True):
        if one.hull_id:
            _add_leads(one, row, known[one.hull_id], listed, pairs)
            one.leads = {**one.leads, **of_hull[one.hull_id]}
        else:
            one.leads = _leads(row, listed, has_own_identity=bool(row.imo))
    return found


def _identify(row: Marks, near: set[str], known: Mapping[str, Marks]) -> Identified:
    """By the row's facts other than its IMO number, which leads nowhere or to another name."""
    codes = {code: mark for code, mark in row.codes.items() if code.kind != "IMO"}
    facts = row if codes == row.codes else replace(row, codes=codes)
    compared = {other: compare(facts, known[other], is_typed=True) for other in sorted(near)}
    fitting = {other: how for other, how in compared.items() if how.has_name or how.has_code}
    ranked = sorted(fitting, key=lambda other: -fitting[other].score)
    best = [h for h in ranked if fitting[h].score > fitting[ranked[0]].score - _CLEARLY_BETTER]
    best = best if best and fitting[best[0]].score >= _ENOUGH else []
    others = [_called(other, known[other]) for other in best if other != row.imo]
    misfit = [f"its other facts are those of {_some(others)}"] if others else []

    if row.imo and row.imo in known:
        problems = ["no list has this name for this IMO number", *misfit]
        is_borrowed = bool(others) and row.imo not in best
        return Identified(FOUND, row.imo, problems=problems, is_borrowed=is_borrowed)
    # An IMO number that no list has can still belong to a hull that they list without one.
    if len(best) == 1 and not (row.imo and known[best[0]].imo):
        return Identified(FOUND if _is_exact(fitting[best[0]]) else LIKELY, best[0])
    if row.imo:
        return Identified(NOT_FOUND, problems=misfit)
    candidates = {other: fitting[other] for other in ranked[: leads.MOST]}
    if best:
        return Identified(UNIDENTIFIED, None, candidates, problems=[f"it fits {_some(others)}"])
    is_whole = row.names and row.flags and any(code.kind == "call sign" for code in row.codes)
    needed = "a valid IMO number" + ", or name, flag and call sign" * (not is_whole)
    problems = [f"no hull fits it well enough: it needs {needed}"]
    problems += ["more hulls are like it than its candidates"] * (len(ranked) > leads.MOST)
    return Identified(NOT_FOUND if is_whole else UNIDENTIFIED, None, candidates, problems=problems)


def _add_leads(
    one: Identified, row: Marks, hull: Marks, listed: matcher.Listed, pairs: leads.Pairs
) -> None:
    """The leads from what the row says, and no source says of its hull."""
    names = {form: mark for form, mark in row.names.items() if form.key not in hull.name_keys}
    codes = {code: mark for code, mark in row.codes.items() if code not in hull.codes}
    if not (names or codes or row.owners):
        return
    rest = replace(row, names=names, codes=codes)
    is_foreign = _is_misnamed(row, hull) and not compare(rest, hull).has_name
    one.leads = {
        other: how
        for other, how in _leads(rest, listed, has_own_identity=not is_foreign).items()
        if other != one.hull_id
        and (how.has_name or how.has_code or not pairs.are_ruled_apart(one.hull_id, other))
    }
    is_reflagged = bool(row.flags and hull.flags) and row.flags.isdisjoint(hull.flags)
    is_anothers = any(how.has_name for how in one.leads.values())
    one.is_borrowed |= is_foreign and (is_anothers or is_reflagged)


def _leads(sought: Marks, listed: matcher.Listed, *, has_own_identity: bool) -> Alike:
    compared = (
        (other, compare(sought, listed.marks[other], is_typed=True))
        for other in listed.like(sought, is_typed=True)
    )
    return {
        other: how
        for other, how in compared
        if (OWNER in how.shared and _joins(sought, listed.marks[other]))
        or how.is_lead(has_own_identity=has_own_identity)
    }


def _joins(row: Marks, hull: Marks) -> bool:
    """Whether a party that they share is a lead by itself, as a common name is not."""
    pairs = (product(own, hull.parties.get(key, ())) for key, own in row.parties.items())
    return any(party.joins(other) for (party, _), (other, _) in chain.from_iterable(pairs))


def _is_misnamed(row: Marks, hull: Marks) -> bool:
    return bool(row.names) and row.name_keys.isdisjoint(hull.name_keys)


def _is_exact(how: Likeness) -> bool:
    is_named = how.has_name and SIMILAR_NAME not in how.shared
    return is_named and FLAG in how.shared and "call sign" in how.shared


def _called(hull_id: str, own: Marks) -> str:
    return f"IMO {hull_id}" if own.imo else f"id {hull_id}"


def _some(hulls: list[str]) -> str:
    shown = ", ".join(hulls[: leads.MOST]) + ", and more" * (len(hulls) > leads.MOST)
    return f"several hulls: {shown}" if hulls[1:] else shown
