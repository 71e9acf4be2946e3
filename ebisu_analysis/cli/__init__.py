"""The commands that answer questions about vessels."""

import click

from ebisu_analysis.cli import digest, findings, notebook, owner, rulings, screen, serve, vessel
from ebisu_analysis.cli.exports import register_columns, register_formats
from ebisu_core import hookimpl

__all__ = ["register_columns", "register_commands", "register_formats"]


@hookimpl
def register_commands(cli: click.Group) -> None:
    cli.help = "Investigate"
    for command in (
        vessel.vessel,
        owner.owner,
        screen.screen,
        digest.digest,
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
