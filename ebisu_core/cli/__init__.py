"""The `ebisu` command. Each command imports what it needs when it runs, so `--help` is quick."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import click

from ebisu_core import __version__
from ebisu_core.cli import export, history, imports, operations, queries, setup
from ebisu_core.cli.context import App
from ebisu_core.cli.logs import log, logging_as
from ebisu_core.cli.output import printable
from ebisu_core.errors import EbisuError, PluginError

#: The core's own commands, under their headings in the help.
SECTIONS = {
    "Get started": setup.COMMANDS,
    "Import": imports.COMMANDS,
    "Look": [*queries.COMMANDS, export.export],
    "Operate": operations.COMMANDS,
    "Keep history": history.COMMANDS,
}


class Main(click.Group):
    """Loads the extensions only for the help, or for a command that the core lacks."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for group in (self, *self._added(ctx)) for name in group.commands]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        groups = [self] if cmd_name in self.commands else self._added(ctx)
        return next((g.commands[cmd_name] for g in groups if cmd_name in g.commands), None)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        own = [click.Group(help=title, commands=commands) for title, commands in SECTIONS.items()]
        for group in (*own, *self._added(ctx)):
            with formatter.section(group.help or ""):
                commands = group.commands.items()
                formatter.write_dl([(f"{n:13}", c.get_short_help_str(62)) for n, c in commands])

    def _added(self, ctx: click.Context) -> list[click.Group]:
        """A group for each extension, so that none can alter another's commands or the core's."""
        if (groups := ctx.meta.get(__name__)) is None:
            with redirect_stdout(sys.stderr):
                groups = ctx.meta[__name__] = list(_extension_groups(set(self.commands)))
        return groups

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except Exception as error:
            if ctx.params["debug"]:
                raise
            message = str(error)
            if not isinstance(error, EbisuError | OSError):
                message = f"{type(error).__name__}: {error}. Run with --debug for the traceback."
            if ctx.params["log_format"]:
                log.error("%s", message)
            else:
                click.echo(f"Error: {printable(message)}", err=True)
            ctx.exit(getattr(error, "exit_code", 1))


def _extension_groups(taken: set[str]) -> Iterator[click.Group]:
    from ebisu_core.intake import extensions

    for extension in extensions.with_hook("register_commands"):
        group = click.Group(help=extension.name)
        with extension.contained("register_commands"):
            extension.manager.hook.register_commands(cli=group)
            if clash := sorted(taken.intersection(group.commands)):
                raise PluginError(f"there is a command {clash[0]!r} already")
            taken.update(group.commands)
            yield group


@click.group(
    cls=Main,
    commands=[command for commands in SECTIONS.values() for command in commands],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.option(
    "--config",
    envvar="EBISU_CONFIG",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The settings file.  [env: EBISU_CONFIG; default: sources.yaml]",
)
@click.option("--db", metavar="URL", help="Another database.  [env: EBISU_DATABASE_URL]")
@click.option(
    "--log-format",
    envvar="EBISU_LOG_FORMAT",
    type=click.Choice(["text", "json"]),
    help="Log each step on stderr.  [env: EBISU_LOG_FORMAT]",
)
@click.option("--debug", is_flag=True, help="Show each step, and tracebacks.")
@click.version_option(__version__, prog_name="ebisu")
@click.pass_context
def cli(
    ctx: click.Context, config: Path | None, db: str | None, log_format: str | None, debug: bool
) -> None:
    """Import vessel registries, and keep their history."""
    ctx.obj = App(ctx, config, db)
    # The scheduler prints nothing but its log.
    style = log_format or ("text" if ctx.invoked_subcommand == "schedule" else None)
    ctx.with_resource(logging_as(style, debug=debug))


def main() -> None:
    # Start-up makes some hundred thousand objects that all stay, and the collector would go
    # through them again and again.
    gc.set_threshold(200_000)
    # As Polars sets it up, its allocator keeps hundreds of MB that are no longer in use.
    os.environ.setdefault("_RJEM_MALLOC_CONF", "narenas:1,dirty_decay_ms:200,muzzy_decay_ms:0")
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        cli(prog_name="ebisu")
    finally:
        gc.freeze()
