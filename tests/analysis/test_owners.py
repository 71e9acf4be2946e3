"""Parties: the look-up, the leads that they give, and the watch on one."""

import csv

import pytest

from support import TABLE, Project, imo, stored, vessel
from support.sieving import assert_sieve_holds_every_suspect
from support.web import serving

JAN, FEB = "2025-01-01", "2025-02-01"
LEAD = "unconfirmed lead"

EXTRAS = {"charterer": "Charterer", "master": "Master", "owner_address": "Address"}
SOURCES = {
    "a": TABLE | {"extras": EXTRAS},
    "iuu": {
        "plugin": "table",
        "category": "BADDIE",
        "columns": {"name": "Name", "imo": "IMO", "owner": "Owner", "status": "Status"},
    },
    "firms": {
        "plugin": "table",
        "category": "BADDIE",
        "entity": "company",
        "key": ["number"],
        "columns": {
            "number": "No",
            "name": "Name",
            "aliases": {"column": "Aliases", "kind": "list"},
        },
    },
}
LISTED = f"""Name,IMO,Owner,Status
GHOST,{imo(100)},"Front SA; Kipper Fishing Company Limited",active
WRAITH,{imo(101)},"Kumar; Unknown owner",active
SHADE,{imo(102)},Reformed Trawlers Ltd,withdrawn
"""
FIRMS = "No,Name,Aliases\n1,Dark Tankers LLC,Night Oil JSC; Dusk Trade\n2,Gone Lines SA,\n"


def boat(number, owner, **cells):
    return vessel(number, Owner=owner, Charterer="", Master="Ana Silva", Address="1 Quay") | cells


BEFORE = [
    boat(0, "KIPPER FISHING CO., LTD."),
    boat(1, "Kipper Fishing Co Ltd"),
    boat(2, "Honest Hake SA", Charterer="OOO Night Oil"),
    boat(3, "KUMAR"),
    boat(4, "Unknown owner"),
    boat(5, "Reformed Trawlers"),
    boat(6, "Honest Hake, S.A."),
    boat(7, "Kipper Fishing Pacific Ltd", Master="Kipper Fishing Co"),
]
AFTER = [BEFORE[0], boat(1, "Buyer Boats Ltd"), *BEFORE[2:]]


