"""The commands that look across all vessels: conflicts and quality."""

import click

from ebisu_analysis.cli import tables
from ebisu_analysis.cli.pages import page_option, paging, say_place
from ebisu_core.cli.context import App, any_source, json_option, pass_app
from ebisu_core.cli.output import Columns, print_json, say, show
from ebisu_core.cli.tables import percent
from ebisu_core.errors import ConfigError, suggest
from ebisu_core.text import count


@click.command()
@any_source
@click.option("--kind", metavar="KIND", help="Only several_imos, shared_imo, flags or names.")
@page_option
@json_option
@pass_app
def conflicts(
    app: App, source: str | None, kind: str | None, page: int | None, as_json: bool
) -> None:
    """Vessels in force that cannot all be right."""
    from ebisu_analysis import conflicts

    if kind and kind not in conflicts.KINDS:
        raise ConfigError(f"there is no kind {kind!r}. {suggest(kind, conflicts.KINDS)}")
    with app.reading(source) as connection:
        found = conflicts.everywhere(connection)
        wanted = paging(page, as_json=as_json)
        shown = conflicts.page(connection, found, wanted, kind=kind, source=source)
    if as_json:
        return print_json(shown.items)
    if not shown.total:
        return say("No conflicts.")
    counts = conflicts.by_kind(found, source)
    kinds = (f"{n:,} {name}" for name, n in counts.items() if n and kind in (None, name))
    say(f"{count(shown.total, 'conflict')}: {', '.join(kinds)}", bold=True)
    tables.print_conflicts(shown.items)
    return say_place(shown)


@click.command()
@any_source
@click.option(
    "--last", type=click.IntRange(1), default=6, show_default=True, help="Batches of each source."
)
@json_option
@pass_app
def quality(app: App, source: str | None, last: int, as_json: bool) -> None:
    """Each source's completeness, errors and agreement over time."""
    from ebisu_analysis import quality

    columns: Columns[quality.Quality] = {
        "source": "source",
        "data date": "data_date",
        "vessels": "vessels",
        "complete": lambda row: percent(row["completeness"]),
        "problems": "problems",
        "of rows": lambda row: percent(row["problem_share"], 1),
        "rejected": "rejected",
        "hulls compared": "hulls_compared",
        "agreement": lambda row: percent(row["agreement"], 1),
        "file": "file_name",
    }
    with app.reading(source) as connection:
        found = quality.over_time(connection, source, last)
    show(found, columns, as_json=as_json, empty="No batches yet.")
