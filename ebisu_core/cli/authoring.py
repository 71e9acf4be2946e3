"""The commands for people who add a source."""

import click

COMMANDS: list[click.Command] = []
