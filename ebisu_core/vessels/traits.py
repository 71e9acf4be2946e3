"""What a report says of a vessel besides its key, as sets of texts that match exactly or not.

Pairing turns to these where an identifier alone cannot decide.
"""

import json
from collections.abc import Iterable, Sequence

from ebisu_core.vessels.comparison import State, without_padding
from ebisu_core.vessels.distinct import to_json
from ebisu_core.vessels.fields import FIELDS, JSON_FIELDS
from ebisu_core.vessels.identity import Identifier


def marks(report: State, former_names: Iterable[str]) -> set[str]:
    """What would show that a returning id is on the vessel that left. A flag alone would not."""
    sets = [("imo",), ("call_sign",), ("mmsi",), ("flag", "length_m", "year_built")]
    given = (fields for fields in sets if all(report[field] for field in fields))
    stated = {repr({field: report[field] for field in fields}) for fields in given}
    return stated | _name_keys(report, former_names)


def names(report: State, former_names: Iterable[str], weak: Sequence[Identifier]) -> set[str]:
    """Its present and former names, each with the flag if the source's key asks for that."""
    if ("name",) in weak:
        return _name_keys(report, former_names)
    flag = report["flag"]
    return {f"{name}|{flag}" for name in _name_keys(report, former_names)} if flag else set()


def facts(report: State) -> set[str]:
    """Each value of each field. Namesakes are told apart by how many they have in common."""
    fields = {name: report[name] for name in FIELDS if report[name] is not None}
    fields |= {name: json.loads(fields[name]) for name in JSON_FIELDS if name in fields}
    fields |= json.loads(report["extras"] or "{}") | {"name": report["name_key"]}
    return {
        f"{name}={item}".upper()
        for name, value in fields.items()
        for item in (value if isinstance(value, list) else str(value).split("; "))
    }


def first_listings(report: State) -> set[str]:
    """Its two earliest listings as one text, which outlasts a new name and later listings.

    One listing would not do: a vessel that was listed in the same year would match it.
    """
    dated = [listing for listing in json.loads(report["listings"] or "[]") if listing["from"]]
    first = sorted([each["from"], each["body"] or "", each["reason"] or ""] for each in dated)[:2]
    return {to_json(first)} if len(first) == 2 else set()


def _name_keys(report: State, former_names: Iterable[str]) -> set[str]:
    return {without_padding(key) for key in (report["name_key"], *former_names) if key}
