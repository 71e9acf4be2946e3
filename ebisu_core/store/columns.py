"""Column types and index helpers that behave alike on SQLite and PostgreSQL."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import BigInteger, DateTime, Index, Integer, Text
from sqlalchemy import text as sql
from sqlmodel import Field

#: PostgreSQL would otherwise sort by the server's locale, and build its indexes far slower.
TEXT = Text().with_variant(Text(collation="C"), "postgresql")
#: On SQLite only INTEGER, which has 64 bits there, makes a key the table's own row id.
BIG = BigInteger().with_variant(Integer(), "sqlite")
TIME = DateTime(timezone=True)


def typed(sql_type: Any, **options: Any) -> Any:
    return Field(sa_type=sql_type, **options)


def given_key() -> Any:
    """A primary key that Ebisu numbers itself, since rows go in by the million."""
    return typed(BIG, primary_key=True, sa_column_kwargs={"autoincrement": False})


def lookup(table: str, column: str) -> Index:
    """An index that spends nothing on the rows that leave the column empty."""
    filled = sql(f"{column} IS NOT NULL")
    return Index(f"ix_{table}_{column}", column, sqlite_where=filled, postgresql_where=filled)


def now() -> datetime:
    return datetime.now(UTC)
