import json
import signal
import threading
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from ebisu_core import Ebisu
from ebisu_core.config.times import next_tick
from support import TABLE, fleet
from support.unattended import drop, eventually, finish, plugin, statuses
from support.web import reply, serving

NOT_DUE = "not due until "


def at(project, time):
    """What a scheduler started afresh at this time does with each source."""
    now = datetime.fromisoformat(time).replace(tzinfo=UTC)
    with Ebisu(project.config, clock=lambda: now) as ebisu:
        results = ebisu.run_all(due=True)
    return [r.message if r.message.startswith(NOT_DUE) else r.status for r in results]


def until(time):
    return [f"{NOT_DUE}{time} UTC"]


def test_missed_runs_are_caught_up_once_across_restarts(project):
    project.configure({"a": TABLE | {"schedule": "0 6 * * 1"}})
    drop(project, "a", fleet(), "2025-01-01")
    assert at(project, "2025-01-01 12:00") == ["imported"]
    assert at(project, "2025-01-06 05:58") == until("2025-01-06 06:00")
    assert at(project, "2025-01-06 06:00:01") == ["unchanged"]
    assert at(project, "2025-01-06 06:01") == until("2025-01-13 06:00")
    assert at(project, "2025-02-05 09:00") == ["unchanged"]
    assert at(project, "2025-02-05 09:01") == until("2025-02-10 06:00")
    assert project.sql("SELECT count(*) FROM run_attempts") == [(3,)]


def test_a_failed_run_is_retried_after_ever_longer_pauses(project):
    project.configure({"a": TABLE | {"schedule": "0 6 * * 1"}})
    drop(project, "a", "", "2025-01-01")
    assert at(project, "2025-01-06 06:00") == ["refused"]
    assert at(project, "2025-01-06 06:04") == until("2025-01-06 06:05")
    assert at(project, "2025-01-06 06:06") == ["refused"]
    assert at(project, "2025-01-06 06:15") == until("2025-01-06 06:16")
    drop(project, "a", fleet(), "2025-01-01")
    assert at(project, "2025-01-06 06:17") == ["imported"]
    assert at(project, "2025-01-06 07:00") == until("2025-01-13 06:00")


def test_a_long_retry_after_holds_back_both_the_retry_and_the_schedule(project):
    with serving() as site:
        url = site.serve("/list.csv", reply(status=429, Retry_After=7200), reply(fleet()))
        project.configure({"a": TABLE | {"schedule": "0 * * * *", "url": url}})
        assert at(project, "2025-01-06 06:10") == ["failed"]
        assert at(project, "2025-01-06 07:30") == until("2025-01-06 08:10")
        assert at(project, "2025-01-06 08:12") == ["imported"]
        assert at(project, "2025-01-06 08:30") == until("2025-01-06 09:00")


@pytest.mark.parametrize(
    ("ran", "due"),
    [
        pytest.param("2025-03-29 01:31", "2025-03-30 01:00", id="02:30 is left out"),
        pytest.param("2025-03-30 01:01", "2025-03-31 00:30", id="after it was left out"),
        pytest.param("2025-10-26 00:31", "2025-10-27 01:30", id="02:30 comes twice"),
        pytest.param("2025-10-26 01:10", "2025-10-27 01:30", id="caught up in the second pass"),
    ],
)
def test_daylight_saving_neither_skips_nor_doubles_a_run(lite, ran, due):
    lite.configure({"a": TABLE | {"schedule": "30 2 * * *", "timezone": "Europe/Oslo"}})
    at(lite, ran)
    assert at(lite, str(datetime.fromisoformat(due) - timedelta(minutes=1))) == until(due)


def test_an_hourly_run_happens_in_both_passes_of_a_repeated_hour():
    first = datetime(2025, 10, 26, 0, 30, tzinfo=UTC)
    assert next_tick("30 * * * *", "Europe/Oslo", first) == first + timedelta(hours=1)


def test_with_nothing_due_cron_has_nothing_to_mail(lite):
    lite.configure({"a": TABLE, "b": TABLE | {"schedule": "* * * * *", "enabled": False}})
    drop(lite, "a", fleet(), "2025-01-01")
    assert lite.cli("run-all", "--due").output == ""
    assert statuses(lite.json("run-all", "--due")) == [("a", "skipped"), ("b", "skipped")]


def test_a_file_imported_by_name_does_not_stand_in_for_a_scheduled_run(lite):
    lite.configure({"a": TABLE | {"schedule": "0 6 1 1 *"}})
    lite.load(fleet(), "2025-01-01")
    drop(lite, "a", fleet(21), "2025-02-01")
    assert statuses(lite.json("run-all", "--due")) == [("a", "imported")]


def test_two_schedulers_share_the_work(project):
    release = threading.Event()
    with serving() as site:
        yearly = TABLE | {"schedule": "0 6 1 1 *"}
        slow = site.serve("/a.csv", lambda _: release.wait(100) and reply(fleet()))
        project.configure({"a": yearly | {"url": slow}})
        first = project.spawn("run-all", "--due", "--json")
        eventually(lambda: site.requests)
        quick = site.serve("/b.csv", reply(fleet()))
        project.configure({"a": yearly | {"url": slow}, "b": yearly | {"url": quick}})
        second = finish(project.spawn("run-all", "--due", "--json"))
        release.set()
        assert statuses(finish(first)) == [("a", "imported")]
    assert statuses(second) == [("a", "skipped"), ("b", "imported")]
    assert second[0]["message"] == "another scheduler is running it"
    assert len(site.requests) == 2


def test_the_scheduler_follows_edits_survives_bad_ones_and_stops_on_sigterm(project):
    def logged(words):
        entries = map(json.loads, scheduler.stderr)
        return next(entry for entry in entries if words in entry["message"])

    yearly = {"schedule": "0 6 1 1 *"}
    hang = "@hookimpl\ndef parse(file):\n    Path('parsing').touch()\n    time.sleep(600)"
    sources = {"a": TABLE | yearly, "b": plugin(project, "slow", hang) | yearly}
    for name in sources:
        drop(project, name, fleet(), "2025-01-01")
    project.configure({"a": sources["a"]})
    with project.spawn("--log-format", "json", "schedule") as scheduler:
        try:
            assert logged("a: imported")["new"] == 20
            project.configure({"a": TABLE | {"schedule": "soon"}})
            assert logged("not a cron line")["level"] == "error"
            project.configure(sources)
            eventually(Path("parsing").exists)
            scheduler.send_signal(signal.SIGTERM)
            assert logged("stopped")
            assert scheduler.wait(60) == 0
        finally:
            scheduler.kill()
    assert project.sql("SELECT source FROM run_attempts") == [("a",)]
    project.configure({"b": TABLE | yearly})
    assert statuses(project.json("run-all", "--due")) == [("b", "imported")]
