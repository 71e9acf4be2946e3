"""Prints the tables of measured figures in the manual."""

import compileall
import os
import platform
import random
import sqlite3
import sys
from contextlib import ExitStack
from importlib.metadata import version
from pathlib import Path

import click

from benchmarks import ageing, features, linking, rival, screening
from benchmarks.harness import Bench
from support import postgres

PARTS = ("rival", "real", "ageing", "features", "linking", "screening")
ROOT = Path(__file__).parents[1]


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--rows", "sizes", type=int, multiple=True, default=(1000, 100_000, 1_000_000))
@click.option("--database", "engines", type=click.Choice(["sqlite", "postgresql"]), multiple=True)
@click.option("--repeat", default=3, help="Runs beside dlt, of which the median counts.")
@click.option("--seed", default=lambda: random.randrange(10**6), type=int, help="[default: new]")
@click.option("--registries", envvar="EBISU_REGISTRIES", type=click.Path(True, path_type=Path))
def main(
    parts: tuple[str, ...],
    sizes: tuple[int, ...],
    engines: tuple[str, ...],
    repeat: int,
    seed: int,
    registries: Path | None,
) -> None:
    """Runs these PARTS, or all of them."""
    parts = parts or PARTS
    engines = engines or ("sqlite", *(["postgresql"] if postgres.programs() else []))
    # Both sides start from compiled code, as after an ordinary installation.
    for folder in (*ROOT.glob("ebisu_*"), ROOT / "plugins", Path(sys.prefix)):
        compileall.compile_dir(folder, quiet=2, workers=0)
    print(
        f"Seed {seed}; {os.cpu_count()} cores, {platform.machine()}; "
        f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}, "
        f"Polars {version('polars')}, dlt {version('dlt')}"
    )
    with ExitStack() as stack:
        bench = Bench(stack, engines, seed, repeat)
        if "rival" in parts:
            rival.synthetic(bench, sizes)
        if "real" in parts and registries:
            rival.real(bench, registries)
            features.real(bench, registries)
        if "linking" in parts and registries:
            linking.report(registries)
        if "screening" in parts and registries:
            screening.real(bench, registries)
        if {"real", "linking", "screening"} & {*parts} and not registries:
            print("\nThe real files are left out: EBISU_REGISTRIES does not name their folder.")
        if "ageing" in parts:
            ageing.many_versions(bench, min(max(sizes), 100_000))
            ageing.large_neighbour(bench, max(sizes))
        if "features" in parts:
            features.synthetic(bench, sizes)


if __name__ == "__main__":
    main()
