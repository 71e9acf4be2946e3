"""A hull's risk: what its whole history in all sources shows, up to the current versions."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import partial
from typing import NamedTuple, Self, TypedDict, TypeVar

from sqlalchemy import Connection

from ebisu_analysis import party_leads, spellings, timeline, vessels
from ebisu_analysis.party_leads import PartyLead
from ebisu_analysis.reports import Report, stood
from ebisu_analysis.spellings import Names
from ebisu_analysis.versions import is_baddie
from ebisu_core.queries import changes
from ebisu_core.queries.changes import Change
from ebisu_core.queries.typed import distinct, grouped
from ebisu_core.vessels import flags, risk

Key = TypeVar("Key", bound=Hashable)
#: A rule, and something that meets it.
Fact = tuple[str, str]
#: A hull's reports under each of their sources.
Lists = Mapping[str, list[Report]]

#: One new name or flag comes with an ordinary sale.
HABIT = 3
#: The rules of a hull that is not listed add up to less than a listing weighs.
MOST_UNLISTED = 0.75

_RULES_BY_REASON = {reason: rule for rule, (_, reason) in risk.RULES.items()}
#: A hull's listings count as they stand now, and not as the changes that led there.
_ABOUT_LISTINGS = {"listed", "relisted", "maybe_listed", "cross_listed", "delisted"}
#: A new name or flag counts once: not if one of these rules has counted it for as much.
_PART_OF = {
    "renamed": {"new_identity", "repeated_renaming"},
    "reflagged": {"new_identity", "flag_hopping"},
}


class Risk(TypedDict):
    risk_score: float
    risk_reasons: list[str]


def of_each(
    connection: Connection,
    hulls: Mapping[Key, list[Report]],
    weights: Mapping[str, float],
    by_party: Mapping[Key, list[PartyLead]],
) -> dict[Key, Risk]:
    """From the reports and the party leads of each hull. `weights` are the user's overrides."""
    ids = distinct(report["vessel_id"] for reports in hulls.values() for report in reports)
    logged = changes.logged(connection, vessel_ids=ids, min_risk=0.01) if ids else ()
    by_vessel = grouped(logged, lambda change: change["vessel_id"])
    names_of = spellings.of_each(hulls)

    def facts(reports: list[Report], names: Names, leads: list[PartyLead]) -> list[Fact]:
        lists = dict(sorted(grouped(reports, lambda report: report["source"]).items()))
        within = [*_new_identities(lists, names)]
        for change in _own(by_vessel, reports):
            within += _of_change(change, weights)
        moves = _moves(lists, names, told={rule for rule, _ in within})
        listings = _listings(lists)
        # A listed hull casts doubt on its parties, which must not be counted against it again.
        tied = () if "listed" in dict(listings) else party_leads.risk_facts(leads)
        return [*listings, *within, *moves, *_habits(lists, names), *tied]

    return {
        key: _scored(facts(own, names_of[key], by_party[key]), weights)
        for key, own in hulls.items()
    }


def _own(by_vessel: Mapping[int, list[Change]], reports: list[Report]) -> Iterator[Change]:
    """What a vessel did wholly under another IMO number is another hull's."""
    imos = {None, *(report["imo"] for report in reports)}
    for vessel_id in distinct(report["vessel_id"] for report in reports):
        for change in by_vessel.get(vessel_id, ()):
            if imos.intersection(change["changed_fields"].get("imo", [change["imo"]])):
                yield change


def _scored(facts: Iterable[Fact], weights: Mapping[str, float]) -> Risk:
    by_rule = grouped(distinct(facts), lambda fact: fact[0])
    weight = {rule: weights.get(rule, risk.WEIGHTS[rule]) for rule in by_rule}
    met = {
        rule: [what for _, what in group]
        for rule, group in by_rule.items()
        if all(weight.get(whole, 0) < weight[rule] for whole in _PART_OF.get(rule, ()))
    }
    score, reasons = risk.score(list(met), weights, met)
    if "listed" not in met:
        score = min(score, max([MOST_UNLISTED, *weight.values()]))
    return {"risk_score": score, "risk_reasons": reasons}


