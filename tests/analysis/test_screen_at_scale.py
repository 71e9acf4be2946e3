"""What screening reads and prints follows its answer, and nothing is lost by that."""

import json
import random
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import date, timedelta

import pytest

from ebisu_analysis import (
    fleet_check,
    fleet_file,
    hull_risk,
    long_lists,
    parties,
    reports,
    sheets,
    standing,
)
from ebisu_analysis.archive import Archive
from ebisu_analysis.versions import Versions
from ebisu_core import background
from ebisu_core.store.database import Database
from support import TABLE, as_csv, imo, vessel

_REGISTER = TABLE | {"extras": {"charterer": "Charterer", "previous_call_sign": "Old sign"}}
_IUU = {name: header for name, header in TABLE["columns"].items() if name != "authorizations"}
SOURCES = {"a": _REGISTER, "iuu": TABLE | {"category": "BADDIE", "columns": _IUU}}


def registered(number, **cells):
    return vessel(number, **{"Owner": "", "Charterer": "", "Old sign": ""} | cells)


def listed(number, **cells):
    return vessel(number, **{"Owner": "", "Call sign": ""} | cells)


def week(number):
    return date(2024, 1, 1) + timedelta(weeks=number)


def fill(project, versions, listings=()):
    project.configure(SOURCES)
    for source, some in (("a", versions), ("iuu", [listings or [listed(900)]])):
        for number, rows in enumerate(some):
            result = project.load(rows, week(number), "--force", source=source)
            assert result["status"] == "imported", result


def screened(project, rows):
    return project.json("screen", project.write(rows))


@contextmanager
def reading(project):
    database = Database(project.database, project.folder)
    with closing(database), database.reading() as connection:
        yield connection


def test_renewals_add_nothing_to_the_reports_that_are_read(project):
    # The second vessel's two rows take turns, so each is one report with many spans.
    fill(
        project,
        [[registered(0, To=week(200 + n)), registered(1, To=week(200 + n % 2))] for n in range(8)],
    )
    with reading(project) as connection:
        found = Archive(connection, Versions.on(connection)).reports([imo(0), imo(1)])
    for own in found.values():
        assert [r["valid_from"] for r in own] == [str(week(n)) for n in (0, 6, 7)]


@pytest.mark.parametrize(
    ("cells", "listing", "evidence"),
    [
        ({"Name": "Night Raider 88"}, {"Name": "Night Raider 88", "IMO": ""}, "leads"),
        ({"Old sign": "ZZ9999"}, {"Call sign": "ZZ9999"}, "leads"),
        ({"Charterer": "Night Oil Ltd"}, {"Owner": "Night Oil Ltd"}, "party_leads"),
    ],
)
def test_what_one_version_among_many_said_still_counts(lite, cells, listing, evidence):
    versions = [[registered(0, To=week(200 + n), **(cells if n == 2 else {}))] for n in range(6)]
    fill(lite, versions, [listed(900, **listing)])
    [answer] = screened(lite, [{"IMO": imo(0)}])
    assert len(answer[evidence]) == 1


