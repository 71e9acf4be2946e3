"""A database that Ebisu cannot use, or has to wait for, is named with its cause."""

import os
import sqlite3
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest
from sqlalchemy import text

from ebisu_core.store.claims import claim
from ebisu_core.store.database import Database, DatabaseError
from ebisu_core.store.dialects import postgresql, waiting
from support import Project, fleet
from support.unattended import eventually

NOBODY = 65534
A_MOMENT = timedelta(seconds=0.2)


def refusal(project, *command):
    return project.cli(*command or ["status"], exit_code=1).output


@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
def test_postgresql_in_another_encoding_than_utf8_is_refused(postgres_server, tmp_path, encoding):
    name = encoding.lower()
    postgres_server.execute(f"CREATE DATABASE {name} ENCODING '{encoding}' TEMPLATE template0")
    project = Project(tmp_path, postgres_server.url(name))
    said = f"its encoding is {encoding}, and vessels' names need UTF8"
    assert said in refusal(project, "init")
    assert said in project.load(fleet(), "2025-01-01")["message"]
    postgres_server.execute(f"DROP DATABASE {name}")  # No connection was left open.


def test_too_old_a_server_or_library_is_refused(project, monkeypatch):
    monkeypatch.setattr(postgresql, "OLDEST", 99)
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    needed = "3.32" if project.database.startswith("sqlite") else "99"
    assert f"Ebisu needs {needed} or later" in refusal(project)


def test_postgresql_defaults_of_other_programs_change_no_answer(postgres_server, tmp_path):
    with postgres_server.database() as url:
        project = Project(tmp_path, url)
        [(name,)] = project.sql("SELECT current_database()")
        project.load(fleet(), "2025-02-01")
        project.load(fleet()[1:], "2025-03-01")
        before = project.json("batches"), project.vessels()
        for setting in (
            "DateStyle = German",
            "extra_float_digits = -14",
            "client_encoding = LATIN1",
        ):
            postgres_server.execute(f"ALTER DATABASE {name} SET {setting}")
        assert (project.json("batches"), project.vessels()) == before


def test_a_missing_right_on_postgresql_is_named_with_what_is_needed(postgres_server, tmp_path):
    postgres_server.execute("CREATE ROLE guest LOGIN")
    with postgres_server.database() as url:
        owner = Project(tmp_path, url)
        guest = Project(tmp_path / "guest", url.replace("postgres@", "guest@"))
        owner.sql("REVOKE CREATE ON SCHEMA public FROM PUBLIC")
        assert "denied for schema public. To create, upgrade or write" in refusal(guest)
        owner.load(fleet(), "2025-01-01")
        assert "To read, USAGE and SELECT are enough" in refusal(guest)
        owner.sql("GRANT SELECT ON ALL TABLES IN SCHEMA public TO guest")
        assert guest.json("status")["sources"][0]["vessels"] == 20
        assert "connect as the owner" in guest.load(fleet()[1:], "2025-02-01")["message"]
        owner.sql("REVOKE USAGE ON SCHEMA public FROM PUBLIC")
        assert "may use no schema on its search_path" in refusal(guest)


def test_a_path_that_is_no_database_is_refused_and_left_alone(lite):
    listing = lite.write(fleet(), "list.csv")
    before = listing.read_bytes()
    for path, cause in {
        listing: "this file is not a SQLite database",
        lite.site: "this is a folder",
        listing / "ebisu.db": "its folder cannot be made",
    }.items():
        assert f"database {path}: {cause}" in refusal(lite, "--db", f"sqlite:///{path}", "status")
    assert listing.read_bytes() == before


def test_a_database_that_was_cut_short_is_called_damaged(lite):
    lite.load(fleet(), "2025-01-01")
    os.truncate(lite.folder / "ebisu.db", 20_000)
    assert "damaged. Restore it from a backup" in refusal(lite)


@pytest.fixture
def unprivileged():
    """A database of a user who is bound by permissions, which root is not."""
    with closing(Database("sqlite:///:memory:", Path())) as first, first.writing():
        pass  # That user may be unable to read the modules that this imports.
    if is_root := os.geteuid() == 0:
        os.setresuid(NOBODY, NOBODY, 0)
    try:
        with (
            tempfile.TemporaryDirectory() as folder,
            closing(Database("sqlite:///ebisu.db", Path(folder))) as database,
        ):
            write(database)
            database.close()
            yield database
    finally:
        if is_root:
            os.setresuid(0, 0, 0)


def write(database, **options):
    with database.writing("source a", **options) as session:
        session.connection().execute(text("DELETE FROM alerts"))


def read(database):
    with database.reading() as connection:
        return connection.scalar(text("SELECT count(*) FROM alerts"))


def test_a_read_only_file_can_be_read_and_a_writer_is_told_which_file(unprivileged):
    unprivileged.file.chmod(0o444)
    assert read(unprivileged) == 0
    with pytest.raises(DatabaseError, match=r"may not write to .*/ebisu\.db$"):
        write(unprivileged)
    unprivileged.close()
    unprivileged.file.chmod(0)
    with pytest.raises(DatabaseError, match=r"may not read .*/ebisu\.db$"):
        read(unprivileged)


def test_a_read_only_folder_is_named_rather_than_the_file_in_it(unprivileged):
    unprivileged.file.parent.chmod(0o555)
    with pytest.raises(DatabaseError, match=f"may not write in {unprivileged.file.parent}, "):
        read(unprivileged)


def test_a_claim_that_could_lock_nothing_is_an_error(unprivileged):
    with claim(unprivileged, "source a") as won:
        assert won
    [file] = Path(f"{unprivileged.file}-claims").iterdir()
    file.chmod(0o444)
    with pytest.raises(DatabaseError, match=file.name), claim(unprivileged, "source a"):
        pass


@pytest.fixture
def database(project, monkeypatch):
    monkeypatch.setattr(waiting, "QUIET", A_MOMENT / 2)
    with closing(Database(project.database, Path())) as database:
        yield database


def test_a_writer_says_that_it_is_waiting_and_gives_up_in_the_end(database, caplog):
    with database.writing("source a"):
        assert read(database) == 0
        assert caplog.messages == []
        with pytest.raises(DatabaseError, match="gave up waiting for another process"):
            write(database, patience=A_MOMENT)
    [said] = caplog.messages
    assert said.startswith("waiting for the ")
    write(database, patience=A_MOMENT)
    assert caplog.messages == [said]


def test_an_import_outwaits_one_that_a_note_would_give_up_on(
    project, database, caplog, monkeypatch
):
    monkeypatch.setattr(waiting, "SHORT", A_MOMENT)
    with ThreadPoolExecutor(1) as pool, database.writing("source a"):
        second = pool.submit(project.load, fleet(), "2025-01-01")
        eventually(lambda: any(said.startswith("waiting for") for said in caplog.messages))
        time.sleep(2 * A_MOMENT.total_seconds())
        assert not second.done()
    assert second.result()["status"] == "imported"


def test_waiting_for_a_claim_is_said_and_ends(database, caplog, monkeypatch):
    with claim(database, "the alerts"):
        monkeypatch.setattr(waiting, "LONG", A_MOMENT)
        with (
            pytest.raises(DatabaseError, match="gave up"),
            claim(database, "the alerts", wait=True),
        ):
            pass
    assert caplog.messages == ["waiting for the alerts, which another process holds"]
