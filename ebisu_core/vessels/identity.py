"""Who a row is about: its identifiers within a source, and its identity across sources."""

from collections.abc import Iterable, Sequence

import polars as pl
from xxhash import xxh3_64_hexdigest

from ebisu_core import limits
from ebisu_core.vessels import names
from ebisu_core.vessels.distinct import per_distinct, repeated
from ebisu_core.vessels.fields import FIELDS
from ebisu_core.vessels.validation import SCHEMA

Identifier = tuple[str, ...]

#: Two vessels are never paired if they differ in the first of these that both have.
ANCHORS = ("registry_id", "imo")

#: What look-ups and confirmations go by.
MATCH_FORMS = ("name_key", "owner_key", "vessel_key_hash")


def label(identifier: Identifier) -> str:
    return "+".join(identifier)


def column(identifier: Identifier) -> str:
    """Its column among the keys. The prefix keeps a plugin's names apart from the core's."""
    return label(identifier) if label(identifier) in ANCHORS else f"by {label(identifier)}"


def is_weak(identifier: Identifier) -> bool:
    """Many vessels share a name, even under one flag."""
    return set(identifier) <= {"name", "flag"}


def match_form(texts: pl.Series) -> pl.Series:
    """Text without case, punctuation or leading zeros. Numbers stay apart: 1-23 is not 12-3."""
    if texts.str.contains("^[1-9][0-9]*$").all():
        return texts
    unpadded = names.plain(texts).str.replace_all("(^|[^0-9])0+([0-9])", "$1$2")
    divided = unpadded.str.replace_all("[^A-Z0-9]+", "-").str.strip_chars("-")
    return divided.str.replace_all("-?([A-Z]+)-?", "$1")


def with_match_forms(fields: pl.DataFrame) -> pl.DataFrame:
    owners = per_distinct(fields["owner"], lambda texts: match_form(texts).to_frame()).to_series()
    fields = fields.with_columns(
        name_key=names.name_key(fields["name"]),
        # It is indexed, and an owner's cell can be longer than an index takes.
        owner_key=owners.str.head(limits.VALUE_CHARS),
    )
    # The separator's count tells an identity with an IMO from one with a call sign.
    identity = pl.coalesce(
        pl.concat_str("imo", "name_key", "flag", separator="|"),
        pl.concat_str(pl.lit(""), "name_key", "flag", "call_sign", separator="|"),
    )
    return fields.with_columns(vessel_key_hash=_digests(fields.select(identity).to_series()))


def former_names(fields: pl.DataFrame) -> pl.DataFrame:
    """A `report_id` and `name_key` for each of a report's previous names."""
    if not fields["previous_names"].count():
        return pl.DataFrame(schema={"report_id": pl.Int64, "name_key": pl.String})
    given = pl.col("previous_names").str.json_decode(pl.List(pl.String))
    listed = fields.drop_nulls("previous_names").select("report_id", name=given).explode("name")
    return listed.select("report_id", name_key=names.name_key(listed["name"])).unique()


def keys(fields: pl.DataFrame, identifiers: Sequence[Identifier]) -> pl.DataFrame:
    """A column per identifier and anchor, and the `key` that rows of one vessel share."""
    used = {*ANCHORS, *(name for identifier in identifiers for name in identifier)}
    forms = pl.DataFrame({name: _form(fields, name) for name in sorted(used | {"name"})})
    found = forms.select(
        *ANCHORS,
        *(
            pl.concat_str(identifier, separator="|").alias(column(identifier))
            for identifier in identifiers
            if label(identifier) not in ANCHORS
        ),
    )
    key = repeated(None, len(found))
    for identifier in identifiers:
        if not key.has_nulls():
            break
        candidate = f"{label(identifier)}:" + found[column(identifier)]
        if is_weak(identifier):
            # Only rows that say exactly the same are joined on a name.
            content = fields.select(pl.struct(SCHEMA.names()).struct.json_encode()).to_series()
            candidate += "#" + _digests(content.set(key.is_not_null(), None))
        elif "call_sign" in identifier and not set(ANCHORS) & set(identifier):
            # Distinct hulls share call signs, so a call sign does not join different names.
            candidate += "|" + forms["name"].fill_null("")
        key = key.fill_null(candidate)
    return found.with_columns(key=key)


def _form(fields: pl.DataFrame, name: str) -> pl.Series:
    if name not in fields:
        return repeated(None, len(fields))
    if name == "name":
        return fields["name_key"]
    if FIELDS.get(name) in ("imo", "mmsi", "flag", "call_sign"):
        return fields[name]
    return match_form(fields[name].cast(pl.String)).replace("", None)


def _digests(texts: pl.Series) -> pl.Series:
    given: Iterable[bytes | None] = texts.cast(pl.Binary).to_list()
    return pl.Series([text and xxh3_64_hexdigest(text) for text in given], dtype=pl.String)
