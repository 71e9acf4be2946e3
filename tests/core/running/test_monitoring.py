import json
import re
import subprocess
import sys
from datetime import UTC, datetime

import pytest

from support import TABLE, fleet
from support.unattended import drop, plugin
from support.web import reply, serving


def test_the_check_fails_while_a_source_does(project):
    bad = drop(project, "a", "", "2025-01-01")
    drop(project, "a", fleet(), "2025-02-01")
    project.cli("run-all", exit_code=1)
    said = project.cli("status", "--check", exit_code=1).stdout
    assert said.startswith("a: refused list_2025-01-01.csv: ")
    assert said in project.cli("status").stdout
    bad.unlink()
    project.cli("run-all")
    assert project.cli("status", "--check").stdout.startswith("ok")


def test_finding_the_same_file_again_does_not_make_a_source_fresh(project):
    limited = TABLE | {"max_age": "30d"}
    project.configure(dict.fromkeys("abc", limited) | {"d": limited | {"enabled": False}})
    today = str(datetime.now(UTC).date())
    project.load(fleet(), "2025-01-01")
    project.load(fleet(), today)
    project.load(fleet(), today, source="b")
    sources = project.json("status", "--check", exit_code=1)["sources"]
    assert [source["stale"] for source in sources] == [True, False, True, False]
    assert sources[0]["data_date"] == "2025-01-01"


def test_a_check_on_no_sources_does_not_pass(lite):
    lite.configure({})
    assert "no sources" in lite.cli("status", "--check", exit_code=2).stderr


def test_metrics_are_in_the_prometheus_text_format(project):
    project.load(fleet(), "2025-01-01")
    project.load(project.write("", 'x"} 1\n.csv'), "2025-01-01", source="b")
    lines = project.cli("status", "--prometheus").stdout.splitlines()
    form = r'# (HELP \w+ .+|TYPE \w+ gauge)|\w+(\{source="\w+"\})? \d+'
    assert [line for line in lines if not re.fullmatch(form, line)] == []
    assert {
        'ebisu_source_vessels{source="a"} 20',
        'ebisu_source_data_timestamp_seconds{source="a"} 1735689600',
        'ebisu_source_failing{source="a"} 0',
        'ebisu_source_failing{source="b"} 1',
        "ebisu_alerts_waiting 0",
    } <= set(lines)


def test_json_logs_hold_one_object_a_line_and_each_result(lite):
    drop(lite, "a", fleet(), "2025-01-01")
    drop(lite, "b", "", "2025-01-01\n\x1b[31m")
    ran = lite.cli("--log-format", "json", "run-all", "--json", exit_code=1)
    entries = [json.loads(line) for line in ran.stderr.splitlines()]
    assert sorted((e["source"], e["level"], e["status"]) for e in entries if "status" in e) == [
        ("a", "info", "imported"),
        ("b", "error", "refused"),
        ("c", "info", "skipped"),
    ]
    assert len(json.loads(ran.stdout)) == 3
    ran = lite.cli("--log-format", "json", "run", "--source", "z", exit_code=2)
    assert json.loads(ran.stderr)["level"] == "error"


TALKATIVE = """
    import logging
    @hookimpl
    def parse(file):
        for level in (logging.DEBUG, logging.INFO, logging.WARNING):
            logging.getLogger("any name").log(level, "key %s", os.environ["KEY"])
"""


@pytest.mark.parametrize("in_worker", [True, False])
def test_a_plugins_lines_appear_at_their_level_without_secrets(lite, monkeypatch, in_worker):
    monkeypatch.setenv("KEY", "very-secret")
    lite.configure({"a": plugin(lite, "talker", TALKATIVE) | {"headers": {"X-Key": "${KEY}"}}})
    file = drop(lite, "a", fleet(), "2025-01-01")
    command = ["run", "--source", "a", "--dry-run", *([] if in_worker else ["--file", file])]
    assert lite.cli(*command).stderr == "Warning: talker: key ${KEY}\n"
    for options, levels in ([], ["info", "warning"]), (["--debug"], ["debug", "info", "warning"]):
        lines = lite.cli("--log-format", "json", *options, *command).stderr.splitlines()
        entries = [json.loads(line) for line in lines]
        assert [(e["level"], e["message"]) for e in entries if e.get("plugin") == "talker"] == [
            (level, "talker: key ${KEY}") for level in levels
        ]


def test_debug_shows_no_step_of_a_library(lite):
    with serving() as site:
        lite.configure({"a": TABLE | {"url": site.serve("/list.csv", reply(fleet()))}})
        lines = lite.cli("--debug", "run-all").stderr.splitlines()
    assert {line.split()[2] for line in lines} == {"downloading", "a:"}


def test_a_file_name_cannot_forge_a_line_of_the_text_log(lite):
    file = lite.write("", "x\n2025-01-01T00:00:00Z info forged\x1b[31m.csv")
    ran = lite.cli("--log-format", "text", "run", "--source", "a", "--file", file, exit_code=1)
    assert "forged" in ran.stderr
    assert not re.search(r"^2025-01-01|\x1b", ran.stderr, re.MULTILINE)


@pytest.mark.parametrize("command", ["run-all --due", "status"])
def test_with_nothing_new_no_library_is_loaded_that_is_not_needed(lite, command):
    lite.configure({"a": TABLE | {"schedule": "0 6 * * 1"}}, alerts={"urls": "${NOT_SET}"})
    drop(lite, "a", fleet(), "2025-01-01")
    lite.cli("run-all")
    traced = [sys.executable, "-X", "importtime", "-m", "ebisu_core", *command.split()]
    imported = subprocess.run(traced, capture_output=True, text=True, check=True).stderr.split()
    assert not {"polars", "httpx", "apprise"} & set(imported)
    assert imported.count("sqlmodel") == 1


def test_a_refused_named_file_fails_the_source_until_a_good_file_comes(project):
    drop(project, "a", fleet(), "2025-01-01")
    project.cli("run-all")
    project.load("", "2025-02-01")
    project.cli("run-all")
    assert "a: refused" in project.cli("status", "--check", exit_code=1).stdout
    drop(project, "a", fleet(21), "2025-03-01")
    project.cli("run-all")
    project.cli("status", "--check")


def test_a_backfill_ends_no_failure_but_its_own(lite):
    lite.load(fleet(), "2025-03-01")
    lite.load("", "2025-04-01")
    lite.load(fleet(19), "2025-02-01")
    drop(lite, "a", fleet(18), "2025-01-15")
    assert lite.json("run", "--source", "a")[0]["status"] == "imported"
    assert "a: refused" in lite.cli("status", "--check", exit_code=1).stdout
    lite.load(fleet(21), "2025-04-01")
    lite.cli("status", "--check")

    lite.load(lite.write("", "old.csv"), "2025-01-01")
    lite.cli("status", "--check", exit_code=1)
    lite.load(lite.write(fleet(17), "old.csv"), "2025-01-01")
    lite.cli("status", "--check")
