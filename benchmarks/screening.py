"""How often `screen FILE` misses a listed hull, and how often it alarms at a clean one.

The truth comes from the lists' own IMO numbers and rows, never from the matcher.
"""

import csv
import random
import string
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.harness import Bench, ebisu, table
from benchmarks.real import EIGHTEEN, fill_inboxes, sources

CLEAN_ROWS = 2000

Vessel = dict[str, Any]
Answer = dict[str, Any]


class Case(NamedTuple):
    """A row of a supplier list, and the vessel that it is really about."""

    vessel: Vessel
    name: str
    imo: str | None = None


def real(bench: Bench, registries: Path) -> None:
    found: dict[str, list[str]] = defaultdict(list)
    for engine in bench.engines:
        for title, share in _measured(bench, engine, registries):
            found[title].append(share)
    with table("Screening by name and flag", "rows", *bench.engines) as row:
        for title, cells in found.items():
            row(title, *cells)


def _measured(bench: Bench, engine: str, registries: Path) -> Iterator[tuple[str, str]]:
    with bench.project(engine, **sources(EIGHTEEN)) as project:
        fill_inboxes(project, registries)
        ebisu(project, "run-all")
        categories = dict(project.sql("SELECT name, category FROM original_sources_vessels"))
        baddies = [name for name, category in categories.items() if category == "BADDIE"]
        listed, clean = cases(project.vessels(), baddies, random.Random(bench.seed))
        yield from of_listed(project, listed)
        yield from of_clean(project, clean)
    with bench.project(engine, **sources(baddies)) as project:
        fill_inboxes(project, registries)
        ebisu(project, "run-all")
        yield from of_strangers(project, clean)


def cases(
    vessels: Sequence[Vessel], baddies: Sequence[str], chance: random.Random
) -> tuple[dict[str, list[Case]], list[Case]]:
    """The rows about listed hulls, under their titles; and those about clean ones."""
    named = sorted(
        (vessel for vessel in vessels if vessel["name"]),
        key=lambda v: (v["source"], v["name"], v["imo"] or "", v["flag"] or ""),
    )
    listings = [vessel for vessel in named if vessel["source"] in baddies]
    in_force = [vessel for vessel in listings if vessel["in_force"]]
    others = [vessel for vessel in named if vessel["source"] not in baddies and vessel["flag"]]
    listed_imos, ever_listed = ({v["imo"] for v in some} - {None} for some in (in_force, listings))
    registered = list({v["imo"]: v for v in others if v["imo"] in listed_imos}.values())
    clean = [vessel for vessel in others if vessel["in_force"] and vessel["imo"] not in ever_listed]
    clean_imos = sorted({vessel["imo"] for vessel in clean} - {None})

    def slipped(some: list[Vessel]) -> list[Case]:
        return [Case(v, slip(v["name"], chance)) for v in some for slip in _SLIPS]

    def borrowing(some: list[Vessel]) -> list[Case]:
        return [Case(vessel, vessel["name"], chance.choice(clean_imos)) for vessel in some]

    listed = {
        "listed and registered, with a slip": slipped(registered),
        "listed and registered, as a register names it": [Case(v, v["name"]) for v in registered],
        "listed and registered, with a borrowed IMO number": borrowing(registered),
        "any listed vessel, with a slip": slipped(in_force),
        "any listed vessel, with a borrowed IMO number": borrowing(in_force),
    }
    return listed, [Case(vessel, vessel["name"]) for vessel in chance.sample(clean, CLEAN_ROWS)]


def of_listed(project: Any, listed: dict[str, list[Case]]) -> Iterator[tuple[str, str]]:
    cleared = []
    for title, some in listed.items():
        answers = screened(project, some)
        yield f"{title}: warned of the right hull", _share(list(map(is_warned, some, answers)))
        cleared += [answer["listed"] == "not listed" for answer in answers]
    yield "any of those called `not listed`", _share(cleared)


def of_clean(project: Any, clean: list[Case]) -> Iterator[tuple[str, str]]:
    answers = screened(project, clean)
    outcomes = list(map(identified, clean, answers))
    yield "clean: identified rightly", _share([outcome is True for outcome in outcomes])
    yield "clean: identified wrongly", _share([outcome is False for outcome in outcomes])
    yield "clean: false alarms", _share(list(map(is_alarm, answers)))
    by_party = [a["listed"] == "unconfirmed lead" and not a["leads"] for a in answers]
    yield "clean: of those, only for a party that is listed or is a listed hull's", _share(by_party)


def of_strangers(project: Any, clean: list[Case]) -> Iterator[tuple[str, str]]:
    """With only the BADDIE lists imported, no register accounts for a namesake."""
    numbered = [case._replace(imo=case.vessel["imo"]) for case in clean if case.vessel["imo"]]
    for title, some in (("", clean), (", with its IMO number", numbered)):
        alarms = list(map(is_alarm, screened(project, some)))
        yield f"clean and on no imported list{title}: false alarms", _share(alarms)


def screened(project: Any, some: list[Case]) -> list[Answer]:
    path = project.folder / "suppliers.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = ((case.name, case.vessel["flag"], case.imo) for case in some)
        csv.writer(file).writerows([("Vessel", "Flag", "IMO"), *rows])
    return list(project.json("screen", path))


def is_warned(case: Case, answer: Answer) -> bool:
    return is_alarm(answer) and _cites(case, [*answer["listed_on"], *answer["leads"]])


def identified(case: Case, answer: Answer) -> bool | None:
    """Whether the hull that it names is the right one, if it names any."""
    own = [*answer["authorised"], *answer["also_on"], *answer["listed_on"]]
    return _cites(case, own) if answer["hull_id"] else None


def is_alarm(answer: Answer) -> bool:
    return answer["listed"] not in ("not listed", "unknown")


def _cites(case: Case, cited: list[Vessel]) -> bool:
    imo, vessel_id = case.vessel["imo"], case.vessel["vessel_id"]
    return any(v["vessel_id"] == vessel_id or (imo and v["imo"] == imo) for v in cited)


def _share(outcomes: list[bool]) -> str:
    return f"{sum(outcomes):,} of {len(outcomes):,} ({sum(outcomes) / len(outcomes):.1%})"


def _place(name: str, chance: random.Random, width: int = 1) -> int:
    """Where `width` different letters stand together, or else the start."""
    runs = ((at, name[at : at + width]) for at in range(len(name)))
    return chance.choice([at for at, run in runs if run.isalpha() and len({*run}) == width] or [0])


def _dropped(name: str, chance: random.Random) -> str:
    at = _place(name, chance)
    return name[:at] + name[at + 1 :]


def _swapped(name: str, chance: random.Random) -> str:
    at = _place(name, chance, 2)
    return name[:at] + name[at : at + 2][::-1] + name[at + 2 :]


def _mistyped(name: str, chance: random.Random) -> str:
    at = _place(name, chance)
    letter = chance.choice(string.ascii_uppercase.replace(name[at].upper(), ""))
    return name[:at] + letter + name[at + 1 :]


_SLIPS: Sequence[Callable[[str, random.Random], str]] = (_dropped, _swapped, _mistyped)
