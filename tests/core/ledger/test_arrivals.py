"""What a file's bytes, name and time say of its place in history."""

import os
from datetime import UTC, datetime

import pytest

from support import TABLE, as_csv, edit, fleet
from support.web import reply, serving

A = fleet()
B = edit(A, "ALFA", Name="ZULU")
RAW = "vessel_data/RFMO/A/raw"


def put(project, content, name, day=None):
    path = project.write(content, f"{RAW}/{name}")
    if day:
        os.utime(path, (0, datetime.fromisoformat(day).replace(tzinfo=UTC).timestamp()))
    return path


def run(project, exit_code=0):
    return project.json("run", "--source", "a", exit_code=exit_code)


def first_name(project):
    return project.vessels()[0]["name"]


@pytest.mark.parametrize("days", [["2025-01-01", "2025-01-05", "2025-01-09"], [None] * 3])
def test_an_undated_list_that_goes_back_to_an_earlier_state_is_current_again(project, days):
    for rows, day in zip([A, B, A], days, strict=True):
        put(project, rows, "list.csv", day)
        assert [result["status"] for result in run(project)] == ["imported"]
    assert first_name(project) == "ALFA"
    assert project.json("changes")[-1]["changed_fields"] == {"name": ["ZULU", "ALFA"]}
    assert [result["status"] for result in run(project)] == ["unchanged"]
    project.cli("verify")


def test_a_return_that_was_withdrawn_does_not_come_back_from_the_inbox(lite):
    for rows, day in [(A, "2025-01-01"), (B, "2025-01-05"), (A, "2025-01-09")]:
        put(lite, rows, "list.csv", day)
        run(lite)
    lite.cli("rollback", "--source", "a")
    for day in ("2025-01-09", "2025-01-12"):
        put(lite, A, "list.csv", day)
        assert "withdrawn" in run(lite)[0]["message"]
    assert first_name(lite) == "ZULU"


def test_an_old_file_under_its_old_date_says_which_batch_stays_current(lite):
    results = [lite.load(rows, "2025-01-01") for rows in (A, B, A)]
    assert results[-1]["message"].endswith("batch 2 stays current")


def test_a_download_that_goes_back_within_a_day_is_current_again(project):
    with serving() as site:
        project.configure({"a": TABLE | {"url": site.serve("/list.csv", *map(reply, (A, B, A)))}})
        for _ in range(3):
            assert [result["status"] for result in run(project)] == ["imported"]
    assert first_name(project) == "ALFA"


def test_old_bytes_that_may_be_a_copy_or_a_return_are_refused(project):
    put(project, A, "list.csv", "2025-01-01")
    run(project)
    put(project, B, "list.csv", "2025-01-05")
    run(project)
    put(project, A, "copy.csv", "2025-01-09")
    assert "an old copy" in run(project, exit_code=1)[-1]["message"]
    assert first_name(project) == "ZULU"


def test_an_old_file_that_was_not_touched_brings_nothing_back(project):
    old = project.write(A, "old.csv")
    project.load(old, None)
    project.load(B, None)
    assert project.load(old, None)["status"] == "unchanged"
    assert first_name(project) == "ZULU"


@pytest.mark.parametrize(
    ("name", "day"), [("list_2025-07.csv", "2025-07-01"), ("list_31-07-2025.csv", "2025-07-31")]
)
def test_a_date_in_a_name_is_the_data_date(lite, name, day):
    assert lite.load(lite.write(A, name), None)["as_of"] == day


@pytest.mark.parametrize(
    ("name", "cause"), [("list_2019.csv", "says 2019"), ("list_01-07-2025.csv", "ambiguous")]
)
def test_a_name_that_speaks_against_the_fallback_date_is_refused_until_one_is_given(
    lite, name, cause
):
    path = put(lite, A, name)
    [refused] = run(lite, exit_code=1)
    assert cause in refused["message"]
    assert lite.load(path, "2019-12-31")["status"] == "imported"
    assert [result["status"] for result in run(lite)] == ["unchanged"]


def test_a_year_that_agrees_with_the_fallback_date_is_no_obstacle(lite):
    put(lite, A, "list_2025.csv", "2025-03-04")
    assert run(lite)[0]["as_of"] == "2025-03-04"


def test_a_file_that_is_open_for_writing_waits_for_a_later_run(project):
    project.load(B, "2025-06-01")
    text = as_csv(A)
    path = put(project, "", "list_2025-01-01.csv")
    with path.open("w") as copy:
        copy.write(text[: text.index("R15")])
        copy.flush()
        assert "still being written" in run(project)[0]["message"]
        copy.write(text[text.index("R15") :])
    assert run(project)[0]["rows"] == 20
    assert len(project.json("batches")) == 2


@pytest.mark.parametrize("day", ["2024-01-01", "2025-06-01"], ids=["oldest", "newest"])
def test_the_whole_file_takes_the_place_of_its_start(project, day):
    for source in "ab":
        project.load(A, "2025-01-01", source=source)
    put(project, B[:16], f"list_{day}.csv")
    assert run(project)[0]["status"] == "imported"
    put(project, B, f"list_{day}.csv")
    assert "only the start of this file" in run(project)[0]["notices"][0]

    project.load(B, day, source="b")
    healed, whole = (
        [(c["as_of"], c["change_type"], c["name"]) for c in project.json("changes", "--source", s)]
        for s in "ab"
    )
    assert healed == whole
    assert len(whole) == 1


def test_rows_added_to_the_end_of_an_undated_list_are_news(lite):
    for size in (20, 21):
        put(lite, fleet(size), "list.csv")
        run(lite)
    assert [change["change_type"] for change in lite.json("changes")] == ["NEW"]


def test_a_run_says_when_it_has_rebuilt_the_history(lite):
    lite.load(edit(A, "ALFA", Flag="Spane"), "2025-01-01")
    lite.configure({"a": TABLE | {"lookups": {"flag": {"Spane": "ESP"}}}})
    assert "rebuilt: rewrote report fields (1)" in lite.cli("run", "--source", "a").stdout
    assert "rebuilt" not in lite.cli("run", "--source", "a").stdout
