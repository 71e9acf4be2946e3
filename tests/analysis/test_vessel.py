import pytest

from support import TABLE, edit, fleet, imo, vessel

pytest_plugins = ["support.waters"]


def hull(project, query):
    return project.json("vessel", query)["vessel"]


def columns(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


@pytest.mark.parametrize(
    "query",
    [imo(0), f"IMO {imo(0)}", "ea-000", "224000001", "M/V Alfa", "old alfa", "ALFA HOLDINGS SA"],
)
def test_any_mark_finds_the_hull(waters, query):
    assert hull(waters, query)["imo"] == imo(0)


def test_a_name_from_a_past_version_finds_the_hull(waters):
    found = hull(waters, "oscar")
    assert columns(found["entries"], "source", "state", "last_seen") == [
        ("a", "removed", "2024-06-01")
    ]
    assert found["confirmations"] == []


def test_each_source_keeps_its_own_spelling_and_names_its_evidence(waters):
    found = hull(waters, imo(0))
    assert columns(found["entries"], "source", "name", "data_date", "file_name", "row") == [
        ("a", "ALFA", "2025-06-01", "a_2024-06-01.csv", 2),
        ("b", "F/V Alfa", "2025-05-01", "b_2025-05-01.csv", 2),
        ("c", "alfa", "2025-04-01", "c_2025-04-01.csv", 2),
    ]
    assert (found["first_seen"], found["last_seen"]) == ("2024-06-01", "2025-06-01")
    assert columns(found["confirmations"], "confirmation_count", "confidence") == [(3, "high")]


def test_an_authorisation_with_no_end_is_in_force(waters):
    found = hull(waters, imo(0))
    assert columns(found["entries"], "state", "in_force_until")[1:] == [
        ("in force", "2026-12-31"),
        ("in force", None),
    ]
    assert columns(found["authorizations"], "source", "from", "to")[0] == ("c", "2024-01-15", None)


def test_the_timeline_has_each_name_flag_and_owner_across_sources(waters):
    timeline = hull(waters, imo(1))["timeline"]
    assert columns(timeline, "source", "name", "flag", "owner", "from", "to") == [
        ("a", "BRAVO", "ESP", "Example Fishing", "2024-06-01", "2025-06-01"),
        ("b", "BRAVO", "ESP", "Example Fishing", "2025-05-01", None),
        ("a", "ZULU", "PAN", "Shell Co", "2025-06-01", None),
    ]


def test_a_vessel_without_an_imo_shows_with_the_hull_that_it_confirms(waters):
    found = hull(waters, "foxtrot")
    assert columns(found["entries"], "source", "imo") == [("a", None), ("b", imo(5))]
    assert hull(waters, found["entries"][0]["vessel_id"]) == found


def test_each_vessel_says_why_it_is_of_its_hull(waters):
    found = hull(waters, "foxtrot")
    alike, numbered = found["entries"]
    assert {found["hull_id"], alike["hull_id"], numbered["hull_id"]} == {imo(5)}
    assert numbered["belongs_by"] == [f"IMO number {imo(5)}"]
    [reason] = alike["belongs_by"]
    assert reason.startswith(f"like b's vessel {numbered['vessel_id']}: ")
    assert "call sign" in reason
    assert reason in waters.cli("vessel", "foxtrot").stdout


def test_a_vessel_that_no_source_gives_an_imo_goes_by_its_id(waters):
    found = hull(waters, "tango")
    assert (found["imo"], found["reference"]) == (None, str(found["entries"][0]["vessel_id"]))


def test_an_ambiguous_query_lists_candidates(waters):
    answer = waters.json("vessel", "golf")
    assert answer["vessel"] is None
    assert columns(answer["candidates"], "imo", "sources") == [(imo(6), ["a"]), (imo(66), ["b"])]
    assert "2 hulls match" in waters.cli("vessel", "golf").stdout


def test_the_start_of_a_name_finds_it_but_yields_to_a_whole_name(waters):
    assert hull(waters, "foxt")["imo"] == imo(5)
    assert waters.json("vessel", "quebec")["candidates"][0]["matched_on"] == [
        "name",
        "start of name",
    ]


@pytest.mark.parametrize("query", ["nothing like it", imo(999), "%", "'", " ", "9" * 30])
def test_a_query_that_matches_nothing_says_so(waters, query):
    assert waters.cli("vessel", query).stdout.startswith("No vessel matches")


def test_a_mistyped_imo_is_called_one(waters):
    assert "check digit" in waters.cli("vessel", "1234568").stdout


def test_people_get_the_same_as_tables(waters):
    printed = waters.cli("vessel", imo(1)).stdout
    for part in ("not listed", "against iuu of 2025-06-01", "Timeline", "flag: ESP -> PAN"):
        assert part in printed
    assert "2025-06-01 a_2025-06-01.csv row 14" in printed


def test_what_a_vessel_reported_under_another_imo_is_another_hull(project):
    project.load(fleet(2), "2025-01-01")
    project.load(edit(fleet(2), "ALFA", IMO=imo(50)), "2025-02-01")
    assert columns(hull(project, imo(0))["entries"], "imo", "state") == [(imo(0), "removed")]
    assert hull(project, imo(50))["first_seen"] == "2025-02-01"


def test_many_candidates_come_in_pages(lite):
    lite.load([vessel(number) for number in range(20, 420)], "2025-01-01")
    assert "Over 300 hulls" in lite.cli("vessel", "boat").stdout
    first, second = (lite.json("vessel", "boat", "--page", n)["candidates"] for n in (1, 2))
    assert first + second == lite.json("vessel", "boat")["candidates"][:100]


def test_without_a_baddie_list_no_vessel_is_called_unlisted(lite):
    lite.load(fleet(1), "2025-01-01")
    assert hull(lite, "alfa")["listed"] == "unknown"
    assert "No BADDIE list" in lite.cli("vessel", "alfa").stderr


def test_people_get_labels_beside_fao_codes_and_programs_the_codes(lite):
    lite.configure({"a": TABLE | {"columns": TABLE["columns"] | {"vessel_type": "Type"}}})
    lite.load([vessel(0, Type="Longline; Royal yacht")], "2025-01-01")
    assert hull(lite, imo(0))["entries"][0]["vessel_type"] == "LL; Royal yacht"
    assert "Longliners (LL); Royal yacht" in lite.cli("vessel", imo(0)).stdout
