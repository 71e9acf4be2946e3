"""Ebisu and dlt on the same files and the same database, turn by turn."""

import os
import shutil
import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.fleets import Fleet
from benchmarks.harness import (
    PNA,
    Bench,
    Timed,
    changes,
    ebisu,
    expect,
    load,
    stored_bytes,
    table,
    timed,
    write_versions,
)
from benchmarks.real import TEN_LISTS, fill_inboxes, sources

Runs = dict[str, list[Timed]]


def synthetic(bench: Bench, sizes: Sequence[int]) -> None:
    headers = ("Rows", "Database", "Load", "Ebisu", "dlt", "Ratio", "Ebisu's peak", "dlt's peak")
    with table("Beside dlt", *headers, "Ebisu's database") as row:
        for rows in sizes:
            fleet = Fleet(bench.seed, rows)
            files = write_versions(fleet, bench.folder, 2)
            for engine in bench.engines:
                ours: Runs = defaultdict(list)
                theirs: Runs = defaultdict(list)
                for _ in range(bench.repeat):
                    sizes_by_load = _ebisu_loads(bench, engine, fleet, files, ours)
                    _dlt_loads(bench, engine, fleet, files, theirs)
                for name, size in sizes_by_load.items():
                    row(f"{rows:,}", engine, name, *_compared(ours[name], theirs[name]), size)
            duck: Runs = defaultdict(list)
            for _ in range(bench.repeat):
                _dlt_loads(bench, "duckdb", fleet, files, duck)
            for name, runs in duck.items():
                row(f"{rows:,}", "duckdb", name, "", _seconds(runs), "", "", _peak(runs), "")
            shutil.rmtree(files[0].parent)


def real(bench: Bench, registries: Path) -> None:
    headers = ("Database", "Ebisu", "dlt", "Ratio", "Ebisu's peak", "dlt's peak")
    with table("The ten real lists, first load", *headers) as row:
        for engine in bench.engines:
            ours, theirs = [], []
            for _ in range(bench.repeat):
                with bench.project(engine, **sources(TEN_LISTS)) as project:
                    files = fill_inboxes(project, registries)
                    ours.append(ebisu(project, "run-all", "--json"))
                    expect(sum(result["rows"] for result in ours[-1].json), 21_505, "rows")
                    with bench.project(engine) as rival:
                        theirs.append(_dlt(rival, **files))
                        # dlt keeps one of each of the two rows that a list repeats exactly.
                        expect(sum(_dlt_rows(rival, name)[0] for name in files), 21_503, "rows")
            row(engine, *_compared(ours, theirs))


def _ebisu_loads(
    bench: Bench, engine: str, fleet: Fleet, files: list[Path], runs: Runs
) -> dict[str, str]:
    with bench.project(engine, fleet=PNA) as project:
        runs["first"].append(load(project, "fleet", files[0], new=len(fleet.rows)))
        before = stored_bytes(project)
        runs["next"].append(load(project, "fleet", files[1], **changes(fleet)))
        [(kept,)] = project.sql(
            "SELECT length(content) FROM source_files WHERE file_hash ="
            " (SELECT file_hash FROM source_data_versions WHERE is_current)"
        )
        growth = (stored_bytes(project) - before - kept) / before
    return {"first": f"{before / 2**20:,.0f} MB", "next": f"{growth:+.1%} and the kept file"}


def _dlt_loads(bench: Bench, engine: str, fleet: Fleet, files: list[Path], runs: Runs) -> None:
    with bench.project(engine) as project:
        runs["first"].append(_dlt(project, fleet=files[0]))
        runs["next"].append(_dlt(project, fleet=files[1]))
        closed = fleet.updated + fleet.replaced
        expect(_dlt_rows(project, "fleet"), (len(fleet.rows) + closed, closed), "rows in dlt")


def _dlt(project: Any, **files: Path) -> Timed:
    script = Path(__file__).with_name("dlt_load.py")
    tables = (f"{name}={file}" for name, file in files.items())
    return timed(sys.executable, script, project.database, project.folder, *tables)


def _dlt_rows(project: Any, name: str) -> tuple[int, ...]:
    """How many row versions dlt holds, and how many of them have ended."""
    query = f"SELECT count(*), count(_dlt_valid_to) FROM main.{name}"
    if not project.database.startswith("duckdb"):
        return tuple(project.sql(query)[0])
    import duckdb

    with duckdb.connect(os.fspath(project.folder / "ebisu.db")) as connection:
        return tuple(connection.execute(query).fetchall()[0])


def _compared(ours: list[Timed], theirs: list[Timed]) -> list[str]:
    ratio = median(run.seconds for run in theirs) / median(run.seconds for run in ours)
    return [_seconds(ours), _seconds(theirs), f"{ratio:.1f}x", _peak(ours), _peak(theirs)]


def _seconds(runs: list[Timed]) -> str:
    return f"{median(run.seconds for run in runs):.2f} s"


def _peak(runs: list[Timed]) -> str:
    return f"{max(run.peak_mb for run in runs):,.0f} MB"
