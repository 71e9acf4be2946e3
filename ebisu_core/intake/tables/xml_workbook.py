"""Excel's XML Spreadsheet 2003, which websites often send under the name `.xls`."""

from dataclasses import replace

from ebisu_core import limits
from ebisu_core.errors import Refused
from ebisu_core.intake.tables.cells import check_size
from ebisu_core.intake.tables.elements import Element, local, walk
from ebisu_core.intake.tables.grid import Grid, Room
from ebisu_core.intake.tables.headers import Table, Wanted

NAMESPACE = b"urn:schemas-microsoft-com:office:spreadsheet"
_ROW = ("Workbook", "Worksheet", "Table", "Row")


def find_tables(data: bytes, wanted: Wanted) -> list[Table]:
    """A table for each sheet."""
    tables: list[Table] = []
    room = Room()
    grid, hidden, from_1904 = Grid(room), False, False
    uncalculated: list[tuple[int, int]] = []
    for path, element in walk(data, _ROW):
        if path == _ROW:
            uncalculated += _add_row(grid, element)
        elif path[-1] == "Date1904":
            from_1904 = True
        elif path[-2:] == ("WorksheetOptions", "Visible"):
            hidden = "Hidden" in (element.text or "")
        elif path == _ROW[:2]:
            name = _attributes(element).get("Name") or f"Sheet{len(tables) + 1}"
            table = grid.table(name, wanted)
            tables.append(
                replace(table, hidden=hidden, uncalculated=uncalculated, from_1904=from_1904)
            )
            grid, hidden, uncalculated = Grid(room), False, []
    if not any(table.headers for table in tables):
        raise Refused("the workbook is empty")
    return tables


def _add_row(grid: Grid, row: Element) -> list[tuple[int, int]]:
    """Gives the places of its formulas that have no result."""
    number = _number(_attributes(row), "Index")
    check_size(number, grid.width)
    while len(grid) < number - 1:
        grid.end_row()
    uncalculated = []
    for cell in row.iterchildren("{*}Cell"):
        said, value = _attributes(cell), next(cell.iterchildren("{*}Data"), None)
        across, down = _number(said, "MergeAcross") + 1, _number(said, "MergeDown") + 1
        column = grid.add(_text(value), across, down, max(_number(said, "Index") - 1, 0))
        if value is None and "Formula" in said:
            uncalculated.append((len(grid), column))
    grid.end_row()
    return uncalculated


def _text(value: Element | None) -> str:
    """Spelt as in other workbooks."""
    if value is None:
        return ""
    text = "".join(value.itertext()) if len(value) else value.text or ""
    match _attributes(value).get("Type"):
        case "DateTime":
            return text.removesuffix(".000").removesuffix("T00:00:00")
        case "Boolean":
            return {"0": "False", "1": "True"}.get(text, text)
    return text[: limits.CELL_CHARS + 1]


def _attributes(element: Element) -> dict[str, str]:
    return {local(name): text for name, text in element.items()}


def _number(attributes: dict[str, str], name: str) -> int:
    text = attributes.get(name, "0")
    if not text.isdecimal() or len(text) > 9:
        raise Refused(f"the workbook is damaged: it has the {name} {text[:20]!r}")
    return int(text)
