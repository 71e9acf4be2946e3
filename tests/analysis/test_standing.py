"""How a hull stands, now and on a past day. Doubt never helps it."""

from datetime import UTC, datetime, timedelta

import pytest

from support import TABLE, imo, vessel

_COLUMNS = TABLE["columns"] | {"status": "Status"}
_UNDATED = {name: header for name, header in _COLUMNS.items() if name != "authorizations"}
_LISTINGS = {"listings": {"body": "Body", "from": "From", "to": "To"}}
SOURCES = {
    "register": TABLE | {"columns": _COLUMNS},
    "undated_register": TABLE | {"columns": _UNDATED},
    "iuu": TABLE | {"category": "BADDIE", "columns": _UNDATED | _LISTINGS},
    "sanctions": TABLE | {"category": "BADDIE", "columns": _UNDATED},
}


def ago(days):
    return str(datetime.now(UTC).date() - timedelta(days=days))


def row(number=0, **cells):
    return vessel(number, **{"Status": "", "Body": "NAFO", "To": ""} | cells)


class Lists:
    def __init__(self, project):
        self.project = project
        project.configure(SOURCES)

    def load(self, source, day, *rows):
        """Another vessel keeps each version from being empty."""
        result = self.project.load(
            [*rows, row(9, Owner="Other Boats")], day, "--force", source=source
        )
        assert result["status"] in ("imported", "unchanged")

    def hull(self):
        return self.project.json("vessel", imo(0))["vessel"]

    def on(self, day):
        [answer] = self.project.json("screen", self.project.write(f"IMO\n{imo(0)}\n"), "--on", day)
        return answer


@pytest.fixture
def lists(project):
    return Lists(project)


def said(*vessels):
    return [caveat for one in vessels for caveat in one["caveats"]]


def test_a_listing_that_begins_after_the_date_of_its_list_is_in_force(lists):
    lists.load("iuu", "2025-06-15", row(From="2025-06-20"))
    hull = lists.hull()
    assert (hull["listed"], hull["risk_score"]) == ("listed", 0.8)
    assert hull["caveats"] == ["iuu: its listing begins on 2025-06-20, after the date of the list."]
    assert all(exported["in_force"] for exported in lists.project.vessels())
    assert lists.project.sql("SELECT count(*) FROM vessel_history WHERE in_force") == [(2,)]
    assert lists.on("2025-06-14")["listed"] == "on a later list"


@pytest.mark.parametrize("status", ["Suspended", "sunk", "Inactive", "de baja", "no autorizado"])
def test_a_word_about_the_vessel_ends_its_licence_and_not_its_listing(lite, status):
    lists = Lists(lite)
    for source in ("register", "sanctions"):
        lists.load(source, "2025-06-15", row(Status=status))
    answer = lists.on("2025-06-15")
    assert (answer["listed"], answer["authorised"]) == ("listed", [])
    assert status in answer["caveats"][0]


def test_a_licence_that_begins_after_the_date_of_its_list_is_not_in_force(lists):
    lists.load("register", "2025-06-15", row(From="2025-06-20"))
    assert lists.hull()["entries"][0]["state"] == "not in force"


@pytest.mark.parametrize("has_older_version", [False, True])
def test_a_licence_withdrawn_since_counts_on_the_days_that_it_states(lists, has_older_version):
    if has_older_version:
        lists.load("register", "2020-01-01")
    lists.load("register", "2025-08-26", row(From="2022-08-31", To="2022-12-15", Status="No"))
    days = ("2022-08-30", "2022-08-31", "2022-12-15", "2022-12-16")
    assert [len(lists.on(day)["authorised"]) for day in days] == [0, 1, 1, 0]


@pytest.mark.parametrize("end", ["", "2030-01-01"])
def test_a_licence_cut_short_on_an_unknown_day_is_uncertain(lists, end):
    lists.load("register", "2025-08-26", row(From="2022-08-31", To=end, Status="No"))
    answer = lists.on("2023-01-01")
    assert (answer["authorised"], answer["also_on"][0]["state"]) == ([], "uncertain")
    assert said(*answer["also_on"]) == ["it was withdrawn at some time up to 2025-08-26"]


def test_a_day_between_two_versions_of_an_undated_list_is_unknown(lists):
    lists.load("sanctions", "2025-01-01")
    lists.load("sanctions", "2025-02-01")
    lists.load("sanctions", "2025-03-01", row())
    days = ("2025-01-15", "2025-02-01", "2025-02-02", "2025-03-01")
    verdicts = [lists.on(day)["listed"] for day in days]
    assert verdicts == ["on a later list", "on a later list", "unknown", "listed"]
    assert said(*lists.on("2025-02-15")["listed_on"]) == [
        "it was listed at some time between 2025-02-01 and 2025-03-01"
    ]


@pytest.mark.parametrize("before", [[], [row(Status="delisted")]])
def test_a_day_before_an_undated_relisting_is_unknown(lists, before):
    lists.load("sanctions", "2025-01-01", row())
    lists.load("sanctions", "2025-02-01", *before)
    lists.load("sanctions", "2025-03-01", row())
    assert lists.on("2025-02-01")["listed"] == "formerly listed"
    assert lists.on("2025-02-15")["listed"] == "unknown"


def test_a_day_before_the_oldest_version_of_an_undated_list_is_unknown(lists):
    lists.load("sanctions", "2025-03-01", row())
    assert lists.on("2025-02-15")["listed"] == "unknown"


def test_a_vessel_that_left_between_two_versions_stays_on_the_list_with_that_caveat(lists):
    lists.load("sanctions", "2025-01-01", row())
    lists.load("sanctions", "2025-03-01")
    answer = lists.on("2025-02-15")
    assert answer["listed"] == "listed"
    assert said(*answer["listed_on"]) == [
        "it left the list at some time between 2025-01-01 and 2025-03-01"
    ]


