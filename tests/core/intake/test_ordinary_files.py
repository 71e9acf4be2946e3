"""One list, as people and spreadsheets save it: the same vessels, or a message with the cause."""

import csv
import html
import io
import re
import unicodedata
from datetime import date
from itertools import count

import pytest
import xlsxwriter

from ebisu_core.testing import import_files

CLEAN = """\
Reg no,Boat name,IMO,Flag,LOA,GT,Built,Owner,From,To
00123,SÆBJÖRG,4001375,ISL,24.50,1234.5,1998,"Þór, Sons & Co.",2024-01-15,2025-12-31
00124,Marée Haute,4002111,FRA,101.25,4238,2005,L'Armement Côtier,2024-02-03,2026-03-04
2871,Gull 2,,NA,9.125,12.75,1976,Peña S.A.,2023-11-30,2024-11-29
"""
TWICE = CLEAN.encode().decode("latin-1")
HEADER, *ROWS = GRID = list(csv.reader(io.StringIO(CLEAN)))
COLUMNS = {
    "registry_id": "Reg no",
    "name": "Boat name",
    "imo": "IMO",
    "flag": "Flag",
    "length_m": "LOA",
    "gross_tonnage": "GT",
    "year_built": "Built",
    "owner": "Owner",
    "authorizations": {"from": "From", "to": "To"},
}
VESSELS = [
    ("Gull 2", None, "NAM", 9.125, 12.75, 1976, "Peña S.A."),
    ("Marée Haute", "4002111", "FRA", 101.25, 4238, 2005, "L'Armement Côtier"),
    ("SÆBJÖRG", "4001375", "ISL", 24.5, 1234.5, 1998, "Þór, Sons & Co."),
]
PERIODS = [("2023-11-30", "2024-11-29"), ("2024-02-03", "2026-03-04"), ("2024-01-15", "2025-12-31")]

DATE, NUMBER = r"\d{4}-\d\d-\d\d", r"[1-9][\d.]*"
EUROPEAN = str.maketrans(".,", ",.")


def text(grid, encoding="utf-8", **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(grid)
    return file.getvalue().encode(encoding)


def workbook(grid):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "dd/mm/yyyy"}) as book:
        book.add_worksheet("Read me").write(0, 0, "The list is on the next sheet")
        sheet = book.add_worksheet("List")
        for at, row in enumerate(grid):
            sheet.write_row(at, 0, row)
    return file.getvalue()


def respelt(pattern, spell, grid=GRID):
    """The grid, with each value that matches the pattern spelt in another way."""
    header, *rows = grid
    return [header, *([spell(c) if re.fullmatch(pattern, c) else c for c in row] for row in rows)]


def dates(spell):
    return respelt(DATE, lambda cell: spell(date.fromisoformat(cell)))


def thousands(cell):
    return f"{float(cell):,.10g}"


def typed(cell):
    """What Excel makes of a cell when it opens a CSV."""
    return date.fromisoformat(cell) if re.fullmatch(DATE, cell) else float(cell)


