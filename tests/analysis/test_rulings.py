import pytest

from support import edit, fleet, imo, vessel

BARE = {"IMO": "", "Length": "", "Owner": "", "Call sign": ""}


def report(project, day="2025-01-01", **rows):
    for source, listed in rows.items():
        assert project.load(listed, day, "--force", source=source)["status"] == "imported"


def ids(project, source):
    return [row["vessel_id"] for row in project.vessels("--source", source)]


def hull_ids(project, source):
    return [row["hull_id"] for row in project.vessels("--source", source)]


@pytest.fixture
def doubtful(project):
    """Source b has two namesakes of a's vessels, of which BRAVO has the same length too."""
    report(project, a=fleet(3), b=[vessel(0, **BARE), vessel(1, **BARE | {"Length": "21.5"})])
    return project


def test_likely_pairs_wait_for_review_best_first_until_they_are_ruled_on(doubtful):
    best, second = doubtful.json("review")
    assert [v["name"] for v in best["vessels"]] == ["BRAVO", "BRAVO"]
    assert best["reasons"] == [
        "same name: BRAVO (+6)",
        "same length: 21.5 (+2)",
        "same flag: ESP (+1)",
    ]
    assert doubtful.json("review", imo(0)) == [second]
    assert doubtful.json("review", "--source", "c") == []
    doubtful.cli("link", best["vessel_id"], best["other_vessel_id"])
    doubtful.cli("unlink", second["vessel_id"], second["other_vessel_id"])
    assert doubtful.cli("review").stdout == "Nothing to review.\n"
    assert hull_ids(doubtful, "b") == [str(second["other_vessel_id"]), imo(1)]


def test_a_ruling_is_listed_replaced_and_taken_back(doubtful):
    alfa, _ = ids(doubtful, "b")
    assert doubtful.json("link", alfa, imo(0))["hull_ids"] == [imo(0), imo(0)]
    made = doubtful.json("unlink", imo(0), alfa, "--reason", "Photographs")
    assert (made["is_same"], made["reason"]) == (False, "Photographs")
    assert doubtful.json("rulings") == [made]
    assert doubtful.json("rulings", "--remove", made["ruling_id"]) == []
    assert len(doubtful.json("review")) == 2
    assert "no ruling 2" in doubtful.cli("rulings", "--remove", 2, exit_code=2).stderr


def test_rulings_survive_import_backfill_rollback_and_rebuild(project):
    second = [vessel(0, IMO=""), vessel(9, **BARE)]
    report(project, "2025-02-01", a=fleet(2), b=second)
    alike, unlike = ids(project, "b")
    project.cli("unlink", alike, ids(project, "a")[0])
    project.cli("link", unlike, ids(project, "a")[1])
    for step in (
        lambda: report(project, "2025-03-01", b=edit(second, "JULIETT", Name="ZULU")),
        lambda: report(project, "2025-01-01", a=fleet(3), b=second[::-1]),
        lambda: project.cli("rollback", "--source", "b"),
        lambda: project.cli("rebuild"),
    ):
        step()
        assert hull_ids(project, "b") == [str(alike), imo(1)]


def test_a_ruling_follows_a_vessel_id_that_becomes_an_alias(project):
    report(project, a=[vessel(5)], b=[vessel(0, **BARE, Name="ZULU")])
    report(project, "2025-03-01", b=[vessel(0, IMO="", Id="")])
    [alias] = ids(project, "b")
    project.cli("link", alias, imo(5))
    report(project, "2025-02-01", b=[vessel(0, IMO="")])
    assert ids(project, "b") != [alias]
    assert hull_ids(project, "b") == [imo(5)]


def test_a_ruling_takes_a_borrowed_imo_number_from_its_borrower_and_its_copies(project):
    both = [vessel(0), vessel(1, IMO=imo(0), Length="90")]
    report(project, a=both, b=both, c=both[:1])
    rightful, borrower = ids(project, "a")
    project.cli("unlink", borrower, rightful)
    assert hull_ids(project, "a") == hull_ids(project, "b") == [imo(0), str(borrower)]
    assert project.json("conflicts") == []


def test_a_ruling_settles_a_conflict_between_two_imo_numbers_either_way(project):
    report(project, a=[vessel(0, IMO=imo(9))], b=[vessel(0)], c=[vessel(0)])
    [conflict] = project.json("conflicts")
    assert "same call sign: EA000 (+7)" in conflict["reasons"]
    pair = *ids(project, "a"), *ids(project, "b")
    project.cli("unlink", *pair)
    assert project.json("conflicts") == []
    assert "are now one hull" in project.cli("link", *pair).stderr
    assert project.json("conflicts") == []
    assert hull_ids(project, "a") == [imo(0)]
    assert [hull["hull_id"] for hull in project.json("note", imo(9), "Mistyped")] == [imo(0)]


@pytest.mark.parametrize("disowned", [False, True])
def test_a_ruling_gives_a_vessel_an_imo_number_that_no_list_has(project, disowned):
    report(project, a=[vessel(0)])
    [mistyped] = ids(project, "a")
    if disowned:
        project.cli("unlink", mistyped, imo(0))
    project.cli("link", mistyped, imo(9))
    assert hull_ids(project, "a") == [imo(9)]
    [noted] = project.json("note", imo(0), "Whose number is this?")
    assert noted["hull_id"] == imo(0 if disowned else 9)


def test_a_ruling_that_contradicts_others_is_refused(doubtful):
    one, two = ids(doubtful, "b")
    doubtful.cli("link", one, imo(2))
    doubtful.cli("link", two, imo(2))
    assert "contradicts" in doubtful.cli("unlink", one, two, exit_code=2).stderr
    assert len(doubtful.json("rulings")) == 2
    assert hull_ids(doubtful, "b") == [imo(2), imo(2)]


def test_a_ruling_needs_two_different_known_vessels(lite):
    report(lite, a=fleet(1))
    [known] = ids(lite, "a")
    for pair, error in {
        (known, known): "name two vessels",
        (known, known + 1): f"no vessel {known + 1}",
        (known, "ALFA"): "neither a vessel id nor a valid IMO number",
        (known, "1234568"): "neither a vessel id nor a valid IMO number",
        (imo(0), imo(1)): "at least one vessel id",
    }.items():
        assert error in lite.cli("link", *pair, exit_code=2).stderr


def test_a_note_follows_its_vessel_into_a_hull_and_out_again(project):
    report(project, a=[vessel(0)], b=[vessel(0, IMO="")])
    [joined] = ids(project, "b")
    project.cli("note", imo(0), "Of the hull")
    [hull] = project.json("note", joined, "Of the vessel")
    assert (hull["hull_id"], len(hull["notes"])) == (imo(0), 2)
    project.cli("unlink", joined, imo(0))
    found = {hull["hull_id"]: [n["text"] for n in hull["notes"]] for hull in project.json("note")}
    assert found == {imo(0): ["Of the hull"], str(joined): ["Of the vessel"]}
