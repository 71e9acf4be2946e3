"""Every other feature, through the command or the page that users call."""

import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import Any

import polars as pl

from benchmarks.fleets import Fleet
from benchmarks.harness import (
    COLUMNS,
    LISTED,
    PNA,
    Bench,
    Timings,
    changes,
    ebisu,
    expect,
    load,
    serving,
    table,
    write_versions,
)
from benchmarks.real import EIGHTEEN, fill_inboxes, sources

_DICTS = """
    import csv
    import io

    from ebisu_core import hookimpl
    from ebisu_bundled.intergov_pna_tuna import declaration

    @hookimpl
    def parse(file):
        yield from csv.DictReader(io.StringIO(file.data.decode()))
"""
_OWNED = {"plugin": "table", "category": "COUNTRY", "columns": COLUMNS | {"owner": "Owner"}}
_ON_REAL_SOURCES = (
    *("--help", "run-all", "status", "vessel 9620384"),
    *("screen", "screen --owners", "conflicts"),
)
#: Beyond this, these files would take longer than all the rest.
_MOST_ROWS_IN_OTHER_FORMS = 100_000


def synthetic(bench: Bench, sizes: Sequence[int]) -> None:
    columns = [(rows, engine) for rows in sizes for engine in bench.engines]
    found: dict[str, dict[tuple[int, str], float]] = defaultdict(dict)
    for rows, engine in columns:
        for timings in (_other_forms, _history, _owners):
            for name, seconds in timings(bench, engine, rows):
                found[name][rows, engine] = seconds
    with table("Features, in seconds", "", *(f"{r:,} {engine}" for r, engine in columns)) as row:
        for name, cells in found.items():
            row(name, *(f"{cells[column]:.2f}" if column in cells else "" for column in columns))


def real(bench: Bench, registries: Path) -> None:
    found: dict[str, list[float]] = defaultdict(list)
    for engine in bench.engines:
        with bench.project(engine, **sources(EIGHTEEN)) as project:
            fill_inboxes(project, registries)
            found["`run-all`, first load"].append(ebisu(project, "run-all").seconds)
            for command in _ON_REAL_SOURCES:
                runs = [ebisu(project, *command.split()).seconds for _ in range(5)]
                found[f"`{command}`"].append(median(runs))
            for name, seconds in _pages(project, "9620384", "GENTA MARU"):
                found[name].append(seconds)
    with table("Eighteen real sources, in seconds", "", *bench.engines) as row:
        for name, cells in found.items():
            row(name, *(f"{seconds:.2f}" for seconds in cells))


def _other_forms(bench: Bench, engine: str, rows: int) -> Timings:
    if rows > _MOST_ROWS_IN_OTHER_FORMS:
        return
    for name, other_columns, plugin in (
        ("50 columns", 39, PNA),
        ("Excel", 0, PNA),
        ("a plugin that yields dicts", 0, {"plugin": "dicts"}),
    ):
        fleet = Fleet(bench.seed, rows, other_columns)
        first, second = write_versions(fleet, bench.folder, 2, excel=name == "Excel")
        with bench.project(engine, fleet=plugin) as project:
            project.install("dicts", _DICTS)
            yield f"{name}, first load", load(project, "fleet", first, new=rows).seconds
            yield f"{name}, next version", load(project, "fleet", second, **changes(fleet)).seconds


def _history(bench: Bench, engine: str, rows: int) -> Timings:
    """Three versions of one source, and a sanctions list that names 300 of its vessels."""
    fleet = Fleet(bench.seed, rows)
    first, second, third = write_versions(fleet, bench.folder, 3)
    hulls = fleet.rows.drop_nulls("IMO #")
    listed, own = (first.with_name(name) for name in ("listed_2024-01-01.csv", "own.csv"))
    hulls.head(300).write_csv(listed)
    hulls.slice(200, 500).select("Vessel Name", "IMO #", "IRCS").write_csv(own)
    imo, name = hulls.select("IMO #", "Vessel Name").row(0)

    with bench.project(engine, fleet=PNA, listed=LISTED) as project:

        def command(*arguments: object) -> tuple[str, float]:
            words = (word.name if isinstance(word, Path) else str(word) for word in arguments)
            return f"`{' '.join(words)}`", ebisu(project, *arguments).seconds

        load(project, "fleet", first, new=rows)
        load(project, "fleet", third)
        load(project, "listed", listed, new=300)
        yield "backfill", load(project, "fleet", second, **changes(fleet)).seconds
        yield command("rollback", "--source", "fleet")
        yield command("rollback", "--source", "fleet", "--undo")
        yield from map(command, ("rebuild", "verify", "status", "conflicts", "confirmations"))
        yield command("diff", "--source", "fleet", "--json")
        yield command("export", "-o", project.folder / "all.csv")
        yield command("export", "-o", project.folder / "all.parquet")
        if rows <= _MOST_ROWS_IN_OTHER_FORMS:
            yield command("export", "-o", project.folder / "all.xlsx")
            yield command("export", "--with", "verdicts", "-o", project.folder / "all.csv")
            yield command("export", "--format", "ftm", "-o", project.folder / "all.json")
        yield command("digest", "--since", "2024-01-01", "-o", project.folder / "digest.html")
        logged = ebisu(project, "changes", "--json")
        expect(len(logged.json), 2 * sum(changes(fleet).values()), "number of changes")
        yield "`changes --json`", logged.seconds
        hits = ebisu(project, "screen", "--json")
        expect(len({hit["imo"] for hit in hits.json}), 300, "number of hits")
        yield "`screen --json`", hits.seconds
        yield "`screen FILE` of 500 rows", ebisu(project, "screen", own).seconds
        yield "`vessel IMO`", ebisu(project, "vessel", imo).seconds
        yield from _pages(project, imo, name)


def _owners(bench: Bench, engine: str, rows: int) -> Timings:
    """One version, in which each owner has four vessels."""
    fleet = Fleet(bench.seed, rows)
    owner = pl.col("Vessel Name").gather(pl.int_range(pl.len()) // 4) + " Fisheries Ltd"
    fleet.rows = fleet.rows.with_columns(Owner=owner)
    [file] = write_versions(fleet, bench.folder, 1)
    with bench.project(engine, fleet=_OWNED) as project:
        yield "with owners, first load", load(project, "fleet", file, new=rows).seconds
        found = ebisu(project, "owner", fleet.rows["Owner"][0], "--json")
        expect(len(found.json["hulls"]), 4, "number of the owner's hulls")
        yield "`owner NAME`", found.seconds


def _pages(project: Any, imo: str, name: str) -> Timings:
    """The first request for a page may have to fill a cache, so it is timed apart."""
    pages = ("/", "/sources", "/changes", "/conflicts", "/screening")
    paths = {path: path for path in pages}
    paths |= {"/search?q=NAME": f"/search?q={name}", "/vessels/IMO": f"/vessels/{imo}"}
    with serving(project) as browser:
        for title, path in paths.items():
            seconds = []
            for _ in range(6):
                start = time.perf_counter()
                browser.get(path).raise_for_status()
                seconds.append(time.perf_counter() - start)
            yield f"page `{title}`, first request", seconds[0]
            yield f"page `{title}`, later requests", median(seconds[1:])
        for path in ("/api/changes.xlsx", "/api/screening.xlsx", "/api/vessels.csv"):
            start = time.perf_counter()
            browser.get(path, timeout=60).raise_for_status()
            yield f"download `{path}`", time.perf_counter() - start
