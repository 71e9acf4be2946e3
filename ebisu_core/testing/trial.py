"""A throwaway project with one source. Files are always named, so no `fetch` is ever called."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, TypedDict

import yaml

from ebisu_core.contract.results import Result
from ebisu_core.intake.plugins import Plugin

if TYPE_CHECKING:
    from ebisu_core.api import Ebisu

SOURCE = "trial"


@dataclass(frozen=True)
class Imported:
    """What some files came to. The dicts are those that the commands print as JSON."""

    #: One for each file, in order. A refused file is a result, not an exception.
    results: list[Result]
    #: Those of the current version, as in `ebisu export`.
    vessels: list[dict[str, Any]]
    #: All that were logged, oldest first, as in `ebisu changes`.
    changes: list[dict[str, Any]]
    #: Those of the current version, as in `ebisu problems`.
    problems: list[dict[str, Any]]


def import_files(
    plugin: str, *paths: str | PathLike[str], force: bool = False, **settings: object
) -> Imported:
    """Imports these files, or else the plugin's samples, into a temporary database.

    `settings` are the keys of the source in sources.yaml.
    """
    with project(plugin, settings) as ebisu:
        files = paths or Plugin.load(plugin).samples
        return stored(ebisu, [r for file in files for r in ebisu.run(SOURCE, file, force=force)])


@contextmanager
def config_file(plugin: str, settings: Mapping[str, object]) -> Iterator[Path]:
    with TemporaryDirectory(prefix="ebisu-") as folder:
        path = Path(folder, "sources.yaml")
        document = {"sources": {SOURCE: {"plugin": plugin, **settings}}}
        path.write_text(yaml.safe_dump(document, sort_keys=False), encoding="utf-8")
        yield path


@contextmanager
def project(plugin: str, settings: Mapping[str, object]) -> Iterator[Ebisu]:
    # The determinism check starts a process that reads files, and needs no database library.
    from ebisu_core.api import Ebisu

    # Naming the database keeps EBISU_DATABASE_URL from choosing the user's own.
    with config_file(plugin, settings) as path, Ebisu(path, "sqlite:///:memory:") as ebisu:
        yield ebisu


def stored(ebisu: Ebisu, results: list[Result]) -> Imported:
    from ebisu_core.queries import batches, changes, export

    with ebisu.database.reading() as connection:
        return Imported(
            results,
            [row for frame in export.as_of(connection, SOURCE) for row in export.as_rows(frame)],
            list(map(dict, changes.logged(connection))),
            list(map(dict, batches.problems(connection, SOURCE))),
        )


class _Report(TypedDict):
    data_hash: str


def reports(ebisu: Ebisu) -> list[_Report]:
    """What tells each stored report from any other."""
    from ebisu_core.queries.typed import rows

    with ebisu.database.reading() as connection:
        return rows(
            connection, _Report, "SELECT data_hash FROM intelligence_reports ORDER BY report_id"
        )