def test_a_vessel_that_joined_a_register_between_two_versions_is_not_authorised(lists):
    lists.load("undated_register", "2025-01-01")
    lists.load("undated_register", "2025-03-01", row())
    answer = lists.on("2025-02-15")
    assert (answer["authorised"], answer["also_on"][0]["state"]) == ([], "uncertain")


def test_a_licence_that_has_ended_by_today_says_so_with_the_age_of_its_list(lists):
    lists.load("register", ago(100), row(To=ago(1)))
    assert lists.hull()["entries"][0]["has_ended"]
    assert said(*lists.hull()["entries"]) == [
        f"the authorisation ended on {ago(1)} unless renewed, "
        f"and its data is of {ago(100)}, 100 days ago"
    ]
    assert f"ended on {ago(1)} unless renewed" in lists.project.cli("vessel", imo(0)).stdout
    assert said(*lists.on(ago(50))["authorised"]) == []


@pytest.mark.parametrize(
    "rows", [[row(To=ago(0))], [row(To=ago(10)), row(From=ago(9), To=ago(-10))]]
)
def test_a_licence_that_runs_today_has_not_ended(lists, rows):
    lists.load("register", ago(100), *rows)
    [own] = lists.hull()["entries"]
    assert (own["in_force"], own["has_ended"], own["caveats"]) == (True, False, [])


def test_a_listing_does_not_lapse_until_its_list_says_so(lists):
    lists.load("iuu", ago(100), row(To=ago(1)))
    assert (lists.hull()["listed"], lists.hull()["caveats"]) == ("listed", [])


def test_a_delisted_vessel_whose_listings_have_no_end_has_that_caveat(lists):
    bodies = ({"Body": "IOTC"}, {"Body": "NAFO"}, {"Body": "GFCM", "To": "2024-12-31"})
    lists.load("iuu", "2025-06-15", *(row(Status="delisted", **cells) for cells in bodies))
    hull = lists.hull()
    assert hull["listed"] == "formerly listed"
    assert hull["caveats"] == [
        "iuu: it is marked as no longer listed, but has 2 listings with no end (IOTC, NAFO)."
    ]


def test_a_vessel_marked_as_listed_is_not_cleared_by_the_end_of_its_listings(lists):
    lists.load("iuu", "2025-06-15", row(Status="listed", To="2024-12-31"))
    hull = lists.hull()
    assert hull["listed"] == "unknown"
    assert hull["caveats"] == ["iuu: it is marked as listed, but each of its listings has ended."]


def test_a_listing_that_ends_before_it_begins_stays_listed(lists):
    lists.load("iuu", "2025-06-15", row(From="2025-01-20", To="2024-01-20"))
    hull = lists.hull()
    assert hull["listed"] == "listed"
    assert "in doubt" in hull["caveats"][0]


def test_the_age_of_a_list_shows_wherever_it_vouches(lists):
    lists.load("register", ago(3000), row(From="2010-01-01"))
    lists.load("sanctions", ago(800))
    hull = lists.hull()
    assert (hull["entries"][0]["age_days"], hull["checked_against"][0]["age_days"]) == (3000, 800)
    printed = lists.project.cli("vessel", imo(0)).stdout
    assert "3,000 days" in printed
    assert "800 days" in printed


def test_a_stale_list_is_a_caveat_today_but_not_on_a_day_when_it_was_fresh(lists):
    lists.project.configure({name: entry | {"max_age": "30d"} for name, entry in SOURCES.items()})
    lists.load("register", ago(100), row())
    lists.load("sanctions", ago(100))
    age = f"its data is of {ago(100)}, 100 days ago, and it should change within 30 days"
    assert lists.hull()["caveats"] == [
        f"register: the list is stale: {age}.",
        f"sanctions is stale, so listings may be missed: {age}.",
    ]
    then = lists.on(ago(90))
    assert said(then, *then["authorised"]) == []


@pytest.mark.parametrize(
    "cells", [{"To": "31/02/2021"}, {"From": "soon"}, {"Status": "En trámite"}]
)
def test_a_cell_that_cannot_be_read_ends_an_authorisation_but_not_a_listing(lists, cells):
    [unread] = cells.values()
    for source in ("register", "iuu"):
        lists.load(source, "2025-06-15", row(**cells))
    hull = lists.hull()
    assert [(own["source"], own["state"]) for own in hull["entries"]] == [
        ("iuu", "in force"),
        ("register", "uncertain"),
    ]
    assert [unread in caveat for caveat in hull["caveats"]] == [True, True]
    exported = {v["source"]: v["in_force"] for v in lists.project.vessels() if v["name"] == "ALFA"}
    assert exported == {"iuu": True, "register": False}
    assert lists.on("2025-07-01")["authorised"] == []


@pytest.mark.parametrize("tie", [{"Call sign": "EA000", "Owner": ""}, {}], ids=["sign", "owner"])
@pytest.mark.parametrize(
    ("status", "verdict"), [("", "unconfirmed lead"), ("delisted", "formerly listed")]
)
def test_an_ended_listing_does_not_hide_a_lead_to_one_in_force(lists, tie, status, verdict):
    lists.load("register", "2025-01-01", row())
    lists.load("iuu", "2025-01-01", row(Status="delisted"))
    lists.load("sanctions", "2025-01-01", row(1, Status=status, **tie))
    answer = lists.on("2025-01-01")
    assert answer["leads"] or answer["party_leads"]
    assert (lists.hull()["listed"], answer["listed"]) == (verdict, verdict)
    assert [listing["source"] for listing in answer["listed_on"]] == ["iuu"]
