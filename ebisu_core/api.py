"""Ebisu from Python. The command line is a thin layer over this."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import AbstractContextManager
from datetime import date
from functools import cached_property
from importlib.metadata import EntryPoint
from os import PathLike, environ
from pathlib import Path
from typing import Self

from ebisu_core import maintenance, plugins
from ebisu_core.config import expand, load_config
from ebisu_core.errors import ConfigError, EbisuError
from ebisu_core.files import File
from ebisu_core.ledger import Ledger
from ebisu_core.pipeline import Request
from ebisu_core.plugins import Binding, Plugin
from ebisu_core.results import Result
from ebisu_core.runner import Runner, failure
from ebisu_core.store.database import Database


class Ebisu:
    """A sources.yaml and its database.

    with Ebisu("sources.yaml") as ebisu:
        results = ebisu.run("nafo")
    """

    def __init__(self, config: str | PathLike[str] | None = None, db: str | None = None) -> None:
        """Both default to EBISU_CONFIG and EBISU_DATABASE_URL, as on the command line."""
        config = config or environ.get("EBISU_CONFIG")
        self.config = load_config(Path(config) if config else None)
        if db := db or environ.get("EBISU_DATABASE_URL"):
            self.database = Database(db, Path.cwd())
        else:
            self.database = Database(expand(self.config.database), self.config.path.parent)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.database.close()

    def run(
        self,
        source: str,
        file: str | PathLike[str] | None = None,
        *,
        as_of: date | None = None,
        version: str | None = None,
        force: bool = False,
        dry_run: bool = False,
    ) -> list[Result]:
        """Imports `file`, or whatever the source has that is new. One result per file tried.

        A refused file or a failed plugin is a result, not an exception: check `ok`.
        """
        named = None if file is None else File.at(Path(file))
        request = Request(as_of, version, force, dry_run, named=named is not None)
        results: list[Result] = []
        try:
            for result in Runner(self.database, self.bind(source), request).run(named):
                results.append(result)
        except ConfigError:
            raise
        except Exception as error:
            results.append(failure(self.database, source, error, request))
        return results

    def run_all(self) -> list[Result]:
        """Runs every enabled source. One that fails does not stop the others."""
        return [result for name in self.source_names() for result in self._run_enabled(name)]

    def rollback(self, source: str, batch_id: int | None = None, *, undo: bool = False) -> int:
        """Withdraws a batch, the newest by default; or undoes that. Gives the batch's id."""
        with self.ledger(source) as ledger:
            edit = maintenance.restore if undo else maintenance.withdraw
            return edit(ledger, batch_id).record_id

    def rebuild(self, source: str) -> dict[str, int]:
        """Derives the source's history again. Gives how many entries changed, by kind."""
        with self.ledger(source) as ledger:
            if not ledger.rebuilt:
                ledger.rebuild()
            return dict(+ledger.rewritten)

    def verify(self, source: str) -> list[str]:
        """The faults in what is stored for a source. It changes nothing."""
        with self.ledger(source, keep=False) as ledger:
            return list(maintenance.faults(ledger))

    def source_names(self) -> list[str]:
        if not self.config.sources:
            advice = (
                "Add one" if self.config.path.exists() else "Run `ebisu init`, or pass --config"
            )
            raise ConfigError(f"there are no sources in {self.config.path}. {advice}.")
        return list(self.config.sources)

    def bind(self, source: str) -> Binding:
        plugin = Plugin.load(self.config.settings(source).plugin, self._installed)
        return Binding(self.config, source, plugin)

    def ledger(self, source: str, *, keep: bool = True) -> AbstractContextManager[Ledger]:
        return Ledger.open(self.database, self.bind(source), keep=keep)

    @cached_property
    def _installed(self) -> dict[str, EntryPoint]:
        return plugins.installed()

    def _run_enabled(self, name: str) -> Iterator[Result]:
        if not self.config.settings(name).enabled:
            yield Result(name, "skipped", "disabled in sources.yaml")
            return
        try:
            yield from self.run(name)
        except EbisuError as error:
            yield failure(self.database, name, error, Request())
