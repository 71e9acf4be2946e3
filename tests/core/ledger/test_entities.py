"""A list of other things takes the one path, on its own fields, and is never about vessels."""

import json

import pytest
import yaml

from ebisu_core import Ebisu
from ebisu_core.entities import entity_of
from support import fleet, imo
from support.fleet import TABLE
from support.manual import matching

FOOTBALL = {
    "teams": {
        "plugin": "table",
        "entity": "team",
        "columns": {"code": "Team", "name": "Name", "owner": "Owner"},
        "key": "code",
    },
    "players": {
        "plugin": "table",
        "entity": "player",
        "columns": {"id": "Player", "name": "Name", "flag": "Country", "status": "Status"},
        "extras": {"born": {"column": "Born", "kind": "date"}},
        "key": "id",
    },
    **yaml.safe_load(matching("docs/adding-a-list.md", "player_season")[0].text)["sources"],
}
JANUARY, FEBRUARY = "2025-01-01", "2025-02-01"


def seasons(number=10):
    same = {"Team": "NOR", "Competition": "League", "Season": "2024/25"}
    return [{"Player": f"p{n}", **same, "Goals": str(n), "Net": str(-n)} for n in range(number)]


def things(*fields, entity="thing", **settings):
    columns = {field: field for field in fields}
    return {"plugin": "table", "entity": entity, "columns": columns, "key": fields[0], **settings}


def test_football_in_yaml_alone(project):
    project.configure(FOOTBALL)
    project.load("Team,Name,Owner\nNOR,Northern,None\n", JANUARY, source="teams")
    player = "Player,Name,Country,Status,Born\np0,Ana Blank,Wales,pending,31/01/2001\n"
    project.load(player, JANUARY, source="players")
    rows = [*seasons(), seasons()[0] | {"Competition": "Cup"}, seasons()[1] | {"Season": ""}]
    first = project.load(rows, JANUARY, source="seasons")
    assert (first["entity"], first["new"], first["rejected"]) == ("player_season", 11, 1)
    [problem] = project.json("problems")
    assert problem["row"] == 13
    assert problem["reason"] == "rejected: it has no player+team+competition+season"

    assert project.vessels("--source", "teams")[0]["owner"] == "None"
    [ana] = project.vessels("--source", "players")
    assert (ana["flag"], ana["status"], ana["born"]) == ("Wales", "pending", "2001-01-31")
    before = project.vessels("--source", "seasons")
    assert [(s["goals"], s["goal_difference"]) for s in before[:2]] == [(0, 0), (1, -1)]

    assert project.load(rows, JANUARY, source="seasons")["status"] == "unchanged"
    assert project.load(rows[::-1], "2025-01-15", source="seasons")["unchanged"] == 11
    assert project.json("changes") == []

    rows[1:3] = [rows[1] | {"Net": "1"}, rows[2] | {"Team": "SUD"}]
    project.load(rows, FEBRUARY, source="seasons")
    expected = [
        ("UPDATED", "p1, NOR, League, 2024/25", {"goal_difference": [-1, 1]}, 0),
        ("REMOVED", "p2, NOR, League, 2024/25", {}, 0),
        ("NEW", "p2, SUD, League, 2024/25", {}, 0),
    ]
    for changes in (project.json("changes"), project.json("diff", "--source", "seasons")):
        told = ("change_type", "name", "changed_fields", "risk_score")
        assert [tuple(map(change.get, told)) for change in changes] == expected
        assert changes[0]["vessel_id"] == before[1]["entity_id"]

    mappings = project.sql("SELECT entity_type, count(*) FROM vessel_id_mappings GROUP BY 1")
    assert dict(mappings) == {"team": 1, "player": 1, "player_season": 12}
    project.cli("verify")
    project.cli("rollback", "--source", "seasons")
    assert project.vessels("--source", "seasons", "--as-of", JANUARY) == before
    assert project.json("changes") == []


