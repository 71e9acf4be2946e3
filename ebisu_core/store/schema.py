"""Creates a new database, migrates an older one, and refuses a newer one."""

from pathlib import Path

from sqlalchemy import Column, Connection, MetaData, String, Table, inspect, select

from ebisu_core import __version__
from ebisu_core.errors import EbisuError
from ebisu_core.store import (  # noqa: F401
    analyst_tables,
    finding_table,
    hull_tables,
    operation_tables,
    party_tables,
    tables,
    views,
)
from ebisu_core.store.columns import Stored
from ebisu_core.store.dialects import dialect_of

MIGRATIONS = Path(__file__).parent / "migrations"
#: Each migration's file starts with its revision, so Alembic need not be imported to list them.
REVISIONS = sorted(path.name[:4] for path in MIGRATIONS.glob("versions/[0-9]*.py"))

VERSION = Table(
    "ebisu_schema_version", MetaData(), Column("version_num", String(32), primary_key=True)
)
METADATA = Stored.metadata


def is_current(connection: Connection) -> bool:
    return _revision(connection) == REVISIONS[-1]


def prepare(connection: Connection) -> None:
    """Brings the schema up to date, inside the caller's transaction."""
    if is_current(connection):
        return
    dialect = dialect_of(connection)
    dialect.lock(connection, "the schema")
    revision = _revision(connection)
    if revision == REVISIONS[-1]:
        return
    if revision is None:
        _refuse_taken_names(connection)
        # A test holds that this equals running every migration, which takes far longer.
        METADATA.create_all(connection, checkfirst=False)
        VERSION.create(connection)
        connection.execute(VERSION.insert().values(version_num=REVISIONS[-1]))
    else:
        migrate(connection)
        # Even a command that only reads must find the hulls and their parties right.
        from ebisu_core.store import membership, party_upgrade

        party_upgrade.derive(connection)
        membership.rebuild(connection)
    for name, query in views.definitions(dialect).items():
        for statement in dialect.replace_view:
            connection.exec_driver_sql(statement.format(name, query))


def migrate(connection: Connection, revision: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, revision)


def _refuse_taken_names(connection: Connection) -> None:
    """In a database that Ebisu has never opened, whatever has one of its names is not its own."""
    found = inspect(connection)
    taken = {name.lower() for name in (*found.get_table_names(), *found.get_view_names())}
    if clashes := taken & {*METADATA.tables, *views.definitions(dialect_of(connection))}:
        raise EbisuError(
            f"this database already has {', '.join(sorted(clashes))}, and Ebisu needs the name "
            "for its own table or view. Rename yours, or give Ebisu a database of its own."
        )


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table(VERSION.name):
        return None
    revision: str | None = connection.scalar(select(VERSION))
    if revision not in REVISIONS:
        raise EbisuError(
            f"this database has schema revision {revision}, from a newer release of Ebisu. "
            f"Ebisu {__version__} knows up to {REVISIONS[-1]}: upgrade ebisu-core to open it."
        )
    return revision
