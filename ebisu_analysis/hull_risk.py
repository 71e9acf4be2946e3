"""A hull's risk: what its whole history in all sources shows, up to the current versions."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import TypedDict, TypeVar

from sqlalchemy import Connection

from ebisu_analysis import timeline, vessels
from ebisu_core.hulls import names
from ebisu_core.queries import changes
from ebisu_core.queries.changes import Change
from ebisu_core.queries.reports import Report, stood
from ebisu_core.queries.typed import distinct, grouped
from ebisu_core.queries.versions import is_baddie
from ebisu_core.vessels import risk
from ebisu_core.vessels.comparison import same_name

Key = TypeVar("Key", bound=Hashable)
#: A rule, and something that meets it.
Fact = tuple[str, str]

#: One new name or flag comes with an ordinary sale.
HABIT = 3
#: The rules of a hull that is not listed add up to less than a listing weighs.
MOST_UNLISTED = 0.75

_RULES_BY_REASON = {reason: rule for rule, (_, reason) in risk.RULES.items()}
#: A hull's listings count as they stand now, and not as the changes that led there.
_ABOUT_LISTINGS = {"listed", "relisted", "maybe_listed", "cross_listed", "delisted"}


class Risk(TypedDict):
    risk_score: float
    risk_reasons: list[str]


def of_each(
    connection: Connection, hulls: Mapping[Key, list[Report]], weights: Mapping[str, float]
) -> dict[Key, Risk]:
    """From all the reports of each hull. `weights` are the user's overrides."""
    ids = distinct(report["vessel_id"] for reports in hulls.values() for report in reports)
    logged = changes.logged(connection, vessel_ids=ids, min_risk=0.01) if ids else ()
    by_vessel = grouped(logged, lambda change: change["vessel_id"])
    known = _Names(hulls.values())

    def facts(reports: list[Report]) -> Iterator[Fact]:
        lists = dict(sorted(grouped(reports, lambda report: report["source"]).items()))
        yield from _listings(lists)
        yield from _habits(lists, known)
        yield from _moves(lists, known)
        imos = {None, *(report["imo"] for report in reports)}
        for vessel_id in distinct(report["vessel_id"] for report in reports):
            for change in by_vessel.get(vessel_id, ()):
                if imos.intersection(change["changed_fields"].get("imo", [change["imo"]])):
                    yield from _of_change(change, weights)

    return {key: _scored(facts(reports), weights) for key, reports in hulls.items()}


def _scored(facts: Iterable[Fact], weights: Mapping[str, float]) -> Risk:
    by_rule = grouped(distinct(facts), lambda fact: fact[0])
    met = {rule: [what for _, what in group] for rule, group in by_rule.items()}
    score, reasons = risk.score(list(met), weights, met)
    if "listed" not in met:
        score = min(score, max([MOST_UNLISTED, *(weights.get(rule, 0) for rule in met)]))
    return {"risk_score": score, "risk_reasons": reasons}


class _Names:
    """Tells a new name from another spelling, since sources misspell and transliterate."""

    def __init__(self, hulls: Iterable[list[Report]]) -> None:
        self._keys = {
            name: key for own in map(_spellings, hulls) if len(own) > 1 for name, key in own.items()
        }
        self._forms = names.forms(self._keys) if self._keys else {}

    def differ(self, one: str | None, other: str | None) -> bool:
        if one == other or one not in self._keys or other not in self._keys:
            return False
        if same_name((one, self._keys[one]), (other, self._keys[other])):
            return False
        return not any(names.likeness(a, b) for a in self._forms[one] for b in self._forms[other])

    def each_once(self, reports: list[Report]) -> list[str]:
        found: list[str] = []
        for name in _spellings(reports):
            if all(self.differ(name, other) for other in found):
                found.append(name)
        return sorted(found)


def _spellings(reports: list[Report]) -> dict[str, str]:
    """The names that these reports give, and then their previous names, with their match forms."""
    given = {r["name"]: r["name_key"] for r in reports if r["name"] and r["name_key"]}
    return given | {
        name: key for r in reports for key, name in r["previous_name_keys"].items() if key
    }


def _flags_differ(one: str | None, other: str | None) -> bool:
    return bool(one and other and one != other)


def _listings(lists: Mapping[str, list[Report]]) -> list[Fact]:
    listings = {source: own for source, own in lists.items() if is_baddie(own[0])}
    now = [source for source, own in listings.items() if any(r["in_force_now"] for r in own)]
    return [("listed" if now else "formerly_listed", source) for source in now or listings]


def _habits(lists: Mapping[str, list[Report]], known: _Names) -> Iterator[Fact]:
    flown = (
        f for own in lists.values() for r in own for f in (r["flag"], *(r["previous_flags"] or ()))
    )
    if len(several := set(distinct(flown))) >= HABIT:
        yield from (("flag_hopping", flag) for flag in sorted(several))
    # Two sources may put one name into Latin letters in ways that no rule would match.
    borne = max((known.each_once(own) for own in lists.values()), key=len, default=[])
    if len(borne) >= HABIT:
        yield from (("repeated_renaming", name) for name in borne)
    for source, own in lists.items():
        if not is_baddie(own[0]) and len(list(timeline.unbroken(own))) > 1:
            yield "returned", source
        if any(_changed(_before(report, own), report, known) == "new_identity" for report in own):
            yield "new_identity", source


def _before(report: Report, own: list[Report]) -> list[Report]:
    """What its source last said of the hull before this report came."""
    latest = max((r["since"] for r in own if r["since"] < report["since"]), default=0)
    return [r for r in own if stood(r, latest)]


def _moves(lists: Mapping[str, list[Report]], known: _Names) -> Iterator[Fact]:
    """No change log shows a hull that left one list and is in force in another, as someone else."""
    in_force = [r for own in lists.values() for r in own if r["in_force_now"]]
    if not in_force:
        return
    now = vessels.label(in_force)
    for source, own in lists.items():
        if not any(r["in_force_now"] for r in own) and (rule := _changed(own, now, known)):
            yield (
                rule,
                f"{_who(vessels.label(own))} left {source} and is {_who(now)} in {now['source']}",
            )


def _changed(before: list[Report], after: Report, known: _Names) -> str | None:
    """The rule that a report meets by having a name or a flag that none of `before` has."""
    old_names, old_flags = distinct(r["name"] for r in before), distinct(r["flag"] for r in before)
    renamed = bool(old_names) and all(known.differ(name, after["name"]) for name in old_names)
    reflagged = bool(old_flags) and all(_flags_differ(flag, after["flag"]) for flag in old_flags)
    if renamed and reflagged:
        return "new_identity"
    return "renamed" if renamed else "reflagged" if reflagged else None


def _who(report: Report) -> str:
    return f"{report['name'] or '(no name)'} ({report['flag'] or 'no flag'})"


def _of_change(change: Change, weights: Mapping[str, float]) -> Iterator[Fact]:
    """A hull answers for a change of its IMO number, and for any change of high risk."""
    source = change["source"]
    logged = (_RULES_BY_REASON.get(reason.partition(":")[0]) for reason in change["risk_reasons"])
    rules = [rule for rule in distinct(logged) if rule not in _ABOUT_LISTINGS]
    if "imo_changed" in rules:
        yield "imo_changed", "{} to {} in {}".format(*change["changed_fields"]["imo"], source)
    elif {"renamed", "reflagged"} <= set(rules):
        yield "new_identity", source
    elif risk.score(rules, weights)[0] >= risk.HIGH:
        yield from ((rule, source) for rule in rules)
