import json
import sys
from datetime import UTC, datetime

import pytest

from ebisu_core import Ebisu
from support import ROOT, TABLE, edit, fleet, imo
from support.manual import example
from support.unattended import drop, eventually, finish, plugin
from support.web import reply, serving

DISGUISED = edit(fleet(), "ALFA", Name="ZULU", Flag="PAN")


@pytest.fixture
def site():
    with serving() as site:
        yield site


def alerting(project, site, sources=None, **alerts):
    project.configure(sources or {"a": TABLE}, alerts={"urls": site.hook()} | alerts)


def messages(site, path="/hook"):
    return [posted["message"] for posted in site.posted(path)]


def kinds(site):
    return [(a["kind"], a["severity"]) for posted in site.posted() for a in posted["alerts"]]


def test_a_webhook_gets_the_fields_that_the_manual_shows(project, site):
    alerting(project, site, {"nafo": TABLE})
    project.load(fleet(), "2025-01-01", source="nafo")
    project.load(DISGUISED, "2025-02-01", source="nafo")
    [posted], shown = site.posted(), json.loads(example("docs/alerts.md", '"hull_id"'))
    [alert], [shown_alert] = posted.pop("alerts"), shown.pop("alerts")
    assert {key: posted[key] for key in shown} == shown
    assert {key: alert[key] for key in shown_alert} == shown_alert
    manual = (ROOT / "docs/alerts.md").read_text(encoding="utf-8")
    assert [key for key in alert if f"`{key}`" not in manual] == []


def test_a_lesser_change_is_a_warning_and_its_personal_values_stay_out(lite, site):
    alerting(lite, site, {"a": TABLE | {"extras": {"master": "Master"}}}, min_risk=0.1)
    rows = [row | {"Master": "Old Salt"} for row in fleet()]
    lite.load(rows, "2025-01-01")
    lite.load(edit(rows, "ALFA", Flag="PAN", Master="New Hand"), "2025-02-01")
    [posted] = site.posted()
    assert (posted["type"], kinds(site)) == ("warning", [("change", "warning")])
    assert posted["alerts"][0]["changed_fields"] == {"flag": ["ESP", "PAN"], "master": None}


def test_a_reflag_and_rename_is_alerted_exactly_once(project, site):
    alerting(project, site)
    drop(project, "a", fleet(), "2025-01-01")
    project.cli("run-all")
    assert site.posted() == []

    file = drop(project, "a", edit(DISGUISED, "BRAVO", To="2027-12-31"), "2025-02-01")
    project.cli("run-all")
    project.cli("run-all")
    project.load(file, None, "--force")
    project.cli("rebuild")
    project.load(file, "2025-03-01")
    [alert] = site.posted()
    assert alert["title"] == "Ebisu: 1 change to look at"
    assert alert["message"] == (
        f"a: 2025-02-01 UPDATED ZULU (IMO {imo(0)}, PAN); risk 0.6: renamed, reflagged;"
        " name: ALFA → ZULU; flag: ESP → PAN"
    )


def test_a_backfill_a_dry_run_a_rollback_and_a_refused_batch_alert_no_change(project, site):
    alerting(project, site)
    project.load(fleet(), "2025-01-01")
    project.load(fleet(21), "2025-03-01")
    assert project.load(DISGUISED, "2025-02-01")["high_risk"] == 1
    assert project.load(DISGUISED, "2025-04-01", "--dry-run")["high_risk"] == 1
    project.cli("rollback", "--source", "a")
    project.cli("rollback", "--source", "a", "--undo")
    assert project.load(DISGUISED[:2], "2025-05-01")["status"] == "refused"
    assert project.sql("SELECT kind FROM alerts") == [("refused",)]


def test_changes_from_before_alerts_were_set_up_are_not_sent(lite, site):
    lite.load(fleet(), "2025-01-01")
    lite.load(DISGUISED, "2025-02-01")
    alerting(lite, site)
    lite.load(edit(DISGUISED, "BRAVO", Length="99"), "2025-03-01")
    assert site.posted() == []


def test_a_new_listing_is_alerted_whatever_the_threshold(lite, site):
    alerting(lite, site, {"a": TABLE | {"category": "BADDIE"}}, min_risk=1)
    lite.load(fleet(), "2025-01-01")
    lite.load([*DISGUISED, fleet(21)[-1]], "2025-02-01")
    [message] = messages(site)
    assert "NEW BOAT 20" in message
    assert "ZULU" not in message


