"""The commands that answer questions about vessels."""

import click

COMMANDS: list[click.Command] = []
