"""What a workbook holds besides plain cells."""

import io
import zipfile
from datetime import date

import pytest
import xlsxwriter

from ebisu_core import Refused, read_table
from ebisu_core.testing import import_files

HEADER = ["Name", "IMO", "Flag", "To"]
ROWS = [["ALFA", 4001375], ["BRAVO", 4002111], ["CHARLIE", 4000010]]
COLUMNS = {"name": "Name", "imo": "IMO", "flag": "Flag", "authorizations": {"to": "To"}}


@pytest.fixture
def imported(tmp_path):
    """Imports a workbook of three vessels, after `change(book, sheet)`."""

    def load(change, options=None, **settings):
        path = tmp_path / "2025-01-01.xlsx"
        with xlsxwriter.Workbook(path, options) as book:
            sheet = book.add_worksheet("List")
            for at, row in enumerate([HEADER, *ROWS]):
                sheet.write_row(at, 0, row)
            change(book, sheet)
        return import_files("table", path, category="COUNTRY", columns=COLUMNS, **settings)

    return load


def column(found, field):
    assert found.results[0].ok, found.results[0].message
    return [vessel[field] for vessel in sorted(found.vessels, key=lambda each: each["name"])]


def ends(found):
    return [periods and periods[0]["to"] for periods in column(found, "authorizations")]


def test_cells_merged_down_give_each_row_their_value(imported):
    def merge(book, sheet):
        sheet.merge_range("C2:C4", "ESP")
        sheet.merge_range("D2:D3", "2020-12-31")

    found = imported(merge)
    assert column(found, "flag") == ["ESP"] * 3
    assert ends(found) == ["2020-12-31", "2020-12-31", None]


def test_a_merged_title_and_a_header_of_two_rows_are_no_vessels():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        for cells, text in {"B1:D2": "List", "B3:B4": "Name", "C3:D3": "Licence"}.items():
            sheet.merge_range(cells, text)
        sheet.write_row("C4", ["From", "To"])
        sheet.write_row("B5", ["ALFA", 2020, 2021])
    table = read_table(file.getvalue(), expected=["Name", "To"])
    assert table.rows(named=True) == [{"_row": 5, "Name": "ALFA", "From": "2020", "To": "2021"}]


@pytest.mark.parametrize("stored", ["", 0])
def test_a_formula_with_no_stored_value_is_refused_by_its_cell(imported, stored):
    [result] = imported(lambda _, sheet: sheet.write_formula("B3", "=B2+736", None, stored)).results
    assert result.status == "refused"
    assert "cell B3 of sheet 'List' has a formula with no stored value" in result.message


def test_a_stored_value_is_read_and_a_formula_that_is_not_read_needs_none(imported):
    def formulas(book, sheet):
        sheet.write_formula("B3", "=B2+736", None, 4002111)
        sheet.write_column("E1", ["Check", "=1+1"])
        sheet.write_row("A5", ["Total", "=COUNT(B2:B4)"])
        book.add_worksheet("Summary").write("A1", "=List!B5")

    assert column(imported(formulas), "imo") == ["4001375", "4002111", "4000010"]


def test_an_error_in_a_cell_is_a_problem(imported):
    found = imported(lambda _, sheet: sheet.write_formula("C2", "=Z9", None, "#REF!"))
    assert [(each["value"], each["reason"]) for each in found.problems] == [
        ("#REF!", "a spreadsheet's error")
    ]


@pytest.mark.parametrize("epoch", [date(1899, 12, 30), date(1904, 1, 1)])
def test_a_serial_date_counts_from_its_workbooks_epoch(imported, epoch):
    day = date(2024, 1, 31)

    def write(book, sheet):
        sheet.write_column("D2", [(day - epoch).days, str((day - epoch).days)])
        sheet.write_datetime("D4", day, book.add_format({"num_format": "dd/mm/yyyy"}))

    assert ends(imported(write, {"date_1904": epoch.year == 1904})) == ["2024-01-31"] * 3


def test_hidden_rows_and_columns_are_read(imported):
    def hide(book, sheet):
        sheet.set_row(2, options={"hidden": True})
        sheet.set_column("B:B", options={"hidden": True})

    assert column(imported(hide), "imo") == ["4001375", "4002111", "4000010"]


@pytest.mark.parametrize("hidden", [True, False])
@pytest.mark.parametrize("header", [[*HEADER, "LOA"], HEADER, HEADER[:3]])
def test_no_sheet_that_could_be_the_list_is_passed_over(imported, header, hidden):
    def add(book, _):
        other = book.add_worksheet("Old")
        other.write_row("A1", header)
        other.write_row("A2", ["DELTA", 4000022])
        if hidden:
            other.hide()

    extras = {"loa": "LOA"}
    [result] = imported(add, extras=extras).results
    assert result.status == "refused"
    assert all(word in result.message for word in ("'List'", "'Old'", "set `sheet`"))
    assert len(imported(add, extras=extras, sheet="List").vessels) == 3


@pytest.mark.parametrize(
    ("first", "status"),
    [(["DELTA", 4000022, "ESP", "2030-01-01"], "refused"), (list("abcd"), "imported")],
)
def test_a_sheet_that_continues_the_list_without_a_header_is_not_passed_over(
    imported, first, status
):
    def add(book, _):
        other = book.add_worksheet("More")
        other.write_row("A1", first)
        other.write_row("A2", ["ECHO", 4000034, "ESP", "2030-01-01"])

    assert imported(add).results[0].status == status


def test_a_chart_on_a_sheet_of_its_own_is_passed_over(imported):
    def add(book, _):
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=List!$B$2:$B$4"})
        book.add_chartsheet().set_chart(chart)

    assert column(imported(add), "name") == ["ALFA", "BRAVO", "CHARLIE"]


def ods(*rows):
    spaces = (
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    table = "".join(f"<table:table-row>{''.join(row)}</table:table-row>" for row in rows)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:body {" ".join(spaces)}><table:table table:name="List">{table}</table:table>'
            "</office:body>",
        )
    return file.getvalue()


def cell(text, more=""):
    attributes = f'office:value-type="string" {more}'
    return f"<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>"


def test_an_ods_file_follows_the_same_rules():
    header = [cell("Name"), cell("Flag")]
    first = [cell("ALFA"), cell("ESP", 'table:number-rows-spanned="2"')]
    merged = ods(header, first, [cell("BRAVO"), "<table:covered-table-cell/>"])
    assert read_table(merged)["Flag"].to_list() == ["ESP", "ESP"]
    with pytest.raises(Refused, match="cell B2 of sheet 'List' has a formula"):
        read_table(ods(header, [cell("ALFA"), '<table:table-cell table:formula="of:=1"/>']))