def _listings(lists: Lists) -> list[Fact]:
    listings = {source: own for source, own in lists.items() if is_baddie(own[0])}
    now = [source for source, own in listings.items() if any(r["in_force_now"] for r in own)]
    return [("listed" if now else "formerly_listed", source) for source in now or listings]


def _habits(lists: Lists, names: Names) -> Iterator[Fact]:
    every = [report for own in lists.values() for report in own]
    flown = distinct(flag for r in every for flag in (r["flag"], *(r["previous_flags"] or ())))
    if len(several := flags.narrowed(flown)) >= HABIT:
        yield from (("flag_hopping", flag) for flag in sorted(several))
    # Two sources may put one name into Latin letters in ways that no rule would match.
    lists_of_names = (names.each_once(own) for own in lists.values())
    if len(names.keys) >= HABIT and len(borne := max(lists_of_names, key=len)) >= HABIT:
        yield from (("repeated_renaming", name) for name in borne)
    for source, own in lists.items():
        if own[1:] and not is_baddie(own[0]) and len(list(timeline.unbroken(own))) > 1:
            yield "returned", source


def _new_identities(lists: Lists, names: Names) -> Iterator[Fact]:
    for source, own in lists.items():
        if any(before.rule(report, names) == "new_identity" for before, report in _arrivals(own)):
            yield "new_identity", source


def _arrivals(own: list[Report]) -> Iterator[tuple["_Borne", Report]]:
    """Each report that brought a name and flag, and what the list had when the last one came."""
    if own[0]["since"] == own[-1]["since"]:
        return
    identities = grouped(own, lambda report: (report["name"], report["flag"])).values()
    firsts = (run[0] for alike in identities for run in timeline.unbroken(alike))
    arrived = grouped(firsts, lambda report: report["since"])
    standing: list[Report] = []
    before = _Borne.by(standing)
    for since, new in grouped(own, lambda report: report["since"]).items():
        standing += new
        if since in arrived:
            yield from ((before, report) for report in arrived[since])
            standing = [report for report in standing if stood(report, since)]
            before = _Borne.by(standing)


def _moves(lists: Lists, names: Names, told: set[str]) -> Iterator[Fact]:
    """No change log shows a hull that left one list and is in force in another, as someone else.

    Several lists often show one sale, so a rule that has been `told` is not told again.
    """
    in_force = [report for own in lists.values() for report in own if report["in_force_now"]]
    left = [own for own in lists.values() if not any(report["in_force_now"] for report in own)]
    for own in sorted(left, key=lambda own: max(r["last_seen"] for r in own), reverse=True):
        for rule, changed in grouped(in_force, partial(_Borne.by(own).rule, names=names)).items():
            if rule and rule not in told:
                told.add(rule)
                old, new = vessels.label(own), vessels.label(changed)
                yield rule, f"left {_as_whom(old)} and is in {_as_whom(new)}"


class _Borne(NamedTuple):
    """The latest names, and the flags, that some reports give."""

    names: list[str]
    flags: list[str]

    @classmethod
    def by(cls, reports: list[Report]) -> Self:
        latest = distinct(report["name"] for report in reversed(reports))[: spellings.MOST]
        return cls(latest, distinct(r["flag"] for r in reports))

    def rule(self, report: Report, names: Names) -> str | None:
        """The rule that a report meets by having another name or flag than all of these."""
        name, flag = report["name"], report["flag"]
        renamed = name and self.names and all(names.differ(old, name) for old in self.names)
        reflagged = (
            flag and self.flags and all(len(flags.narrowed([f, flag])) > 1 for f in self.flags)
        )
        if renamed and reflagged:
            return "new_identity"
        return "renamed" if renamed else "reflagged" if reflagged else None


def _as_whom(report: Report) -> str:
    return f"{report['source']} as {report['name'] or '(no name)'} ({report['flag'] or 'no flag'})"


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
