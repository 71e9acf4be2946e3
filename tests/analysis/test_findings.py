"""A large database stores what a small one derives, and the answers are the same."""

import random
from collections import Counter

import pytest

from ebisu_core import Ebisu
from ebisu_core.queries.findings import upkeep
from support import TABLE, edit, fleet, imo, vessel
from support.unattended import drop

DAYS = ["2025-01-01", "2025-02-01", "2025-03-01"]
BOATS = 7


@pytest.fixture
def large(monkeypatch):
    monkeypatch.setattr(upkeep, "MOST_VESSELS", 0)


def answers(project):
    status = project.json("status")
    return {
        "spread": status["confirmations"],
        "overlaps": status["overlaps"],
        **{command: project.json(command) for command in ("conflicts", "quality", "confirmations")},
    }


def assert_as_derived(project):
    given, kept = answers(project), project.sql("SELECT name, content FROM findings")
    assert kept
    project.sql("DELETE FROM findings")
    assert given == answers(project)
    for name, content in kept:
        project.sql("INSERT INTO findings VALUES (:name, :content)", name=name, content=content)

    counts = project.sql("SELECT confirmation_count FROM vessel_identity_confirmations")
    spread = {row["sources"]: row["identities"] for row in given["spread"]}
    assert spread == Counter(count for (count,) in counts)
    overlaps = project.sql("SELECT * FROM source_overlap_analysis")
    assert sorted(tuple(row.values()) for row in given["overlaps"]) == sorted(overlaps)
    return given


def boats(chance):
    """They borrow each other's names, call signs and IMO numbers, and some licences run out."""

    def boat(number):
        other = vessel((number + 1) % BOATS)
        slips = [{"Flag": "PAN"}, {"Flag": ""}, {"To": "2025-01-15"}]
        slips += [{}, {}, {}, *({key: other[key]} for key in ("Name", "Call sign"))]
        numbers = ["", "", imo(number), imo(number), imo(number // 2), imo(number + 50)]
        return vessel(number, IMO=chance.choice(numbers)) | chance.choice(slips)

    return [boat(number) for number in sorted(chance.sample(range(BOATS), BOATS - 1))]


@pytest.mark.usefixtures("either_search")
@pytest.mark.parametrize("seed", [1, 2])
def test_stored_findings_hold_after_imports_rollbacks_and_rulings_in_any_order(
    project, large, seed
):
    chance = random.Random(seed)
    files = chance.sample([(source, day) for source in "abc" for day in DAYS], 9)

    def load():
        source, day = files.pop()
        assert project.load(boats(chance), day, "--force", source=source)["status"] == "imported"

    def roll_back():
        project.cli("rollback", "--source", chance.choice("abc"), exit_code=None)

    def rule():
        ids = [key for (key,) in project.sql("SELECT vessel_id FROM hull_members ORDER BY 1")]
        project.cli(chance.choice(["link", "unlink"]), *chance.sample(ids, 2), exit_code=None)

    load()
    load()
    kinds = set()
    for step in chance.sample([load] * 7 + [roll_back] * 2 + [rule] * 3, 12):
        step()
        kinds |= {conflict["kind"] for conflict in assert_as_derived(project)["conflicts"]}
    assert len(kinds) > 2
    project.cli("verify")


def test_a_conflict_ends_when_a_new_version_outdates_a_licence_that_has_not_changed(project, large):
    lapsing = edit(fleet(3), "ALFA", Flag="PAN", To="2025-01-15")
    project.load(lapsing[:2], DAYS[0])
    project.load(fleet(3), DAYS[0], source="b")
    assert len(project.json("conflicts")) == 1
    project.load(lapsing, DAYS[1])
    assert project.json("conflicts") == []


def test_a_ruling_ends_a_conflict_until_it_is_taken_back(project, large):
    project.load(fleet(2), DAYS[0])
    project.load([vessel(1, IMO=imo(50))], DAYS[0], source="b")
    [conflict] = project.json("conflicts")
    project.cli("unlink", *(side["vessel_id"] for side in conflict["entries"]))
    assert project.json("conflicts") == []
    project.cli("rulings", "--remove", 1)
    assert project.json("conflicts") == [conflict]


@pytest.mark.parametrize("command", [["run", "--source", "b"], ["run-all"], ["rebuild"]])
def test_sources_that_come_to_share_an_origin_confirm_as_one(lite, large, command):
    for source in "ab":
        lite.load(fleet(2), DAYS[0], source=source)
    assert lite.json("status")["confirmations"] == [{"sources": 2, "identities": 2}]
    lite.configure({"a": TABLE, "b": TABLE | {"origin": "a"}})
    lite.cli(*command)
    assert lite.json("status")["confirmations"] == [{"sources": 1, "identities": 2}]


def test_verify_reports_a_damaged_finding_and_rebuild_mends_it(project, large):
    project.load(fleet(2), DAYS[0])
    [(outdated,)] = project.sql("SELECT content FROM findings WHERE name = 'conflicts'")
    project.load(edit(fleet(2), "ALFA", Flag="PAN"), DAYS[0], source="b")
    project.sql("UPDATE findings SET content = :old WHERE name = 'conflicts'", old=outdated)
    assert "findings: 1 row differs" in project.cli("verify", exit_code=1).output
    project.cli("rebuild")
    assert len(project.json("conflicts")) == 1


def test_a_small_database_stores_no_findings(lite):
    lite.load(fleet(2), DAYS[0])
    assert lite.sql("SELECT * FROM findings") == []


def test_run_all_derives_the_findings_once_and_answers_are_right_meanwhile(
    project, large, monkeypatch
):
    project.load(fleet(3), DAYS[0])
    monkeypatch.setattr(upkeep, "_MOST_TOUCHED", 0)
    for source in "bc":
        drop(project, source, edit(fleet(3), "ALFA", Flag="PAN"), DAYS[0])
    meanwhile = []

    def look(_ebisu, _result):
        meanwhile.append((project.sql("SELECT * FROM findings"), len(project.json("conflicts"))))

    with monkeypatch.context() as patch, Ebisu(project.config) as ebisu:
        patch.setattr(Ebisu, "_after_import", look)
        ebisu.run_all()
    assert meanwhile == [([], 1), ([], 1)]
    assert_as_derived(project)
