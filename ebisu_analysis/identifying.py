"""Which hull a row of a user's list is about, and which listed hulls it may be instead."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Final, Literal

from sqlalchemy import Connection

from ebisu_analysis import leads, marks, matcher
from ebisu_analysis.leads import Alike
from ebisu_analysis.likeness import FLAG, SIMILAR_NAME, Likeness, compare
from ebisu_analysis.marks import OWNER, Marks
from ebisu_analysis.versions import Versions
from ebisu_core.hulls import names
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
    #: Its IMO number's hull has other names, and the row's name is that of another hull.
    has_borrowed_imo: bool = False


def each(connection: Connection, versions: Versions, rows: Sequence[Marks]) -> list[Identified]:
    # A ruling can put an IMO number in a hull that goes by another.
    numbered = hulls_of(connection, (row.imo for row in rows if row.imo))
    rows = [replace(row, imo=row.imo and numbered[row.imo]) for row in rows]
    listed = matcher.Listed(connection, versions)
    known = dict(listed.marks)

    def learn(hull_ids: set[str]) -> None:
        known.update(marks.of_hulls(connection, versions, hull_ids - known.keys()))

    @cache
    def name_keys(hull_id: str) -> set[str]:
        return {form.key for form in known[hull_id].names}

    def unaccounted(row: Marks, hull_id: str) -> Marks:
        """What the row says that no source says of this hull."""
        own = known[hull_id]
        return replace(
            row,
            names={f: mark for f, mark in row.names.items() if f.key not in name_keys(hull_id)},
            codes={code: mark for code, mark in row.codes.items() if code not in own.codes},
        )

    learn({row.imo for row in rows if row.imo})
    open_rows = {
        place: row
        for place, row in enumerate(rows)
        if not (row.imo and row.imo in known) or _is_misnamed(row, unaccounted(row, row.imo))
    }
    stored = dict(zip(open_rows, matcher.stored(connection, [*open_rows.values()]), strict=True))
    learn({hull_id for some in stored.values() for hull_id in some})
    found = [Identified(FOUND, row.imo) for row in rows]
    for place, row in open_rows.items():
        near = {*stored[place], *listed.like(row, is_typed=True)}
        found[place] = _identify(row, near, known)

    hull_ids = {one.hull_id for one in found if one.hull_id}
    pairs = leads.Pairs(connection, min(hull_ids, listed.marks.keys(), key=len))
    of_hull = {h: pairs.leads(h, known[h], listed.like(known[h]), listed.marks) for h in hull_ids}
    for row, one in zip(rows, found, strict=True):
        if not (hull_id := one.hull_id):
            one.leads = _leads(row, listed, has_own_identity=bool(row.imo))
            continue
        rest = unaccounted(row, hull_id)
        is_own = not _is_misnamed(row, rest) or _has_similar_name(row, known[hull_id])
        of_row = {
            other: how
            for other, how in _leads(rest, listed, has_own_identity=is_own).items()
            if other != hull_id
            and (how.has_name or how.has_code or not pairs.are_ruled_apart(hull_id, other))
        }
        one.leads = {**of_row, **of_hull[hull_id]}
        one.has_borrowed_imo |= not is_own and any(how.has_name for how in of_row.values())
    return found


def _identify(row: Marks, near: set[str], known: Mapping[str, Marks]) -> Identified:
    """By the row's facts other than its IMO number, which leads nowhere or to another name."""
    facts = replace(row, codes={c: mark for c, mark in row.codes.items() if c.kind != "IMO"})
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
        return Identified(FOUND, row.imo, problems=problems, has_borrowed_imo=is_borrowed)
    # An IMO number that no list has can still belong to a hull that they list without one.
    if len(best) == 1 and not (row.imo and known[best[0]].imo):
        return Identified(FOUND if _is_exact(fitting[best[0]]) else LIKELY, best[0])
    if row.imo:
        return Identified(NOT_FOUND, problems=misfit)
    candidates = {other: fitting[other] for other in ranked[: leads.MOST]}
    if best:
        return Identified(UNIDENTIFIED, None, candidates, problems=[f"it fits {_some(others)}"])
    is_whole = row.names and row.flags and any(code.kind == "call sign" for code in row.codes)
    problem = "no hull fits it well enough: it needs a valid IMO number"
    return Identified(NOT_FOUND if is_whole else UNIDENTIFIED, None, candidates, problems=[problem])


def _leads(sought: Marks, listed: matcher.Listed, *, has_own_identity: bool) -> Alike:
    compared = (
        (other, compare(sought, listed.marks[other], is_typed=True))
        for other in listed.like(sought, is_typed=True)
    )
    return {
        other: how
        for other, how in compared
        if OWNER in how.shared or how.is_lead(has_own_identity=has_own_identity)
    }


def _is_misnamed(row: Marks, rest: Marks) -> bool:
    return bool(row.names) and len(rest.names) == len(row.names)


def _has_similar_name(row: Marks, own: Marks) -> bool:
    return any(names.likeness(form, known) for form in row.names for known in own.names)


def _is_exact(how: Likeness) -> bool:
    is_named = how.has_name and SIMILAR_NAME not in how.shared
    return is_named and FLAG in how.shared and "call sign" in how.shared


def _called(hull_id: str, own: Marks) -> str:
    return f"IMO {hull_id}" if own.imo else f"id {hull_id}"


def _some(hulls: list[str]) -> str:
    shown = ", ".join(hulls[: leads.MOST]) + ", and more" * (len(hulls) > leads.MOST)
    return f"several hulls: {shown}" if hulls[1:] else shown