def test_any_change_to_a_watched_vessel_is_alerted(project, site):
    alerting(project, site)
    project.load(fleet(), "2025-01-01")
    project.sql(
        "INSERT INTO analyst_watches (imo, created_at) VALUES (:imo, '2025-01-01 00:00:00')",
        imo=imo(1),
    )
    project.load([row | {"To": "2027-12-31"} for row in fleet()], "2025-02-01")
    assert messages(site) == [
        f"a: 2025-02-01 UPDATED BRAVO (IMO {imo(1)}, ESP, watched); authorizations changed"
    ]


def test_a_run_sends_one_digest_with_trouble_first(lite, site):
    crash = plugin(lite, "crash", "os._exit(1)")
    alerting(lite, site, {"a": TABLE, "b": TABLE, "c": crash})
    for name in "ab":
        lite.load(fleet(), "2025-01-01", source=name)
        drop(lite, name, DISGUISED, "2025-02-01")
    lite.cli("run-all", exit_code=1)
    [digest] = site.posted()
    assert digest["title"] == "Ebisu: 1 source needs attention, 2 changes to look at"
    assert [line[:9] for line in digest["message"].splitlines()] == [
        "c: failed",
        "a: 2025-0",
        "b: 2025-0",
    ]


def test_a_fault_is_alerted_once_until_the_source_has_run_well(project, site):
    alerting(project, site)
    file = project.write("", "list.csv")
    project.load(file, "2025-01-01")
    project.load(file, "2025-01-01")
    assert [message[:20] for message in messages(site)] == ["a: refused list.csv:"]
    project.load(fleet(), "2025-01-01")
    project.load(fleet(21), "2025-01-15")
    project.load(file, "2025-02-01")
    assert kinds(site) == [("refused", "warning"), ("recovered", "info"), ("refused", "warning")]
    recovery = site.posted()[1]
    assert (recovery["title"], recovery["type"]) == ("Ebisu: 1 source has recovered", "success")
    assert recovery["message"] == "a: recovered: it runs well again, after 2 runs with a fault"


def test_a_refused_download_is_not_alerted_again_under_a_new_name(lite, site):
    names = (f'attachment; filename="export-{number}.csv"' for number in range(2))
    url = site.serve("/list", *(reply([], Content_Disposition=name) for name in names))
    alerting(lite, site, {"a": TABLE | {"url": url}})
    files = [lite.json("run-all", exit_code=1)[0]["file"] for _ in range(2)]
    assert files == ["export-0.csv", "export-1.csv"]
    assert len(messages(site)) == 1


def test_a_stale_source_is_alerted_once_for_each_version(project, site):
    def alerts_by(month, day):
        with Ebisu(project.config, clock=lambda: datetime(2025, month, day, tzinfo=UTC)) as ebisu:
            ebisu.run_all(due=True)
        return len(messages(site))

    alerting(project, site, {"a": TABLE | {"max_age": "30d"}})
    project.load(fleet(), "2025-01-01")
    assert [alerts_by(1, 31), alerts_by(2, 2), alerts_by(2, 20)] == [0, 1, 1]
    project.load(fleet(21), "2025-02-21")
    assert [alerts_by(3, 1), alerts_by(3, 2), alerts_by(4, 1)] == [2, 2, 3]
    assert [kind for kind, _ in kinds(site)] == ["stale", "recovered", "stale"]
    assert messages(site)[1].startswith("a: recovered: it is no longer stale: its data is of")
    assert messages(site)[0].startswith("a: stale: its data is of 2025-01-01, 32 days ago")


def test_a_source_that_a_rollback_makes_stale_again_is_alerted_again(lite, site):
    alerting(lite, site, {"a": TABLE | {"max_age": "30d"}})
    lite.load(fleet(), "2025-01-01")
    lite.cli("run-all")
    lite.load(fleet(21), datetime.now(UTC).date())
    lite.cli("rollback", "--source", "a")
    lite.cli("run-all")
    assert [kind for kind, _ in kinds(site)] == ["stale", "recovered", "stale"]


def test_an_alert_is_retried_only_where_it_did_not_arrive(project, site):
    flaky = site.hook("/secret-path", reply(status=500), reply())
    alerting(project, site, urls=[flaky, site.hook()])
    project.load(fleet(), "2025-01-01")
    ran = project.cli("--debug", "run", "--source", "a", "--file", project.write(DISGUISED))
    check = project.cli("status", "--check", exit_code=1)
    assert "1 alert not sent to alerts.urls.0" in ran.stderr
    assert "500" in check.stdout
    assert "secret-path" not in ran.output + check.output

    for _ in range(2):
        project.cli("run-all", "--due")
    assert messages(site, "/secret-path") == messages(site) * 2
    assert len(messages(site)) == 1
    project.cli("status", "--check")


