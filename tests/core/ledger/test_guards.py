"""A file that parses, but is partial or reshuffled, is refused with its likely cause."""

import pytest

from support import TABLE, as_csv, fleet, imo, vessel

JAN, FEB = "2025-01-01", "2025-02-01"
BADDIE = {"a": TABLE | {"category": "BADDIE"}}


def refusal(project, content, day=FEB):
    """Why it is refused. Nothing changes, and --force accepts it."""
    before = project.vessels()
    result = project.load(content, day)
    assert result["status"] == "refused", result
    assert project.vessels() == before
    assert project.load(content, day, "--force")["status"] == "imported"
    return result["message"]


@pytest.mark.parametrize(
    ("kept", "cause"),
    [
        (lambda rows: rows[:370], "the last 30 rows"),
        (lambda rows: rows[20:], "the first 20 rows"),
        (lambda rows: rows[:100] + rows[150:], "50 rows on end"),
        (lambda rows: [vessel(999), *rows[:7], *rows[8:385]], "the last 15 rows"),
    ],
)
def test_a_missing_stretch_of_rows_is_refused(project, kept, cause):
    project.load(fleet(400), JAN)
    assert cause in refusal(project, kept(fleet(400)))


def test_the_last_rows_are_those_of_the_previous_file_and_not_the_newest(lite):
    rows = fleet(100)
    lite.load(rows, "2024-12-01")
    lite.load(rows[::-1], JAN)
    assert "the last 12 rows" in refusal(lite, rows[:11:-1])


def test_vessels_may_leave_from_all_over_a_list_or_as_one_fleet(lite):
    rows = fleet(200)
    lite.load(rows, JAN)
    thinned = [row for place, row in enumerate(rows) if place % 5 and not 100 < place < 112]
    assert lite.load(thinned, FEB)["status"] == "imported"


def test_lapsed_vessels_may_leave_the_end_of_a_list_together(lite):
    lapsed = [vessel(number, To="2025-01-15") for number in range(80, 100)]
    lite.load([*fleet(80), *lapsed], JAN)
    assert lite.load(fleet(80), FEB)["removed"] == 20


@pytest.mark.parametrize(
    ("lost", "cause"),
    [(slice(99, 100), "cut off"), (slice(98, 100), "cut off"), (slice(40, 50), "10 rows on end")],
)
def test_a_sanctions_list_may_not_lose_its_last_row_or_a_short_page(lite, lost, cause):
    lite.configure(BADDIE)
    lite.load(rows := fleet(100), JAN)
    del rows[lost]
    assert cause in refusal(lite, rows)


def test_the_last_listing_may_give_way_to_a_new_one(lite):
    lite.configure(BADDIE)
    lite.load(fleet(100), JAN)
    assert lite.load([*fleet(99), vessel(100)], FEB)["removed"] == 1


def test_a_small_fleet_may_be_delisted_together(lite):
    lite.configure(BADDIE)
    lite.load(rows := fleet(100), JAN)
    assert lite.load(rows[:40] + rows[49:], FEB)["removed"] == 9


@pytest.mark.parametrize(
    ("size", "other"), [(6, slice(6, 12)), (6, slice(5, 40)), (1, slice(1, 9))]
)
def test_a_small_register_is_not_replaced_by_another_list(lite, size, other):
    lite.load(fleet(size), JAN)
    assert "another list" in refusal(lite, fleet(40)[other])


@pytest.mark.parametrize("later", [slice(3, 9), slice(0, 40), slice(0, 2)])
def test_a_small_register_may_renew_half_of_its_vessels_or_grow_or_shrink(lite, later):
    lite.load(fleet(6), JAN)
    assert lite.load(fleet(40)[later], FEB)["status"] == "imported"


def test_a_cut_that_hides_only_the_newest_listings_is_told_by_the_end_mark(lite):
    lite.configure(BADDIE)
    lite.load(as_csv(fleet(30)) + "\x1a", JAN)
    assert "end mark" in refusal(lite, as_csv(fleet(31)))


def test_a_file_saved_again_without_its_end_mark_is_accepted(lite):
    lite.configure(BADDIE)
    lite.load(as_csv(fleet(30)) + "\x1a", JAN)
    assert lite.load(as_csv(fleet(31), delimiter=";"), FEB)["new"] == 1


def test_the_oldest_version_is_judged_by_the_next(lite):
    lite.load(fleet(100), FEB)
    assert "cut off" in refusal(lite, fleet(10), JAN)


@pytest.mark.parametrize(
    ("header", "field"),
    [("IMO", "imo"), ("Name", "name"), ("Flag", "flag"), ("To", "authorizations.to")],
)
@pytest.mark.parametrize("size", [3, 40])
def test_an_emptied_column_is_refused_by_its_field(project, header, field, size):
    project.load(fleet(size), JAN)
    assert f"lose their `{field}`" in refusal(project, [r | {header: ""} for r in fleet(size)])


