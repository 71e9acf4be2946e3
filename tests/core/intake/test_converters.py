"""A plugin's `convert` is as tolerant as the core, and its cells show the file's conventions."""

import pytest

from ebisu_core import CellReader
from ebisu_core.testing import import_files
from support.manual import example

PLUGIN = """
from ebisu_core import *
layout = Layout({{"registry_id": "Id"}}, extras={{"found": Column("Cell", {})}})
declaration = Declaration(category="RFMO", publisher="Test", layouts=[layout])
"""


@pytest.fixture
def convert(lite):
    def run(arguments, *cells):
        lite.install("subject", PLUGIN.format(arguments))
        rows = [{"Id": str(number), "Cell": cell} for number, cell in enumerate(cells, 1)]
        return import_files("subject", lite.write(rows))

    return run


def found(imported):
    vessels = sorted(imported.vessels, key=lambda vessel: vessel["registry_id"])
    return [(vessel["extras"] or {}).get("found") for vessel in vessels]


def test_numbers_are_read_with_the_decimal_mark_that_they_prove(convert):
    least = "kind='number', convert=lambda cell, *, read: min(map(read.number, cell.split('/')))"
    assert found(convert(least, "1,234/2,5", "1.500/2.000")) == [1.234, 1500]


def test_dates_are_read_in_the_order_that_they_prove(convert):
    year = "convert=lambda cell, *, read: read.date(cell, end=True)"
    days = found(convert(year, "01/02/2025", "12/31/2025", "45658", "2025"))
    assert days == ["2025-01-02", "2025-12-31", "2025-01-01", "2025-12-31"]


def test_a_code_is_looked_up_in_one_form(convert):
    look_up = "convert=lambda cell, *, read: {'3': 'Wood', 'S': 'Steel'}[read.code(cell)]"
    assert found(convert(look_up, "3", "3.0", "3,0", "s")) == ["Wood", "Wood", "Wood", "Steel"]


def test_what_a_reader_cannot_read_is_a_problem(convert):
    [problem] = convert("convert=lambda cell, *, read: read.number(cell)", "1", "many").problems
    assert problem["reason"] == "'many': not a number"


def test_text_that_a_convert_passes_on_proves_a_convention(convert):
    tail = "kind='date', convert=lambda cell: cell.split()[-1]"
    assert found(convert(tail, "to 01/02/2025", "to 12/31/2025")) == ["2025-01-02", "2025-12-31"]


def test_text_that_a_convert_passes_on_is_not_guessed_at(convert):
    [result] = convert("kind='number', convert=lambda cell: cell.split()[-1]", "LC 1.234").results
    assert "could have decimals or thousands" in result.message


def test_text_that_a_convert_writes_itself_proves_nothing(convert):
    pointed = "kind='number', convert=lambda cell: cell.replace(',', '.')"
    assert found(convert(pointed, "1,234", "2,5")) == [1.234, 2.5]


def test_a_built_in_is_a_convert(convert):
    assert found(convert("convert=int", "007")) == ["7"]


def test_the_manuals_converter_reads_a_code_that_a_spreadsheet_saved():
    exec(example("docs/plugins/declaration.md", "def material("), names := {})
    assert names["hull_material"].convert("2.0", read=CellReader()) == "Steel"
