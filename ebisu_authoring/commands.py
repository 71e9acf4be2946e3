"""The commands for people who add a source."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ebisu_core import hookimpl
from ebisu_core.cli import tables
from ebisu_core.cli.context import json_option
from ebisu_core.cli.output import Columns, print_json, print_table, say, working
from ebisu_core.text import count

if TYPE_CHECKING:
    from ebisu_authoring.inspection import ColumnSummary, SheetSummary, Trial

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_CATEGORY = click.Choice(["RFMO", "COUNTRY", "INTERGOV", "BADDIE", "CIVIL_SOCIETY"], False)
_sheet = click.option(
    "--sheet", metavar="NAME", help="The sheet to read, instead of the likeliest."
)
_encoding = click.option(
    "--encoding", metavar="NAME", help="For text that is not UTF-8, UTF-16 or Windows-1252."
)

_SHEETS: Columns[SheetSummary] = {
    "sheet": lambda row: row["name"] or "(the file)",
    "header row": "header_row",
    **{name: name for name in ("rows", "columns", "chosen")},
}
_COLUMNS: Columns[ColumnSummary] = {
    "column": "header",
    "filled": lambda row: tables.percent(row["filled"]),
    "distinct": "distinct",
    "examples": lambda row: " | ".join(map(_brief, row["examples"])),
    "guess": "field",
    "from": "reason",
}


@click.command()
@click.argument("file", type=_FILE)
@click.option("--category", type=_CATEGORY, help="The entry's category.  [default: COUNTRY]")
@_sheet
@_encoding
@json_option
def inspect(file: Path, as_json: bool, **options: Any) -> None:
    """Show what a file holds, and draft its entry for sources.yaml.

    The entry is tried on the file in a temporary database. Nothing is written.
    """
    from ebisu_authoring import inspection

    with working():
        report = inspection.inspect(file, **options)
    if as_json:
        return print_json(report)
    print_table(report["sheets"], _SHEETS)
    say()
    print_table(report["columns"], _COLUMNS)
    say(f"\nCandidate keys: {', '.join(map(repr, report['candidate_keys'])) or 'none'}")
    _notes(report["notes"])
    say(f"\n{_trial_summary(report['trial'])}", bold=True)
    return say(f"\n{report['yaml'].rstrip()}")


@click.command("new-plugin")
@click.argument("name")
@click.option(
    "--from",
    "example_file",
    type=_FILE,
    help="Guess the column map from this file. Its headers are copied, and none of its rows.",
)
@click.option("--category", type=_CATEGORY, help="By default, the start of NAME.")
@_sheet
@_encoding
@json_option
def new_plugin(name: str, example_file: Path | None, as_json: bool, **options: Any) -> None:
    """Create a plugin, with a sample and tests, in a new folder.

    NAME is the category and the source, as in country_iceland.
    """
    from ebisu_authoring.scaffold import write_plugin

    with working():
        scaffold = write_plugin(name, example_file, **options)
    if as_json:
        return print_json(asdict(scaffold))
    for path in scaffold.files:
        say(f"Wrote {path}")
    _notes(scaffold.notes)
    say("\nNext", bold=True)
    say(f"  pip install --no-deps -e ./{name}")
    say(f"  pip install pytest && pytest {name}")
    return say(f"  Check the column map, and add a source with `plugin: {name}` to sources.yaml.")


def _brief(text: str) -> str:
    return text if len(text) <= 24 else f"{text[:21]}..."


def _notes(notes: list[str]) -> None:
    for note in notes:
        say(f"note: {note}")


def _trial_summary(trial: Trial) -> str:
    if trial["status"] != "imported":
        return (
            f"This entry needs mending. With it, the file is {trial['status']}: {trial['message']}"
        )
    return (
        f"This entry reads {count(trial['rows'], 'row')} as {count(trial['new'], 'vessel')} "
        f"({trial['rejected']:,} rejected, {trial['problems']:,} with problems). "
        "Its columns are guesses: check them."
    )


@hookimpl
def register_commands(cli: click.Group) -> None:
    cli.help = "Add a source"
    cli.add_command(inspect)
    cli.add_command(new_plugin)