def fill(project):
    project.configure(SOURCES)
    files = [("a", BEFORE, JAN), ("a", AFTER, FEB), ("iuu", LISTED, JAN), ("firms", FIRMS, JAN)]
    files.append(("firms", FIRMS.replace("2,Gone Lines SA", "3,New Lines SA"), FEB))
    for source, rows, day in files:
        assert project.load(rows, day, "--force", source=source)["status"] == "imported"
    return project


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def owned(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("owned")
    if request.param == "sqlite":
        yield fill(Project(folder))
    else:
        with request.getfixturevalue("postgres_server").database() as url:
            yield fill(Project(folder, url))


def hull(project, number):
    return project.json("vessel", imo(number))["vessel"]


def test_an_owner_has_its_spellings_its_hulls_now_and_formerly_and_their_other_parties(owned):
    found = owned.json("owner", "kipper", "fishing")
    assert len(found["spellings"]) == 3
    assert [(h["name"], h["is_current"], h["listed"]) for h in found["hulls"]] == [
        ("GHOST", True, "listed"),
        ("ALFA", True, LEAD),
        ("BRAVO", False, "not listed"),
    ]
    [role] = found["hulls"][2]["roles"]
    assert (role["role"], role["source"], role["last_seen"], role["row"]) == ("owner", "a", JAN, 3)
    assert [other["party"] for other in found["other_parties"]] == ["Buyer Boats Ltd", "Front SA"]
    assert found["similar"] == ["Kipper Fishing Pacific Ltd"]
    assert "2 hulls now, 1 formerly, 1 listed" in owned.cli("owner", "Kipper Fishing").stdout


def test_a_digest_sets_aside_no_hull_with_a_lead_through_a_party(owned):
    assert_sieve_holds_every_suspect(owned)


def test_sql_has_the_same_hulls(owned):
    query = "SELECT name, is_current FROM vessel_parties WHERE party_key = 'KIPPERFISHING'"
    assert sorted(owned.sql(query)) == [("ALFA", True), ("BRAVO", False), ("GHOST", True)]


@pytest.mark.parametrize("view", ["vessel_parties", "vessel_history"])
def test_sqlite_finds_some_hulls_by_index(lite, view):
    lite.load(BEFORE, JAN)
    plan = lite.sql(f"EXPLAIN QUERY PLAN SELECT name FROM {view} WHERE hull_id IN ('1', '2')")
    assert "ix_hull_members_hull_id" in plan[0][-1]


def test_a_listed_company_is_found_by_an_alias_though_it_has_no_vessel(owned):
    found = owned.json("owner", "Dusk Trade Ltd")
    assert [(c["name"], c["in_force"]) for c in found["companies"]] == [("Dark Tankers LLC", True)]
    assert found["hulls"] == []


def test_a_placeholder_cannot_be_looked_up_or_watched(owned):
    for command in (["owner"], ["watch", "--owner"]):
        assert "names no party" in owned.cli(*command, "Unknown", exit_code=2).output


@pytest.mark.parametrize(
    ("number", "verdict", "risk", "reason"),
    [
        (0, LEAD, 0.3, "(owner) is named for GHOST (on iuu)"),
        (1, "not listed", 0.1, "(owner, no longer) is named for GHOST"),
        (2, LEAD, 0.5, "OOO Night Oil (charterer) is on firms as Dark Tankers LLC"),
        (5, "not listed", 0.1, "is named for SHADE (not in force on iuu)"),
    ],
)
def test_a_party_gives_a_lead_and_risk_but_never_a_listing(owned, number, verdict, risk, reason):
    found = hull(owned, number)
    assert (found["listed"], found["risk_score"]) == (verdict, risk)
    assert reason in found["risk_reasons"][0]
    [row] = owned.json("screen", owned.write(f"IMO\n{imo(number)}\n"))
    assert (row["listed"], row["risk_reasons"]) == (verdict, found["risk_reasons"])


@pytest.mark.parametrize("number", [3, 4, 6, 7])
def test_a_common_name_a_placeholder_a_partner_and_a_master_join_nothing(owned, number):
    found = hull(owned, number)
    assert (found["listed"], found["risk_score"], found["party_leads"]) == ("not listed", 0, [])


def test_vessel_prints_its_parties_and_their_leads(owned):
    text = owned.cli("vessel", imo(2)).stdout
    assert "Leads through its parties" in text
    assert "charterer" in text.partition("\nParties\n")[2]


def test_a_vessel_is_found_by_the_second_owner_in_its_cell(owned):
    found = owned.json("vessel", "Kipper Fishing SA")["candidates"]
    assert "GHOST" in [c["name"] for c in found if c["matched_on"][0] == "owner"]


@pytest.mark.parametrize("header", ["Owner", "Supplier", "Beneficial owner", "Operator name"])
def test_a_row_whose_party_is_sanctioned_is_never_cleared(owned, header):
    given = {
        "DARK TANKERS": LEAD,
        "Honest Hake SA / Dusk Trade": LEAD,
        "Front Ltd": LEAD,
        "Gone Lines": "not listed",
        "Kumar": "not listed",
        "Honest Hake": "not listed",
    }
    text = f"IMO,{header}\n" + "".join(f"{imo(6)},{party}\n" for party in given)
    answers = owned.json("screen", owned.write(text))
    assert [answer["listed"] for answer in answers] == list(given.values())
    assert answers[3]["party_leads"][0]["reason"] == "was on firms as Gone Lines SA"


def test_a_past_day_is_answered_with_the_parties_and_companies_of_that_day(owned):
    file = owned.write(f"IMO,Owner\n{imo(1)},\n{imo(6)},Gone Lines\n")
    rows = owned.json("screen", file, "--on", "2025-01-15")
    assert [(row["listed"], row["risk_score"]) for row in rows] == [(LEAD, 0.1), (LEAD, 0)]


def test_screen_lists_the_hulls_that_a_party_leads_to(owned, tmp_path):
    assert [hit["name"] for hit in owned.json("screen", "--owners")] == ["CHARLIE", "ALFA"]
    assert "Leads through parties: 2 hulls, 2 authorised" in owned.cli("screen").stdout
    owned.cli("screen", "--owners", "-o", tmp_path / "leads.csv")
    lines = list(csv.DictReader((tmp_path / "leads.csv").read_text("utf-8-sig").splitlines()))
    assert "firms of 2025-02-01" in lines[0]["checked_against"]
    assert [line["party"] for line in lines] == ["OOO Night Oil", "KIPPER FISHING CO., LTD."]


def test_a_list_of_companies_alone_clears_no_vessel(lite):
    lite.configure(SOURCES)
    lite.load(BEFORE, JAN)
    lite.load(FIRMS, JAN, source="firms")
    assert [hull(lite, number)["listed"] for number in (2, 6)] == [LEAD, "unknown"]


def test_a_stale_list_of_companies_is_a_caveat(lite):
    lite.configure(SOURCES | {"firms": SOURCES["firms"] | {"max_age": "7d"}})
    lite.load(FIRMS, JAN, source="firms")
    assert lite.json("owner", "Honest Hake")["caveats"][0].startswith("firms is stale")


@pytest.fixture
def site():
    with serving() as site:
        yield site


def test_a_database_of_the_first_release_has_its_parties_before_any_run(project):
    stored.restore(project.database, stored.path("0001", project.database, "sql").read_text())
    assert project.json("owner", "Example Fishing Ltd")["hulls"]


def alerts(project):
    return [message for (message,) in project.sql("SELECT message FROM alerts ORDER BY 1")]


def test_an_alert_follows_a_watched_party_as_it_buys_sells_and_is_listed(project, site):
    project.configure(SOURCES, alerts={"urls": site.hook()})
    project.load(BEFORE, JAN)
    project.load(FIRMS, JAN, source="firms")
    for name in ("kipper fishing", "Kipper Fishing SA", "Honest Hake"):
        project.cli("watch", "--owner", name)
    assert [row["party"] for row in project.json("watch", "--owner")] == [
        "kipper fishing",
        "Honest Hake",
    ]
    project.load([*AFTER, boat(8, "Kipper Fishing Inc"), boat(9, "Stranger SA")], FEB)
    project.load(FIRMS + "4,HONEST HAKE S.A.,\n", FEB, source="firms")
    said = [message for message in alerts(project) if message.startswith(FEB)]
    assert [message.partition(" (")[0] for message in said] == [
        f"{FEB} {what}" for what in ("NEW HONEST HAKE S.A.", "NEW INDIA", "UPDATED BRAVO")
    ]
    assert all("watched party" in message for message in said)
    project.cli("watch", "--owner", "KIPPER FISHING LTD", "--remove")
    assert "kipper" not in project.cli("watch").stdout


def test_alerts_and_changes_name_no_master_and_no_address(lite, site):
    lite.configure(SOURCES, alerts={"urls": site.hook()})
    lite.load(BEFORE, JAN)
    lite.cli("watch", imo(0))
    lite.load([BEFORE[0] | {"Master": "Rui Costa", "Address": "9 Secret Lane"}, *BEFORE[1:]], FEB)
    for text in (*alerts(lite), lite.cli("changes").stdout, lite.cli("vessel", imo(0)).stdout):
        assert "master changed" in text
        assert not any(word in text for word in ("Silva", "Costa", "Quay", "Secret"))
