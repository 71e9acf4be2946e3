"""The key and the comparison of anything but a vessel.

Its report holds all its fields as `extras`, and a `name` to show. The other columns stay empty,
so that no look-up of a vessel can reach it.
"""

import json
from collections.abc import Collection, Sequence

import polars as pl

from ebisu_core.history.pairing import Matching
from ebisu_core.vessels import identity
from ebisu_core.vessels.comparison import Changed, State
from ebisu_core.vessels.distinct import repeated
from ebisu_core.vessels.identity import Identifier
from ebisu_core.vessels.validation import SCHEMA, column_of_extra

#: Pairing asks for a hull's number. Here it is always empty.
_NUMBER = "imo"


def identify(
    fields: pl.DataFrame, identifiers: Sequence[Identifier]
) -> tuple[pl.DataFrame, pl.DataFrame]:
    nothing = repeated(None, len(fields))

    def text(name: str) -> pl.Expr:
        values = fields.get_column(column_of_extra(name), default=nothing)
        texts = pl.lit(values.cast(pl.String))
        return texts.str.strip_suffix(".0") if values.dtype.is_float() else texts

    def joined(identifier: Identifier) -> pl.Expr:
        escaped = (text(name).str.replace_all(r"[|\\]", r"\$0") for name in identifier)
        return pl.concat_str(escaped, separator="|")

    keys = pl.select(
        nothing.alias(_NUMBER),
        *(joined(each).alias(_column(each)) for each in identifiers),
        key=pl.coalesce(f"{identity.label(each)}:" + joined(each) for each in identifiers),
    )
    by_key = pl.coalesce(pl.concat_str(map(text, each), separator=", ") for each in identifiers)
    own = [column for column in fields if column.name not in SCHEMA]
    filled = pl.mean_horizontal(pl.lit(column.is_not_null()) for column in own or [nothing])
    described = fields.select(
        *SCHEMA,
        *(nothing.alias(form) for form in identity.MATCH_FORMS),
        data_completeness_score=filled.round(2),
    )
    has_name = column_of_extra("name") in fields
    return described.with_columns(name=text("name") if has_name else by_key), keys


def matching(identifiers: Sequence[Identifier]) -> Matching:
    """Two that differ in a stronger identifier are never paired on a weaker one."""
    columns = list(map(_column, identifiers))
    return Matching(columns, [*columns, _NUMBER], _NUMBER)


def differences(old: State, new: State, unsupplied: Collection[str]) -> tuple[Changed, list[str]]:
    before, after = (json.loads(state["extras"] or "{}") for state in (old, new))
    names = sorted((before.keys() | after.keys()).difference(unsupplied))
    both = {name: [before.get(name), after.get(name)] for name in names}
    return {name: values for name, values in both.items() if values[0] != values[1]}, []


def _column(identifier: Identifier) -> str:
    return f"by {identity.label(identifier)}"