def test_nothing_about_vessels_touches_them(project):
    lookalike = TABLE | {"entity": "model", "category": "BADDIE", "key": "imo"}
    lookalike["columns"] = {k: v for k, v in TABLE["columns"].items() if isinstance(v, str)}
    project.configure({"a": TABLE, "b": lookalike})
    project.load(fleet(3), JANUARY)
    project.load(fleet(2), JANUARY, source="b")
    result = project.load(fleet(3), FEBRUARY, source="b")
    assert (result["new"], result["high_risk"]) == (1, 0)

    assert {vessel["source"] for vessel in project.vessels()} == {"a"}
    assert project.json("confirmations") == []
    assert [(c["risk_score"], c["imo"]) for c in project.json("changes")] == [(0, None)]
    for table in ("vessel_history", "vessel_intelligence", "current_identities", "hull_members"):
        assert project.sql(f"SELECT count(*) FROM {table}") == [(3,)], table
    current = "SELECT entity_type, row_number FROM entity_history WHERE is_current ORDER BY 2"
    assert project.sql(current) == [("model", 2), ("model", 3), ("model", 4)]


def test_a_field_may_have_any_name_and_no_vessel_rule_reads_it(lite):
    given = {
        "key": "1",
        "imo": "12",
        "mmsi": "x",
        "units": "a box",
        "extras": "no",
        "listings": "3",
        "previous_names": "A, B",
        "identifier": "N/A",
        "year_built": "BC",
    }
    extras = {
        "length_m": {"column": "size", "kind": "number"},
        "tags": {"column": "tags", "kind": "list"},
        "source": "from",
    }
    lite.configure({"a": things(*given, extras=extras)})
    result = lite.load([given | {"size": "90000", "tags": "b;a", "from": "us"}], JANUARY)
    assert (result["new"], result["problems"]) == (1, 0)
    own = given | {"length_m": 90000, "tags": ["a", "b"], "thing_source": "us"}
    [exported] = lite.vessels("--source", "a")
    assert exported.items() >= (own | {"source": "a"}).items()
    with Ebisu(lite.config) as ebisu:
        assert ebisu.vessels("a").select(*own).to_dicts() == [own]
        assert ebisu.vessels("a", as_of="2020-01-01").columns == list(exported)
    assert '"[""a"",""b""]"' in lite.cli("export", "--source", "a").stdout
    assert "Wrote 1 thing" in lite.cli("export", "--source", "a", "-o", "a.xlsx").output


def test_keys_and_values_are_compared_exactly(lite):
    lite.configure({"a": things("x", "y", "score", key=[["x", "y"]])})
    keys = [("C+", "1"), ("C#", "1"), ("c#", "1"), ("C#", "-1"), ("a|b", "c"), ("a", "b|c")]
    rows = [{"x": x, "y": y, "score": "1-0"} for x, y in keys]
    assert lite.load(rows, JANUARY)["new"] == 6
    assert lite.load([row | {"score": "10"} for row in rows], FEBRUARY)["updated"] == 6


def test_a_weaker_identifier_pairs_only_where_the_stronger_does_not_differ(lite):
    lite.configure({"a": things("id", "mail", key=["id", "mail"])})
    lite.load("id,mail\n,a@x\n2,b@x\n", JANUARY)
    result = lite.load("id,mail\n1,a@x\n3,b@x\n", FEBRUARY)
    assert (result["updated"], result["removed"], result["new"]) == (1, 1, 1)


def test_a_key_that_would_make_one_of_many_is_refused_and_a_rare_clash_is_noticed(lite):
    flat = FOOTBALL["seasons"] | {"key": ["team", "player"]}
    lite.configure({"a": flat, "b": FOOTBALL["seasons"]})
    refused = lite.load(seasons(), JANUARY)
    assert "9 of 10 rows have the key of another, such as team:NOR" in refused["message"]
    rows = [*seasons(), seasons()[0], seasons()[1] | {"Goals": "7"}]
    [notice] = lite.load(rows, JANUARY, source="b")["notices"]
    assert notice.endswith("is tracked: player+team+competition+season:p1|NOR|League|2024/25")


