import re

import pytest

from ebisu_core.vessels import risk
from support import ROOT, TABLE, edit, fleet, imo, without

pytest_plugins = ["support.waters"]


def judged(project, number):
    hull = project.json("vessel", imo(number))["vessel"]
    return hull["risk_score"], hull["risk_reasons"]


def test_a_hull_is_judged_by_its_listings_and_identities(waters):
    assert judged(waters, 0) == (0, [])
    assert judged(waters, 1) == (0.5, ["renamed and reflagged together: a"])
    assert judged(waters, 2) == (0.8, ["listed on an IUU or sanctions list: iuu"])
    assert judged(waters, 3) == (0.5, ["formerly on an IUU or sanctions list: iuu"])


def test_sources_that_only_disagree_raise_no_risk(waters):
    assert judged(waters, 16) == judged(waters, 7) == (0, [])


def test_habits_show_over_the_whole_history(project):
    rows = fleet(4)
    project.load(rows, "2025-01-01")
    rows = edit(edit(rows, "ALFA", Flag="PAN"), "BRAVO", Name="SECOND")
    project.load(without(edit(rows, "DELTA", Flag="PAN"), "CHARLIE"), "2025-02-01")
    rows = edit(edit(rows, "ALFA", Flag="TGO"), "SECOND", Name="THIRD")
    project.load(edit(rows, "DELTA", Name="SOLD", Flag="PAN"), "2025-03-01")
    assert [judged(project, number) for number in range(4)] == [
        (0.3, ["three or more flags: ESP, PAN, TGO"]),
        (0.3, ["three or more names: BRAVO, SECOND, THIRD"]),
        (0.2, ["returned after removal: a"]),
        (0, []),
    ]


def moved(project, old, new):
    """ALFA leaves the list `a`, and is in force in `b`."""
    project.load(edit(fleet(4), "ALFA", **old), "2025-01-01")
    project.load(without(fleet(4), "ALFA"), "2025-02-01")
    project.load(edit(fleet(4), "ALFA", **new), "2025-02-01", source="b")
    return judged(project, 0)


@pytest.mark.parametrize(
    ("name", "flag", "score", "reason"),
    [
        ("ZULU", "ESP", 0.3, "renamed"),
        ("ALFA", "PAN", 0.3, "reflagged"),
        ("ZULU", "PAN", 0.5, "renamed and reflagged together"),
    ],
)
def test_a_move_between_lists_is_scored_as_its_rename_or_reflag(project, name, flag, score, reason):
    assert moved(project, {}, {"Name": name, "Flag": flag}) == (
        score,
        [f"{reason}: left a as ALFA (ESP) and is in b as {name} ({flag})"],
    )


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ({}, {}),
        ({"Name": "ALFA 01"}, {"Name": "Alfa 1"}),
        ({"Name": "SHENG YIH SHING"}, {"Name": "SHENG I HSING"}),
        ({"Name": "RED HERRING"}, {"Name": "红鲱鱼"}),
        ({"Flag": "FRA"}, {"Flag": "NCL"}),
        ({"Flag": ""}, {}),
    ],
)
def test_another_way_to_say_a_name_or_a_flag_is_no_move(lite, old, new):
    assert moved(lite, old, new) == (0, [])


def test_a_registration_that_stands_in_for_a_name_is_no_name(lite):
    numbered = TABLE | {"columns": TABLE["columns"] | {"registration": "Id"}}
    lite.configure({"a": numbered, "b": TABLE})
    assert moved(lite, {"Id": "XY0123ZZ", "Name": "XY0123ZZ"}, {}) == (0, [])


def test_respellings_are_neither_several_names_nor_several_stretches(lite):
    for month, name in enumerate(("PEÑA 01", "PEÑA 1", "PE\ufffdA 1"), 1):
        lite.load(edit(fleet(4), "ALFA", Name=name), f"2025-0{month}-01")
    hull = lite.json("vessel", imo(0))["vessel"]
    assert (hull["risk_score"], len(hull["timeline"])) == (0, 1)


def test_both_hulls_answer_for_a_change_of_imo_number(project):
    project.load(fleet(4), "2025-01-01")
    project.load(edit(fleet(4), "ALFA", IMO=imo(50)), "2025-02-01")
    expected = (0.7, [f"IMO number changed: {imo(0)} to {imo(50)} in a"])
    assert judged(project, 0) == judged(project, 50) == expected


def test_a_hull_answers_for_a_change_of_high_risk(project):
    project.load(fleet(4), "2025-01-01")
    sold = {"Name": "ZULU", "Owner": "Shell Co", "Call sign": "EB999"}
    project.load(edit(fleet(4), "ALFA", **sold), "2025-02-01")
    [change] = project.json("changes")
    assert judged(project, 0) == (0.6, [f"{reason}: a" for reason in change["risk_reasons"]])


def test_a_listed_hull_ranks_above_any_other_however_many_list_it(project):
    listed = TABLE | {"category": "BADDIE"}
    project.configure({"a": TABLE, "b": listed, "c": listed})
    for month, (name, flag) in enumerate([("ALFA", "ESP"), ("KILO", "PAN"), ("ZULU", "TGO")], 1):
        project.load(edit(fleet(4), "ALFA", Name=name, Flag=flag), f"2025-0{month}-01")
    for source in "bc":
        project.load(fleet(2)[1:], "2025-01-01", source=source)
    score, reasons = judged(project, 0)
    assert (score, len(reasons)) == (0.75, 4)
    assert judged(project, 1) == (0.8, ["listed on an IUU or sanctions list: b, c"])


def test_a_rename_counts_once_though_it_also_makes_three_names(lite):
    named = TABLE | {"columns": TABLE["columns"] | {"previous_names": "Owner"}}
    lite.configure({"a": TABLE, "b": named})
    assert moved(lite, {}, {"Name": "ZULU", "Owner": "ALFA; KILO"}) == (
        0.3,
        ["three or more names: ALFA, KILO, ZULU"],
    )


def test_a_users_weight_counts_in_full_for_a_hull_that_is_not_listed(lite):
    lite.configure({"a": TABLE, "b": TABLE}, risk={"reflagged": 0.9})
    assert moved(lite, {}, {"Flag": "PAN"})[0] == 0.9


def test_weights_in_sources_yaml_score_changes_and_hulls(project):
    project.load(fleet(2), "2025-01-01")
    project.load(edit(fleet(2), "ALFA", Name="ZULU", Flag="PAN"), "2025-02-01")
    project.configure({"a": TABLE}, risk={"renamed": 0, "reflagged": 0.9, "new_identity": 0.1})
    assert judged(project, 0)[0] == 0.1
    project.cli("rebuild")
    [change] = project.json("changes")
    assert (change["risk_score"], change["risk_reasons"]) == (0.9, ["reflagged"])


@pytest.mark.parametrize(
    ("weights", "said"), [({"renamd": 1}, "renamed"), ({"listed": 2}, "listed")]
)
def test_a_wrong_weight_is_a_mistake_in_the_settings(lite, weights, said):
    lite.configure({"a": TABLE}, risk=weights)
    assert said in lite.cli("changes", exit_code=2).stderr


def test_the_manual_gives_every_rule_its_weight():
    page = (ROOT / "docs/risk.md").read_text(encoding="utf-8")
    stated = re.findall(r"^\| `(\w+)` \| ([\d.]+) \|", page, re.MULTILINE)
    assert {(rule, float(weight)) for rule, weight in stated} == set(risk.WEIGHTS.items())
