from datetime import timedelta

from ebisu_core import Ebisu
from ebisu_core.store.dialects import waiting
from support import fleet


def test_a_note_during_an_import_on_sqlite_says_that_it_waits_and_gives_up(lite, monkeypatch):
    monkeypatch.setattr(waiting, "QUIET", timedelta(seconds=0.1))
    monkeypatch.setattr(waiting, "SHORT", timedelta(seconds=0.2))
    lite.load(fleet(), "2025-01-01")
    with Ebisu(lite.config) as ebisu, ebisu.database.writing("source a"):
        warning, error = lite.cli("note", "ALFA", "seen", exit_code=1).stderr.splitlines()
    assert warning == "Warning: waiting for the database, which another process holds"
    assert "gave up waiting for another process, such as an import" in error
    assert "seen" in lite.cli("note", "ALFA", "seen").stdout
