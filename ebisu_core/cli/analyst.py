"""The commands that answer questions about vessels."""

import click

from ebisu_core.cli import findings, notebook, screen, serve, vessel

COMMANDS: list[click.Command] = [
    vessel.vessel,
    screen.screen,
    findings.conflicts,
    findings.quality,
    findings.feed,
    notebook.note,
    notebook.watch,
    serve.serve,
]
