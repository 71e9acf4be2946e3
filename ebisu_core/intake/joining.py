"""One table from the parts of a version: some are stacked, and some joined to those."""

from collections.abc import Mapping

import polars as pl

from ebisu_core.contract.layouts import FileLayout
from ebisu_core.contract.parts import Part
from ebisu_core.errors import Refused, suggest
from ebisu_core.text import ROW, fold
from ebisu_core.vessels.identity import match_form

#: The column that says which part each row is from. No header has a space at its end.
PART = "part "


def stacked(tables: Mapping[str, tuple[pl.DataFrame, FileLayout]]) -> pl.DataFrame:
    """Where parts spell a header differently, all take the spelling of the first to have it."""
    (first, (_, usual)), *others = tables.items()
    for name, (_, layout) in others:
        if layout.declared is not usual.declared:
            raise Refused(
                f"the parts {first!r} and {name!r} are in different layouts, which cannot be "
                "stacked: import each as a source of its own"
            )
    spellings: dict[str, str] = {}
    frames = []
    for name, (cells, layout) in tables.items():
        meanings = {header: fold(header) or header for header in layout.headers}
        meanings |= {header: fold(declared) for declared, header in layout.found.items()}
        renamed = {old: spellings.setdefault(meaning, old) for old, meaning in meanings.items()}
        frames.append(cells.rename(renamed).with_columns(pl.lit(name).alias(PART)))
    return pl.concat(frames, how="diagonal")


def joined(vessels: pl.DataFrame, part: Part, rows: pl.DataFrame) -> pl.DataFrame:
    """Adds a cell, under the part's name, that holds each vessel's rows of it as a JSON list."""
    assert part.join
    if part.name in vessels:
        raise Refused(f"the part {part.name!r} has the name of a column: rename the part")
    ours, theirs = (_column(*side) for side in zip((vessels, rows), part.join, strict=True))
    record = rows.drop(ROW, theirs.name).to_struct().struct.json_encode()
    lists = (
        pl.DataFrame({"key": _key(theirs), "record": record})
        .group_by("key")
        .agg(record="[" + pl.col("record").sort().str.join(",") + "]")
    )
    found = _key(ours).to_frame("key").join(lists, "key", "left", maintain_order="left")
    return vessels.with_columns(found["record"].alias(part.name))


def _key(cells: pl.Series) -> pl.Series:
    """As ids are matched, so that the parts still join when a spreadsheet has saved one."""
    return match_form(cells.str.replace(r"^\s*([0-9]+)\.0\s*$", "$1")).replace("", None)


def _column(cells: pl.DataFrame, header: str) -> pl.Series:
    for column in cells:
        if fold(column.name) == fold(header):
            return column
    advice = suggest(header, set(cells.columns) - {ROW, PART})
    raise Refused(f"there is no column {header!r} to join the parts on. {advice}")
