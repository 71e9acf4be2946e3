"""What one release stored, every later one opens whole."""

import json
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import inspect

from ebisu_core.store import schema, views
from ebisu_core.store.database import Database
from support import Project, edit, imo, postgres, stored


def holds(found, kept):
    """`found` says all that `kept` says. It may have more keys."""
    if isinstance(kept, dict):
        return all(key in found and holds(found[key], value) for key, value in kept.items())
    if isinstance(kept, list):
        return len(found) == len(kept) and all(map(holds, found, kept))
    return found == kept


def restored(project, revision):
    stored.restore(project.database, stored.path(revision, project.database, "sql").read_text())
    return json.loads(stored.path(revision, project.database, "json").read_text())


@pytest.mark.parametrize("revision", schema.REVISIONS)
def test_a_stored_database_of_each_revision_opens_whole_and_takes_imports(project, revision):
    kept = restored(project, revision)
    assert all(kept.values())
    assert holds(stored.contents(project), kept)

    project.cli("rebuild")
    project.cli("verify")
    assert holds(stored.contents(project), kept)
    result = project.load(edit(stored.MARCH, "DELTA", Flag="TGO"), "2025-04-01")
    assert [result[count] for count in ("new", "updated", "removed")] == [0, 1, 0]


def test_a_database_from_a_newer_release_is_refused_by_name_and_left_alone(project):
    restored(project, schema.REVISIONS[-1])
    project.sql("UPDATE ebisu_schema_version SET version_num = '9999'")
    before = stored.dump(project.database)
    for command in (
        ["status"],
        ["rebuild"],
        ["run", "--source", "a", "--file", project.write(stored.JANUARY)],
    ):
        assert "revision 9999, from a newer release" in project.cli(*command, exit_code=1).output
    assert stored.dump(project.database) == before


def test_the_migrations_make_the_same_tables_as_the_models(database_url):
    database = Database(database_url, Path())
    with database.engine.connect() as connection:
        connection.begin()
        schema.migrate(connection)
        options = {"version_table": schema.VERSION.name}
        context = MigrationContext.configure(connection, opts=options)
        assert compare_metadata(context, schema.METADATA) == []
    database.close()


def test_a_change_to_a_view_comes_with_a_migration(lite):
    restored(lite, schema.REVISIONS[-1])
    database = Database(lite.database, Path())
    with database.reading() as connection:
        for name, query in views.definitions(database.dialect).items():
            kept = inspect(connection).get_view_definition(name)
            assert kept.split() == f"CREATE VIEW {name} AS {query}".split()
    database.close()


@pytest.fixture
def next_release(monkeypatch, tmp_path):
    """Ebisu with one more migration, which has this body."""

    def release(*statements):
        folder = shutil.copytree(schema.MIGRATIONS, tmp_path / "migrations")
        (folder / "versions" / "9000_next.py").write_text(
            f"from alembic import op\nrevision, down_revision = '9000', '{schema.REVISIONS[-1]}'\n"
            f"def upgrade():\n    for sql in {statements!r}: op.execute(sql)\n"
        )
        monkeypatch.setattr(schema, "MIGRATIONS", folder)
        monkeypatch.setattr(schema, "REVISIONS", [*schema.REVISIONS, "9000"])

    return release


def test_an_older_database_is_migrated_by_the_first_command_that_opens_it(project, next_release):
    kept = restored(project, schema.REVISIONS[-1])
    next_release("ALTER TABLE reports ADD COLUMN remark TEXT")
    assert holds(stored.contents(project), kept)
    assert project.sql("SELECT DISTINCT remark FROM reports") == [(None,)]
    assert project.sql("SELECT * FROM ebisu_schema_version") == [("9000",)]


def test_a_migration_that_fails_changes_nothing(project, next_release):
    restored(project, schema.REVISIONS[-1])
    before = stored.dump(project.database)
    next_release("ALTER TABLE reports ADD COLUMN remark TEXT", "SELECT * FROM nowhere")
    assert "nowhere" in project.cli("status", exit_code=1).output
    assert stored.dump(project.database) == before


def test_a_backup_restores_whole(project, tmp_path, request):
    kept = restored(project, schema.REVISIONS[-1])
    project.cli("rebuild")
    backup = tmp_path / "backup"
    with ExitStack() as stack:
        if project.database.startswith("sqlite"):
            project.sql(f"VACUUM INTO '{backup}'")
            url = f"sqlite:///{backup}"
        else:
            url = stack.enter_context(request.getfixturevalue("postgres_server").database())
            for program, *arguments in (
                ("pg_dump", "--format=custom", f"--file={backup}", project.database),
                ("pg_restore", "--no-owner", f"--dbname={url}", backup),
            ):
                subprocess.run([postgres.programs() / program, *arguments], check=True)
        elsewhere = Project(tmp_path / "elsewhere", url)
        elsewhere.cli("verify")
        assert holds(stored.contents(elsewhere), kept)


def test_the_first_command_after_an_upgrade_finds_the_hulls_even_if_it_only_reads(project):
    restored(project, "0001")
    project.sql("UPDATE report_fields SET imo = NULL WHERE report_id > 2000000000")
    found = project.vessels("--source", "b")
    assert [(v["imo"], v["hull_id"]) for v in found] == [(None, imo(n)) for n in range(4)]


def test_a_users_own_view_is_never_replaced(project):
    project.sql("CREATE VIEW vessel_history AS SELECT 1 AS source_id")
    assert "already has vessel_history" in project.cli("status", exit_code=1).output
    assert project.sql("SELECT * FROM vessel_history") == [(1,)]
