"""Imports and exports whose cost could grow faster than their files."""

import shutil
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from benchmarks.fleets import Fleet
from benchmarks.harness import PNA, Bench, Timed, ebisu, expect, load, table, timed, write_versions

Runs = Iterator[tuple[str, Timed]]

_FILES, _ROWS_EACH, _EVENTS = 24, 5000, 5
_WIDE_ROWS, _WIDE_COLUMNS = 34_000, 1000
_FROM_PYTHON = "import sys; from ebisu_core import Ebisu; Ebisu(sys.argv[1]).run('fleet')"


def report(bench: Bench, rows: int) -> None:
    found: dict[str, list[str]] = defaultdict(list)
    fleet = Fleet(bench.seed, rows)
    [large] = write_versions(fleet, bench.folder, 1)
    history = _event_history(fleet.rows.head(rows // _EVENTS), bench.folder)
    wide = _wide(fleet.rows.head(_WIDE_ROWS), bench.folder)
    versions = write_versions(Fleet(bench.seed, _ROWS_EACH), bench.folder, 2 * _FILES)
    for engine in bench.engines:
        for runs in (
            _older_files(bench, engine, versions),
            _many_columns(bench, engine, wide, history, rows),
            _large(bench, engine, large, rows),
        ):
            for title, run in runs:
                found[title] += [f"{run.seconds:.1f}", f"{run.peak_mb:,.0f}"]
    headers = (f"{engine}, {unit}" for engine in bench.engines for unit in ("seconds", "peak MB"))
    with table("Large jobs", "", *headers) as row:
        for title, cells in found.items():
            row(title, *cells)


def _older_files(bench: Bench, engine: str, versions: Sequence[Path]) -> Runs:
    with bench.project(engine, fleet=PNA) as project:
        for title, files in (
            (f"{_FILES} files of {_ROWS_EACH:,} rows, in order", versions[_FILES:]),
            (f"{_FILES} older files, dropped behind those", versions[:_FILES]),
        ):
            _drop(project, files)
            run = ebisu(project, "run", "--source", "fleet", "--json")
            expect(sum(result["status"] == "imported" for result in run.json), _FILES, "imports")
            yield title, run


def _many_columns(bench: Bench, engine: str, wide: Path, history: Path, rows: int) -> Runs:
    with bench.project(engine, fleet=PNA) as project:
        size = f"{wide.stat().st_size / 1e6:.0f} MB"
        yield f"{_WIDE_COLUMNS:,} mostly empty columns, {size}", load(project, "fleet", wide)
    with bench.project(engine, fleet={"plugin": "country_eu_fleet"}) as project:
        run = load(project, "fleet", history, new=rows // _EVENTS)
        yield f"{rows:,} rows of 40 columns, in the EU register's layout", run


def _large(bench: Bench, engine: str, file: Path, rows: int) -> Runs:
    with bench.project(engine, fleet=PNA) as project:
        _drop(project, [file])
        python = project.program.with_name(Path(sys.executable).name)
        run = timed(python, "-P", "-c", _FROM_PYTHON, project.config)
        expect(project.sql("SELECT vessels FROM batch_summaries"), [(rows,)], "vessels")
        yield f"{rows:,} rows from the inbox, by `Ebisu.run`", run
        for name in ("all.csv", "all.parquet", "all.jsonl"):
            yield (
                f"`export -o {name}` of those",
                ebisu(project, "export", "-o", project.folder / name),
            )


def _drop(project: Any, files: Sequence[Path]) -> None:
    inbox = project.folder / "vessel_data/INTERGOV/FLEET/raw"
    inbox.mkdir(parents=True, exist_ok=True)
    for file in files:
        shutil.copy(file, inbox)


def _wide(vessels: pl.DataFrame, folder: Path) -> Path:
    """One in two hundred of the further cells is filled."""
    remarks = (
        pl.when(pl.col("FFA ID").hash(n) % 200 == 0).then("Flag State").alias(f"Remark {n}")
        for n in range(_WIDE_COLUMNS - vessels.width)
    )
    vessels.with_columns(remarks).write_csv(file := folder / "wide_2024-01-01.csv")
    return file


def _event_history(vessels: pl.DataFrame, folder: Path) -> Path:
    """A row for each event of each vessel. Its engine changes with each."""
    year, number = 2019 + pl.col("event"), pl.col("FFA ID")
    is_last = pl.col("event") == _EVENTS - 1

    def one_of(*values: str | None) -> pl.Expr:
        return pl.lit(pl.Series(values, dtype=pl.String)).gather(number.hash() % len(values))

    columns = {
        "Country of Registration": one_of("ESP", "FRA", "ITA", "GRC", "PRT", "SWE"),
        "CFR": "ESP" + number.str.zfill(9),
        "UVI": pl.when(number.hash(1) % 8 == 0).then("IMO #"),
        "Event": pl.lit("MOD"),
        "Event Start Date": pl.format("{}-01-01", year),
        "Event End Date": pl.format("{}-12-31", pl.when(is_last).then(2100).otherwise(year)),
        "Registration Number": "R" + number,
        "External marking": "VY-" + number,
        "Name of vessel": pl.col("Vessel Name"),
        "Place of registration": one_of("ESVGO", "FRLRT", "ITMZV"),
        "Place of registration name": one_of("Vigo", "Lorient", None),
        "IRCS": pl.col("IRCS"),
        **{f"{what} indicator": one_of("Y", "N") for what in ("IRCS", "Licence", "VMS", "ERS")},
        **{f"{what} indicator": one_of("N", None) for what in ("ERS Exempt", "AIS")},
        "MMSI": one_of(None),
        "Vessel Type": one_of("FX", "TO", "GO"),
        "Main fishing gear": one_of("OTB", "FPO", "GNS", "LLS"),
        **{f"Subsidiary fishing gear {n}": one_of("GND", *[None] * n) for n in range(1, 6)},
        **dict.fromkeys(("LOA", "LBP"), pl.col("Length Overall")),
        **dict.fromkeys(("Tonnage GT", "Other tonnage", "GTs"), pl.col("Gross Weight")),
        "Power of main engine": 50 + number.hash(2) % 900 + pl.col("event"),
        "Power of auxiliary engine": one_of("0.00", "50.00"),
        "Hull material": one_of("1", "2", "3"),
        "Date of entry into service": pl.col("Valid From"),
        "Segment": one_of("MFL", "CA3"),
        "Country of importation/exportation": one_of(None),
        "Type of export": one_of(None),
        "Public aid": one_of("PA", "AC"),
        "Year of construction": 1960 + number.hash(3) % 60,
    }
    events = vessels.join(pl.DataFrame({"event": range(_EVENTS)}), how="cross")
    events.select(**columns).write_csv(file := folder / "eu_2024-01-01.csv", separator=";")
    return file