FORMS = {
    "clean": CLEAN.encode(),
    "semicolons": text(GRID, delimiter=";"),
    "tabs": text(GRID, delimiter="\t"),
    "pipes": text(GRID, delimiter="|"),
    "a sep= line": b"sep=;\r\n" + text(GRID, delimiter=";"),
    "every cell quoted": text(GRID, quoting=csv.QUOTE_ALL),
    "old Mac line ends": text(GRID, lineterminator="\r"),
    "a separator after each row": text([*row, ""] for row in GRID),
    "a byte order mark": text(GRID, "utf-8-sig"),
    "Windows-1252": text(GRID, "cp1252"),
    "Excel's Unicode text": text(GRID, "utf-16", delimiter="\t"),
    "encoded twice": TWICE.encode(),
    "accents apart from their letters": unicodedata.normalize("NFD", CLEAN).encode(),
    "both of those": unicodedata.normalize("NFD", TWICE).encode(),
    "curly apostrophes": CLEAN.replace("'", "\N{RIGHT SINGLE QUOTATION MARK}").encode(),
    "spaces around values": text(respelt(".+", lambda cell: f" {cell}\N{NO-BREAK SPACE}")),
    "formulas that keep values as text": text(respelt(".+", '="{}"'.format)),
    "apostrophes that keep values as text": text(respelt(r"\d.*", "'{}".format)),
    "quoted twice": text(respelt(".+", '"{}"'.format)),
    "escaped for HTML": text(respelt(".+", html.escape)),
    "padded with zeros": text(respelt(r"\d{7}|\d{4}|\d\d+\.\d+", lambda cell: cell.zfill(10))),
    "decimal commas": text(respelt(NUMBER, lambda c: c.translate(EUROPEAN)), delimiter=";"),
    "thousands commas": text(respelt(NUMBER, thousands)),
    "thousands points": text(respelt(NUMBER, lambda c: thousands(c).translate(EUROPEAN))),
    "thousands spaces": text(
        respelt(NUMBER, lambda c: thousands(c).replace(",", "\N{NARROW NO-BREAK SPACE}"))
    ),
    "whole numbers with a point": text(respelt(NUMBER, lambda cell: str(float(cell)))),
    "exponents": text(respelt(r"\d+\.\d+|2871|\d{7}", lambda cell: f"{float(cell):E}")),
    "day first": text(dates("{:%d/%m/%Y}".format)),
    "month first": text(dates("{0.month}/{0.day}/{0:%y}".format)),
    "dates with points": text(dates("{:%d.%m.%Y}".format)),
    "month names": text(dates("{:%d-%b-%y}".format)),
    "dates with a time": text(dates("{:%Y/%m/%d 00:00:00}".format)),
    "serial dates": text(dates(lambda day: (day - date(1899, 12, 30)).days)),
    "headers in capitals": text([[name.upper() for name in HEADER], *ROWS]),
    "headers spaced otherwise": text([[f" {name.replace(' ', '_')} " for name in HEADER], *ROWS]),
    "columns reversed": text(row[::-1] for row in GRID),
    "one more column": text([*row, "Remark"] for row in GRID),
    "title rows": text([["Harbour register"], ["Printed", "2025-01-01"], [], *GRID]),
    "a row of units": text([HEADER, ["", "", "", "", "m", "GT", "year", "", "", ""], *ROWS]),
    "a row of totals": text([*GRID, ["Total", "", "", "", "134.875", "5485.25", "", "", "", ""]]),
    "a count of rows": text([*GRID, ["Total: 3", *[""] * 9]]),
    "the header again": text([*GRID[:2], HEADER, ROWS[1], map(str.upper, HEADER), ROWS[2]]),
    "empty rows": text([HEADER, [], ROWS[0], [""] * len(HEADER), *ROWS[1:], [" "], []]),
    "saved as xlsx": workbook([["Harbour register"], [], *respelt(f"{DATE}|[\\d.]+", typed)]),
}


@pytest.fixture
def imported(tmp_path):
    """Imports these files as the versions of one `table` source."""
    days = count(1)

    def load(*versions, **settings):
        paths = [tmp_path / f"2025-01-{next(days):02}.csv" for _ in versions]
        for path, data in zip(paths, versions, strict=True):
            path.write_bytes(data)
        return import_files("table", *paths, category="COUNTRY", columns=COLUMNS, **settings)

    return load


def facts(found):
    vessels = sorted(found.vessels, key=lambda vessel: vessel["name"])
    fields = ("name", "imo", "flag", "length_m", "gross_tonnage", "year_built", "owner")
    return (
        [tuple(vessel[field] for field in fields) for vessel in vessels],
        [(period["from"], period["to"]) for v in vessels for period in v["authorizations"]],
    )


@pytest.mark.parametrize("form", FORMS)
def test_another_form_gives_the_same_vessels_and_logs_no_change(imported, form):
    found = imported(FORMS["clean"], FORMS[form])
    assert found.results[-1].ok, found.results[-1].message
    assert facts(found) == (VESSELS, PERIODS)
    assert (found.changes, found.problems) == ([], [])


def test_dates_that_read_both_ways_are_refused_until_their_order_is_set(imported):
    data = text([HEADER, dates("{:%d/%m/%Y}".format)[2]])
    [result] = imported(data).results
    assert result.status == "refused"
    assert "'03/02/2024' could be day-first or month-first: set `date_order" in result.message
    assert facts(imported(data, date_order="dmy"))[1] == [("2024-02-03", "2026-03-04")]
    assert facts(imported(data, date_order="mdy"))[1] == [("2024-03-02", "2026-04-03")]


def test_a_number_that_reads_both_ways_is_refused_until_its_mark_is_set(imported):
    data = text([HEADER, ROWS[1]]).replace(b"101.25,4238", b'101,"4,238"')
    [result] = imported(data).results
    assert result.status == "refused"
    assert "'4,238' could have decimals or thousands: set `decimal_mark" in result.message
    tonnages = [imported(data, decimal_mark=mark).vessels[0]["gross_tonnage"] for mark in ".,"]
    assert tonnages == [4238, 4.238]


def test_an_imo_number_that_excel_rounded_is_a_problem_and_is_not_repaired(imported):
    found = imported(CLEAN.replace("4001375", "4.00138E+06").encode())
    assert [vessel[1] for vessel in facts(found)[0]] == [None, "4002111", None]
    [problem] = found.problems
    assert (problem["row"], problem["reason"]) == (2, "an IMO number has seven digits")


