"""Commands and pages straight after an import, where the sources overlap."""

import time
from collections import defaultdict
from pathlib import Path

import httpx
import polars as pl

from benchmarks.fleets import Fleet
from benchmarks.harness import LISTED, PNA, Bench, Timings, ebisu, expect, load, serving, table

_COMMANDS = ("batches", "status", "conflicts", "quality", "confirmations", "verify")
_PAGES = ("/", "/sources", "/conflicts", "/confirmations", "/changes", "/screening", "/review")
#: Beyond these, the first loads would take minutes.
_MOST_IN_FEW, _MOST_IN_MANY = 400_000, 60_000


def report(bench: Bench, rows: int) -> None:
    """`rows` are shared out among the sources. `batches` shows what starting a command takes."""
    shapes = {4: min(rows, _MOST_IN_FEW) // 4, 60: min(rows, _MOST_IN_MANY) // 60}
    columns = [(*shape, engine) for shape in shapes.items() for engine in bench.engines]
    found: dict[str, dict[object, float]] = defaultdict(dict)
    for column in columns:
        for name, seconds in _overlapping(bench, *column):
            found[name][column] = seconds
    headers = (f"{sources} sources of {size:,}, {engine}" for sources, size, engine in columns)
    with table("Overlapping sources, in seconds", "", *headers) as row:
        for name, cells in found.items():
            row(name, *(f"{cells[column]:.2f}" if column in cells else "" for column in columns))


def _overlapping(bench: Bench, sources: int, size: int, engine: str) -> Timings:
    """Each source lists some of one fleet, and differs from it in 1% of the names and flags."""
    fleet = Fleet(bench.seed, size * (2 + sources // 10)).rows
    # Lists that overlap give IMO numbers for nearly all their vessels.
    fleet = fleet.filter(pl.col("IMO #").is_not_null() | (pl.int_range(pl.len()) % 10 == 0))
    lists = {f"list_{n}": _slipped(fleet.sample(size, seed=n), n) for n in range(sources)}
    settings = {name: PNA | {"origin": name} for name in lists}
    with bench.project(engine, listed=LISTED, **settings) as project:
        for source in ebisu(project, "sources", "--json").json:
            listed = lists.get(source["name"], fleet.drop_nulls("IMO #").head(300))
            _write(listed, Path(source["inbox"]), "2024-01-01")
        yield "`run-all`, first load", ebisu(project, "run-all").seconds

        with serving(project) as browser:
            yield from _pages(browser, "after the start")
            later = _write(_slipped(lists["list_0"], sources), project.folder, "2024-02-01")
            yield "next version of one", load(project, "list_0", later, new=0, removed=0).seconds
            yield from _pages(browser, "after an import")
        for command in _COMMANDS:
            yield f"`{command}`", ebisu(project, command).seconds
        overlaps = ebisu(project, "status", "--json").json["overlaps"]
        [found] = (o for o in overlaps if (o["source_1"], o["source_2"]) == ("list_1", "list_2"))
        shared = lists["list_1"].join(lists["list_2"], on=fleet.columns, nulls_equal=True)
        expect(found["shared_vessels"], len(shared), "overlap")


def _slipped(rows: pl.DataFrame, seed: int) -> pl.DataFrame:
    lot, name, flag = pl.col("FFA ID").hash(seed) % 200, pl.col("Vessel Name"), pl.col("Flag State")
    return rows.with_columns(
        pl.when(lot != 0).then(name).otherwise("NEW " + name),
        pl.when(lot != 1).then(flag).otherwise(pl.lit("NO")),
    )


def _write(rows: pl.DataFrame, folder: Path, day: str) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    rows.write_csv(file := folder / f"list_{day}.csv")
    return file


def _pages(browser: httpx.Client, when: str) -> Timings:
    for path in _PAGES:
        start = time.perf_counter()
        response = browser.get(path)
        # An older release lacks some of the pages.
        if response.status_code != httpx.codes.NOT_FOUND:
            response.raise_for_status()
            yield f"page `{path}`, {when}", time.perf_counter() - start
