"""Databases as a schema revision left them, kept as SQL so that later releases must open them.

After adding a migration, store the new revision's, from the tests folder:

    python -m support.stored
"""

import json
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import psycopg

from ebisu_core.store.schema import REVISIONS
from support import Project, edit, fleet, imo, postgres, vessel, without

FOLDER = Path(__file__).parents[1] / "stored"

JANUARY = fleet(4)
FEBRUARY = edit(without(JANUARY, "BRAVO"), "ALFA", Name="ALFA NOVA", Flag="PAN")
MARCH = [*FEBRUARY, vessel(4, IMO="123")]


def fill(project):
    """Something of everything that a user can store."""
    project.load(JANUARY, "2025-01-01")
    project.load(MARCH, "2025-03-01")
    project.load(FEBRUARY, "2025-02-01")
    project.load(JANUARY, "2025-01-02", source="b")
    project.load(FEBRUARY, "2025-02-02", source="b")
    project.cli("rollback", "--source", "b")
    write(project, "analyst_notes", imo=imo(0), text="Seen in port")
    write(project, "analyst_tags", imo=imo(0), tag="checked")
    write(project, "analyst_watches", imo=imo(2))
    first, second = sorted(vessel["vessel_id"] for vessel in project.vessels("--source", "b"))[2:]
    write(project, "analyst_rulings", one=str(first), other=str(second), is_same=False)


def write(project, table, **row):
    """Adds a row to one of the analyst's tables, which needs none of the analysis commands."""
    values = ", ".join(f":{column}" for column in row)
    columns = ", ".join(row)
    project.sql(
        f"INSERT INTO {table} ({columns}, created_at) VALUES ({values}, CURRENT_TIMESTAMP)", **row
    )


def contents(project):
    """What a user reads from it. A later release may add to this, and may not alter it."""
    return {
        "vessels": project.vessels(),
        "vessels in January": project.vessels("--as-of", "2025-01-15"),
        "changes": project.json("changes"),
        "problems": project.json("problems"),
        "confirmations": project.json("confirmations"),
        "feed": project.json("feed"),
        "notes": project.sql("SELECT imo, text FROM analyst_notes"),
        "tags": project.sql("SELECT imo, tag FROM analyst_tags"),
        "watched": project.sql("SELECT imo FROM analyst_watches"),
        "files": project.sql("SELECT file_name, source_file_hash FROM data_lineage ORDER BY 1"),
    }


def path(revision, database, suffix):
    return FOLDER / f"{revision}.{database.partition(':')[0]}.{suffix}"


def dump(database):
    if database.startswith("sqlite"):
        with closing(sqlite3.connect(database.removeprefix("sqlite:///"))) as connection:
            return "\n".join(connection.iterdump()) + "\n"
    command = [postgres.programs() / "pg_dump", "--no-owner", "--inserts", database]
    lines = subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()
    # Lines with a backslash first are for psql alone.
    return "".join(f"{line}\n" for line in lines if line and not line.startswith(("--", "\\")))


def restore(database, script):
    if database.startswith("sqlite"):
        with closing(sqlite3.connect(database.removeprefix("sqlite:///"))) as connection:
            connection.executescript(script)
    else:
        with psycopg.connect(database) as connection:
            connection.execute(script)


def main():
    FOLDER.mkdir(exist_ok=True)
    with postgres.running() as server, server.database() as url:
        for database in (None, url):
            with tempfile.TemporaryDirectory(prefix="example-") as folder:
                project = Project(Path(folder), database)
                fill(project)
                for suffix, text in (
                    ("json", json.dumps(contents(project), indent=1) + "\n"),
                    ("sql", dump(project.database)),
                ):
                    # "x": a stored revision is never made again.
                    with path(REVISIONS[-1], project.database, suffix).open("x") as file:
                        file.write(text.replace(folder, "/data"))


if __name__ == "__main__":
    main()
