from support import TABLE, edit, fleet


def column(project, name, *options):
    return [batch[name] for batch in project.json("quality", "--source", "a", *options)]


def test_completeness_and_invalid_values_are_followed_from_batch_to_batch(project):
    project.load(fleet(4), "2025-01-01")
    project.load(edit(fleet(4), "ALFA", IMO="1234568", Owner=""), "2025-02-01")
    assert column(project, "completeness") == [0.6, 0.55]
    assert column(project, "problem_share") == [0, 0.25]
    assert column(project, "data_date", "--last", 1) == ["2025-02-01"]
    assert "25.0%" in project.cli("quality").stdout
    project.cli("rollback", "--source", "a")
    assert column(project, "data_date") == ["2025-01-01"]


def test_agreement_is_with_what_other_origins_said_on_the_data_date(project):
    project.configure({"a": TABLE | {"origin": "x"}, "b": TABLE, "c": TABLE | {"origin": "x"}})
    reflagged = edit(fleet(5), "ALFA", Flag="PAN")
    project.load(fleet(5), "2025-01-01")
    project.load(edit(fleet(4), "BRAVO", Name="F/V Bravo"), "2025-02-01", source="b")
    project.load(reflagged, "2025-02-01", source="c")
    project.load(reflagged, "2025-03-01")
    project.load(reflagged, "2025-04-01", source="b")
    assert column(project, "hulls_compared") == [0, 4]
    assert column(project, "agreement") == [None, 0.75]


def test_an_empty_database_has_no_quality_to_show(lite):
    assert lite.cli("quality").stdout == "No batches yet.\n"
