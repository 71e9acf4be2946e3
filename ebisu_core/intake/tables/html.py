"""The tables of an HTML page, as a browser would show them. No tree of the page is built."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, cast

from lxml import etree

from ebisu_core import limits
from ebisu_core.errors import Refused
from ebisu_core.intake.tables.grid import Grid, Room
from ebisu_core.intake.tables.headers import Table, Wanted, column_names

#: The parser mends whatever is left open, so a tag of ours shows how far the page was read.
_END = "ebisu-end"
_UNSEEN = {"script", "style", "select"}
_OWN_LINE = {"br", "p", "div", "li", "tr", "table", "dt", "dd"}
_SECTIONS = {"thead", "tbody", "tfoot"}
_HEADINGS = {"title", "h1", "h2"}
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_SPACES = re.compile(r"[ \t\r\n\f]+")
_LINE_END = re.compile(r" ?\0[ \0]*")
_SPAN = re.compile(r"\s*([0-9]{1,9})")
_ROWS_OF_AN_ERROR = 20
_TROUBLE = re.compile(
    r"(?i)\b([45]0\d|429|err(or|eur|o)|not found|forbidden|denied|unavailable|maintenance"
    r"|(sign|log) ?in|blocked|rejected|expired|timed? ?out)\b"
)


def find_tables(data: bytes, wanted: Wanted) -> list[Table]:
    """The tables that could be a list, each named by its id, its caption or its place."""
    page = _read(data, wanted)
    in_trouble = bool(_TROUBLE.search(" ".join(page.headings.values())))
    found = sorted(page.found, key=lambda each: each.number)
    tables = [each.table for each in found if _could_be_a_list(each, wanted, in_trouble)]
    if not tables:
        title = page.headings.get("title", "")[:80]
        titled = f" (its title is {title!r})" if title else ""
        none_fits = "; no table in it has the expected headers" * bool(found and wanted.expected)
        raise Refused(f"the file is an HTML page, not a table{titled}{none_fits}")
    if not page.is_whole:
        raise Refused("the HTML is cut off, or has a comment or a tag that is never closed")
    names = column_names(table.name for table in tables)
    return [replace(table, name=name) for table, name in zip(tables, names, strict=True)]


@dataclass(frozen=True)
class _Found:
    number: int
    table: Table
    #: It has rows and columns under one line of headers, and is no frame for other tables.
    is_plain: bool
    rows: int


def _could_be_a_list(found: _Found, wanted: Wanted, in_trouble: bool) -> bool:
    """Error pages and menus are laid out with tables too."""
    headers = found.table.headers
    if wanted.header is None and wanted.expected:
        fit = wanted.fit(headers)
        if fit > 1 or not fit:
            return bool(fit)
        if len(headers) == 1:
            return not in_trouble
    # A real list may be titled "Expired licences".
    is_long = found.rows > _ROWS_OF_AN_ERROR and len(headers) > 1
    return is_long or (found.is_plain and not in_trouble)


def _read(data: bytes, wanted: Wanted) -> "_Page":
    page = _Page(wanted)
    # The stubs ask for every callback, and lxml for none.
    parser = etree.HTMLParser(target=cast("Any", page), encoding="utf-8", no_network=True)
    for start in range(0, len(data), limits.MB):
        parser.feed(data[start : start + limits.MB])
    parser.feed(f"<{_END}>".encode())
    parser.close()
    if re.search(rb"(?i)<(html|body)[\s>]", data):
        ending = re.search(rb"(?is)\A.*(<t[rd][\s>]|</(html|body)\s*>)", data)
        page.is_whole = page.reached_end and bool(ending and ending[2])
    return page


@dataclass
class _Open:
    """A table whose end has not come yet."""

    number: int
    name: str
    grid: Grid
    in_row: bool = False
    #: The pieces of the present cell or caption, and how many columns and rows it spans.
    text: list[str] | None = None
    spans: tuple[int, int] | None = None
    #: The tags of the first row's cells. `th` beside `td` labels a row, not a column.
    first_tags: set[str] = field(default_factory=set)
    holds_table: bool = False
    footer: slice = field(default_factory=lambda: slice(0, 0))

    def end_cell(self) -> None:
        if self.text is not None:
            text = _shown(self.text)
            if self.spans:
                self.grid.add(text[: limits.CELL_CHARS + 1], *self.spans)
            else:
                self.name = self.name or text[:80]
        self.text = self.spans = None

    def end_row(self) -> None:
        self.end_cell()
        if self.in_row:
            self.grid.end_row()
        self.in_row = False


class _Page:
    """The target of lxml's parser, which calls `start`, `data`, `end` and `close`."""

    def __init__(self, wanted: Wanted) -> None:
        self.found: list[_Found] = []
        self.headings: dict[str, str] = {}
        self.reached_end = self.is_whole = False
        self._wanted, self._room = wanted, Room()
        self._open: list[_Open] = []
        self._tables = 0
        self._heading: str | None = None
        #: How deep the parser is inside something that a browser would not show.
        self._unseen = 0
        #: Likewise inside a `template`, whose rows are patterns for a script to fill in.
        self._inert = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if self._inert or tag == "template":
            self._inert += tag == "template"
            return
        table = self._open[-1] if self._open else None
        if tag == _END:
            self.reached_end, self.is_whole = True, not table
        elif tag == "table":
            self._start_table(attributes.get("id", ""))
        elif table and tag in ("td", "th"):
            table.end_cell()
            table.in_row, table.text, self._unseen = True, [], 0
            table.spans = _spans(attributes) if attributes else (1, 1)
            if not len(table.grid):
                table.first_tags.add(tag)
        elif table and (tag in ("tr", "caption") or tag in _SECTIONS):
            table.end_row()
            table.in_row, table.text = tag == "tr", [] if tag == "caption" else None
            if tag == "tfoot":
                table.footer = slice(len(table.grid), None)
        elif self._unseen or tag in _UNSEEN or (table and _is_hidden(attributes)):
            self._unseen += 1
        elif tag in _HEADINGS and tag not in self.headings:
            self._heading, self.headings[tag] = tag, ""
        if tag in _OWN_LINE or tag in ("td", "th"):
            self._to_outer_cells("\0" if tag in _OWN_LINE else " ")

    def data(self, text: str) -> None:
        if self._heading:
            self.headings[self._heading] = _shown([self.headings[self._heading], text])[:200]
        self._to_outer_cells(text)

    def end(self, tag: str) -> None:
        if self._inert:
            self._inert -= tag == "template"
            return
        table = self._open[-1] if self._open else None
        if table and tag in ("td", "th", "caption"):
            table.end_cell()
        elif table and tag == "tr":
            table.end_row()
        elif table and tag in _SECTIONS:
            table.end_row()
            table.grid.end_merges()
            if tag == "tfoot":
                table.footer = slice(table.footer.start, len(table.grid))
        elif table and tag == "table":
            self._end_table()
        elif self._unseen:
            self._unseen -= 1
        elif tag in _OWN_LINE:
            self._to_outer_cells("\0")
        if tag == self._heading:
            self._heading = None

    def close(self) -> None:
        while self._open:
            self._end_table()

    def _to_outer_cells(self, text: str) -> None:
        """A cell has the text of the tables inside it, up to the limit of a cell."""
        if not (self._unseen or self._inert):
            for table in self._open:
                if table.text is not None and len(table.text) <= limits.CELL_CHARS:
                    table.text.append(text)

    def _start_table(self, name: str) -> None:
        if len(self._open) >= limits.NESTING:
            raise Refused(
                f"the tables are nested more than {limits.NESTING} deep, which is the limit"
            )
        if self._open:
            self._open[-1].holds_table = True
        self._tables += 1
        self._open.append(_Open(self._tables, name, Grid(self._room)))

    def _end_table(self) -> None:
        ended = self._open.pop()
        ended.end_row()
        grid = ended.grid
        grid.move_to_end(ended.footer)
        rows = len(grid)
        tags = ended.first_tags
        is_headed = tags == {"th"} or (tags == {"td"} and not ended.holds_table)
        is_plain = is_headed and min(rows, grid.width) > 1
        # One that only lays out the page may have the whole list in a cell, which is too long.
        with suppress(*[Refused] * ended.holds_table):
            table = grid.table(ended.name or f"table {ended.number}", self._wanted)
            self.found.append(_Found(ended.number, table, is_plain, rows))


def _shown(pieces: list[str]) -> str:
    """Line ends in the source are spaces. NUL stands for one that the tags make."""
    text = _SPACES.sub(" ", "".join(pieces)).strip(" \0\xa0")
    return _LINE_END.sub("\n", text) if "\0" in text else text


def _spans(attributes: Mapping[str, str]) -> tuple[int, int]:
    across, down = (_SPAN.match(attributes.get(name, "")) for name in ("colspan", "rowspan"))
    # A rowspan of 0 runs to the end of its section.
    return max(int(across[1]), 1) if across else 1, int(down[1]) or limits.ROWS if down else 1


def _is_hidden(attributes: Mapping[str, str]) -> bool:
    """Pages hide sort keys in their cells."""
    return "hidden" in attributes or bool(_HIDDEN.search(attributes.get("style", "")))
