"""The checks that every plugin's output goes through, whichever hook produced it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import partial

import polars as pl

from ebisu_core.text import fold
from ebisu_core.vessels import measures, periods, texts, values
from ebisu_core.vessels.dates import DateOrder
from ebisu_core.vessels.distinct import (
    ColumnReader,
    Distinct,
    each,
    per_distinct,
    repeated,
    to_json,
)
from ebisu_core.vessels.fields import (
    COMPLETENESS,
    FIELDS,
    JSON_FIELDS,
    LIST_KINDS,
    NUMBER_KINDS,
    PERIOD_FIELDS,
    Kind,
)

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
_COMPANIONS = ("unit", "scheme", "whole", "problem")


def companion(name: str, part: str) -> str:
    """The column that holds a field's unit, say. No extra can have its name."""
    return f"{name}\0{part}"


def column_of_extra(name: str) -> str:
    """Where `validate` puts an extra, which may be called as one of SCHEMA is."""
    return companion(name, "extra") if name in SCHEMA else name


@dataclass(frozen=True)
class Validator:
    #: How to read each extra; text if it is not named here.
    kinds: Mapping[str, Kind]
    #: The operator's replacements, by field.
    lookups: Mapping[str, Mapping[str, str | None]]
    date_order: DateOrder | None
    decimal_mark: str
    #: Any other field is an extra.
    canonical: Mapping[str, Kind] = field(default_factory=FIELDS.copy)
    #: The kinds that have no placeholders.
    literal_kinds: Collection[Kind] = ()
    #: Fewer words end a listing than end an authorisation.
    is_baddie: bool = False

    def validate(self, given: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
        """The rows under SCHEMA, each extra as a column too; and their bad values."""
        given = given.rename(self._companions(given.columns))
        plain = self._read_texts(given)
        read = {name: self._field(name, given, plain) for name in given.columns if "\0" not in name}
        column = {name: name if name in self.canonical else column_of_extra(name) for name in read}
        fields = pl.DataFrame({column[name]: found["value"] for name, found in read.items()})
        packed = {
            "extras": {name: fields[column[name]] for name in read if name not in self.canonical},
            "units": {name: found["unit"] for name, found in read.items() if "unit" in found},
            "schemes": {
                name: plain[companion(name, "scheme")]["value"].set(
                    fields[column[name]].is_null(), None
                )
                for name in read
                if companion(name, "scheme") in given
            },
        }
        lists = {name for name in packed["extras"] if self.kinds.get(name) in LIST_KINDS}
        fields = fields.with_columns(
            _json_object(packed.pop("extras"), encoded=lists).alias("extras"),
            *(_json_object(members).alias(name) for name, members in packed.items()),
            *(pl.lit(None, SCHEMA[name]).alias(name) for name in FIELDS if name not in fields),
        )
        problems = [
            pl.DataFrame(
                {"field": repeated(name, len(given)), "value": given[name], "reason": reasons}
            )
            .with_row_index()
            .drop_nulls("reason")
            for name, found in read.items()
            for reasons in (
                found["problem"],
                given.get_column(companion(name, "problem"), default=None),
            )
            if reasons is not None and reasons.count()
        ]
        return fields, pl.concat([PROBLEMS.to_frame(), *problems])

    def _kind(self, name: str) -> Kind:
        return self.canonical.get(name) or self.kinds.get(name, "text")

    def _companions(self, columns: list[str]) -> dict[str, str]:
        """A hook's `length_m_unit` is about `length_m`. A declared `quota_unit` is an extra."""
        return {
            f"{name}_{part}": companion(name, part)
            for name in columns
            for part in _COMPANIONS
            if f"{name}_{part}" in columns
            and f"{name}_{part}" not in self.kinds
            and (part != "unit" or self._kind(name) in measures.UNITS)
        }

    def _read_texts(self, given: pl.DataFrame) -> dict[str, pl.DataFrame]:
        """The `value` and `problem` of each scheme, and of each field but the periods."""
        fields = {name: self._kind(name) for name in given.columns if "\0" not in name}
        kinds = {name: kind for name, kind in fields.items() if kind not in PERIOD_FIELDS}
        readers = {name: self._reader(kind) for name, kind in kinds.items()}
        for scheme in {companion(name, "scheme") for name in fields}.intersection(given.columns):
            kinds[scheme], readers[scheme] = "text", each(measures.scheme)
        distinct = {
            name: Distinct(given[name])
            if fields.get(name) in values.VARIED_KINDS and name not in self.lookups
            else Distinct.of(given[name])
            for name in kinds
        }
        cells = {name: some.texts for name, some in distinct.items()}
        read = {}
        for name, (said, faults) in texts.said(
            cells, kinds, self.lookups, self.literal_kinds
        ).items():
            found = readers[name](said)
            if faults is not None:
                found = found.with_columns(problem=faults.fill_null(found["problem"]))
            read[name] = distinct[name].spread(found)
        return read

    def _reader(self, kind: Kind) -> ColumnReader:
        if kind in NUMBER_KINDS:
            return partial(self._split, kind)
        return values.reader(kind, self.date_order, is_baddie=self.is_baddie)

    def _split(self, kind: Kind, said: pl.Series) -> pl.DataFrame:
        # A measure is never negative, and registries write zero for "unknown".
        is_measure, number = kind != "number", pl.col("number")
        bad = number.is_null() | (number < 0) if is_measure else number.is_null()
        reason = "not a positive number" if is_measure else "not a number"
        return measures.split(said, self.decimal_mark).with_columns(
            number=pl.when(number > 0).then(number) if is_measure else number,
            problem=pl.when(bad & pl.lit(said.is_not_null())).then(pl.lit(reason)),
        )

    def _field(
        self, name: str, given: pl.DataFrame, read: Mapping[str, pl.DataFrame]
    ) -> pl.DataFrame:
        kind = self._kind(name)
        if kind in PERIOD_FIELDS:
            return per_distinct(_with_doubts(name, kind, given), self._reader(kind))
        if kind not in NUMBER_KINDS:
            return read[name]
        found = self._number(name, kind, given, read[name])
        return _marked_whole(found) if companion(name, "whole") in given else found

    def _number(
        self, name: str, kind: Kind, given: pl.DataFrame, found: pl.DataFrame
    ) -> pl.DataFrame:
        # A unit inside the cell outranks the column's.
        written = found["unit"]
        if companion(name, "unit") in given:
            written = written.fill_null(given[companion(name, "unit")])
        if kind in measures.UNITS and written.count():
            found = _converted(found, per_distinct(written, each(partial(_unit, kind))))
        else:
            found = found.select(value="number", problem="problem")
        return _plausible(found, measures.GREATEST.get(name) if name in self.canonical else None)


def completeness() -> pl.Expr:
    filled = pl.sum_horizontal(pl.col(COMPLETENESS).is_not_null())
    return (filled / len(COMPLETENESS)).round(2)


def _with_doubts(name: str, kind: Kind, given: pl.DataFrame) -> pl.Series:
    """The periods, with one in doubt for each row whose periods a plugin could not convert."""
    if companion(name, "problem") not in given:
        return given[name]
    doubted = each(partial(periods.doubted, kind))
    return given[name].fill_null(per_distinct(given[companion(name, "problem")], doubted)["value"])


def _converted(found: pl.DataFrame, unit: pl.DataFrame) -> pl.DataFrame:
    """The numbers in metres or kilowatts, and the `unit` of those that were in another."""
    number = pl.col("number")
    factor = unit["value"].replace_strict(measures.FACTORS, default=1.0)
    return found.select(
        value=pl.when(unit["problem"].is_null()).then((number * factor).round(3)),
        problem=pl.when(number.is_null()).then("problem").otherwise(unit["problem"]),
        unit=pl.when(number.is_not_null() & (factor != 1)).then(unit["value"]),
    )


def _plausible(found: pl.DataFrame, greatest: int | None) -> pl.DataFrame:
    if greatest is None or not (too_great := found["value"] > greatest).any():
        return found
    reason = pl.lit(f"no vessel has over {greatest:,}; is it in another unit?")
    return found.with_columns(
        pl.when(~too_great).then(pl.exclude("problem")),
        problem=pl.when(too_great).then(reason).otherwise("problem"),
    )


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
    return text.replace("{}", None)
