"""Nested records, row filters and private values, as sources.yaml declares them."""

import json

import pytest

from ebisu_core import Nested, where
from ebisu_core.contract.cells import CellReader

PERSON = {"id": "01019912345", "type": "PERSON", "name": "Berg, Ada", "home": {"city": "Alta"}}
COMPANY = {"id": "900000001", "type": "COMPANY", "name": "Alfa AS", "home": {"city": "Vik"}}


def declare(project, columns=(), **settings):
    columns = {"registry_id": "id", "name": "name", **dict(columns)}
    source = {"plugin": "table", "category": "COUNTRY", "columns": columns}
    project.configure({"a": source | settings})


def one_vessel(**cells):
    return json.dumps([{"id": "R1", "name": "ALFA", **cells}])


def test_nested_records_are_tracked_by_their_values(project):
    cities = {"column": "owners", "pick": "Home.City", "kind": "list"}
    declare(project, {"owner": {"column": "owners", "pick": "name"}}, extras={"cities": cities})
    project.load(one_vessel(owners=[PERSON, COMPANY]), "2025-01-01")
    [vessel] = project.vessels()
    assert vessel["owner"] == "Alfa AS; Berg, Ada"
    assert vessel["extras"]["cities"] == ["Alta", "Vik"]

    reordered = one_vessel(owners=[COMPANY | {"phone": "1"}, PERSON])
    assert project.load(reordered, "2025-02-01")["updated"] == 0
    assert project.load(one_vessel(owners=COMPANY), "2025-03-01")["updated"] == 1


@pytest.mark.parametrize("name", ["OOO “Alfa”", "OOO &quot;Alfa&#x22;", "OOO â€œAlfaâ€\x9d"])
def test_quotes_that_are_mended_do_not_break_the_records(lite, name):
    picked = {"column": "owners", "pick": "name"}
    declare(lite, {"owner": picked, "previous_names": picked})
    lite.load(one_vessel(owners=[{"name": name}]), "2025-01-01")
    [vessel] = lite.vessels()
    assert (vessel["owner"], vessel["previous_names"]) == ('OOO "Alfa"', ['OOO "Alfa"'])


def test_half_of_a_surrogate_pair_costs_only_itself(lite):
    declare(lite, {"owner": {"column": "owners", "pick": "name"}})
    lite.load('id,name,owners\nR1,ALFA,"{""name"": ""Łeba \\ud83d""}"\n', "2025-01-01")
    assert lite.vessels()[0]["owner"] == "Łeba ?"


def test_nested_periods_prove_the_date_order(lite):
    keys = {"scope": "licence.for", "from": "licence.start", "to": "licence.end"}
    declare(lite, {"authorizations": {"column": "licences", **keys}})
    licences = [{"for": "Cod", "start": "01/02/2024", "end": "31/12/2030"}, {"for": "Ling"}]
    lite.load(one_vessel(licences={"licence": licences}), "2025-01-01")
    periods = lite.vessels()[0]["authorizations"]
    assert {each["scope"]: each.get("from") for each in periods} == {
        "Cod": "2024-02-01",
        "Ling": None,
    }


def test_a_joined_part_gives_names_that_keep_their_commas(lite):
    former = {"column": "names", "pick": "Other", "where": {"Kind": "f.k.a."}}
    parts = {"boats": "*", "names": {"files": "*names*", "join": ["id", "Boat"]}}
    declare(lite, {"previous_names": former}, parts=parts)
    names = lite.write('Boat,Kind,Other\nR1,FKA,"SEA, SUN"\nR1,aka,BRAVO\n', "names.csv")
    lite.load(lite.write("id,name\nR1,ALFA\n", "boats.csv"), "2025-01-01", "--file", names)
    assert lite.vessels()[0]["previous_names"] == ["SEA, SUN"]


