"""Whether an import slows down as history, or the rest of the database, grows."""

from statistics import median

from benchmarks.fleets import Fleet
from benchmarks.harness import PNA, Bench, changes, load, table, write_versions


def many_versions(bench: Bench, rows: int, versions: int = 100) -> None:
    fleet = Fleet(bench.seed, rows)
    first, *later = write_versions(fleet, bench.folder, versions)
    headers = ("Database", "Versions 2 to 6", f"Versions {versions - 4} to {versions}")
    with table(f"{versions} versions of {rows:,} rows", *headers) as row:
        for engine in bench.engines:
            with bench.project(engine, fleet=PNA) as project:
                load(project, "fleet", first, new=rows)
                seconds = [load(project, "fleet", file, **changes(fleet)).seconds for file in later]
            row(engine, f"{median(seconds[:5]):.2f} s", f"{median(seconds[-5:]):.2f} s")


def large_neighbour(bench: Bench, rows: int, small: int = 1000) -> None:
    [large] = write_versions(Fleet(bench.seed, rows), bench.folder, 1)
    fleet = Fleet(bench.seed + 1, small)
    first, *later = write_versions(fleet, bench.folder, 6)
    headers = ("Database", "Other reports", "First load", "Next version")
    with table(f"A source of {small:,} rows", *headers) as row:
        for engine in bench.engines:
            for others in (0, rows):
                with bench.project(engine, fleet=PNA, other=PNA) as project:
                    if others:
                        load(project, "other", large, new=rows)
                    loaded = load(project, "fleet", first, new=small)
                    runs = [load(project, "fleet", file, **changes(fleet)) for file in later]
                updated = median(run.seconds for run in runs)
                row(engine, f"{others:,}", f"{loaded.seconds:.2f} s", f"{updated:.2f} s")
