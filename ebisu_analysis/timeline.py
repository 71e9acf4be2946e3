"""A hull's names, flags and owners over time, source by source."""

from collections.abc import Iterator
from math import inf
from operator import itemgetter
from typing import TypedDict

from ebisu_analysis.reports import Evidence, Period, Report, evidence, periods
from ebisu_analysis.versions import Categorised
from ebisu_core.queries.typed import Day, grouped
from ebisu_core.vessels.comparison import name_groups

#: The data dates of the first version that said so, and of the first that did not.
_Dates = TypedDict("_Dates", {"from": Day, "to": Day | None})


class Stretch(Evidence, Categorised, _Dates):
    """An unbroken time for which a source gave one name, flag and owner."""

    name: str | None
    #: The same for all spellings of one name.
    name_key: str | None
    flag: str | None
    owner: str | None
    #: The change came at some time between this and `to`.
    last_seen: Day
    in_force: bool
    periods: list[Period]


def of(reports: list[Report]) -> list[Stretch]:
    """Oldest first."""
    keys = {r["name"]: r["name_key"] for r in reports if r["name"] and r["name_key"]}
    names = {name: keys[usual] for name, usual in name_groups(keys.items()).items()}
    alike = grouped(
        reports, lambda r: (r["source"], names.get(r["name"] or ""), r["flag"], r["owner_key"])
    )
    stretches = [
        _stretch(run, name_key)
        for (_, name_key, _, _), group in alike.items()
        for run in unbroken(group)
    ]
    return sorted(stretches, key=lambda s: (s["from"], s["in_force"], s["source"], s["row"]))


def unbroken(reports: list[Report]) -> Iterator[list[Report]]:
    """One source's reports, split wherever a version had none of them."""
    run: list[Report] = []
    reach = 0.0
    for report in sorted(reports, key=itemgetter("since")):
        if run and report["since"] > reach:
            yield run
            run = []
        run.append(report)
        reach = max(reach, report["until"] or inf)
    yield run


def _stretch(run: list[Report], name_key: str | None) -> Stretch:
    first, ends = run[0], [report["valid_to"] for report in run]
    stated = {tuple(period.items()): period for report in run for period in periods(report)}
    return {
        **evidence(first),
        "data_date": first["valid_from"],
        "category": first["category"],
        "name": first["name"],
        "name_key": name_key,
        "flag": first["flag"],
        "owner": first["owner"],
        "from": first["valid_from"],
        "to": None if None in ends else max(filter(None, ends)),
        "last_seen": max(report["last_seen"] for report in run),
        "in_force": any(report["in_force_now"] for report in run),
        "periods": list(stated.values()),
    }