def test_numbers_spoilt_by_a_spreadsheet_are_refused_like_an_empty_column(lite):
    lite.load(fleet(40), JAN)
    assert "`imo`" in refusal(lite, [row | {"IMO": "1.0E+06"} for row in fleet(40)])


def test_a_few_vessels_may_lose_a_value(lite):
    lite.load(fleet(100), JAN)
    rows = [row | {"IMO": ""} if place % 8 == 0 else row for place, row in enumerate(fleet(100))]
    assert lite.load(rows, FEB)["updated"] == 13


@pytest.mark.parametrize("other", [lambda _: imo(0), lambda place: imo(500 + place)])
def test_a_column_of_other_imo_numbers_is_refused(project, other):
    project.load(fleet(40), JAN)
    rows = [row | {"IMO": other(place)} for place, row in enumerate(fleet(40))]
    assert "another `imo`" in refusal(project, rows)


@pytest.mark.parametrize("other", [lambda _: "ALFA", lambda place: f"Owner {place} Ltd"])
def test_a_column_of_other_names_is_refused(lite, other):
    lite.load(fleet(40), JAN)
    rows = [row | {"Name": other(place)} for place, row in enumerate(fleet(40))]
    assert "another `name`" in refusal(lite, rows)


def test_a_few_imo_numbers_may_be_corrected(lite):
    lite.load(fleet(100), JAN)
    rows = [vessel(n) if n % 8 else vessel(n, IMO=imo(500 + n)) for n in range(100)]
    assert lite.load(rows, FEB)["updated"] == 13


def test_new_boats_may_take_the_names_of_those_that_they_replace(lite):
    rows = fleet(100)
    lite.load(rows, JAN)
    for old in range(0, 30, 2):
        rows[old + 1]["Name"] = rows[old]["Name"]
        rows[old]["Name"] += " SENIOR"
    assert lite.load(rows, FEB)["updated"] == 30


@pytest.mark.parametrize("ended", [{"Status": "no"}, {"To": "2024-01-15"}])
def test_most_of_a_sanctions_list_marked_as_delisted_is_refused(project, ended):
    columns = {name: h for name, h in TABLE["columns"].items() if name != "authorizations"}
    columns |= {"status": "Status", "listings": {"from": "From", "to": "To"}}
    project.configure({"a": BADDIE["a"] | {"columns": columns}})
    rows = [row | {"Status": "yes"} for row in fleet(60)]
    project.load(rows, JAN)
    assert project.load([row | ended for row in rows[:12]] + rows[12:], FEB)["updated"] == 12
    assert "48 of 60" in refusal(project, [row | ended for row in rows], "2025-03-01")


def numbered(rows):
    return [row | {"Id": place} for place, row in enumerate(rows, 1)]


@pytest.mark.parametrize(
    ("leaver", "cells"), [(0, {}), (90, {}), (0, {"IMO": ""}), (85, {"IMO": ""})]
)
def test_line_numbers_as_ids_are_refused_naming_the_key(project, leaver, cells):
    rows = [row | cells for row in fleet(100)]
    project.load(numbered(rows), JAN)
    del rows[leaver]
    assert "the key `registry_id`" in refusal(project, numbered(rows))


def test_a_column_that_was_sorted_alone_is_refused(lite):
    rows = fleet(40)
    lite.load(rows, JAN)
    names = sorted(row["Name"] for row in rows)
    shuffled = [row | {"Name": name} for row, name in zip(rows, names, strict=True)]
    assert "sorted without the rest" in refusal(lite, shuffled)


@pytest.mark.parametrize("size", [8, 100])
def test_a_second_part_under_the_first_parts_date_is_refused_as_one(lite, size):
    rows = fleet(2 * size)
    lite.load(rows[:size], JAN)
    said = refusal(lite, rows[size:], JAN)
    assert "parts of one version" in said
    assert "--force" not in said


def test_ofacs_list_cut_between_any_rows_is_refused_and_whole_it_is_not(lite, registries):
    lite.configure({"a": {"plugin": "baddie_ofac_sdn"}})
    lite.load(registries / "ofac_sdn/sdn_2024-04-02.csv", None)
    whole = registries / "ofac_sdn/sdn_2024-04-04.csv"
    lines = whole.read_bytes().splitlines(keepends=True)
    for kept in (len(lines) * 9 // 10, len(lines) - 5):
        result = lite.load(b"".join(lines[:kept]), "2024-04-04")
        assert (result["status"], "cut off" in result["message"]) == ("refused", True)
    result = lite.load(whole, None)
    assert (result["status"], result["new"], result["notices"]) == ("imported", 13, [])