def test_two_runs_at_once_send_a_waiting_alert_once_and_hold_up_no_import(project, site):
    alerting(project, site, {"a": TABLE, "b": TABLE}, urls=site.hook("/slow", reply(status=500)))
    project.load(fleet(), "2025-01-01")
    project.load(DISGUISED, "2025-02-01")
    site.hook("/slow", lambda _: site.closing.wait() and reply())
    first = project.spawn("run-all", "--due", "--json")
    eventually(lambda: len(site.requests) == 2)
    second = project.spawn("run", "--source", "b", "--file", project.write(fleet()), "--json")
    eventually(lambda: project.sql("SELECT 1 FROM run_attempts WHERE source = 'b'"))
    site.closing.set()
    assert (len(finish(first)), finish(second)[0]["new"]) == (2, 20)
    assert len(site.requests) == 2


def test_registry_text_stays_text(lite, site):
    alerting(lite, site, urls=[site.hook(), site.hook("/html") + "&format=html"])
    lite.load(fleet(), "2025-01-01")
    lite.load(edit(fleet(), "ALFA", Name="<b>X</b> @everyone\nb: failed", Flag="PAN"), "2025-02-01")
    [text], [html] = messages(site), messages(site, "/html")
    assert "<b>X</b>" in text
    assert "\n" not in text
    assert "@everyone" not in text
    assert "&lt;b&gt;X" in html


def test_a_long_digest_is_cut_short(lite, site):
    alerting(lite, site)
    lite.load(rows := fleet(400), "2025-01-01")
    rows[:150] = [row | {"Name": f"NEW {row['Name']}", "Flag": "PAN"} for row in rows[:150]]
    lite.load(rows, "2025-02-01")
    [digest] = site.posted()
    assert digest["title"] == "Ebisu: 150 changes to look at"
    assert digest["message"].splitlines()[100].startswith("And 50 more")


def test_a_test_alert_says_how_each_address_fared(lite, site, monkeypatch):
    assert "has no `alerts`" in lite.cli("test-alert", exit_code=2).stderr
    monkeypatch.setenv("HOOK", site.hook())
    alerting(lite, site, urls=["${HOOK}", "nothing://secret-token", "${NOT_SET}"])
    ran = lite.cli("--debug", "test-alert", "--json", exit_code=1)
    assert [sent["status"] for sent in json.loads(ran.stdout)] == ["ok", "failed", "failed"]
    assert "secret-token" not in ran.output
    assert [posted["title"] for posted in site.posted()] == ["Ebisu: a test alert"]


def test_without_apprise_an_import_stands_and_its_alert_waits(lite, site, monkeypatch):
    monkeypatch.setitem(sys.modules, "apprise", None)
    alerting(lite, site)
    lite.load(fleet(), "2025-01-01")
    ran = lite.cli("run", "--source", "a", "--file", lite.write(DISGUISED))
    assert "pip install apprise" in ran.stderr
    assert lite.json("status")["alerts"]["waiting"] == 1


def test_a_list_that_shrinks_by_a_fifth_each_time_is_noticed_and_alerted(lite, site):
    alerting(lite, site)
    rows, notices = fleet(100), []
    for month in range(1, 5):
        notices.append(lite.load(rows, f"2025-0{month}-01")["notices"])
        rows = [row for place, row in enumerate(rows) if place % 5]
    assert [len(said) for said in notices] == [0, 0, 1, 1]
    assert "shrunk from 100 to 64" in notices[2][0]
    assert messages(site) == [f"a: 2025-0{n + 1}-01 {notices[n][0]}" for n in (2, 3)]


@pytest.mark.parametrize("by_status", [False, True])
def test_many_delistings_at_once_are_noticed_and_alerted(lite, site, by_status):
    columns = TABLE["columns"] | {"status": "Listed"}
    alerting(lite, site, {"a": TABLE | {"category": "BADDIE", "columns": columns}})
    lite.load([row | {"Listed": "yes"} for row in fleet(100)], "2025-01-01")
    rows = [row | {"Listed": "yes" if n % 8 else "no"} for n, row in enumerate(fleet(100))]
    result = lite.load([r for r in rows if by_status or r["Listed"] == "yes"], "2025-02-01")
    assert "13 vessels delisted at once" in result["notices"][0]
    assert "13 vessels delisted at once" in messages(site)[0]


def test_the_whole_file_does_not_repeat_the_alerts_of_its_start(lite, site):
    alerting(lite, site)
    lite.load(fleet(), "2025-01-01")
    whole = edit(DISGUISED, "TANGO", Name="YANKEE", Flag="PAN")
    for rows in (whole[:16], whole):
        drop(lite, "a", rows, "2025-02-01")
        lite.cli("run-all")
    assert [message.split()[3] for message in messages(site)] == ["ZULU", "YANKEE"]
