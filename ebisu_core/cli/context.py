"""What every command shares: the project that it works on, and common options."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ebisu_core.errors import ConfigError, suggest

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from ebisu_core.api import Ebisu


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
        """A snapshot of the database. A misspelt source is an error, not an empty answer."""
        from ebisu_core.analysis import status

        config, file = self.ebisu.config, self.ebisu.database.file
        if file and not file.exists() and not config.path.exists():
            raise ConfigError(f"there is no {config.path}. Run `ebisu init`, or pass --config.")
        with self.ebisu.database.reading() as connection:
            if source and source not in (known := status.names(connection, config.sources)):
                raise ConfigError(f"there is no source {source!r}. {suggest(source, known)}")
            yield connection


class Day(click.ParamType[date]):
    name = "YYYY-MM-DD"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> date:
        try:
            return date.fromisoformat(str(value))
        except ValueError:
            self.fail(f"{value!r} is not a date like 2025-08-26", param, ctx)


pass_app = click.make_pass_decorator(App)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
any_source = click.option("--source", metavar="NAME", help="Only this source.")
one_source = click.option(
    "--source", metavar="NAME", required=True, help="Its name in sources.yaml."
)
