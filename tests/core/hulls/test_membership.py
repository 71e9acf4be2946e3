"""Which vessels are one hull, as SQL and exports give it."""

import pytest

from support import TABLE, edit, fleet, imo, vessel
from support.stored import write
from support.web import serving

_MORE = {"registration": "Reg", "gross_tonnage": "GT", "previous_names": "Former"}


@pytest.fixture
def project(project):
    project.configure(dict.fromkeys("abc", TABLE | {"columns": TABLE["columns"] | _MORE}))
    return project


def boat(number, **cells):
    cells = {header.replace("_", " "): value for header, value in cells.items()}
    return vessel(number, **dict.fromkeys(_MORE.values(), "") | cells)


def report(project, day="2025-01-01", **rows):
    for source, listed in rows.items():
        assert project.load(listed, day, "--force", source=source)["status"] == "imported"


def hull_ids(project, source):
    return [row["hull_id"] for row in project.vessels("--source", source)]


def test_evidence_joins_a_vessel_to_a_hull_only_if_it_is_enough(project):
    bare = {"IMO": "", "Length": "", "Owner": ""}
    first = [*map(boat, range(4)), boat(4, Name="ECHO 7"), boat(5, GT="412"), boat(6, Reg="V-06")]
    second = [
        boat(0, **bare, Name="F/V Alfa"),
        boat(1, **bare, Name="BARVO"),
        boat(2, **bare, Call_sign=""),
        boat(3, **bare, Name="ZULU"),
        boat(4, IMO="", Name="ECHO 8"),
        boat(5, IMO="", Name="ZORRO", Former="Foxtrot", Flag="PAN", Call_sign="HO1", GT="412"),
        boat(6, **bare, Call_sign="", Reg="V 6"),
    ]
    report(project, a=first, b=second)
    joined = [hull_id == imo(number) for number, hull_id in enumerate(hull_ids(project, "b"))]
    assert joined == [True, True, False, False, False, True, True]


def test_a_value_that_many_vessels_have_says_less(project):
    alone = boat(0, IMO="", Call_sign="")
    report(project, a=[boat(0)], b=[alone])
    assert hull_ids(project, "b") == [imo(0)]
    report(project, c=[boat(number, Name="ALFA") for number in (1, 2)])
    assert hull_ids(project, "b") != [imo(0)]
    project.cli("rollback", "--source", "c")
    assert hull_ids(project, "b") == [imo(0)]


def test_evidence_never_joins_two_imo_numbers_even_through_a_chain(project):
    report(project, a=[boat(0)], b=[boat(0, IMO=imo(1), Length="", Owner="")], c=[boat(0, IMO="")])
    assert [hull_ids(project, source) for source in "abc"] == [[imo(0)], [imo(1)], [imo(0)]]


def test_a_vessel_that_fits_two_imo_numbers_equally_joins_neither(project):
    report(project, a=[boat(0)], b=[boat(0, IMO=imo(1))], c=[boat(0, IMO="")])
    [torn] = project.vessels("--source", "c")
    assert torn["hull_id"] == str(torn["vessel_id"])


def test_a_hull_without_an_imo_number_goes_by_its_oldest_vessel(project):
    report(project, "2025-02-01", a=[boat(0, IMO="")])
    report(project, "2025-01-01", b=[boat(0, IMO="")])
    [oldest] = project.vessels("--source", "b")
    assert hull_ids(project, "a") == hull_ids(project, "b") == [str(oldest["vessel_id"])]


def test_a_report_belongs_to_its_own_imo_number_or_else_to_its_vessels_last(project):
    for month, number in enumerate(["", imo(1), imo(2)], 1):
        report(project, f"2025-0{month}-01", a=[boat(0, IMO=number)])
    found = project.sql("SELECT hull_id FROM vessel_history ORDER BY since")
    assert found == [(imo(2),), (imo(1),), (imo(2),)]


def test_verify_finds_a_wrong_hull_and_rebuild_mends_it(project):
    report(project, a=[boat(0)], b=[boat(0, IMO="")])
    project.sql("UPDATE hull_members SET hull_id = :other WHERE imo = ''", other=imo(9))
    assert "hulls: 1" in project.cli("verify", "--source", "b", exit_code=1).output
    project.cli("rebuild")
    assert hull_ids(project, "b") == [imo(0)]


@pytest.mark.parametrize(
    ("damage", "at_fault"),
    [
        ("DELETE FROM hull_evidence", "a"),
        ("UPDATE hull_members SET hull_id = '1' WHERE vessel_id / 1000000000 = 3", "c"),
    ],
)
def test_verifying_all_sources_reports_damage_to_the_hulls_of_any(project, damage, at_fault):
    report(project, a=[boat(0)], b=[boat(0, IMO="")], c=[boat(1)])
    before = project.vessels()
    project.sql(damage)
    results = {result["source"]: result for result in project.json("verify", exit_code=1)}
    assert results[at_fault]["message"].startswith("hulls: ")
    project.cli("rebuild")
    project.cli("verify")
    assert project.vessels() == before


def test_a_rebuild_that_changes_a_later_sources_reports_links_them_again(project):
    report(project, a=[boat(0)], b=[boat(0, IMO="")])
    blind = {field: TABLE["columns"][field] for field in ("registry_id", "flag")}
    project.configure({"a": TABLE, "b": TABLE | {"columns": blind}})
    project.cli("rebuild")
    assert hull_ids(project, "b") != [imo(0)]


def test_rival_importers_see_each_others_vessels(project):
    files = {
        source: project.write([boat(n, **cells) for n in range(300)])
        for source, cells in {"a": {}, "b": {"IMO": ""}, "c": {"IMO": ""}}.items()
    }
    project.cli("status")
    rivals = [project.spawn("run", "--source", s, "--file", file) for s, file in files.items()]
    for rival in rivals:
        output = rival.communicate()
        assert rival.returncode == 0, output
    assert project.sql("SELECT count(DISTINCT hull_id) FROM vessel_history") == [(300,)]


@pytest.mark.parametrize(
    "change",
    [{"Name": "ZULU", "Call sign": "HO1", "Flag": "PAN"}, {"IMO": imo(77)}, None],
    ids=["renamed", "numbered", "removed"],
)
def test_a_watched_hulls_vessel_without_an_imo_number_alerts_as_it_changes(lite, change):
    listed = edit(fleet(), "ALFA", IMO="")
    with serving() as site:
        alerts = {"urls": site.hook()}
        lite.configure({"a": TABLE, "b": TABLE}, alerts=alerts)
        report(lite, a=fleet(), b=listed)
        write(lite, "analyst_watches", imo=imo(0))
        report(lite, "2025-02-01", b=edit(listed, "ALFA", **change) if change else listed[1:])
        [alert] = site.posted()
    assert "watched" in alert["message"]
