"""Opens the database, and hands out transactions."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlmodel import Session

from ebisu_core.errors import ConfigError, EbisuError
from ebisu_core.store import schema
from ebisu_core.store.dialects import DIALECTS, waiting
from ebisu_core.store.dialects.base import Unusable


class DatabaseError(EbisuError):
    """The database failed. Whatever was under way has been undone."""


class Database:
    def __init__(self, url: str, folder: Path) -> None:
        """`folder` is what a relative SQLite path starts from."""
        self.url = _resolve(url, folder)
        self.dialect = DIALECTS[self.url.get_backend_name()]
        self.engine = create_engine(self.url, pool_pre_ping=True, hide_parameters=True)
        # Ahead of SQLAlchemy's first queries, which fail obscurely on a database that is unusable.
        event.listen(self.engine, "connect", self._connect, insert=True)
        self._ready = False

    def __str__(self) -> str:
        """Its address, without a password."""
        return str(self.file or self.url.set(query={}).render_as_string().replace("+psycopg", ""))

    @property
    def file(self) -> Path | None:
        is_file = self.url.get_backend_name() == "sqlite" and self.url.database != ":memory:"
        return Path(self.url.database or "") if is_file else None

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One consistent snapshot. It neither waits for an import nor holds one up."""
        self._prepare()
        with self._transaction(write=False) as connection:
            yield connection

    @contextmanager
    def writing(
        self, lock: str | None = None, *, keep: bool = True, patience: timedelta = waiting.LONG
    ) -> Iterator[Session]:
        """One transaction, under a named lock. Unless `keep`, it is rolled back at the end."""
        if not keep and self.file and not self.file.exists():
            with Database("sqlite:///:memory:", Path()).writing(keep=False) as session:
                yield session
            return
        if keep:
            self._prepare()
        with self._transaction(write=True, patience=patience) as connection:
            if not self._ready:
                schema.prepare(connection)
            if lock:
                self.dialect.lock(connection, lock)
            with Session(connection, expire_on_commit=False) as session:
                yield session
                session.flush()
                if keep:
                    connection.commit()

    @contextmanager
    def editing(self, lock: str) -> Iterator[Connection]:
        """A transaction for an edit that someone typed, which does not outwait a long import."""
        with self.writing(lock, patience=waiting.SHORT) as session:
            yield session.connection()

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Turns the driver's errors into a DatabaseError that names the cause."""
        try:
            yield
        except (Unusable, DBAPIError, self.engine.dialect.loaded_dbapi.Error) as error:
            cause = getattr(error, "orig", error)
            said = self.dialect.explain(cause, self.url) or str(cause).strip().partition("\n")[0]
            raise self._failure(said) from error

    def _prepare(self) -> None:
        if self._ready:
            return
        if self.file:
            try:
                self.file.parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise self._failure(f"its folder cannot be made: {error}") from error
        with self._transaction(write=False) as connection:
            self._ready = schema.is_current(connection)
        if not self._ready:
            with self._transaction(write=True) as connection:
                schema.prepare(connection)
                connection.commit()
            self._ready = True

    def _connect(self, driver: Any, _: object) -> None:
        try:
            self.dialect.connect(driver)
        except BaseException:
            driver.close()
            raise

    @contextmanager
    def _transaction(
        self, *, write: bool, patience: timedelta = waiting.LONG
    ) -> Iterator[Connection]:
        with self.explaining(), self.engine.connect() as connection:
            connection.begin()
            self.dialect.begin(connection, write=write, patience=patience)
            yield connection

    def _failure(self, cause: str) -> DatabaseError:
        return DatabaseError(f"database {self}: {cause}")


def _resolve(address: str, folder: Path) -> URL:
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        url = URL.create("")
    backend = url.drivername.partition("+")[0]
    if backend in ("postgresql", "postgres"):
        # The rest of such a password would be taken for the host, and shown in errors.
        if url.password and "@" in address.split(":", 2)[2].partition("@")[2]:
            raise ConfigError("write an @ in the database's password as %40, or use PGPASSWORD")
        return url.set(drivername="postgresql+psycopg")
    if backend == "sqlite" and url.database == ":memory:":
        return url
    if backend == "sqlite" and url.database:
        return url.set(database=str((folder / url.database).absolute()))
    # The address is not repeated: it may hold a password.
    raise ConfigError("the database must be sqlite:///FILE or postgresql://USER@HOST/NAME")
