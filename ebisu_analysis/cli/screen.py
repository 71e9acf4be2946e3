"""The `screen` command: the IUU and sanctions lists against the other lists, or against a file."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ebisu_analysis.cli import screen_output, tables
from ebisu_analysis.cli.pages import page_option, paging
from ebisu_core.cli.context import App, Day, json_option, output_option, pass_app
from ebisu_core.cli.output import print_json, say
from ebisu_core.errors import ConfigError, suggest
from ebisu_core.text import count

if TYPE_CHECKING:
    import polars as pl

    from ebisu_analysis.versions import Versions


@click.command()
@click.argument(
    "file", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option("--on", "day", type=Day(), help="Answer for this day, not for the current versions.")
@click.option("--leads", is_flag=True, help="Without FILE: the unconfirmed leads, not the hits.")
@click.option(
    "--owners", is_flag=True, help="Without FILE: the leads through owners, not the hits."
)
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="FIELD=HEADER",
    help="Where FILE has imo, name, previous_names, flag, call_sign, mmsi, registration, "
    "registry_id or owner.  [default: by common headers]",
)
@click.option("--sheet", metavar="NAME", help="The sheet of FILE to read.")
@click.option("--encoding", metavar="NAME", help="How FILE's text is encoded, as gbk or cp1251.")
@output_option("Write the whole answer to a .csv or .xlsx file.")
@page_option
@json_option
@pass_app
def screen(
    app: App,
    file: Path | None,
    day: date | None,
    leads: bool,
    owners: bool,
    columns: tuple[str, ...],
    sheet: str | None,
    encoding: str | None,
    output: Path | None,
    page: int | None,
    as_json: bool,
) -> None:
    """Check vessels against the IUU and sanctions lists.

    Without FILE, it finds the hulls that are on such a list and also on another. With FILE, your
    own fleet or supplier list as CSV or Excel, it answers for each row.
    """
    from ebisu_analysis import fleet_file, long_lists, screening, sheets
    from ebisu_analysis.versions import Versions
    from ebisu_core.queries import formats

    if (columns or sheet or encoding) if file is None else leads or owners:
        raise ConfigError(
            "--column, --sheet and --encoding go with a FILE, and --leads and --owners without"
        )
    if leads and owners:
        raise ConfigError("give --leads or --owners, not both")
    if output:
        formats.sheet_for(output)
        app.check_output(output, file)
    wanted, config = paging(page, as_json=as_json), app.ebisu.config
    fleet = None
    if file:
        fleet = fleet_file.read(file.read_bytes(), _named(columns), sheet=sheet, encoding=encoding)
        say(f"Read {', '.join(f'{f} from {header!r}' for header, f in fleet.columns)}.", err=True)
        tables.warn(f"{said} --column says what one holds." for said in fleet.caveats())

    with app.reading() as connection:
        versions = Versions.on(connection, day, config)
        if fleet:
            answers, lines = long_lists.check(
                connection,
                versions,
                fleet,
                config.risk,
                with_lines=bool(output),
                with_texts=as_json or not output,
            )
            if output:
                _save(sheets.beside_own(fleet, lines, versions), versions, output)
            if as_json:
                screen_output.print_packed(wanted.cut(answers))
            else:
                screen_output.print_answers(answers, None if output else wanted)
        elif owners:
            tied = screening.through_parties(connection, versions)
            if output:
                _save(sheets.party_hits(tied, versions), versions, output)
            if as_json:
                print_json(wanted.cut(tied))
            elif not output:
                screen_output.print_party_hits(tied, wanted)
        else:
            found = (screening.unconfirmed if leads else screening.hits)(connection, versions)
            if output:
                _save(sheets.hits(found, versions), versions, output)
            if as_json:
                print_json(wanted.cut(found))
            elif leads and not output:
                screen_output.print_leads(found, wanted)
            elif versions.baddies and not output:
                screen_output.print_hits(found, wanted)
                screen_output.print_first_leads(screening.unconfirmed(connection, versions))
                screen_output.print_first_party_hits(
                    screening.through_parties(connection, versions)
                )
    if not as_json:
        tables.say_checked(versions)
    tables.warn(versions.caveats())


def _named(columns: Sequence[str]) -> list[tuple[str, str]]:
    from ebisu_analysis.given import FIELDS

    named = [(header, field) for field, _, header in (given.partition("=") for given in columns)]
    for header, field in named:
        if field not in FIELDS:
            raise ConfigError(f"--column has no field {field!r}. {suggest(field, FIELDS)}")
        if not header:
            raise ConfigError(f"--column needs a header, as in {field}=HEADER")
    return named


def _save(table: pl.DataFrame, versions: Versions, output: Path) -> None:
    from ebisu_analysis import sheets
    from ebisu_core.queries import formats

    xlsx = sheets.xlsx(versions, in_memory=False)
    parts = [table.clear(), *table.iter_slices()]
    written = formats.save(parts, formats.sheet_for(output, xlsx), output)
    say(f"Wrote {count(written, 'row')} to {output}", err=True)
