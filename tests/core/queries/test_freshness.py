from datetime import UTC, date, datetime, timedelta

import pytest

from ebisu_core import Ebisu
from ebisu_core.queries import freshness
from support import TABLE, fleet, vessel

TODAY = datetime.now(UTC).date()

DECLARES_90_DAYS = """
from ebisu_core import Declaration, Layout

layouts = [Layout({"registry_id": "Id", "name": "Name"})]
declaration = Declaration(category="RFMO", publisher="Example", layouts=layouts, max_age_days=90)
"""


def ago(days):
    return str(TODAY - timedelta(days))


def first_source(project):
    return project.json("status")["sources"][0]


def test_a_plugin_says_how_often_its_list_should_change_and_the_settings_outrank_it(project):
    project.install("quarterly", DECLARES_90_DAYS)
    project.configure({"a": {"plugin": "quarterly"}})
    project.load(fleet(), ago(91))
    assert project.cli("status", "--check", exit_code=1).stdout == (
        f"a: stale: its data is of {ago(91)}, 91 days ago, and it should change within 90 days\n"
    )
    project.configure({"a": {"plugin": "quarterly", "max_age": "91d"}})
    assert project.cli("status", "--check").stdout == "ok: no source is stale or failing\n"


def test_a_source_without_a_batch_is_stale_only_by_a_limit_in_the_settings(lite):
    lite.install("quarterly", DECLARES_90_DAYS)
    lite.configure({"a": {"plugin": "quarterly"}, "b": {"plugin": "quarterly", "max_age": "9d"}})
    lite.load(fleet(), ago(91))
    lite.cli("rollback", "--source", "a")
    said = lite.cli("status", "--check", exit_code=1).stdout
    assert said == "b: stale: nothing has been imported\n"


def test_an_old_list_without_any_limit_is_not_plainly_ok(lite):
    lite.load(fleet(), "2018-03-01")
    lite.load(fleet(), ago(30), source="b")
    age = (TODAY - date(2018, 3, 1)).days
    remark = f"a: its data is of 2018-03-01, {age:,} days ago, and it has no `max_age`"
    assert lite.cli("status", "--check").stdout.splitlines()[1:] == [remark]
    shown = lite.cli("status").stdout
    assert remark in shown
    assert [line.split()[:3] for line in shown.splitlines()[2:4]] == [
        ["a", "2018-03-01", str(age)],
        ["b", ago(30), "30"],
    ]


@pytest.mark.parametrize(
    "volatile", [{"volatile": ["Printed"]}, {}], ids=["declared", "undeclared"]
)
def test_a_list_in_which_only_a_volatile_column_differs_is_stale(project, volatile):
    project.configure({"a": TABLE | {"max_age": "30d"} | volatile})
    for days in (120, 60, 0):
        printed = [row | {"Printed": ago(days)} for row in fleet()]
        assert project.load(printed, ago(days))["status"] == "imported"
    source = first_source(project)
    assert (source["data_date"], source["changed_on"]) == (ago(0), ago(120))
    assert (source["age_days"], source["stale"]) == (120, True)


def test_a_list_that_is_only_reordered_is_stale(lite):
    lite.configure({"a": TABLE | {"max_age": "30d"}})
    lite.load(fleet(), ago(60))
    lite.load(fleet()[::-1], ago(0))
    assert first_source(lite)["stale"]


@pytest.mark.parametrize(
    "later",
    [fleet()[1:], [*fleet(), vessel(99)], [vessel(0, Name="RENAMED"), *fleet()[1:]]],
    ids=["removed", "new", "updated"],
)
def test_one_changed_vessel_makes_a_list_fresh_until_that_is_rolled_back(lite, later):
    lite.configure({"a": TABLE | {"max_age": "30d"}})
    lite.load(fleet(), ago(60))
    lite.load(later, ago(2))
    assert (first_source(lite)["age_days"], first_source(lite)["stale"]) == (2, False)
    lite.cli("rollback", "--source", "a")
    assert (first_source(lite)["age_days"], first_source(lite)["stale"]) == (60, True)


def test_a_past_day_is_judged_by_the_versions_that_had_come_by_then(project):
    project.configure({"a": TABLE | {"max_age": "30d", "enabled": False}})
    project.load(fleet(), "2025-01-01")
    project.load(fleet()[1:], "2025-06-01")
    with Ebisu(project.config) as ebisu, ebisu.database.reading() as connection:
        days = (date(2024, 1, 1), date(2025, 3, 1), date(2025, 6, 2))
        found = [freshness.of_sources(connection, None, day)["a"] for day in days]
    assert [(row["changed_on"], row["age_days"], bool(row["staleness"])) for row in found] == [
        ("2025-01-01", 0, False),
        ("2025-01-01", 59, True),
        ("2025-06-01", 1, False),
    ]
