"""Every number and sign that a report gives for its vessel, in a field or among its extras."""

import re
from collections.abc import Iterator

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
    own = (_own(reports, field) for field in IDENTIFYING if reports[field].count())
    return (
        pl.concat([pl.DataFrame(schema={**_GIVEN, "form": pl.String}), *own, *_in_extras(reports)])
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


def _in_extras(reports: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """The values of each extra that identifies."""
    texts = reports.select("report_id", pl.col("extras", "schemes").cast(pl.String))
    # Inside a value each quote is escaped, so only a member's name can match.
    keys = texts["extras"].str.extract_all(f'"(?:{_FURTHER}|{_NUMBER})":')
    for key in keys.explode(empty_as_null=False).drop_nulls().unique().sort():
        name = key.strip('":')
        found = _of_extra(texts.filter(pl.col("extras").str.contains(key, literal=True)), name)
        further = re.fullmatch(_FURTHER, name)
        field = further[1] if further else "registry_id"
        yield found.select(
            "report_id",
            field=pl.lit(field),
            register="register" if field == "registry_id" else pl.lit(None, pl.String),
            value="value",
            main=False,
            form=forms(field, found["value"]),
        ).filter(pl.col("register").is_not_null() | bool(further))


def _of_extra(texts: pl.DataFrame, name: str) -> pl.DataFrame:
    """A row for its `value`, or for each of them if it is a list, with its scheme as `register`."""
    value, scheme = (pl.col(of).str.json_path_match(f'$["{name}"]') for of in ("extras", "schemes"))
    found = texts.select("report_id", register=scheme, value=value)
    is_list = texts["extras"].str.contains(rf'"{name}":\s*\[')
    items = found.filter(is_list).with_columns(pl.col("value").str.json_decode(pl.List(pl.String)))
    return pl.concat([found.filter(~is_list), items.explode("value", empty_as_null=False)])