def test_guards_and_messages_do_not_call_them_vessels(lite):
    lite.configure({"a": things("id", "name", "type", entity="company", only={"type": "firm"})})
    rows = [{"id": str(n), "name": f"Firm {n}", "type": "firm"} for n in range(30)]
    path = lite.write([*rows, {"id": "99", "name": "Ana", "type": "person"}])
    said = lite.cli("run", "--source", "a", "--file", path, "--dry-run").stdout
    assert "1 not companies" in said
    assert "Firm 2" in said
    assert "vessel" not in said
    lite.load(path, JANUARY)
    assert "30 companies" in lite.cli("status").stdout
    assert "ebisu_source_vessels{" not in lite.cli("status", "--prometheus").stdout
    assert "15 of 30 companies would be removed" in lite.load(rows[::2], FEBRUARY)["message"]
    nameless = [row | {"name": ""} for row in rows]
    assert "30 companies would lose their `name`" in lite.load(nameless, FEBRUARY)["message"]
    [notice] = lite.load(rows[::2], FEBRUARY, "--force")["notices"]
    assert notice.startswith("many companies are gone")


@pytest.mark.parametrize(
    ("word", "counted"),
    [("match", "matches"), ("day", "days"), ("species", "species"), ("bus_pass", "bus passes")],
)
def test_rows_are_counted_in_the_entitys_own_word(word, counted):
    assert entity_of(word).count(2) == f"2 {counted}"


def test_a_history_can_change_its_word_but_not_to_or_from_vessels(lite):
    rows = [{"imo": imo(1), "name": "ALFA"}]
    lite.configure({"a": things("imo", "name", entity="team", category="RFMO")})
    lite.load(rows, JANUARY)
    lite.configure({"a": things("imo", "name", entity="club", category="RFMO")})
    assert lite.load(rows, JANUARY)["status"] == "unchanged"
    lite.configure({"a": things("imo", "name", entity="vessel", category="RFMO")})
    ran = lite.cli("run", "--source", "a", "--file", lite.write(rows), exit_code=None)
    assert ran.exit_code
    assert "has a history of clubs, and cannot become a list of vessels" in ran.output
    assert lite.sql("SELECT entity_type FROM vessel_id_mappings") == [("club",)]


def test_a_plugin_declares_its_entity_and_may_give_fields_of_its_own(lite):
    code = """
        from ebisu_core import Declaration, Layout, hookimpl

        layouts = [Layout({"code": "code"})]
        declaration = Declaration(
            category="OTHER", publisher="", entity="port", layouts=layouts, key=["code"]
        )

        @hookimpl
        def normalize(rows):
            return [{"code": code, "flag": code[:2]} for code in rows["code"]]
    """
    lite.install("ports", code)
    lite.configure({"a": {"plugin": "ports"}})
    lite.load("code,name\nESVGO,Vigo\n", JANUARY)
    assert lite.vessels("--source", "a")[0]["flag"] == "ES"
    [(fields,)] = lite.sql("SELECT fields FROM entity_history")
    assert json.loads(fields) == {"code": "ESVGO", "flag": "ES"}


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"key": None}, "needs a `key`: the fields that tell one thing from another"),
        ({"entity": "vessels"}, "would keep this list out of screening: write 'vessel'"),
        ({"entity": "Vessel"}, "is not a word in lower case"),
        ({"extras": {"name": "x"}}, "'name' is under both `columns` and `extras`"),
        ({"entity": None, "category": "OTHER"}, "OTHER is for lists of other things"),
    ],
)
def test_a_mistake_is_named(lite, settings, said):
    lite.configure({"a": things("name") | settings})
    ran = lite.cli("run", "--source", "a", "--file", lite.write("name\nx\n"), exit_code=None)
    assert ran.exit_code
    assert said in " ".join(ran.output.split())
