"""What the analysis adds to `export`. An export that does not ask for it pays nothing."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from datetime import date
from functools import cache
from typing import TYPE_CHECKING, BinaryIO

from ebisu_core import Format, hookimpl

if TYPE_CHECKING:
    import polars as pl
    from sqlalchemy import Connection

    from ebisu_analysis.assessments import Assessor
    from ebisu_core import Ebisu


@hookimpl
def register_formats(
    ebisu: Ebisu, connection: Connection, source: str | None, as_of: date | None
) -> list[Format]:
    def write(frames: Iterator[pl.DataFrame], file: BinaryIO) -> None:
        from ebisu_analysis import ftm

        ftm.write(_assessor(ebisu, connection, as_of), source, frames, file)

    return [Format("ftm", write)]


@hookimpl
def register_columns(
    ebisu: Ebisu, connection: Connection, as_of: date | None
) -> dict[str, Callable[[pl.DataFrame], pl.DataFrame]]:
    assessor = cache(lambda: _assessor(ebisu, connection, as_of))
    return {"verdicts": lambda vessels: assessor().columns(vessels)}


def _assessor(ebisu: Ebisu, connection: Connection, as_of: date | None) -> Assessor:
    from ebisu_analysis.assessments import Assessor
    from ebisu_analysis.cli import tables

    assessor = Assessor(connection, ebisu.config, as_of)
    tables.say_checked(assessor.versions, err=True)
    tables.warn(assessor.versions.caveats())
    return assessor
