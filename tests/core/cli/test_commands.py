"""A slip on the command line is named, and costs nothing."""

import pytest

from support import TABLE, fleet


@pytest.fixture
def loaded(lite):
    lite.load(fleet(3), "2025-01-01")
    return lite


@pytest.mark.parametrize("name", ["ebisu.db", "ebisu.db-wal", "sources.yaml", "site/../ebisu.db"])
def test_an_export_never_replaces_the_database_or_the_settings(loaded, name):
    refused = loaded.cli("export", "--format", "csv", "-o", name, exit_code=2)
    assert "would overwrite" in refused.output
    assert len(loaded.vessels()) == 3


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("export -o vessels.xls", "ends in .csv, .jsonl, .parquet, .xlsx"),
        ("export -o nowhere/vessels.csv", "there is no folder nowhere"),
        ("diff --source a", "only one version"),
    ],
)
def test_a_mistake_is_named_and_writes_no_file(loaded, command, cause):
    before = set(loaded.folder.iterdir())
    assert cause in loaded.cli(*command.split(), exit_code=2).output
    assert set(loaded.folder.iterdir()) == before


def test_listing_the_sources_checks_them(lite):
    lite.configure({"a": TABLE, "b": {"plugin": "nafo"}})
    errors = [source["error"] for source in lite.json("sources", exit_code=2)]
    assert errors[0] is None
    assert "'nafo' is not installed" in errors[1]


def test_an_answer_from_a_database_that_was_not_there_says_so(loaded):
    assert "no database" in loaded.cli("--db", "sqlite:///typo.db", "changes").stderr
    assert loaded.cli("changes").stderr == ""
