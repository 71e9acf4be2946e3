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
