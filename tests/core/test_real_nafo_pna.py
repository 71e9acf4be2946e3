"""The real NAFO and PNA registries, end to end."""

import pytest

SOURCES = {"nafo": {"plugin": "rfmo_nafo"}, "pna_tuna": {"plugin": "intergov_pna_tuna"}}


def counts(result):
    return [result[name] for name in ("status", "new", "updated", "removed")]


@pytest.fixture
def pna(project, registries):
    project.configure(SOURCES)
    path = registries / "pna_tuna/PNA_TUNA_2025-09-08.csv"
    assert counts(project.load(path, None, source="pna_tuna")) == ["imported", 671, 0, 0]
    return path


def test_nafo_has_the_same_80_vessels_in_both_layouts(project, registries):
    project.configure(SOURCES)
    csv = registries / "nafo/NAFO_vessels_2025-08-26.csv"
    assert counts(project.load(csv, None, source="nafo")) == ["imported", 80, 0, 0]
    assert counts(project.load(csv, None, source="nafo")) == ["unchanged", 0, 0, 0]
    workbook = project.load(csv.with_suffix(".xlsx"), "2025-08-27", source="nafo")
    assert counts(workbook) == ["imported", 0, 0, 0]

    vessels = project.vessels()
    assert len(vessels) == 80
    assert sum(vessel["imo"] is not None for vessel in vessels) == 66
    assert all(vessel["in_force"] for vessel in vessels)
    assert "PLAYA MENDUIÑA" in {vessel["name"] for vessel in vessels}
    assert project.json("problems") == []


def test_pna_lists_its_two_short_imos(project, pna):
    problems = project.json("problems")
    assert [(p["field"], len(p["value"])) for p in problems] == [("imo", 6), ("imo", 5)]


def test_two_pna_vessels_that_share_an_imo_stay_apart(project, pna):
    by_name = {vessel["name"]: vessel for vessel in project.vessels()}
    first, second = by_name["GARDENIA 888"], by_name["SUNFLOWER 8"]
    assert first["imo"] == second["imo"]
    assert first["vessel_id"] != second["vessel_id"]


def test_three_edits_to_pna_are_three_changes(project, pna):
    header, renamed, _, *rest = pna.read_text().splitlines()
    edited = "NEW NAME,TG," + renamed.split(",", 2)[2]
    added = "NEWCOMER,ES,Bunker,EAAA,1000007,99999,50,500,X,2025-01-01,2025-12-31"
    result = project.load(
        "\n".join([header, edited, *rest, added]), "2025-10-01", source="pna_tuna"
    )

    assert counts(result) == ["imported", 1, 1, 1]
    [risky] = project.json("changes", "--min-risk", 0.5)
    assert (risky["change_type"], list(risky["changed_fields"])) == ("UPDATED", ["name", "flag"])


def test_damaged_copies_of_pna_are_refused_and_nothing_is_lost(project, pna, registries):
    before, data = project.vessels(), pna.read_bytes().rstrip()
    damaged = {
        "empty": b"",
        "line 672": data[:-40],
        "last cell": data[:-3],
        "would be removed": b"\n".join(data.split(b"\n")[:67]),
        "required columns missing": (registries / "nafo/NAFO_vessels_2025-08-26.csv").read_bytes(),
    }
    for cause, content in damaged.items():
        result = project.load(content, "2025-10-01", source="pna_tuna")
        assert result["status"] == "refused"
        assert cause in result["message"]
    assert project.vessels() == before
