"""What differs in meaning between two states of a vessel."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

import polars as pl
from anyascii import anyascii

from ebisu_core.vessels import measures, names
from ebisu_core.vessels.fields import FIELDS, JSON_FIELDS, PERIOD_FIELDS

State = Mapping[str, Any]

_EXACT = ("imo", "mmsi", "flag", "call_sign", "year_built", "status", "previous_flags")
# "And" counts for nothing, like the & that it spells out.
_SHORT_FORMS = {
    "AND": "",
    "COMPANY": "CO",
    "CORPORATION": "CORP",
    "INCORPORATED": "INC",
    "LIMITED": "LTD",
}


def differences(
    old: State, new: State, unsupplied: Collection[str]
) -> tuple[dict[str, list[Any]], list[str]]:
    """The changed fields as [old, new], and those that differ but cannot be compared.

    `unsupplied` are the fields that either state's layout lacks.
    """
    changed, incomparable = {}, []
    for name, before, after in _unequal(old, new):
        if name in unsupplied:
            continue
        if before is None or after is None:
            same = False
        elif old["schemes"] != new["schemes"] and _clash(*_stated("schemes", name, old, new)):
            incomparable.append(name)
            continue
        elif name == "name":
            same = old["name_key"] == new["name_key"] or _unpadded(before) == _unpadded(after)
        elif isinstance(before, float) and isinstance(after, float):
            same = measures.agree(before, after, _stated("units", name, old, new))
        else:
            same = _same(name, before, after)
        if not same:
            changed[name] = [before, after]
    return changed, incomparable


def _stated(part: str, name: str, *states: State) -> list[str | None]:
    """A field's scheme or unit in each state."""
    return [json.loads(state[part] or "{}").get(name) for state in states]


def _clash(before: str | None, after: str | None) -> bool:
    return None not in (before, after) and before != after


def _unequal(old: State, new: State) -> Iterator[tuple[str, Any, Any]]:
    for name in FIELDS:
        if old[name] != new[name]:
            values = (old[name], new[name])
            before, after = (json.loads(v) if v and name in JSON_FIELDS else v for v in values)
            yield name, before, after
    if old["extras"] != new["extras"]:
        before, after = (json.loads(state["extras"] or "{}") for state in (old, new))
        for name in sorted(before.keys() | after.keys()):
            if before.get(name) != after.get(name):
                yield name, before.get(name), after.get(name)


def _same(name: str, before: Any, after: Any) -> bool:
    if name in _EXACT:
        return False
    if name == "previous_names":
        first, second = (set(names.name_key(pl.Series(given))) for given in (before, after))
        return first == second
    if name in PERIOD_FIELDS:
        return _periods(before) == _periods(after)
    if isinstance(before, list) and isinstance(after, list):
        return {_spelling(item) for item in before} == {_spelling(item) for item in after}
    return _same_text(str(before), str(after))


def _periods(periods: list[dict[str, str | None]]) -> set[tuple[str, ...]]:
    return {tuple(_spelling(part or "") for part in period.values()) for period in periods}


def _same_text(before: str, after: str) -> bool:
    """Equal but for case, accents, spacing, punctuation, short forms or number format."""
    if all(re.fullmatch(r"-?\d+([.,]\d+)?", text, re.ASCII) for text in (before, after)):
        return len({_number(before), _number(after)}) == 1
    return (
        "".join(_words(before)) == "".join(_words(after))
        or _unpadded(before) == _unpadded(after)
        or _spelling(before) == _spelling(after)
    )


def _unpadded(text: str) -> list[str]:
    return [word.lstrip("0") for word in _words(text) if word != "AND"]


def _spelling(text: str) -> str:
    return "".join(_SHORT_FORMS.get(word, word) for word in _words(text)) or text


def _number(text: str) -> tuple[str, str]:
    whole, _, fraction = text.replace(",", ".").partition(".")
    return whole.lstrip("0"), fraction.rstrip("0")


def _words(text: str) -> list[str]:
    return re.findall("[A-Z]+|[0-9]+", (text if text.isascii() else anyascii(text)).upper())
