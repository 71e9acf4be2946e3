"""What a comparison of all the sources shows. `queries.findings` derives it."""

from sqlalchemy import Connection, LargeBinary, delete, insert, select

from ebisu_core.store.columns import TEXT, Stored, typed


class Finding(Stored, table=True):
    """A small database has no rows here, and its readers derive what they need."""

    __tablename__ = "findings"

    name: str = typed(TEXT, primary_key=True)
    #: Parquet or JSON.
    content: bytes = typed(LargeBinary)


_TABLE = Stored.metadata.tables["findings"]


def read(connection: Connection, name: str) -> bytes | None:
    content: bytes | None = connection.scalar(select(_TABLE.c.content).filter_by(name=name))
    return content


def write(connection: Connection, name: str, content: bytes) -> None:
    connection.execute(delete(_TABLE).where(_TABLE.c.name == name))
    connection.execute(insert(_TABLE).values(name=name, content=content))


def clear(connection: Connection) -> None:
    connection.execute(delete(_TABLE))
