"""What the cells of a file's fields say, before each is read as its kind.

All the fields go through each rule together. Polars keeps only 32 compiled patterns, so field by
field it would compile most of them again and again.
"""

from collections.abc import Collection, Mapping
from itertools import accumulate

import polars as pl

from ebisu_core import limits
from ebisu_core.text import fold
from ebisu_core.vessels import names, placeholders, values
from ebisu_core.vessels.distinct import each
from ebisu_core.vessels.fields import LIST_KINDS, Kind

#: These may run to any length: free text, and the kinds that hold several values.
_LONG_KINDS = ("text", "gear", "vessel_type", *LIST_KINDS)
# A quick test that spares most columns the slow one for garbled names.
_TWO_ODD_CHARACTERS = r"[?[:^ascii:]][^ ]*[?[:^ascii:]]"


def said(
    cells: Mapping[str, pl.Series],
    kinds: Mapping[str, Kind],
    lookups: Mapping[str, Mapping[str, str | None]],
    literal_kinds: Collection[Kind],
) -> dict[str, tuple[pl.Series, pl.Series | None]]:
    """Each field's tidy texts, null for a placeholder or a fault; and those faults, if any."""
    if not cells:
        return {}
    ends = list(accumulate(map(len, cells.values())))
    places = {
        name: slice(end - len(cells[name]), end) for name, end in zip(cells, ends, strict=True)
    }
    texts = names.tidy(pl.concat(cells.values()))
    if lookups.keys() & cells.keys():
        texts = pl.concat(_looked_up(texts[at], lookups.get(name)) for name, at in places.items())
    text = pl.col("text")
    marks = texts.to_frame("text").select(
        is_empty=placeholders.of_any_kind(text),
        is_error=text.str.contains(placeholders.SPREADSHEET_ERROR),
        may_be_long=text.str.len_bytes() > limits.VALUE_CHARS,
    )

    found = {}
    for name in sorted(cells, key=kinds.__getitem__):
        kind, own, (is_empty, *suspect) = kinds[name], texts[places[name]], marks[places[name]]
        if (faults := _faults(own, kind, *suspect)) is not None:
            own = own.set(faults.is_not_null(), None)
        if kind not in literal_kinds:
            own = own.set(is_empty | placeholders.of_kind(own, kind), None)
        found[name] = own, faults
    return found


def _looked_up(texts: pl.Series, lookup: Mapping[str, str | None] | None) -> pl.Series:
    if not lookup:
        return texts
    folded = {fold(old): new for old, new in lookup.items()}
    return each(lambda text: folded.get(fold(text), text))(texts)["value"]


def _faults(
    texts: pl.Series, kind: Kind, is_error: pl.Series, may_be_long: pl.Series
) -> pl.Series | None:
    """Why each text is no value, whatever it is read as. None if nothing is wrong with any."""
    faults = {"a spreadsheet's error": is_error}
    if kind not in _LONG_KINDS and may_be_long.any():
        faults[values.TOO_LONG] = texts.str.len_chars() > limits.VALUE_CHARS
    if kind == "name" and texts.str.contains(_TWO_ODD_CHARACTERS).any():
        # A name that also has a readable word is worth keeping.
        garbled = names.is_garbled(texts) & ~texts.str.contains("[A-Za-z]{3}")
        faults["symbols, not a name: it was saved or read in the wrong encoding"] = garbled
    if reasons := [pl.when(bad).then(pl.lit(why)) for why, bad in faults.items() if bad.any()]:
        return pl.select(pl.coalesce(reasons)).to_series()
    return None
