"""What a user says of a vessel, read by the rules that read a registry."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import polars as pl

from ebisu_analysis.marks import CODES, FORMER_NAME, NAME, OWNER, Mark, Marks
from ebisu_core.hulls import names
from ebisu_core.vessels import identifiers
from ebisu_core.vessels.validation import Validator

FIELDS = (
    *("imo", "name", "previous_names", "flag", "call_sign", "mmsi"),
    *("registration", "registry_id", "owner"),
)

#: The pieces of a cell that may each be a value of the field.
_PIECES = {
    "imo": r"\b[0-9]{7}\b|(?i:IMO)[0-9]{7}\b",
    **dict.fromkeys(("call_sign", "mmsi"), r"[^,;/|()\n]+"),
    **dict.fromkeys(("registration", "registry_id"), r"[^,;|\n]+"),
}


@dataclass
class Given:
    marks: Marks = field(default_factory=Marks)
    problems: list[str] = field(default_factory=list)
    #: Every identifier could be read. One that could not may be a listed hull's.
    is_readable: bool = True


def read(cells: pl.DataFrame, fields: Iterable[tuple[str, str]]) -> list[Given]:
    """Reads each row, given the field that each of some headers holds.

    An IMO number in any other cell, even of a column that is not read, is a mark too, but is not
    taken for the vessel's own.
    """
    found = [Given() for _ in range(len(cells))]
    for header, name in fields:
        _read_column(found, name, cells[header])
    for index, value, form in _pieces("imo", _whole(cells)):
        found[index].marks.add_code(form, Mark(CODES["imo"], value))
    return found


def gist(cells: pl.DataFrame, fields: Iterable[tuple[str, str]]) -> pl.Series:
    """All of each row that `read` looks at."""
    columns = [cells[header] for header, _ in fields]
    columns.append(_whole(cells).str.extract_all(_PIECES["imo"]).list.join(" "))
    return pl.DataFrame({str(place): column for place, column in enumerate(columns)}).to_struct()


def _whole(cells: pl.DataFrame) -> pl.Series:
    return cells.select(pl.concat_str(pl.all(), separator=" ", ignore_nulls=True)).to_series()


def _read_column(found: list[Given], name: str, texts: pl.Series) -> None:
    # A cell of former names is divided as a cell of present names is.
    read_as = "name" if name == "previous_names" else name
    fields, problems = Validator({}, {}, None, ".").validate(texts.to_frame(read_as))
    for index, _, text, reason in problems.iter_rows():
        found[index].problems.append(f"{name} {text!r}: {reason}")
        found[index].is_readable &= name == "flag"

    values = fields[read_as]
    filled = [(one.marks, value) for one, value in zip(found, values, strict=True) if value]
    if read_as == "name":
        forms = names.forms(value for _, value in filled)
        for marks, value in filled:
            marks.add_name(forms[value], Mark(NAME if name == "name" else FORMER_NAME, value))
    elif name in CODES:
        wholes = zip(range(len(values)), values, identifiers.forms(name, values), strict=True)
        for index, value, form in (*wholes, *_pieces(name, texts)):
            if form:
                found[index].marks.add_code(form, Mark(CODES[name], value))
    for marks, value in filled:
        if name == "imo":
            marks.imo = marks.imo or value
        elif name == "flag":
            marks.flags.add(value)
        elif name == "owner":
            marks.owners[value] = Mark(OWNER, value)


def _pieces(name: str, texts: pl.Series) -> Iterator[tuple[int, str, str]]:
    """The row, the text and the match form of each piece that is a valid value of the field."""
    pieces = texts.str.extract_all(_PIECES[name]).to_frame("piece").with_row_index()
    each = pieces.explode("piece").drop_nulls().with_columns(pl.col("piece").str.strip_chars())
    return each.with_columns(form=identifiers.forms(name, each["piece"])).drop_nulls().iter_rows()
