"""The commands that answer questions about vessels."""

import click

from ebisu_analysis.cli import findings, notebook, owner, rulings, screen, serve, vessel
from ebisu_core import hookimpl


@hookimpl
def register_commands(cli: click.Group) -> None:
    cli.help = "Investigate"
    for command in (
        vessel.vessel,
        owner.owner,
        screen.screen,
        findings.conflicts,
        findings.quality,
        rulings.review,
        rulings.link,
        rulings.unlink,
        rulings.list_rulings,
        notebook.note,
        notebook.watch,
        serve.serve,
    ):
        cli.add_command(command)