def test_a_slip_in_one_row_does_not_change_how_the_others_are_read(imported):
    steady = "1;ALFA;;ESP;;1.234;;;01/03/2025;01/11/2025\n"
    rows = (
        "2;BRAVO;;ESP;;50;;;01/01/2025;05/06/2025",
        "2;BRAVO;;ESP;;50.5;;;01/01/2025;12/25/2025",
    )
    versions = [f"{';'.join(HEADER)}\n{steady}{row}\n".encode() for row in rows]
    found = imported(*versions, date_order="dmy", decimal_mark=",")
    assert [change["name"] for change in found.changes] == ["BRAVO"]
    assert [vessel["gross_tonnage"] for vessel in found.vessels] == [1234, 50.5]
    assert facts(found)[1][0] == ("2025-03-01", "2025-11-01")
    assert ["12/25/2025" in problem["reason"] for problem in found.problems] == [True]


def test_a_file_saved_in_another_locale_outranks_the_setting(imported):
    found = imported(FORMS["month first"], date_order="dmy")
    assert (facts(found), found.problems) == ((VESSELS, PERIODS), [])


def test_a_slip_against_what_a_plugin_declares_is_refused_by_name(tmp_path):
    file = tmp_path / "pna.csv"
    file.write_text(
        "Vessel Name;Flag State;IRCS;IMO #;FFA ID;Gross Weight;Valid From;Valid To\n"
        "ALFA;ES;EAAA;;1;1,234;;\nBRAVO;ES;EBBB;;2;50,5;;\n"
    )
    [result] = import_files("intergov_pna_tuna", file).results
    assert result.status == "refused"
    assert "'50,5' is not written as usual, and '1,234' could have decimals" in result.message


def test_a_header_that_recurs_in_another_order_is_refused(imported):
    [result] = imported(text([*GRID, HEADER[::-1], ROWS[0][::-1]])).results
    assert "row 5 repeats the header, with the columns in another order" in result.message


def small_list(tmp_path, *versions, **settings):
    paths = [tmp_path / f"2025-01-{day:02}.txt" for day in range(1, len(versions) + 1)]
    for path, version in zip(paths, versions, strict=True):
        path.write_text(version)
    return import_files("table", *paths, category="COUNTRY", **settings)


@pytest.mark.parametrize("name", ["TOTAL 2", "TOTAL-2", "TOTAL", "SUM 1", "Name"])
def test_a_vessel_named_like_a_margin_may_move_to_the_last_row(tmp_path, name):
    rows = [f"{name},4001375\n", "ALFA,4002111\n", "BRAVO,4000010\n"]
    versions = ("Name,IMO\n" + "".join(order) for order in (rows, rows[::-1]))
    found = small_list(tmp_path, *versions, columns={"name": "Name", "imo": "IMO"})
    assert (len(found.vessels), found.changes) == (3, [])


@pytest.mark.parametrize("last", ["Total,8003486", "TOTAL,2", "Total 2,", "Total vessels: 2,"])
def test_a_sum_or_a_count_is_no_vessel(tmp_path, last):
    data = f"Name,IMO\nALFA,4001375\nBRAVO,4002111\n{last}\n"
    found = small_list(tmp_path, data, columns={"name": "Name", "imo": "IMO"}, key=["name"])
    assert sorted(vessel["name"] for vessel in found.vessels) == ["ALFA", "BRAVO"]


JSON_COLUMNS = {"registry_id": "id", "call_sign": "ircs", "length_m": "loa"}


@pytest.mark.parametrize("mode", ["full", "partial"])
def test_a_key_that_json_leaves_out_is_an_empty_cell(tmp_path, mode):
    versions = ['{"id": 1, "ircs": "EAAA", "loa": 20}', '{"id": 1}', '{"id": 1, "loa": 99}']
    found = small_list(tmp_path, *versions, columns=JSON_COLUMNS, mode=mode)
    changed = [sorted(change["changed_fields"]) for change in found.changes]
    assert changed == [["call_sign", "length_m"], ["length_m"]]


def test_a_whole_json_list_in_which_a_required_key_may_be_renamed_is_refused(tmp_path):
    found = small_list(tmp_path, '[{"id": 1, "radio": "EAAA"}]', columns=JSON_COLUMNS)
    assert "1 required column missing: 'ircs'" in found.results[0].message


def test_a_file_that_often_goes_both_ways_is_not_read_as_its_plugin_declares(tmp_path):
    file = tmp_path / "pna.csv"
    weights = ["1.471", "4,238.00", "50,5", "60,5", "70,5"]
    file.write_text(
        "Vessel Name;Flag State;IRCS;IMO #;FFA ID;Gross Weight;Valid From;Valid To\n"
        + "".join(f"ALFA {at};ES;;;{at};{weight};;\n" for at, weight in enumerate(weights, 1))
    )
    [result] = import_files("intergov_pna_tuna", file).results
    assert "'1.471' could have decimals or thousands" in result.message
