"""Each conformance check passes a sound plugin, and fails one that breaks its rule."""

import pytest

from ebisu_core.testing import conformance, import_files
from support import edit, fleet, without

CHECKS = [name for name in dir(conformance("any")) if name.startswith("test_")]

SOUND = """
import datetime, polars as pl
from ebisu_core import *

columns = {
    "registry_id": "Id", "name": "Name", "imo": "IMO", "flag": "Flag", "call_sign": "Call sign",
    "length_m": "Length", "owner": "Owner", "authorizations": Period(start="From", end="To"),
}
facts = {}
"""
DECLARE = """
declaration = Declaration(category="RFMO", publisher="Test", layouts=[Layout(columns, **facts)])
"""
ADDS_A_COLUMN = """
@hookimpl
def parse(file):
    return read_table(file.data).with_columns(Added=pl.lit(str({})))
"""
WRAPS_NORMALIZE = """
@hookimpl(wrapper=True)
def normalize():
    return (yield).with_columns({})
"""


@pytest.fixture
def check(lite):
    def run(name, change="", rows=None, **settings):
        lite.install("subject", SOUND + change + DECLARE)
        suite = conformance("subject", lite.write(rows or fleet(), "sample.csv"), **settings)
        [method] = [method for method in CHECKS if name in method]
        return getattr(suite(), method)()

    return run


@pytest.fixture
def failure(check):
    def run(*arguments, **options):
        with pytest.raises(AssertionError) as raised:
            check(*arguments, **options)
        return str(raised.value)

    return run


@pytest.mark.parametrize("name", CHECKS)
def test_a_sound_plugin_passes(check, name):
    assert check(name) is None


def test_a_plugin_without_its_entry_point_is_not_discovered(lite):
    lite.install("subject", SOUND + DECLARE)
    (lite.site / "subject-1.dist-info/entry_points.txt").write_text("[ebisu]\nsubjet = subject\n")
    with pytest.raises(AssertionError, match=r"Did you mean 'subjet'.*pip install --no-deps -e"):
        conformance("subject")().test_it_is_discovered_by_its_entry_point()


@pytest.mark.parametrize("name", [name for name in CHECKS if "discovered" not in name])
def test_no_check_passes_for_want_of_samples(lite, name):
    lite.install("subject", SOUND + DECLARE)
    with pytest.raises(AssertionError, match="has no samples: put a file"):
        getattr(conformance("subject")(), name)()


@pytest.mark.parametrize(
    "convert",
    [
        "lambda owner: ' '.join(set('abcdefghijklmnopqrstuvwxyz'))",
        "lambda owner: str(datetime.datetime.fromtimestamp(0))",
    ],
    ids=["the order of a set", "the time zone"],
)
def test_what_differs_between_processes_is_not_deterministic(failure, convert):
    said = failure("deterministic", f"columns['owner'] = Column('Owner', convert={convert})")
    assert "sample.csv, row 2: owner is" in said
    assert "Sort every set" in said


def test_a_volatile_column_may_differ_between_readings(check):
    change = "facts['volatile'] = ['Added']" + ADDS_A_COLUMN.format("datetime.datetime.now()")
    assert check("deterministic", change) is check("reimport", change) is None


def test_rows_without_an_identifier_fail(failure):
    rows = [row | {"Id": "", "IMO": "", "Call sign": ""} for row in fleet(3)] + fleet()[3:]
    said = failure("identifiers", rows=rows)
    assert "row 2 has no registry_id or imo or flag+call_sign (3 of 20 rows" in said
    assert "name it in `key`" in said


def test_an_identifier_that_many_vessels_share_fails(failure):
    said = failure("identifiers", "columns['registry_id'] = 'Flag'")
    assert "share 'registry_id:ESP'" in said


def test_a_field_made_from_the_row_number_depends_on_order(failure):
    said = failure("row_order", WRAPS_NORMALIZE.format("port=pl.int_range(pl.len()) + 1"))
    assert "with the rows reversed" in said
    assert "from its own cells" in said


def test_a_field_made_from_all_rows_is_not_independent(failure):
    said = failure("row_order", WRAPS_NORMALIZE.format("pl.col('length_m').min()"))
    assert "row 21: length_m is 20.5, but 39.5 when the row is read alone" in said


def test_rows_that_hold_the_files_name_change_on_a_reimport(failure):
    said = failure("reimport", "facts['raw'] = ['Added']" + ADDS_A_COLUMN.format("file.name"))
    assert "sample.csv gives other rows when it comes again" in said


