"""All that differs between SQLite and PostgreSQL: set-up, locks, bulk writes, JSON functions."""

from sqlalchemy import Connection

from ebisu_core.store.dialects.base import Dialect
from ebisu_core.store.dialects.postgresql import PostgreSQL
from ebisu_core.store.dialects.sqlite import SQLite

__all__ = ["DIALECTS", "Dialect", "dialect_of"]

DIALECTS: dict[str, Dialect] = {"sqlite": SQLite(), "postgresql": PostgreSQL()}


def dialect_of(connection: Connection) -> Dialect:
    return DIALECTS[connection.dialect.name]
