"""What every command shares: the project that it works on, and common options."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from functools import cached_property, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

import click

from ebisu_core.errors import ConfigError

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from ebisu_core.api import Ebisu

P = ParamSpec("P")
R = TypeVar("R")


@dataclass
class App:
    ctx: click.Context
    config_path: Path | None
    db: str | None

    @cached_property
    def ebisu(self) -> Ebisu:
        from ebisu_core.api import Ebisu

        return self.ctx.with_resource(Ebisu(self.config_path, self.db))

    @contextmanager
    def reading(self, source: str | None = None) -> Iterator[Connection]:
        """A snapshot of the database. `source`, if given, must exist."""
        from ebisu_core.queries import status

        config, file = self.ebisu.config, self.ebisu.database.file
        if file and not file.exists():
            if not config.path.exists():
                raise ConfigError(f"there is no {config.path}. Run `ebisu init`, or pass --config.")
            click.echo(f"There was no database {file}, so this one is new and empty.", err=True)
        with self.ebisu.database.reading() as connection:
            status.check_source(connection, source, config.sources)
            yield connection

    def check_output(self, path: Path, *inputs: Path | None) -> None:
        """Refuses a path that cannot be written, or is a project file or one of `inputs`."""
        needed = [self.ebisu.config.path, *filter(None, inputs)]
        if database := self.ebisu.database.file:
            needed += [database.with_name(database.name + end) for end in ("", "-wal", "-shm")]
        if any(_same_file(path, file) for file in needed):
            raise ConfigError(f"-o would overwrite {path}, which Ebisu needs: name another file")
        if not path.parent.is_dir():
            raise ConfigError(f"there is no folder {path.parent}")


def _same_file(one: Path, other: Path) -> bool:
    if one.exists() and other.exists():
        return one.samefile(other)
    return one.resolve() == other.resolve()


class Day(click.ParamType[date]):
    name = "YYYY-MM-DD"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> date:
        try:
            return date.fromisoformat(str(value))
        except ValueError:
            self.fail(f"{value!r} is not a date like 2025-08-26", param, ctx)


def pass_ebisu(command: Callable[Concatenate[Ebisu, P], R]) -> Callable[P, R]:
    """Gives an extension's command the project that `--config` and `--db` name."""

    @wraps(command)
    def with_ebisu(*arguments: P.args, **options: P.kwargs) -> R:
        return command(click.get_current_context().obj.ebisu, *arguments, **options)

    return with_ebisu


def check_period(since: date | None, until: date | None) -> None:
    if since and until and until < since:
        raise ConfigError(f"--until {until} is before --since {since}")


def output_option(help: str) -> Callable[[Callable[P, R]], Callable[P, R]]:
    file = click.Path(dir_okay=False, path_type=Path)
    return click.option("-o", "--output", type=file, help=help)


pass_app = click.make_pass_decorator(App)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
any_source = click.option("--source", metavar="NAME", help="Only this source.")
one_source = click.option(
    "--source", metavar="NAME", required=True, help="Its name in sources.yaml."
)
