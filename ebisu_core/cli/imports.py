"""The commands that import files."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ebisu_core.cli import tables
from ebisu_core.cli.context import App, Day, json_option, one_source, pass_app
from ebisu_core.cli.output import print_json, print_table, say, working
from ebisu_core.entities import Entity, entity_of
from ebisu_core.text import count

if TYPE_CHECKING:
    from ebisu_core.contract.results import Result


@click.command()
@one_source
@click.option(
    "--file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    multiple=True,
    help="Import this file instead of the inbox. Repeat it for the parts of one version.",
)
@click.option("--as-of", type=Day(), help="The date of the data.")
@click.option("--version", metavar="LABEL", help="A label for this version.")
@click.option("--dry-run", is_flag=True, help="Show what would be imported, and write nothing.")
@click.option(
    "--force",
    is_flag=True,
    help="Accept a file that a guard doubts; fetch and read a known file again.",
)
@json_option
@pass_app
def run(app: App, /, as_json: bool, **request: Any) -> None:
    """Import one source's new files."""
    with working():
        results = app.ebisu.run(**request)
    report(results, as_json=as_json)


@click.command("run-all")
@click.option("--due", is_flag=True, help="Only those whose schedule says so. Silent if none.")
@click.option("--category", metavar="NAME", help="Only this category, such as BADDIE.")
@json_option
@pass_app
def run_all(app: App, due: bool, category: str | None, as_json: bool) -> None:
    """Import every enabled source's new files."""
    with working():
        results = app.ebisu.run_all(due=due, category=category)
    if due and not as_json:
        # cron mails whatever a command prints.
        results = [result for result in results if result.status != "skipped" or result.notices]
    elif not (results or as_json):
        say(f"No enabled source is of the category {category}.")
    report(results, as_json=as_json)


def report(results: list[Result], *, as_json: bool) -> None:
    """Prints the results, and exits with 1 unless all are ok."""
    if as_json:
        print_json([asdict(result) for result in results])
    else:
        for result in results:
            describe(result)
        if len(results) > 1:
            statuses = [result.status for result in results]
            say(", ".join(f"{statuses.count(s)} {s}" for s in dict.fromkeys(statuses)), bold=True)
    if not all(result.ok for result in results):
        raise click.exceptions.Exit(1)


def describe(result: Result) -> None:
    entity = entity_of(result.entity)
    say(f"{result.source}: {result.summary}")
    if result.status == "imported" or result.preview:
        rows = {"rejected": result.rejected, f"not {entity.plural}": result.not_vessels}
        risky = f"; {result.high_risk:,} high risk" if result.high_risk else ""
        raw = (
            f" ({result.raw_changed:,} reworded or with untracked differences)"
            if result.raw_changed
            else ""
        )
        say(
            f"  {count(result.rows, 'row')}{''.join(f', {n:,} {w}' for w, n in rows.items() if n)}:"
            f" {result.new:,} new, {result.updated:,} updated, {result.removed:,} removed,"
            f" {result.unchanged:,} unchanged{raw}{risky}"
        )
        if result.problems and not result.preview:
            listing = f"ebisu problems --source {result.source} --batch {result.batch_id}"
            say(f"  {count(result.problems, 'row')} with problems: {listing}")
    for notice in result.notices:
        say(f"  note: {notice}")
    if result.preview:
        _preview(result.preview, entity)


def _preview(preview: dict[str, Any], entity: Entity) -> None:
    from ebisu_core.queries.entities import STANDARD

    vessels = preview["vessels"][:3]
    own = [name for name in next(iter(vessels), ()) if name not in STANDARD]
    fields = [
        {"field": name} | {str(n): vessel[name] for n, vessel in enumerate(vessels)}
        for name in ([*entity.canonical, "extras"] if entity.canonical else own)
        if any(vessel[name] is not None for vessel in vessels)
    ]
    say(f"\nFirst {entity.plural}", bold=True)
    print_table(
        fields,
        {"field": "field"} | {f"{n + 1}": str(n) for n in range(len(vessels))},
        empty="None.",
    )
    say("\nProblems", bold=True)
    print_table(preview["problems"], tables.PROBLEMS, empty="None.")
    say("\nColumns stored but not tracked", bold=True)
    say(", ".join(preview["unused_columns"]) or "None.")
    say("\nChanges", bold=True)
    print_table(preview["changes"], tables.CHANGES, empty="None.")


COMMANDS = [run, run_all]
