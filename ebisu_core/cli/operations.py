"""The commands that schedule and monitor runs."""

import click

from ebisu_core.cli import tables
from ebisu_core.cli.context import App, json_option, pass_app
from ebisu_core.cli.output import Columns, print_json, print_table, say


@click.command()
@json_option
@pass_app
def status(app: App, as_json: bool) -> None:
    """Each source's freshness and quality; confirmations; overlaps."""
    from ebisu_core.analysis import confirmations, status

    with app.reading() as connection:
        sources = status.of_sources(connection, app.ebisu.config.sources)
        spread, overlaps = (
            confirmations.distribution(connection),
            confirmations.overlaps(connection),
        )
    if as_json:
        return print_json({"sources": sources, "confirmations": spread, "overlaps": overlaps})
    columns: Columns = {
        "source": "source",
        "data date": "data_date",
        "last checked (UTC)": lambda row: (row["last_checked_at"] or "never")[:16].replace(
            "T", " "
        ),
        "last run": "last_status",
        "vessels": "vessels",
        "batches": "batches",
        "complete": lambda row: tables.percent(row["completeness"]),
        "problems": "problems",
    }
    print_table(sources, columns, empty="No sources yet.")
    for source in sources:
        if source["last_status"] in ("refused", "failed"):
            say(f"{source['source']}: {source['last_status']}: {source['last_message']}")
    say("\nConfirmations", bold=True)
    print_table(spread, {"sources": "sources", "identities": "identities"}, empty="None.")
    say("\nLargest overlaps", bold=True)
    pairs: Columns = {"source": "source_1", "and": "source_2", "shared vessels": "shared_vessels"}
    return print_table(overlaps[:10], pairs, empty="None.")


COMMANDS = [status]
