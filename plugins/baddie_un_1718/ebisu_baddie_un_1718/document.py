"""The list is a Word table saved as a PDF, whose text runs from cell to cell.

Each vessel has its number on a line, then its names, IMO number and MMSIs, then a date with a
mark for each measure, then labelled cells. A second date and marks may follow any of those.
"""

import logging
import re
from collections.abc import Sequence
from io import BytesIO

from pypdf import PdfReader
from pypdf.errors import PyPdfError

from ebisu_core import Refused

# The published file has harmless faults in its index, and pypdf warns of each.
logging.getLogger("pypdf").setLevel(logging.ERROR)

_LABELS = (
    *("Flag", "Call Sign", "Type", "Other information"),
    *("Designated as economic resources of", "Picture link"),
)
_VESSEL = re.compile(r"^(\d+)\n(?=1:)", re.MULTILINE)
_DESIGNATION = re.compile(r"\b(\d\d?-[A-Za-z]{3}-\d{2,4})((?:\s(?i:yes|na|no)\b)+)")
# A label begins a line, and may be wrapped.
_LABEL = re.compile("^({})(?=\\s|$)".format("|".join(_LABELS).replace(" ", r"\s")), re.MULTILINE)
_IDENTITY = re.compile(r"(.+) (\d{6,8}|Does not exist)(?: MMSI: ?(.*))?", re.IGNORECASE)


def read_rows(data: bytes, measures: Sequence[str]) -> list[dict[str, object]]:
    heading, *entries = _VESSEL.split(_text(data))
    if not re.search(".*".join(map(re.escape, measures)), _unwrapped(heading)):
        raise Refused(f"the PDF has no table with these columns, in order: {'; '.join(measures)}")
    rows = []
    for place, (number, entry) in enumerate(zip(entries[::2], entries[1::2], strict=True), 1):
        if int(number) != place:
            raise Refused(f"vessel {place} is missing from the PDF")
        rows.append(_row(place, entry, measures))
    return rows


def _text(data: bytes) -> str:
    """Without blank lines, or the number that begins each page."""
    try:
        pages = [page.extract_text() for page in PdfReader(BytesIO(data)).pages]
    except PyPdfError as error:
        raise Refused(f"the PDF is damaged or cut off: {error}") from None
    lines: list[str] = []
    for number, page in enumerate(pages, 1):
        filled = [_unwrapped(line) for line in page.splitlines() if line.strip()]
        lines += filled[1:] if filled[:1] == [str(number)] else filled
    return "\n".join(lines)


def _row(number: int, entry: str, measures: Sequence[str]) -> dict[str, object]:
    dated = [[day, *marks.split()] for day, marks in _DESIGNATION.findall(entry)]
    opening, *labelled = map(_unwrapped, _LABEL.split(_DESIGNATION.sub("", entry)))
    identity, labels = _IDENTITY.fullmatch(opening), labelled[::2]
    columns = ["Date of designation", *measures]
    # A label that comes twice, or a second name, is the next vessel's: its number was not found.
    is_one = len(set(labels)) == len(labels) and len(re.findall(r"(?m)^1: ?[^\d\s]", entry)) <= 1
    if not (identity and is_one and {len(marks) for marks in dated} == {len(columns)}):
        raise Refused(
            f"vessel {number} of the PDF is not laid out as usual, with its names, IMO number, "
            f"date and {len(measures)} measures: {opening[:60]!r}"
        )
    return {
        **dict(zip(["Vessel Name", "IMO number", "MMSI"], identity.groups(), strict=True)),
        "Designations": [dict(zip(columns, marks, strict=True)) for marks in dated],
        **dict.fromkeys(_LABELS),
        **dict(zip(labels, labelled[1::2], strict=True)),
    }


def _unwrapped(text: str) -> str:
    return " ".join(re.sub(r"(?<=\w)-\n", "-", text).split())
