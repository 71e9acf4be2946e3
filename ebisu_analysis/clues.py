"""What a user says of a vessel, read by the rules that read a registry."""

import polars as pl

from ebisu_core.queries.rows import Row
from ebisu_core.vessels import identity
from ebisu_core.vessels.validation import Validator

_READ = ("name", "imo", "flag", "call_sign", "mmsi", *identity.MATCH_FORMS)


def read(given: pl.DataFrame) -> list[Row]:
    """For each row of canonical fields: their values, their match forms, and its `problems`."""
    fields, problems = Validator({}, {}, None, ".").validate(given)
    clues = identity.with_match_forms(fields).select(_READ).to_dicts()
    for clue in clues:
        clue["problems"] = []
    for index, field, value, reason in problems.iter_rows():
        clues[index]["problems"].append(f"{field} {value!r}: {reason}")
    return clues
