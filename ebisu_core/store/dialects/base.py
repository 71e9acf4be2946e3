"""What Ebisu asks of a database."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from sqlalchemy import URL, Connection, Table

if TYPE_CHECKING:
    import polars as pl


class Unusable(Exception):
    """Ebisu cannot go on with this database. The message says why, and what would mend it."""


class Dialect(ABC):
    # SQL that has no common spelling. Each {} takes an expression.
    as_json: str
    json_list: str
    json_items: str
    json_member: str
    json_from_arrays: str
    iso_date: str
    default_collation: str
    among_ids: str
    replace_view: tuple[str, ...]

    @abstractmethod
    def connect(self, driver: Any) -> None:
        """Sets up a new connection, or raises Unusable."""

    @abstractmethod
    def begin(self, connection: Connection, *, write: bool, patience: timedelta) -> None:
        """A reader sees one snapshot. A writer waits for each lock for as long as `patience`."""

    @abstractmethod
    def lock(self, connection: Connection, name: str) -> None:
        """Waits for a named lock, held until the transaction ends, however it ends."""

    @abstractmethod
    def explain(self, error: Exception, url: URL) -> str | None:
        """The cause of a driver's error and what mends it, where its own words mislead."""

    @abstractmethod
    def insert(self, driver: Any, table: str, rows: pl.DataFrame) -> None: ...

    @abstractmethod
    def gather(
        self, connection: Connection, sql: str, schema: pl.Schema, values: Mapping[str, Any]
    ) -> pl.LazyFrame:
        """Runs a query now, and holds its result as text for Polars to parse."""

    @abstractmethod
    def loading(
        self, connection: Connection, table: Table, rows: int
    ) -> AbstractContextManager[Callable[[pl.DataFrame], None]]:
        """Inserts this many rows and indexes them afterwards. No reader has to wait for it."""

    def tune(self, connection: Connection, tables: Iterable[Table]) -> None:  # noqa: B027
        """Prepares for queries on tables that have just been written."""
