import gc
import os
import sys
from pathlib import Path

import pytest

from ebisu_core.store import shared_values
from support import Project, postgres

# As the command does, and for the same reason.
gc.set_threshold(200_000)


def pytest_sessionfinish(session):
    """A user's run skips what it lacks the means for. CI may lack only the real registry files."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if not (reporter and os.environ.get("EBISU_TEST_ALL")):
        return
    for report in reporter.stats.get("skipped", ()):
        reason = report.longrepr[-1]
        if os.environ.get("EBISU_REGISTRIES") or "registr" not in reason.lower():
            reporter.write_line(f"\nEBISU_TEST_ALL forbids this skip: {report.nodeid}: {reason}")
            session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(autouse=True)
def _own_environment(monkeypatch, tmp_path):
    for name in ("EBISU_CONFIG", "EBISU_DATABASE_URL"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.chdir(tmp_path)
    # A plugin that a test edits twice within a second must not come back from a stale cache.
    monkeypatch.setattr(sys, "dont_write_bytecode", True)


@pytest.fixture(scope="session")
def postgres_server():
    if not postgres.programs():
        pytest.skip("PostgreSQL is not installed: initdb was not found")
    with postgres.running("fsync=off") as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    if request.param == "sqlite":
        yield f"sqlite:///{tmp_path / 'ebisu.db'}"
    else:
        with request.getfixturevalue("postgres_server").database() as url:
            yield url


@pytest.fixture
def project(lite, database_url):
    """A project with the `table` sources a, b and c, once on each database."""
    return Project(lite.folder, database_url)


@pytest.fixture
def lite(tmp_path, monkeypatch):
    """The same on SQLite alone, for what does not depend on the database."""
    project = Project(tmp_path)
    monkeypatch.syspath_prepend(project.site)
    return project


@pytest.fixture(params=["looked up", "scanned"])
def either_search(request, monkeypatch):
    """Both ways of finding shared values, which otherwise go by the size of the database."""
    monkeypatch.setattr(shared_values, "_LOOKUP", 0 if request.param == "looked up" else 10**9)
    monkeypatch.setattr(shared_values, "_PART", 7)


@pytest.fixture(scope="session")
def registries():
    """The folder of real registry files, which are not part of the repository."""
    if not os.environ.get("EBISU_REGISTRIES"):
        pytest.skip("EBISU_REGISTRIES does not name the folder of real registry files")
    return Path(os.environ["EBISU_REGISTRIES"])