def _wandering(chance, versions):
    """Some vessels, two to a hull, that are mostly renewed, and now and then change or leave."""
    choices = {
        "Name": ["ALFA", "BRAVO", "CHARLIE"],
        "Flag": ["ESP", "PAN", "PER"],
        "Charterer": ["", "Night Oil Ltd"],
        "From": ["", *map(week, range(0, versions, 3))],
        "is_away": [False, False, True],
    }
    rows = [registered(n, IMO=imo(n // 2), is_away=False) for n in range(60)]
    for _ in range(versions):
        for row in rows:
            row["To"] = week(chance.choice([4, 9, 200, 201, 202]))
            row |= {
                key: chance.choice(some) for key, some in choices.items() if chance.random() < 0.1
            }
        yield [
            {k: v for k, v in row.items() if k != "is_away"} for row in rows if not row["is_away"]
        ]


def test_a_history_without_its_repeats_gives_the_answers_of_the_whole(project):
    fill(project, list(_wandering(random.Random(1), 14)))
    hull_ids = list(map(imo, range(30)))

    def answers(histories):
        risks = hull_risk.of_each(connection, histories, {}, {key: [] for key in histories})
        stood = {key: hull.vessels for key, hull in standing.of_each(histories, versions).items()}
        return stood, risks, parties.of_hulls(connection, histories)

    with reading(project) as connection:
        for day in (None, week(-1), week(2), week(5) + timedelta(3), week(11) + timedelta(3)):
            versions = Versions.on(connection, day)
            whole = reports.of_hulls(connection, versions, hull_ids)
            abridged = Archive(connection, versions).reports(hull_ids)
            assert sum(map(len, abridged.values())) < sum(map(len, whole.values()))
            assert answers(abridged) == answers(whole)


def test_a_hull_of_many_vessels_cites_a_few_of_each_list_and_counts_the_rest(lite):
    crowd = [registered(n, IMO=imo(0), From="") for n in range(80)]
    fill(lite, [crowd], [listed(0)])
    [answer] = screened(lite, [{"IMO": imo(0)}])
    assert answer["listed"] == "listed"
    assert [len(answer[key]) for key in ("listed_on", "authorised", "confirmations")] == [1, 5, 10]
    assert answer["problems"] == [
        "this leaves out 75 of its vessels, 70 of its confirmations: "
        f"`ebisu vessel {imo(0)}` has them"
    ]


def test_a_slip_leads_to_a_listed_hull_however_many_names_it_has(lite):
    names = [listed(n, IMO=imo(900)) for n in range(100, 180)]
    fill(lite, [[registered(0)]], [*names, listed(99, IMO=imo(900), Name="Night Raider")])
    [answer] = screened(lite, [{"Name": "Night Rader", "Flag": "ESP"}])
    assert answer["leads"][0]["reasons"][0].upper() == "NAME LIKE NIGHT RAIDER"


def test_a_common_name_hides_no_listed_hull(lite):
    namesakes = [registered(n, Name="MARIA") for n in range(60)]
    fill(lite, [namesakes], [listed(n, Name="MARIA") for n in range(900, 908)])
    [answer] = screened(lite, [{"Name": "Maria", "Flag": "ESP"}])
    assert [lead["hull_id"] for lead in answer["leads"]] == list(map(imo, range(900, 905)))
    rest = ", ".join(map(imo, range(905, 908)))
    assert answer["problems"][-1] == f"its leads leave out 3 listed hulls: {rest}"
    assert len(answer["candidates"]) == 5


def test_each_listing_is_printed_once_however_many_rows_cite_it(lite):
    fill(lite, [[registered(0)]], [listed(900, Name="GHOST"), listed(901, Name="SPECTRE")])
    file = lite.write([*[{"IMO": imo(900)}] * 1100, {"IMO": imo(901)}])
    listings = lite.cli("screen", file).stdout.partition("\nListings\n")[2]
    assert (listings.count("GHOST"), listings.count("SPECTRE")) == (1, 1)
    assert "2, 3, 4, 5, 6 and more" in listings


def test_rows_that_differ_only_in_an_unread_column_may_differ_in_their_leads(lite):
    fill(lite, [[registered(0)]])
    notes = ("paid", f"loaded from {imo(900)}", "due")
    answers = screened(lite, [{"IMO": imo(0), "Note": note} for note in notes])
    verdicts = [(answer["row"], answer["listed"]) for answer in answers]
    assert verdicts == [(2, "not listed"), (3, "unconfirmed lead"), (4, "not listed")]


@pytest.fixture
def in_two_processes(monkeypatch):
    """Gives the answers to a list of four parts, and the number of parts that were read here."""
    monkeypatch.setattr(background, "cores", lambda: 2)
    rows = [{"IMO": imo(number)} for number in (3, 900, 1, 0, 2, 3, 5, 4, 6)]
    whole = fleet_file.read(as_csv(rows).encode())
    read_here, part = [], fleet_file.FleetFile.part
    monkeypatch.setattr(
        fleet_file.FleetFile, "part", lambda *given: read_here.append(1) or part(*given)
    )

    def check(connection):
        versions = Versions.on(connection)
        expected = fleet_check.check(connection, versions, whole, {})
        read_here.clear()
        cut = replace(whole, part_size=2)
        packed, lines = long_lists.check(connection, versions, cut, {}, with_lines=True)
        assert [json.loads(one.text) for one in packed] == expected
        assert lines.equals(sheets.flat(whole, expected))
        return len(read_here)

    return check


def test_a_long_list_is_shared_between_processes_and_gets_the_same_answers(
    project, in_two_processes
):
    fill(project, [list(map(registered, range(6)))])
    with reading(project) as connection:
        assert in_two_processes(connection) == 2


def test_all_rows_are_answered_from_one_snapshot_though_an_import_comes_between(
    lite, in_two_processes
):
    fill(lite, [list(map(registered, range(6)))])
    with reading(lite) as connection:
        Versions.on(connection)
        lite.load(list(map(listed, range(6))), week(1), "--force", source="iuu")
        assert in_two_processes(connection) == 4


def test_the_share_of_a_worker_that_dies_is_still_answered(lite, in_two_processes, monkeypatch):
    fill(lite, [list(map(registered, range(6)))])
    monkeypatch.setattr(long_lists, "_WORKER", "raise MemoryError")
    with reading(lite) as connection:
        assert in_two_processes(connection) == 4
