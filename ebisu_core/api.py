"""Ebisu from Python. The command line is a thin layer over this."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from copy import deepcopy
from datetime import UTC, date, datetime
from functools import cached_property, partial
from os import PathLike, environ
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, get_args

from ebisu_core import pipeline
from ebisu_core.config import Config, expand, load_config
from ebisu_core.contract.files import File
from ebisu_core.contract.results import Result
from ebisu_core.errors import ConfigError, EbisuError, Refused, suggest
from ebisu_core.intake import bundling, extensions
from ebisu_core.intake.binding import Binding
from ebisu_core.intake.loading import EntryPoints
from ebisu_core.intake.plugins import Plugin
from ebisu_core.intake.reader import InProcess, Reader
from ebisu_core.running import pool
from ebisu_core.vessels.fields import Category

# The database layer is imported where it is used, so that a run's workers start while it loads.
if TYPE_CHECKING:
    import polars as pl
    from sqlalchemy import Connection

    from ebisu_core.ledger import Ledger
    from ebisu_core.ledger.sweep import Sweep
    from ebisu_core.queries.status import Health
    from ebisu_core.running.jobs import Job
    from ebisu_core.store.database import Database

log = logging.getLogger("ebisu")


class Ebisu:
    """A sources.yaml and its database.

    with Ebisu("sources.yaml") as ebisu:
        results = ebisu.run("nafo")
    """

    def __init__(
        self,
        config: str | PathLike[str] | None = None,
        db: str | None = None,
        *,
        clock: Callable[[], datetime] = lambda: datetime.now(UTC),
    ) -> None:
        """`config` and `db` default to EBISU_CONFIG and EBISU_DATABASE_URL.

        `clock` gives the time, with a zone, by which a source is judged due or stale.
        """
        self.clock = clock
        config = config or environ.get("EBISU_CONFIG")
        self._db = db or environ.get("EBISU_DATABASE_URL")
        self._started_in = Path.cwd()
        self.config = load_config(Path(config) if config else None)
        self._address(self.config)  # A variable that is not set is a mistake to name now.

    @cached_property
    def database(self) -> Database:
        from ebisu_core.store.database import Database

        return Database(*self._address(self.config))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if "database" in vars(self):
            self.database.close()

    def reload(self) -> None:
        """Reads sources.yaml again. If it has a mistake, the settings stay as they were."""
        from ebisu_core.store.database import Database

        config = load_config(self.config.path)
        database = Database(*self._address(config))
        self.close()
        self.config, self.database = config, database

    def run(
        self,
        source: str,
        file: str | PathLike[str] | Sequence[str | PathLike[str]] | None = None,
        *,
        as_of: date | str | None = None,
        version: str | None = None,
        force: bool = False,
        dry_run: bool = False,
    ) -> list[Result]:
        """Imports `file`, or whatever the source has that is new. One result per file tried.

        Several files are the parts of one version. A refused file or a failed plugin is a result,
        not an exception: check `ok`.
        """
        self.config.settings(source)
        named = self._named(source, [file] if isinstance(file, str | PathLike) else file or [])
        day = _day("as_of", as_of)
        with self._readers([source], named=named is not None) as readers:
            from ebisu_core.ledger.arrivals import Request

            job = self._job(request=Request(day, version, force, dry_run, named=named is not None))
            job.run(readers, named)
        if not dry_run:
            # Someone loading old files by hand needs no word that they are old.
            self._alert([] if named else [source])
        if job.mistakes:
            raise job.mistakes[0]
        return job.results

    def run_all(self, *, due: bool = False, category: str | None = None) -> list[Result]:
        """Runs every enabled source, or those that are due, or those of one category.

        One that fails, hangs or crashes does not stop the others.
        """
        names = self.source_names()
        category = category and category.upper()
        if category and category not in get_args(Category):
            fix = suggest(category, get_args(Category))
            raise ConfigError(f"{category!r} is not a category. {fix}")
        skipped = {name: result for name in names if (result := self._skipped(name, due=due))}
        stated = {name: self.config.settings(name).category for name in names}
        wanted = [
            n for n in names if n not in skipped and (not category or stated[n] in (None, category))
        ]
        with self._readers(wanted, warm=not due) as readers:
            from ebisu_core.ledger.arrivals import Request
            from ebisu_core.ledger.sweep import Sweep

            request = Request(sweep=Sweep(postpones_findings=True))
            job = self._job(request=request, due=due, category=category)
            job.run(readers)
        # Only its plugin may know a source's category, and a skipped source's is never loaded.
        results = [*([] if category else skipped.values()), *job.results]
        self._alert({result.source for result in results})
        return sorted(results, key=lambda result: names.index(result.source))

    def status(self) -> list[Health]:
        """How each source stands: its data date, whether it is stale or failing, its next run."""
        from ebisu_core.queries import status

        with self.database.reading() as connection:
            return status.health(connection, self.config, self.clock())

    def vessels(self, source: str | None = None, as_of: date | str | None = None) -> pl.DataFrame:
        """A row for each vessel of the current versions, or of those that stood on a day."""
        from ebisu_core.queries import frames

        with self._reading(source) as connection:
            return frames.vessels(connection, source, _day("as_of", as_of))

    def changes(self, source: str | None = None, since: date | str | None = None) -> pl.DataFrame:
        """A row for each logged change, oldest first."""
        from ebisu_core.queries import frames

        with self._reading(source) as connection:
            return frames.changes(connection, source, _day("since", since))

    def confirmations(self) -> pl.DataFrame:
        """A row for each identity that several sources report, the best confirmed first."""
        from ebisu_core.queries import frames

        with self._reading() as connection:
            return frames.confirmations(connection)

    def rollback(self, source: str, batch_id: int | None = None, *, undo: bool = False) -> int:
        """Withdraws a batch, the newest by default; or undoes that. Gives the batch's id."""
        from ebisu_core.ledger import maintenance

        with self.ledger(source) as ledger:
            edit = maintenance.restore if undo else maintenance.withdraw
            return edit(ledger, batch_id).record_id

    def rebuild(self, source: str, *, sweep: Sweep | None = None) -> dict[str, int]:
        """Derives the source's history again. Gives how many rows changed, by kind."""
        with self.ledger(source, sweep=sweep) as ledger:
            if not ledger.rebuilt:
                ledger.rebuild()
            return dict(+ledger.rewritten)

    def reread(self, source: str, *, sweep: Sweep | None = None) -> dict[str, int]:
        """Parses its kept files again. Gives how many `files` were read or `pruned`, and more."""
        from ebisu_core.ledger.rereading import reread

        read = partial(pipeline.read, self.bind(source))
        with self.ledger(source, sweep=sweep) as ledger:
            return reread(ledger, read)._asdict() | dict(+ledger.rewritten)

    def verify(self, source: str, *, sweep: Sweep | None = None) -> list[str]:
        """The faults in what is stored for a source. It changes nothing."""
        from ebisu_core.ledger import maintenance

        with self.ledger(source, keep=False, sweep=sweep) as ledger:
            return list(maintenance.faults(ledger))

    def source_names(self) -> list[str]:
        if not self.config.sources:
            advice = (
                "Add one" if self.config.path.exists() else "Run `ebisu init`, or pass --config"
            )
            raise ConfigError(f"there are no sources in {self.config.path}. {advice}.")
        return list(self.config.sources)

    def bind(self, source: str) -> Binding:
        return Binding(self.config, source, self._installed)

    def ledger(
        self, source: str, *, keep: bool = True, sweep: Sweep | None = None
    ) -> AbstractContextManager[Ledger]:
        from ebisu_core.ledger import Ledger

        reader = InProcess(partial(self.bind, source))
        return Ledger.open(self.database, reader, keep=keep, sweep=sweep)

    def _named(self, source: str, paths: Sequence[str | PathLike[str]]) -> File | None:
        files = [File.at(Path(path)) for path in paths]
        if len(files) < 2:
            return next(iter(files), None)
        try:
            return bundling.of_files(self.bind(source).source.parts, files)
        except Refused as refusal:
            raise ConfigError(str(refusal)) from None

    @contextmanager
    def _reading(self, source: str | None = None) -> Iterator[Connection]:
        from ebisu_core.queries import status

        with self.database.reading() as connection:
            status.check_source(connection, source, self.config.sources)
            yield connection

    def _address(self, config: Config) -> tuple[str, Path]:
        """The database's, and the folder that a relative path in it starts from."""
        if self._db:
            return self._db, self._started_in
        try:
            return expand(config.database), config.path.parent
        except ConfigError as error:
            raise ConfigError(f"{config.path}: database: {error}") from None

    @cached_property
    def _installed(self) -> EntryPoints:
        return Plugin.installed()

    @contextmanager
    def _readers(
        self, sources: list[str], *, named: bool = False, warm: bool = True
    ) -> Iterator[dict[str, Reader]]:
        # One file is not worth a process.
        is_here = named and not pool.is_memory_capped()
        if is_here or self._address(self.config)[0].endswith(":memory:"):
            yield {name: InProcess(partial(self.bind, name)) for name in sources}
        else:
            with pool.readers(self.config, sources, warm=warm, timed=not named) as readers:
                yield readers

    def _after_import(self, result: Result) -> None:
        for extension in self._followers:
            with extension.contained("after_import"):
                extension.manager.hook.after_import(ebisu=self, result=deepcopy(result))

    @cached_property
    def _followers(self) -> list[extensions.Extension]:
        return extensions.with_hook("after_import")

    def _job(self, **options: Any) -> Job:
        from ebisu_core.running.jobs import Job

        return Job(self.database, self.config, self.clock, self._after_import, **options)

    def _skipped(self, name: str, *, due: bool) -> Result | None:
        if not self.config.settings(name).enabled:
            return Result(name, "skipped", "disabled in sources.yaml")
        if not due:
            return None
        from ebisu_core.running.jobs import not_due

        return not_due(self.database, self.config, name, self.clock())

    def _alert(self, checked: Iterable[str]) -> None:
        """Sends the run's digest. The run's results stand even if that fails."""
        if self.config.alerts:
            from ebisu_core.running.alerts import delivery, outbox

            try:
                outbox.add_stale(self.database, self.config, checked, self.clock())
                delivery.deliver(self.database, self.config.alerts)
            except (EbisuError, OSError) as error:
                log.warning("alerts were not sent: %s", error)


def _day(argument: str, given: date | str | None) -> date | None:
    """An orchestrator gives its logical date as text, or with a time of day."""
    try:
        return None if given is None else datetime.fromisoformat(str(given)).date()
    except ValueError:
        raise ConfigError(f"{argument}: {given!r} is not a date like 2025-08-26") from None
