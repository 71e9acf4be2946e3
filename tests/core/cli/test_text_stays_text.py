"""Whatever a registry writes is data: never SQL, markup, an escape code or a formula."""

import csv
import io
import json
import zipfile

import polars as pl
import pytest

from ebisu_core import read_table
from support import fleet, vessel

OWNERS = [
    "=1+1",
    "+SUM(A1:A9) Ltd",
    "-2+3 Ltd",
    "@Home Ltd",
    "{=1+1}",
    "O'Hara\"); DROP TABLE reports; -- :x %s {0} \\N",
    "[bold red]Co[/] <b>",
    "http://example.invalid/",
]
ROWS = [vessel(number, Owner=owner) for number, owner in enumerate(OWNERS)]


def test_odd_cells_and_headers_are_stored_whole(project):
    cells = {"^.*$": 'a "b"\\u0000\n\\.\n', "*": "\x1b[31m\t鲁", 'it\'s "x" %s :y': " "}
    project.load([row | cells for row in ROWS], "2025-01-01")
    assert [found["owner"] for found in project.vessels()] == OWNERS
    [(raw,), *_] = project.sql(
        "SELECT raw_vessel_data FROM intelligence_reports ORDER BY report_id"
    )
    assert (json.loads(raw) if isinstance(raw, str) else raw) == ROWS[0] | cells
    project.cli("verify")


def test_the_terminal_shows_markup_and_escape_codes_as_text(lite):
    lite.load(fleet(8), "2025-01-01")
    path = lite.write([row | {"IMO": "\x1b]0;title\x07x"} for row in ROWS], "\x1b[2J.csv")
    shown = lite.cli("run", "--source", "a", "--file", path, "--force").stdout
    for command in (["changes"], ["problems"], ["batches"], ["diff", "--source", "a", "--raw"]):
        shown += lite.cli(*command).stdout
    assert "[bold red]Co[/] <b>" in shown
    assert "\\x1b]0;title\\x07x" in shown
    assert "\\x1b[2J.csv" in shown
    assert not {"\x1b", "\x07"} & set(shown)


def test_a_csv_export_starts_no_cell_like_a_formula(lite):
    lite.load(ROWS, "2025-01-01")
    owners = [row["owner"] for row in csv.DictReader(io.StringIO(lite.cli("export").stdout))]
    assert owners == [f"'{owner}" for owner in OWNERS[:4]] + OWNERS[4:]


def test_an_xlsx_export_holds_no_formula_or_link(lite):
    lite.load(ROWS, "2025-01-01")
    lite.cli("export", "-o", "out.xlsx")
    path = lite.folder / "out.xlsx"
    sheet = zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml").decode()
    assert "<f" not in sheet
    assert "hyperlink" not in sheet
    assert read_table(path.read_bytes())["owner"].to_list() == OWNERS


@pytest.mark.parametrize("rows", [ROWS, None], ids=["filled", "empty"])
def test_a_parquet_export_has_the_same_columns_and_values(project, rows):
    if rows:
        project.load(rows, "2025-01-01")
    project.cli("export", "--format", "parquet", "-o", "out.bin")
    table = pl.read_parquet(project.folder / "out.bin")
    assert table.columns[:4] == ["source", "vessel_id", "registry_id", "name"]
    assert table["owner"].to_list() == (OWNERS if rows else [])
