"""The commands that show what is stored."""

from datetime import date
from pathlib import Path

import click

from ebisu_core.cli import tables
from ebisu_core.cli.context import (
    App,
    Day,
    any_source,
    check_period,
    json_option,
    one_source,
    output_option,
    pass_app,
)
from ebisu_core.cli.output import MOST_ROWS, Columns, print_json, print_table, say, show
from ebisu_core.errors import ConfigError
from ebisu_core.text import count

_CELLS = {"change": "change_type", "name": "name", "column": "column", "old": "old", "new": "new"}


@click.command()
@any_source
@json_option
@pass_app
def batches(app: App, source: str | None, as_json: bool) -> None:
    """The versions imported, in the order of their data dates."""
    from ebisu_core.queries import batches

    def state(row: batches.Batch) -> str:
        return "withdrawn" if row["is_withdrawn"] else "current" if row["is_current"] else ""

    counts = {name: name for name in ("rows", "rejected", "new", "updated", "removed")}
    columns: Columns[batches.Batch] = {
        "batch": "batch_id",
        "source": "source",
        "data date": "data_date",
        "file": lambda row: " ".join(filter(None, [row["file_name"], row["label"]])),
        **counts,
        "state": state,
    }
    with app.reading(source) as connection:
        show(batches.listed(connection, source), columns, as_json=as_json, empty="No batches yet.")


@click.command()
@any_source
@click.option("--batch", type=int, metavar="ID", help="This batch instead of the current ones.")
@json_option
@pass_app
def problems(app: App, source: str | None, batch: int | None, as_json: bool) -> None:
    """Rejected rows and bad values, by file and row."""
    from ebisu_core.queries import batches

    with app.reading(source) as connection:
        standing = (row["batch_id"] for row in batches.standing(connection, source))
        if batch is not None and batch not in standing:
            raise ConfigError(f"there is no standing batch {batch}. See `ebisu batches`.")
        found = batches.problems(connection, source, batch)
    show(found, tables.PROBLEMS, as_json=as_json, empty="No problems.")


def _flag(given: str) -> str:
    from ebisu_core.vessels import flags

    try:
        return flags.flag(given)
    except ValueError as error:
        raise ValueError(f"{given!r}: {error}. Give a code such as PAN, or a name.") from None


@click.command()
@any_source
@click.option("--since", type=Day(), help="From this data date on.")
@click.option("--until", type=Day(), help="Up to this data date.")
@click.option(
    "--type",
    "change_type",
    type=click.Choice(["NEW", "UPDATED", "REMOVED"], case_sensitive=False),
    help="Only changes of this type.",
)
@click.option(
    "--flag", type=_flag, metavar="COUNTRY", help="Only vessels that have this flag, or left it."
)
@click.option("--min-risk", type=click.FloatRange(0, 1), help="0.5 and up is high.")
@output_option("Write them to a .csv or .xlsx file.")
@json_option
@pass_app
def changes(
    app: App,
    source: str | None,
    since: date | None,
    until: date | None,
    change_type: str | None,
    flag: str | None,
    min_risk: float | None,
    output: Path | None,
    as_json: bool,
) -> None:
    """New, updated and removed vessels, with their risk."""
    from ebisu_core.queries import changes, formats

    check_period(since, until)
    if output and as_json:
        raise ConfigError("-o writes a spreadsheet, and --json prints: give one of them")
    with app.reading(source) as connection:
        logged = changes.logged(
            connection,
            source=source,
            since=since,
            until=until,
            change_type=change_type,
            min_risk=min_risk,
        )
        found = (change for change in logged if not flag or changes.flew(change, flag))
        if output:
            from ebisu_core.queries import change_sheet

            app.check_output(output)
            frames = change_sheet.frames(connection, found)
            written = formats.save(frames, formats.sheet_for(output), output)
            say(f"Wrote {count(written, 'change')} to {output}", err=True)
        else:
            show(found, tables.CHANGES, as_json=as_json, empty="No changes.")


@click.command()
@click.argument("old", required=False)
@click.argument("new", required=False)
@one_source
@click.option("--raw", is_flag=True, help="Cell by cell, as published.")
@json_option
@pass_app
def diff(app: App, old: str | None, new: str | None, source: str, raw: bool, as_json: bool) -> None:
    """What differs between two versions of a source.

    OLD and NEW are batch ids, labels or dates. NEW defaults to the current batch, and OLD to
    the one before it.
    """
    from ebisu_core.queries import batches, diff

    with app.reading(source) as connection:
        later = batches.find(connection, source, new)
        if not (old or later["previous_batch_id"]):
            raise ConfigError(f"{source} has only one version, so there is nothing to compare")
        earlier = batches.find(connection, source, old or str(later["previous_batch_id"]))
        if raw:
            cells = diff.cells(connection, earlier, later)
            show(cells, _CELLS, as_json=as_json, empty="No differences.")
        else:
            found = diff.vessels(connection, earlier, later, app.ebisu.config.risk)
            show(found, tables.CHANGES, as_json=as_json, empty="No differences.")


@click.command()
@click.option("--min-count", default=2, show_default=True, help="The fewest sources to show.")
@click.option("--imo", metavar="NUMBER", help="Only this hull.")
@json_option
@pass_app
def confirmations(app: App, min_count: int, imo: str | None, as_json: bool) -> None:
    """The vessels that several sources report alike."""
    from ebisu_core.queries import confirmations

    empty = "No confirmations."
    with app.reading() as connection:
        if min_count > 1 and not (imo or as_json):
            found, total = confirmations.best(connection, min_count, MOST_ROWS)
            return print_table(found, tables.CONFIRMATIONS, empty=empty, total=total)
        found = confirmations.confirmed(connection, min_count=min_count, imo=imo)
    return show(found, tables.CONFIRMATIONS, as_json=as_json, empty=empty)


@click.command()
@click.option(
    "--after", type=click.IntRange(0), default=0, metavar="CURSOR", help="The last cursor handled."
)
@click.option(
    "--limit", type=click.IntRange(1), default=1000, show_default=True, help="The most events."
)
@json_option
@pass_app
def feed(app: App, after: int, limit: int, as_json: bool) -> None:
    """Changes added and retracted since a cursor, for a job.

    Handle the events in order, keep the cursor, and ask again with --after. Nothing is missed,
    even when a backfill or a rollback rewrites the past.
    """
    from ebisu_core.queries import feed

    with app.reading() as connection:
        found = feed.after(connection, after, limit)
    if as_json:
        return print_json(found)
    columns: Columns[feed.Event] = {"cursor": "cursor", "event": "event", **tables.CHANGES}
    print_table(found["events"], columns, empty="Nothing new.")
    return say(f"{'More' if found['has_more'] else 'Next time'}: --after {found['cursor']}")


COMMANDS = [batches, problems, changes, diff, confirmations, feed]
