"""The table in a printed web page. It has no ruled lines, so spacing tells its cells apart."""

import re
from io import BytesIO

from pypdf import PdfReader
from pypdf.errors import PyPdfError

from ebisu_core import Refused

_CELL = re.compile(r"\S+(?: \S+)*")
_ROW_NUMBER = re.compile(r" *(\d+) ")
_FOOTER = re.compile(r"\s(\d+)/(\d+)\s*$")
_ADVICE = "Print it wider, or paste the table into a spreadsheet"


def read_rows(data: bytes) -> list[dict[str, str]]:
    rows: list[dict[str, str]] = []
    headers: dict[str, float] = {}
    for lines in _pages(data):
        for line in lines:
            if "vessel name" in line.casefold():
                headers = _centres(line)
            elif headers and (number := _ROW_NUMBER.match(line)):
                if int(number[1]) != len(rows) + 1:
                    raise Refused(f"row {len(rows) + 1} is missing from the PDF")
                rows.append(_row(" " * number.end() + line[number.end() :], headers))
            elif headers:
                # Most likely half of a wrapped cell, and nothing says whose.
                raise Refused(f"{' '.join(line.split())!r} is in no row of the PDF. {_ADVICE}")
    if not headers:
        raise Refused("the PDF has no table with the header 'Vessel Name'")
    return rows


def _pages(data: bytes) -> list[list[str]]:
    """Each page's lines, without the browser's own header and footer."""
    try:
        texts = [
            page.extract_text(extraction_mode="layout") for page in PdfReader(BytesIO(data)).pages
        ]
    except PyPdfError as error:
        raise Refused(f"the PDF is damaged: {error}") from None
    pages = [[line for line in text.splitlines() if line.strip()] for text in texts]
    footers = [_FOOTER.search(lines[-1]) if lines else None for lines in pages]
    if (last := footers and footers[-1]) and last[1] != last[2]:
        raise Refused(f"the PDF ends at page {last[1]} of {last[2]}: print every page")
    return [lines[1:-1] if footer else lines for lines, footer in zip(pages, footers, strict=True)]


def _centres(line: str) -> dict[str, float]:
    return {cell[0]: (cell.start() + cell.end()) / 2 for cell in _CELL.finditer(line)}


def _row(line: str, headers: dict[str, float]) -> dict[str, str]:
    """Cells are centred, so each belongs to the nearest header even if another is empty."""
    row = dict.fromkeys(headers, "")
    for cell in _CELL.finditer(line):
        centre = (cell.start() + cell.end()) / 2
        _, header = min((abs(at - centre), header) for header, at in headers.items())
        if row[header]:
            raise Refused(f"both {row[header]!r} and {cell[0]!r} are under {header!r}. {_ADVICE}")
        row[header] = cell[0]
    return row
