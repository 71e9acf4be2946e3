"""The checks that every plugin's output goes through, whichever hook produced it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import partial

import polars as pl

from ebisu_core.text import fold
from ebisu_core.vessels import measures, names, values
from ebisu_core.vessels.dates import DateOrder
from ebisu_core.vessels.distinct import each, per_distinct, repeated, to_json
from ebisu_core.vessels.fields import (
    COMPLETENESS,
    FIELDS,
    JSON_FIELDS,
    LIST_KINDS,
    NUMBER_KINDS,
    PERIOD_FIELDS,
    Kind,
)
from ebisu_core.vessels.placeholders import without_placeholders

#: The columns that describe a vessel, in a report and in a vessel alike.
SCHEMA = pl.Schema(
    {name: pl.Float64 if kind in NUMBER_KINDS else pl.String for name, kind in FIELDS.items()}
    | {"year_built": pl.Int64}
    | dict.fromkeys(JSON_FIELDS, pl.String)
)
PROBLEMS = pl.Schema(
    {"index": pl.get_index_type(), "field": pl.String, "value": pl.String, "reason": pl.String}
)

#: Beside a field, a plugin may give its unit, its scheme, that its decimals were dropped, and why
#: it could not be converted.
_COMPANIONS = ("_unit", "_scheme", "_whole", "_problem")


@dataclass(frozen=True)
class Validator:
    #: How to read each extra; text if it is not named here.
    kinds: Mapping[str, Kind]
    #: The operator's replacements, by field.
    lookups: Mapping[str, Mapping[str, str | None]]
    date_order: DateOrder | None
    decimal_mark: str

    def validate(self, given: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
        """The rows under SCHEMA, each extra as a column too; and their bad values."""
        companions = {name + suffix for name in given.columns for suffix in _COMPANIONS}
        read = {name: self._field(name, given) for name in given.columns if name not in companions}
        fields = pl.DataFrame({name: found["value"] for name, found in read.items()})
        packed = {
            "extras": {name: fields[name] for name in read if name not in FIELDS},
            "units": {name: found["unit"] for name, found in read.items() if "unit" in found},
            "schemes": {
                name: self._scheme(given[f"{name}_scheme"]).set(fields[name].is_null(), None)
                for name in read
                if f"{name}_scheme" in given
            },
        }
        lists = {name for name in packed["extras"] if self.kinds.get(name) in LIST_KINDS}
        fields = fields.with_columns(
            _json_object(packed.pop("extras"), encoded=lists).alias("extras"),
            *(_json_object(members).alias(name) for name, members in packed.items()),
            *(pl.lit(None, SCHEMA[name]).alias(name) for name in FIELDS if name not in read),
        )
        problems = [
            pl.DataFrame(
                {"field": repeated(name, len(given)), "value": given[name], "reason": reasons}
            )
            .with_row_index()
            .drop_nulls("reason")
            for name, found in read.items()
            for reasons in (found["problem"], given.get_column(f"{name}_problem", default=None))
            if reasons is not None and reasons.count()
        ]
        return fields, pl.concat([PROBLEMS.to_frame(), *problems])

    def _field(self, name: str, given: pl.DataFrame) -> pl.DataFrame:
        kind = FIELDS.get(name) or self.kinds.get(name, "text")
        if kind in NUMBER_KINDS:
            found = self._number(name, kind, given)
            return _marked_whole(found) if f"{name}_whole" in given else found
        read = values.reader(kind, self.date_order)
        if kind in values.VARIED_KINDS and name not in self.lookups:
            return read(self._prepared(name, kind, given[name]))
        return per_distinct(given[name], lambda texts: read(self._prepared(name, kind, texts)))

    def _prepared(self, name: str, kind: Kind, texts: pl.Series) -> pl.Series:
        if kind in PERIOD_FIELDS:
            return texts
        texts = names.tidy(texts)
        if lookup := {fold(old): new for old, new in self.lookups.get(name, {}).items()}:
            texts = each(lambda text: lookup.get(fold(text), text))(texts)["value"]
        return without_placeholders(texts, kind)

    def _number(self, name: str, kind: Kind, given: pl.DataFrame) -> pl.DataFrame:
        def split(texts: pl.Series) -> pl.DataFrame:
            texts = self._prepared(name, kind, texts)
            return measures.split(texts, self.decimal_mark).with_columns(said=texts.is_not_null())

        found = per_distinct(given[name], split)
        problem = pl.when(pl.col("said") & pl.col("number").is_null()).then(
            pl.lit("not a positive number")
        )
        # Registries write zero for "unknown".
        number = pl.when(pl.col("number") > 0).then("number")
        if kind not in measures.UNITS:
            return found.select(value=number, problem=problem)

        # A unit inside the cell outranks the column's.
        written = found["unit"]
        if f"{name}_unit" in given:
            written = written.fill_null(given[f"{name}_unit"])
        if not written.count():
            return found.select(value=number, problem=problem)
        unit = per_distinct(written, each(partial(_unit, kind)))
        factor = unit["value"].replace_strict(measures.FACTORS, default=1.0)
        return found.select(
            value=pl.when(unit["problem"].is_null()).then((number * factor).round(3)),
            problem=problem.when(number.is_not_null()).then(unit["problem"]),
            unit=pl.when(number.is_not_null() & (factor != 1)).then(unit["value"]),
        )

    def _scheme(self, texts: pl.Series) -> pl.Series:
        read = each(measures.scheme)
        return per_distinct(texts, lambda t: read(self._prepared("", "text", t)))["value"]


def completeness() -> pl.Expr:
    filled = pl.sum_horizontal(pl.col(COMPLETENESS).is_not_null())
    return (filled / len(COMPLETENESS)).round(2)


def _unit(kind: Kind, text: str) -> str:
    if fold(text) not in measures.UNITS[kind]:
        raise ValueError(f"{text!r} is not a known unit of {kind}")
    return measures.UNITS[kind][fold(text)]


def _marked_whole(found: pl.DataFrame) -> pl.DataFrame:
    parts = [pl.lit(measures.WHOLE), *([pl.col("unit")] if "unit" in found else [])]
    unit = pl.concat_str(parts, separator=" ", ignore_nulls=True)
    return found.with_columns(unit=pl.when(pl.col("value").is_not_null()).then(unit))


def _json_object(members: Mapping[str, pl.Series], encoded: Collection[str] = ()) -> pl.Expr:
    """A JSON object of each row's filled members; null if it has none."""
    filled = {
        name: column.str.json_decode(pl.List(pl.String)) if name in encoded else column
        for name, column in sorted(members.items())
        if column.count()
    }
    if not filled:
        return pl.lit(None, pl.String)
    text = pl.lit(pl.DataFrame(filled).to_struct()).struct.json_encode()
    if nulls := [f"{to_json(name)}:null" for name, column in filled.items() if column.has_nulls()]:
        # Inside a value each quote is escaped, so only a member can match.
        text = text.str.replace_many([f",{null}" for null in nulls], [""])
        text = text.str.replace_many([f"{{{nulls[0]},", f"{{{nulls[0]}"], ["{"], leftmost=True)
    return pl.when(text != "{}").then(text)
