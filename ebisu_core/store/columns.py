"""What the tables are built from: a base, and types and indexes that suit both databases."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import BigInteger, Connection, DateTime, Index, Integer, Table, Text, event
from sqlalchemy import text as sql
from sqlalchemy.orm import registry
from sqlmodel import Field, SQLModel

#: PostgreSQL would otherwise sort by the server's locale, and build its indexes far slower.
TEXT = Text().with_variant(Text(collation="C"), "postgresql")
#: On SQLite only INTEGER, which has 64 bits there, makes a key the table's own row id.
BIG = BigInteger().with_variant(Integer(), "sqlite")
TIME = DateTime(timezone=True)


class Stored(SQLModel, registry=registry()):
    """Keeps Ebisu's tables apart from those of a program that embeds it."""

    model_config = SQLModel.model_config | {"defer_build": True}


def typed(sql_type: Any, **options: Any) -> Any:
    return Field(sa_type=sql_type, **options)


def given_key() -> Any:
    """A primary key that Ebisu numbers itself, since rows go in by the million."""
    return typed(BIG, primary_key=True, sa_column_kwargs={"autoincrement": False})


def lookup(table: str, column: str) -> Index:
    """An index that spends nothing on the rows that leave the column empty."""
    return partial_index(f"ix_{table}_{column}", column, f"{column} IS NOT NULL")


def partial_index(name: str, column: str, where: str) -> Index:
    """Alembic does not see `where`, so a migration has to spell it out."""
    index = Index(name, column)

    # As an argument, `postgresql_where` would import that whole dialect on every start.
    @event.listens_for(index, "before_create")
    def narrow(_: Index, connection: Connection, **__: object) -> None:
        index.dialect_options[connection.dialect.name]["where"] = sql(where)

    return index


def now() -> datetime:
    return datetime.now(UTC)


def table_of(model: type[SQLModel]) -> Table:
    return model.metadata.tables[str(model.__tablename__)]
