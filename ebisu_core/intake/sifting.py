"""What a declaration keeps out of the database: rows that are no vessels, and private values."""

from collections.abc import Sequence

import polars as pl

from ebisu_core.contract.conditions import Condition
from ebisu_core.contract.declaration import Column, columns_of
from ebisu_core.contract.layouts import FileLayout
from ebisu_core.contract.nesting import Nested
from ebisu_core.errors import Refused
from ebisu_core.intake.column_map import holds
from ebisu_core.text import count, fold
from ebisu_core.vessels.distinct import each, per_distinct, repeated

_SHOWN = 5
#: A few records may all leave a key out, having no value for it.
_TELLING_CELLS = 20


def vessels_only(rows: pl.DataFrame, layout: FileLayout, *, is_delta: bool) -> pl.DataFrame:
    """The rows that pass `only`. If a whole list has none, its publisher has changed a word."""
    if not (only := layout.declared.only):
        return rows
    aligned = layout.aligned(rows)
    # A removal need not say what kind of thing it removes.
    given = [aligned[first] for first, *_ in only.headers if first in aligned]
    is_silent = pl.all_horizontal(
        True, *(cells.str.strip_chars().fill_null("") == "" for cells in given)
    )
    kept = rows.filter(pl.lit(holds(aligned, only)) | (is_silent & removals(rows, layout)))
    if kept.is_empty() and not rows.is_empty() and not is_delta:
        asked = f"only those where {only} count" if isinstance(only, Condition) else "see `only`"
        found = map(_commonest, given)
        none = f"of {count(len(rows), 'row')}, none is a {layout.entity.singular}"
        raise Refused(f"{none}: {asked}. {'. '.join(found)}")
    return kept


def removals(rows: pl.DataFrame, layout: FileLayout) -> pl.Series:
    """Whether each row says that its vessel is gone. A file without that column says it of none."""
    if not layout.declared.removes or layout.lacks_for_removals:
        return pl.repeat(False, len(rows), eager=True)
    return holds(layout.aligned(rows), layout.declared.removes)


def refuse_unseen_removals(layout: FileLayout) -> None:
    """Under another header, a delta's removals would be taken for vessels that are listed."""
    if layout.lacks_for_removals and layout.unused:
        raise Refused(
            f"`removes` reads {layout.lacks_for_removals[0]!r}, which this delta lacks, and "
            f"nothing reads {', '.join(map(repr, layout.unused))}. If one of those says which "
            "rows are removals, name it in `removes`; if none does, map them or list them under "
            "`volatile`"
        )


def without_withheld(
    rows: pl.DataFrame, layout: FileLayout, withheld: Sequence[str | Column]
) -> pl.DataFrame:
    for column in (what if isinstance(what, Column) else Column(what) for what in withheld):
        named = {fold(spelling) for spellings in column.headers for spelling in spellings}
        nested = column if isinstance(column, Nested) else None
        found = [header for header in layout.headers if fold(header) in named]
        if not found and layout.unused and not column.optional:
            raise Refused(
                f"the withheld column {column.headers[0][0]!r} is missing. If it is now one of "
                f"{', '.join(map(repr, layout.unused))}, withhold that; if not, make it `optional`"
            )
        for header in layout.headers:
            # XML gives an attribute a column of its own, such as `owner.id`.
            outer, _, key = header.partition(".")
            is_key = fold(outer) in named and key[:1].strip() and (not nested or nested.picks(key))
            if nested and header in found:
                rest = per_distinct(rows[header], each(nested.without))["value"]
                rows = rows.with_columns(rest.alias(header))
            elif is_key or header in found:
                rows = rows.with_columns(repeated(None, len(rows)).alias(header))
    return rows


def refuse_unseen_keys(rows: pl.DataFrame, layout: FileLayout) -> None:
    """A nested key that is misspelt, or was renamed, would empty its field for every vessel."""
    for column in (column for spec in layout.fields.values() for column in columns_of(spec)):
        header = layout.found.get(column.headers[0][0])
        if isinstance(column, Nested) and header and not column.optional:
            cells = rows[header].filter(rows[header].str.contains("{", literal=True))
            if len(cells) >= _TELLING_CELLS and (keys := column.unseen(cells)):
                raise Refused(
                    f"no record in the column {header!r} has the key {keys[0]!r}. "
                    "Pick another, or make the column `optional`"
                )


def _commonest(cells: pl.Series) -> str:
    counted = cells.fill_null("").rename("value").value_counts()
    values = counted.sort("count", "value", descending=[True, False])["value"]
    shown = ", ".join(repr(value[:40]) for value in values.head(_SHOWN))
    return f"{cells.name!r} has {shown}{' and more' * (len(values) > _SHOWN)}"
