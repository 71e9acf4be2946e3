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

from benchmarks import ageing, answers, features, growth, linking, rival, screening, suppliers
from benchmarks.harness import Bench, timed
from support import postgres

#: These use only what every release has, so they can run again with `--beside`.
COMPARABLE = ("growth", "ageing", "answers", "suppliers")
PARTS = ("rival", "real", *COMPARABLE, "features", "linking", "screening")
ROOT = Path(__file__).parents[1]


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--rows", "sizes", type=int, multiple=True, default=(1000, 100_000, 1_000_000))
@click.option("--database", "engines", type=click.Choice(["sqlite", "postgresql"]), multiple=True)
@click.option("--repeat", default=3, help="Runs beside dlt, of which the median counts.")
@click.option("--seed", default=lambda: random.randrange(10**6), type=int, help="[default: new]")
@click.option("--registries", envvar="EBISU_REGISTRIES", type=click.Path(True, path_type=Path))
@click.option(
    "--beside",
    type=click.Path(True, dir_okay=False, path_type=Path),
    help=f"Another release's `ebisu` command, to be timed too in: {', '.join(COMPARABLE)}.",
)
def main(
    parts: tuple[str, ...],
    sizes: tuple[int, ...],
    engines: tuple[str, ...],
    repeat: int,
    seed: int,
    registries: Path | None,
    beside: Path | None,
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
        f"Polars {version('polars')}"
        + (f", dlt {version('dlt')}" if {"rival", "real"} & {*parts} else "")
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
        if {"real", "suppliers", "linking", "screening"} & {*parts} and not registries:
            print("\nThe real files are left out: EBISU_REGISTRIES does not name their folder.")
        if "features" in parts:
            features.synthetic(bench, sizes)
        for program in filter(None, [bench.program, beside and beside.absolute()]):
            bench.program = program
            _comparable(
                bench, [part for part in parts if part in COMPARABLE], max(sizes), registries
            )


def _comparable(bench: Bench, parts: list[str], rows: int, registries: Path | None) -> None:
    if parts:
        print(f"\n# {timed(bench.program, '--version').output.strip()}")
    if "growth" in parts:
        growth.report(bench, rows)
    if "ageing" in parts:
        ageing.many_versions(bench, min(rows, 100_000))
        ageing.large_neighbour(bench, rows)
    if "answers" in parts:
        answers.report(bench, rows)
    if "suppliers" in parts and registries:
        suppliers.report(bench, registries)


if __name__ == "__main__":
    main()
