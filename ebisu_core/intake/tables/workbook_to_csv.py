"""The script that `workbook.py` runs: a workbook on stdin, its sheets as CSV on stdout.

It imports nothing of Ebisu's, so that it starts in a few hundredths of a second.

python-calamine reads the cells. It does not tell of formulas, of the date system, or of the
merged cells in an ods file, so those are looked up here.
"""

import csv
import io
import marshal
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from xml.etree import ElementTree
from zipfile import ZipFile

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetVisibleEnum

#: A row and a column, from 0.
Place = tuple[int, int]
#: The first and last of some merged cells.
Merge = tuple[Place, Place]
#: Whether days count from 1904; and of each sheet, its name, whether it is hidden, its CSV, and its
#: formulas that have no result.
Converted = tuple[bool, list[tuple[str, bool, bytes, list[Place]]]]

_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ODS_VALUE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"
_RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_XML_1904 = rb"""date1904=["'](?:1|true)|null-date[^>]*["']1904-01-01"""
#: In xls, the record Date1904 when it is set, and the start of the record that follows it.
_XLS_1904 = bytes.fromhex("2200 0200 0100 0e00 0200")


class Markup:
    """What a workbook says about its sheets besides their values, by the sheet's name."""

    def __init__(self, data: bytes) -> None:
        self.merges: dict[str, list[Merge]] = {}
        self.uncalculated: dict[str, list[Place]] = {}
        self.is_ods = False
        if not data.startswith(b"PK"):
            self.from_1904 = _XLS_1904 in data
            return
        archive = ZipFile(io.BytesIO(data))
        main = b""
        if "content.xml" in archive.namelist():
            self.is_ods = True
            self._read_ods(main := archive.read("content.xml"))
        elif "xl/workbook.xml" in archive.namelist():
            self._read_xlsx(main := archive.read("xl/workbook.xml"), archive)
        self.from_1904 = bool(re.search(_XML_1904, main))

    def _read_xlsx(self, main: bytes, archive: ZipFile) -> None:
        # A program that cannot calculate stores 0, and asks Excel to calculate on opening.
        zero_is_filler = bool(re.search(rb"""fullCalcOnLoad=["'](?:1|true)""", main))
        relations = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        targets = {each.get("Id"): each.get("Target", "") for each in relations}
        for sheet in ElementTree.fromstring(main).iterfind("{*}sheets/{*}sheet"):
            path = "xl/" + targets.get(sheet.get(_RELATION), "").lstrip("/").removeprefix("xl/")
            xml = archive.read(path) if path in archive.namelist() else b""
            if re.search(rb"f(?<=[<:]f)[ />]", xml):
                self.uncalculated[sheet.attrib["name"]] = [*_uncalculated(xml, zero_is_filler)]

    def _read_ods(self, main: bytes) -> None:
        if b"rows-spanned=" not in main and b":formula=" not in main:
            return
        for table in ElementTree.fromstring(main).iter(f"{_ODS}table"):
            name = table.attrib[f"{_ODS}name"]
            for (row, column), cell in _ods_cells(table):
                if below := int(cell.get(f"{_ODS}number-rows-spanned", 1)) - 1:
                    self.merges.setdefault(name, []).append(((row, column), (row + below, column)))
                # LibreOffice gives an empty result no type, but it does give it a paragraph.
                if cell.get(f"{_ODS}formula") and not cell.get(_ODS_VALUE) and not len(cell):
                    self.uncalculated.setdefault(name, []).append((row, column))


def _uncalculated(xml: bytes, zero_is_filler: bool) -> Iterator[Place]:
    """The cells of an xlsx sheet that have a formula and no result."""
    row = 0
    for _, element in ElementTree.iterparse(io.BytesIO(xml)):
        if element.tag.rpartition("}")[2] != "row":
            continue
        row, column = int(element.get("r", row + 1)), 0
        for cell in element:
            letters = cell.get("r", "").rstrip("0123456789")
            column = sum((ord(c) - 64) * 26**n for n, c in enumerate(letters[::-1])) or column + 1
            if cell.find("{*}f") is not None and cell.find("{*}is") is None:
                value = cell.findtext("{*}v")
                missing = value is None if cell.get("t") == "str" else not value
                if missing or (zero_is_filler and value == "0"):
                    yield row - 1, column - 1
        element.clear()


def _ods_cells(table: ElementTree.Element) -> Iterator[tuple[Place, ElementTree.Element]]:
    row = 0
    for element in table.iter(f"{_ODS}table-row"):
        column = 0
        for cell in element:
            yield (row, column), cell
            column += int(cell.get(f"{_ODS}number-columns-repeated", 1))
        row += int(element.get(f"{_ODS}number-rows-repeated", 1))


def spell(value: object) -> object:
    """Excel holds every number as a float, IMO numbers too."""
    if isinstance(value, float):
        return int(value) if value.is_integer() else value
    if isinstance(value, datetime):
        return value.isoformat()
    return value.value if isinstance(value, CellError) else value


def rows_of(sheet: CalamineSheet, merges: list[Merge]) -> Iterator[list[object]]:
    """Cells that are merged down give their value to each row. Titles are merged across."""
    if sheet.start is None:
        return
    # calamine gives the empty rows above a table, but not the empty columns to its left.
    margin: list[object] = [""] * sheet.start[1]
    coming = sorted(merges, reverse=True)
    running: dict[int, tuple[int, object]] = {}
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for number, values in enumerate(rows):
        row = [*margin, *map(spell, values)]
        while coming and coming[-1][0][0] == number:
            (_, column), (last, _) = coming.pop()
            if column < len(row):
                running[column] = last, row[column]
        for column, (last, value) in running.items():
            if number <= last:
                row[column] = value
        yield row


def convert(data: bytes) -> Converted:
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    markup = Markup(data)
    sheets = []
    for at, about in enumerate(book.sheets_metadata):
        sheet = book.get_sheet_by_index(at, load_merged_cells=not markup.is_ods)
        merges = markup.merges.get(about.name, []) if markup.is_ods else sheet.merged_cell_ranges
        text = io.StringIO()
        csv.writer(text).writerows(rows_of(sheet, merges))
        hidden = about.visible != SheetVisibleEnum.Visible
        uncalculated = markup.uncalculated.get(about.name, [])
        sheets.append((about.name, hidden, text.getvalue().encode(), uncalculated))
    return markup.from_1904, sheets


def cap_memory(size: int) -> None:
    # Windows has no such limits, and a lower cap may be in force already.
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (size, size))


if __name__ == "__main__":
    cap_memory(int(sys.argv[1]))
    sys.stdout.buffer.write(marshal.dumps(convert(sys.stdin.buffer.read())))