def test_a_column_that_nothing_reads_fails_until_it_is_left_raw(check, failure):
    assert "nothing reads 'Owner'" in failure("every_column", "del columns['owner']")
    assert check("every_column", "del columns['owner']; facts['raw'] = ['Own*']") is None


@pytest.mark.parametrize(
    ("cells", "fault", "fix"),
    [
        ({"Flag": "Atlantis"}, "flag 'Atlantis': unknown flag", "gives its ISO code"),
        ({"To": "next spring"}, "to 'next spring': not a date", "Set `date_order`"),
    ],
)
def test_a_flag_or_date_that_is_not_understood_fails(failure, cells, fault, fix):
    said = failure("flags_and_dates", rows=edit(fleet(), "BRAVO", **cells))
    assert said.startswith("sample.csv, row 3:")
    assert fault in said
    assert fix in said


def test_a_refused_sample_fails_with_the_cause(failure):
    rows = [row | {"From": "01/02/2024", "To": "03/04/2026"} for row in fleet()]
    assert "could be day-first or month-first" in failure("flags_and_dates", rows=rows)


def test_a_hooks_exception_is_shown_with_the_sample_that_caused_it(check):
    with pytest.raises(AssertionError, match=r"sample\.csv: plugin subject failed in") as raised:
        check("identifiers", "@hookimpl\ndef parse(): return 1 / 0")
    assert isinstance(raised.value.__cause__, ZeroDivisionError)


def test_settings_apply_to_the_checks(check):
    rows = edit(fleet(), "BRAVO", Flag="Atlantis")
    assert check("flags_and_dates", rows=rows, lookups={"flag": {"Atlantis": "NO"}}) is None


def test_import_files_gives_results_vessels_changes_and_problems(lite):
    lite.install("subject", SOUND + DECLARE)
    later = edit(without(fleet(), "ALFA"), "BRAVO", Flag="Atlantis")
    files = lite.write(fleet(), "2025-01-01.csv"), lite.write(later, "2025-02-01.csv")

    imported = import_files("subject", *files, lite.write("<html></html>"))

    assert [result.status for result in imported.results] == ["imported", "imported", "refused"]
    assert {vessel["name"] for vessel in imported.vessels} == {row["Name"] for row in later}
    changes = {change["name"]: change["change_type"] for change in imported.changes}
    assert changes == {"ALFA": "REMOVED", "BRAVO": "UPDATED"}
    assert [problem["value"] for problem in imported.problems] == ["Atlantis"]


def test_a_trial_touches_neither_the_users_database_nor_the_publisher(lite, monkeypatch):
    monkeypatch.setenv("EBISU_DATABASE_URL", lite.database)
    monkeypatch.setenv("EBISU_CONFIG", "missing.yaml")
    fetch = "@hookimpl\ndef fetch():\n    open('fetched', 'w').close()\n"
    lite.install("subject", SOUND + fetch + DECLARE)
    sample = lite.write(fleet())
    before = set(lite.folder.iterdir())

    assert len(import_files("subject", sample).vessels) == 20
    conformance("subject", sample)().test_a_reimport_changes_nothing()

    assert set(lite.folder.iterdir()) == before


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (
            "columns['length_m'] = Column('Length', convert=float)",
            "length_m is 20.5, but None in a copy with numbers such as 3,5. Give the `convert`",
        ),
        (
            "columns['port'] = Column('Id', convert=lambda id: 'A' if id.isdigit() else 'B')",
            "port is 'A', but 'B' in a copy with numbers such as 3.0",
        ),
        (
            "columns['port'] = Column('From', convert=lambda day: day[:4])",
            "in a copy with dates as serial numbers",
        ),
        (
            "@hookimpl\ndef parse(file): return read_table(file.data).rename({'Id': 'ID'})",
            "sample.csv, with its headers in capitals: plugin subject failed in parse",
        ),
        (
            "@hookimpl\ndef parse(file):\n"
            "    return read_table(file.data).with_columns(Port=pl.nth(2))\n"
            "columns['port'] = 'Port'",
            "in a copy with its columns reversed. Find each column by its header",
        ),
    ],
    ids=["decimal mark", "code", "date", "header", "position"],
)
def test_code_that_is_less_tolerant_than_the_core_fails(failure, change, fault):
    rows = [row | {"Id": str(number)} for number, row in enumerate(fleet(), 1)]
    assert fault in failure("spreadsheet", change, rows=rows)


def test_the_cores_readers_make_a_convert_as_tolerant_as_the_core(check):
    change = """
columns['length_m'] = Column('Length', convert=lambda cell, *, read: read.number(cell))
columns['port'] = Column('From', convert=lambda day, *, read: read.date(day).year)
"""
    assert check("spreadsheet", change) is None
