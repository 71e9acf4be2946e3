from support import edit, fleet, imo, vessel

pytest_plugins = ["support.waters"]


def sides(conflict):
    return {(e["source"], e["imo"], e["name"], e["flag"]) for e in conflict["entries"]}


def test_each_kind_is_found_the_gravest_first(waters):
    assert [(c["kind"], c["imos"]) for c in waters.json("conflicts")] == [
        ("several_imos", [imo(6), imo(66)]),
        ("shared_imo", [imo(7)]),
        ("flags", [imo(1)]),
        *(("names", [imo(number)]) for number in (2, 17, 18, 16)),
    ]


def test_a_conflict_shows_each_side_with_its_evidence(waters):
    [conflict] = waters.json("conflicts", "--kind", "flags")
    assert sides(conflict) == {("a", imo(1), "ZULU", "PAN"), ("b", imo(1), "BRAVO", "ESP")}
    assert conflict["differing"] == ["name", "flag"]
    assert "2025-05-01 b_2025-05-01.csv row 3" in waters.cli("conflicts", "--kind", "flags").stdout


def test_another_spelling_and_a_lapsed_entry_are_no_conflict(waters):
    assert {imo(0), imo(9)}.isdisjoint(n for c in waters.json("conflicts") for n in c["imos"])


def test_a_vessel_shows_the_conflicts_that_it_is_part_of(waters):
    for conflict in waters.json("conflicts"):
        for number in conflict["imos"]:
            assert waters.json("vessel", number)["vessel"]["conflicts"] == [conflict]


def test_conflicts_are_narrowed_by_source(waters):
    assert [c["imos"] for c in waters.json("conflicts", "--source", "pledge")] == [[imo(2)]]
    assert waters.cli("conflicts", "--source", "c").stdout == "No conflicts.\n"


def test_a_misspelt_kind_or_source_is_an_error(waters):
    assert "'flags'" in waters.cli("conflicts", "--kind", "flag", exit_code=2).stderr
    assert "'pledge'" in waters.cli("conflicts", "--source", "pledg", exit_code=2).stderr


def test_a_conflict_ends_when_the_slower_source_catches_up(project):
    reflagged = edit(fleet(2), "ALFA", Flag="PAN")
    project.load(reflagged, "2025-01-01")
    project.load(fleet(2), "2025-01-01", source="b")
    assert len(project.json("conflicts")) == 1
    project.load(reflagged, "2025-02-01", source="b")
    assert project.json("conflicts") == []


def test_conflicts_are_found_when_most_reports_are_past_ones(project):
    for month in (1, 2, 3, 4):
        project.load([vessel(n, Length=str(month)) for n in range(4)], f"2025-0{month}-01")
    project.load([vessel(0, Flag="PAN"), vessel(1, IMO=imo(50))], "2025-04-01", source="b")
    assert [(conflict["kind"], conflict["imos"]) for conflict in project.json("conflicts")] == [
        ("several_imos", [imo(1), imo(50)]),
        ("flags", [imo(0)]),
    ]
