"""What a ship's reports say over time: its timeline, and its risk."""

from collections.abc import Iterator, Mapping

from ebisu_core.queries.reports import periods, stood
from ebisu_core.queries.rows import Row, distinct, grouped, pick
from ebisu_core.queries.versions import is_baddie
from ebisu_core.vessels import risk

_IDENTITY = ("name_key", "flag")


def timeline(reports: list[Row]) -> list[Row]:
    """Each unbroken stretch for which a source gave one name, flag and owner. Oldest first.

    `from` is the data date of the first version that said so, and `to` that of the first that
    did not. The change itself came at some time between `last_seen` and `to`.
    """
    alike = grouped(reports, "source", *_IDENTITY, "owner_key")
    stretches = [_stretch(run) for group in alike.values() for run in _unbroken(group)]
    return sorted(stretches, key=lambda s: (s["from"], s["in_force"], s["source"], s["row"]))


def risk_of(reports: list[Row], weights: Mapping[str, float]) -> Row:
    """`risk_score` and `risk_reasons` for a whole history, up to the current versions."""
    listings = list(filter(is_baddie, reports))
    by_source = sorted(grouped(reports, "source").items())
    flags = {flag for r in reports for flag in (r["flag"], *(r["previous_flags"] or ())) if flag}
    facts = risk.history_rules(
        listed_by=sorted({report["source"] for report in listings if report["in_force_now"]}),
        once_listed_by=sorted(distinct(listings, "source")),
        new_identities=[source for source, group in by_source if _took_new_identity(group)],
        flags=sorted(flags),
        # Sources misspell and transliterate, so only names that one source gives are added up.
        names=max((_names(group) for _, group in by_source), key=len, default=[]),
        returned_to=[
            source
            for source, group in by_source
            if not is_baddie(group[0]) and len(list(_unbroken(group))) > 1
        ],
    )
    score, reasons = risk.score(list(facts), weights, facts)
    return {"risk_score": score, "risk_reasons": reasons}


def _unbroken(reports: list[Row]) -> Iterator[list[Row]]:
    """One source's reports, split wherever a version had none of them."""
    run: list[Row] = []
    reach = 0.0
    for report in sorted(reports, key=lambda report: report["since"]):
        if run and report["since"] > reach:
            yield run
            run = []
        run.append(report)
        reach = max(reach, report["until"] or float("inf"))
    yield run


def _took_new_identity(reports: list[Row]) -> bool:
    """Whether some version of one source changed both the name and the flag that it last gave."""
    named = [report for report in reports if report["name_key"] and report["flag"]]

    def is_new(report: Row) -> bool:
        earlier = [r for r in named if r["since"] < report["since"]]
        latest = max((r["since"] for r in earlier), default=0)
        before = [r for r in earlier if stood(r, latest)]
        return bool(before) and all(report[c] not in distinct(before, c) for c in _IDENTITY)

    return bool(distinct(named, "flag")[1:]) and any(map(is_new, named))


def _stretch(run: list[Row]) -> Row:
    ends = [report["valid_to"] for report in run]
    stated = {tuple(period.items()): period for report in run for period in periods(report)}
    return {
        **pick(run[0], "source", "category", "name", "name_key", "flag", "owner"),
        "from": run[0]["valid_from"],
        "to": None if None in ends else max(ends),
        "last_seen": max(report["last_seen"] for report in run),
        "in_force": any(report["in_force_now"] for report in run),
        "periods": list(stated.values()),
        "data_date": run[0]["valid_from"],
        **pick(run[0], "file_name", "row"),
    }


def _names(reports: list[Row]) -> list[str]:
    """One spelling of each name, given or previous."""
    spellings = {key: name for r in reports for key, name in r["previous_name_keys"].items()}
    spellings |= {report["name_key"]: report["name"] for report in reports if report["name"]}
    return sorted(spellings.values())