def test_a_withheld_value_is_in_no_stored_row(lite):
    private = {"column": "owners", "pick": "id", "where": {"type": {"not": "company"}}}
    ids = {"column": "owners", "pick": "id"}
    declare(lite, withheld=["Passport", private], extras={"ids": ids, "all": "owners"})
    owners = [PERSON, COMPANY, {"id": "02029954321"}]
    lite.load(one_vessel(owners=owners, passport="X7654321"), "2025-01-01")
    assert lite.vessels()[0]["extras"]["ids"] == COMPANY["id"]
    tables = lite.sql("SELECT name FROM sqlite_master WHERE type = 'table'")
    stored = str([lite.sql(f"SELECT * FROM {name}") for (name,) in tables])
    assert "Berg, Ada" in stored
    assert not any(secret in stored for secret in (PERSON["id"], "02029954321", "X7654321"))


def test_a_withheld_attribute_of_xml_is_in_no_stored_row(lite):
    declare(lite, withheld=[{"column": "owner", "pick": "id"}])
    record = '<v id="R1" name="ALFA"><owner id="01019912345" city="Alta">Ada</owner></v>'
    lite.load(f"<list>{record}</list>", "2025-01-01")
    [(cells,)] = lite.sql("SELECT cells FROM reports")
    assert ("Alta" in cells, "01019912345" in cells) == (True, False)


def test_a_withheld_column_under_a_new_header_is_refused(lite):
    declare(lite, withheld=["Passport"])
    result = lite.load("id,name,Passport no\nR1,ALFA,X7654321\n", "2025-01-01")
    assert result["status"] == "refused"
    assert "If it is now one of 'Passport no'" in result["message"]


@pytest.mark.parametrize(("optional", "status"), [(False, "refused"), (True, "imported")])
def test_a_key_that_no_record_has_is_refused(lite, optional, status):
    declare(lite, {"owner": {"column": "owners", "pick": "nmae", "optional": optional}})
    vessels = [{"id": f"R{n}", "name": "ALFA", "owners": [COMPANY]} for n in range(20)]
    result = lite.load(json.dumps(vessels), "2025-01-01")
    assert (result["status"], "'nmae'" in result["message"]) == (status, not optional)


@pytest.mark.parametrize(
    ("cell", "pick", "said"),
    [('{"home": {"city": "Vik"}}', "home", "pick one of 'city'"), ("Alfa", "name", "plain value")],
)
def test_a_cell_of_another_shape_is_a_problem(cell, pick, said):
    with pytest.raises(ValueError, match=said):
        Nested("owners", pick).convert(cell, read=CellReader())


@pytest.mark.parametrize(
    ("asked", "passing", "failing"),
    [
        ("Fishing vessel", ["FISHING-VESSEL", "fishingvessel."], ["vessel", None]),
        (["1", "x"], ["1.0", "01", "X"], ["10", "-1", "0.1"]),
        ("*vessel", ["Vessel", "Cargo vessel"], ["vessels", None]),
        ("*", ["a", "-"], [None]),
        ("", [None], ["-", "a"]),
        ({"not": ["a", "b"]}, ["c", None], ["A", "b"]),
    ],
)
def test_values_match_as_tolerantly_as_headers(asked, passing, failing):
    condition = where({"Type": asked})
    assert list(filter(condition.holds, passing + failing)) == passing


def test_only_keeps_the_rows_that_meet_it(lite):
    declare(lite, only={"type": {"not": "person"}})
    lite.load("id,name,Type\nR1,ALFA,Vessel\nR2,BRAVO,\nR3,Ada,PERSON\n", "2025-01-01")
    assert sorted(vessel["name"] for vessel in lite.vessels()) == ["ALFA", "BRAVO"]


def test_a_filter_that_matches_nothing_is_refused_even_with_force(lite):
    declare(lite, only={"Type": "vessel"})
    result = lite.load("id,name,Type\nR1,ALFA,Ship\nR3,Ada,Person\n", "2025-01-01", "--force")
    assert result["status"] == "refused"
    assert "'Type' is 'vessel'" in result["message"]
    assert "'Type' has 'Person', 'Ship'" in result["message"]


def test_a_partial_file_may_have_no_row_that_passes(lite):
    declare(lite, only={"Type": "vessel"}, mode="partial")
    lite.load("id,name,Type\nR1,ALFA,Vessel\n", "2025-01-01")
    assert lite.load("id,name,Type\nR3,Ada,Person\n", "2025-02-01")["status"] != "refused"
