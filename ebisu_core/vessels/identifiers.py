"""Every number and sign that a report gives for its vessel, in a field or among its extras."""

import json
import re

import polars as pl

from ebisu_core.vessels import identity, names, values
from ebisu_core.vessels.fields import FIELDS
from ebisu_core.vessels.placeholders import without_placeholders

IDENTIFYING = ("imo", "call_sign", "mmsi", "registration", "external_marking", "registry_id")
#: What `identifiers` reads of a report.
COLUMNS = ("report_id", *IDENTIFYING, "extras", "schemes")

# An extra such as `other_call_signs` or `previous_registration` holds further values of a field.
_FURTHER = f"(?:other|previous|reported)_({'|'.join(IDENTIFYING)})s?"
# One such as `wcpfc_id` holds a register's number, if it has a scheme to name the register.
_NUMBER = r"\w+_(?:id|number)"

_GIVEN = pl.Schema(
    {
        "report_id": pl.Int64,
        "field": pl.String,
        "register": pl.String,
        "value": pl.String,
        "main": pl.Boolean,
    }
)


def identifiers(reports: pl.DataFrame) -> pl.DataFrame:
    """A row for each of a report's identifiers, with the `form` on which it is matched.

    `main` says that it is the report's own field. `register` says who issued a `registry_id`, and
    is null for the source's own numbering.
    """
    further = (
        part.with_columns(form=forms(part["field"][0], part["value"]))
        for part in _in_extras(reports).partition_by("field")
    )
    own = (_own(reports, field) for field in IDENTIFYING if reports[field].count())
    return (
        pl.concat([pl.DataFrame(schema={**_GIVEN, "form": pl.String}), *own, *further])
        .drop_nulls("form")
        .with_columns(pl.col("register").str.to_uppercase())
        .unique(["report_id", "field", "register", "form"], keep="first", maintain_order=True)
    )


def forms(field: str, texts: pl.Series) -> pl.Series:
    """The match form of each text, or null where it is no valid value of the field."""
    kind = FIELDS[field]
    read = values.reader(kind, None)(without_placeholders(names.tidy(texts), kind))["value"]
    return _form_of_valid(field, read)


def _form_of_valid(field: str, valid: pl.Series) -> pl.Series:
    return identity.match_form(valid).replace("", None) if FIELDS[field] == "code" else valid


def _own(reports: pl.DataFrame, field: str) -> pl.DataFrame:
    scheme = pl.col("schemes").cast(pl.String).str.json_path_match("$.registry_id")
    found = reports.drop_nulls(field).select(
        "report_id",
        field=pl.lit(field),
        register=scheme if field == "registry_id" else None,
        value=field,
        main=True,
    )
    return found.cast(_GIVEN).with_columns(form=_form_of_valid(field, found["value"]))


def _in_extras(reports: pl.DataFrame) -> pl.DataFrame:
    extras, schemes = pl.col("extras").cast(pl.String), pl.col("schemes").cast(pl.String)
    having = extras.str.contains(f'"(?:{_FURTHER}|{_NUMBER})":')
    rows = []
    for report_id, *texts in reports.filter(having).select("report_id", extras, schemes).rows():
        given, registers = (json.loads(text or "{}") for text in texts)
        for name, value in given.items():
            if field := _field_of(name, name in registers):
                register = registers.get(name) if field == "registry_id" else None
                items = value if isinstance(value, list) else [value]
                rows += [(report_id, field, register, str(item), False) for item in items]
    return pl.DataFrame(rows, schema=_GIVEN, orient="row")


def _field_of(extra: str, has_scheme: bool) -> str | None:
    if further := re.fullmatch(_FURTHER, extra):
        return further[1]
    return "registry_id" if has_scheme and re.fullmatch(_NUMBER, extra) else None
