"""What `screen FILE` costs: for a long file, and where the database holds much that is no answer.

It uses only commands that every release has, so that two releases can be compared.
"""

import io
import random
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import count
from pathlib import Path
from typing import Any

import polars as pl

from benchmarks.fleets import Fleet
from benchmarks.harness import PNA, Bench, ebisu, table
from benchmarks.real import EIGHTEEN, fill_inboxes, sources

SUPPLIERS, SCREENED, VERSIONS, COPIES, NAMESAKES, OTHERS = 50_000, 1000, 100, 4000, 200, 1_000_000

#: A title, and the arguments of `screen`. The database is ready for a case when it is given.
Case = tuple[str, list[object]]


def report(bench: Bench, registries: Path) -> None:
    found: dict[str, list[str]] = defaultdict(list)
    for engine in bench.engines:
        with bench.project(engine, **sources(EIGHTEEN)) as project:
            _measure(project, long_file(project, registries, bench.seed), found)
        for cases in (long_history, crowds):
            with bench.project(engine, fleet=PNA, other=PNA, **sources(["iuu_combined"])) as own:
                [listed] = registries.glob("iuu_combined/*.csv")
                ebisu(own, "run", "--source", "iuu_combined", "--file", listed)
                _measure(own, cases(own, bench.seed), found)
    measures = ("seconds", "peak MB", "output MB")
    headers = (f"{engine}, {measure}" for engine in bench.engines for measure in measures)
    with table("Screening a file", "rows", *headers) as row:
        for title, cells in found.items():
            row(title, *cells)


def _measure(project: Any, cases: Iterator[Case], found: dict[str, list[str]]) -> None:
    for title, arguments in cases:
        try:
            run = ebisu(project, "screen", *arguments, limit=60)
        except TimeoutError:
            found[title] += ["over 60", "", ""]
            continue
        size = Path(str(arguments[-1])).stat().st_size if "-o" in arguments else len(run.output)
        found[title] += [f"{run.seconds:.2f}", f"{run.peak_mb:.0f}", f"{size / 1e6:.2f}"]


def long_file(project: Any, registries: Path, seed: int) -> Iterator[Case]:
    fill_inboxes(project, registries)
    ebisu(project, "run-all")
    vessels = pl.read_csv(io.StringIO(ebisu(project, "export").output), infer_schema=False)
    file = _saved(project, "suppliers", _suppliers(vessels, seed))
    title = f"{SUPPLIERS:,} suppliers, against the real lists"
    yield title, [file]
    yield f"{title}, `--json`", [file, "--json"]
    yield f"{title}, to CSV", [file, "-o", project.folder / "answers.csv"]
    yield f"{title}, to Excel", [file, "-o", project.folder / "answers.xlsx"]


def long_history(project: Any, seed: int) -> Iterator[Case]:
    """Each version renews every licence, and renames or reflags one vessel in a hundred."""
    fleet = Fleet(seed, 2 * SCREENED)
    fleet.rows, fleet.replaced = fleet.rows.drop_nulls("IMO #").head(SCREENED), 0
    fleet.updated = SCREENED // 100
    file = _saved(project, "numbers", fleet.rows.select(IMO="IMO #"))

    def renewed(week: int) -> pl.DataFrame:
        fleet.advance()
        end = str(date(2027, 1, 1) + timedelta(weeks=week))
        licence = pl.col("VDS Reg No.") + f"-{week}"
        return fleet.rows.with_columns(licence, pl.lit(end).alias("Valid To"))

    title, weeks = f"{SCREENED:,} IMO numbers", count()
    _import(project, "fleet", {next(weeks): renewed(0)})
    yield f"{title}, one version", [file, "--json"]
    _import(project, "fleet", {week: renewed(week) for week in range(1, VERSIONS)})
    yield f"{title}, {VERSIONS} versions that each change every row", [file, "--json"]
    yield "the same, `--on` the middle one's day", [file, "--json", "--on", _day(VERSIONS // 2)]
    _import(project, "other", {0: Fleet(seed + 1, OTHERS).rows})
    yield f"the same, beside {OTHERS:,} other reports", [file, "--json"]


def crowds(project: Any, seed: int) -> Iterator[Case]:
    """Some vessels have one IMO number, and as many others have one name."""
    rows = Fleet(seed, 5 * COPIES).rows
    imo, crowd = rows["IMO #"].drop_nulls()[0], pl.int_range(pl.len()) // COPIES
    rows = rows.with_columns(
        pl.when(crowd == 0).then(pl.lit(imo)).otherwise("IMO #").alias("IMO #"),
        pl.when(crowd == 1).then(pl.lit("MARIA")).otherwise("Vessel Name").alias("Vessel Name"),
    )
    given = rows.select(Vessel="Vessel Name", Flag="Flag State", IMO="IMO #")
    copies = _saved(project, "copies", given.head(COPIES))
    _import(project, "other", {0: rows[COPIES - 1 :]})
    yield f"one IMO number on {COPIES:,} rows of the file", [copies, "--json"]
    common = _saved(project, "common", given[COPIES : COPIES + NAMESAKES].drop("IMO"))
    yield f"{NAMESAKES} rows of a name that {COPIES:,} vessels have", [common, "--json"]
    _import(project, "fleet", {0: rows.head(COPIES)})
    one = _saved(project, "one", given.head(1))
    yield f"one row, whose IMO number is on {COPIES:,} rows of a source", [one, "--json"]
    yield f"one IMO number on {COPIES:,} rows of both", [copies, "--json"]


def _suppliers(vessels: pl.DataFrame, seed: int) -> pl.DataFrame:
    """Half are as a list has them. The rest lack their numbers, have a slip, or are on no list."""
    chance = random.Random(seed)
    columns = {"Vessel": "name", "Flag": "flag", "IMO": "imo", "Call sign": "call_sign"}
    known = vessels.drop_nulls("name").select(**columns, Owner="owner").sort(pl.all())
    unknown = Fleet(seed, SUPPLIERS // 10).rows
    rows = [(*row, None) for row in unknown["Vessel Name", "Flag State", "IMO #", "IRCS"].rows()]
    for name, flag, *rest in chance.choices(known.rows(), k=SUPPLIERS - len(rows)):
        at = chance.randrange(len(name))
        whole, bare = (name, flag, *rest), (name, flag, None, None, None)
        slipped = (name[:at] + name[at + 1 :], flag, None, *rest[1:])
        rows += chance.choices([whole, bare, slipped], [5, 3, 1])
    chance.shuffle(rows)
    return pl.DataFrame(rows, known.schema, orient="row")


def _import(project: Any, source: str, versions: dict[int, pl.DataFrame]) -> None:
    """Each version is under the number of its week."""
    inbox = project.folder / "vessel_data" / "INTERGOV" / source.upper() / "raw"
    inbox.mkdir(parents=True, exist_ok=True)
    for week, rows in versions.items():
        rows.write_csv(inbox / f"{source}_{_day(week)}.csv")
    ebisu(project, "run", "--source", source)


def _day(week: int) -> date:
    return date(2025, 1, 1) + timedelta(weeks=week)


def _saved(project: Any, name: str, rows: pl.DataFrame) -> Path:
    path: Path = project.folder / f"{name}.csv"
    rows.write_csv(path)
    return path
