"""What differs in meaning between two states of a vessel."""

import json
import re
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from typing import Any

import polars as pl
from anyascii import anyascii

from ebisu_core.vessels import measures, names
from ebisu_core.vessels.fields import FIELDS, JSON_FIELDS, PERIOD_FIELDS

#: A vessel's fields at one time, by name. Which fields there are is data, not code.
State = Mapping[str, Any]
#: The old and the new value of each field that differs.
Changed = dict[str, list[Any]]
#: A report's `name` and `name_key`.
Name = tuple[str, str]

#: What a publisher's software leaves in place of a letter that it could not decode, or encode.
_LOST = re.compile("[\ufffd?]")
#: Each one triples the ways in which a text could be matched.
_MOST_LOST = 6

_EXACT = ("imo", "mmsi", "flag", "call_sign", "year_built", "status", "previous_flags")
# "And" counts for nothing, like the & that it spells out.
_SHORT_FORMS = {
    "AND": "",
    "COMPANY": "CO",
    "CORPORATION": "CORP",
    "INCORPORATED": "INC",
    "LIMITED": "LTD",
}


def same_name(one: Name, other: Name) -> bool:
    """Whether two spellings are one name, so that going from one to the other is no rename.

    Beyond what `name_key` ignores, they may differ in zero padding (ALFA 01 and ALFA 1), in
    AND for &, or in letters that were lost to U+FFFD or a question mark.
    """
    return not _forms(one).isdisjoint(_forms(other)) or _differ_in_lost_letters(one[0], other[0])


def name_groups(spellings: Iterable[Name]) -> dict[str, str]:
    """For each spelling of one hull's names, the one that stands for it: a key to group by.

    Whole spellings come first, so a damaged one never stands for them or joins two of them.
    """
    leaders: dict[Hashable, Name] = {}
    groups = {}
    for name in sorted(set(spellings), key=lambda name: (_lost(name[0]), name)):
        forms = _forms(name)
        # Only a damaged spelling has to be tried against every name.
        near = leaders.values() if _lost(name[0]) else [leaders[f] for f in forms if f in leaders]
        leader = min((leader for leader in near if same_name(leader, name)), default=name)
        if leader is name:
            leaders |= dict.fromkeys(forms, name)
        groups[name[0]] = leader[0]
    return groups


def differences(old: State, new: State, unsupplied: Collection[str]) -> tuple[Changed, list[str]]:
    """The changed fields, and those that differ but cannot be compared.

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
            same = same_name((before, old["name_key"]), (after, new["name_key"]))
        elif isinstance(before, float) and isinstance(after, float):
            same = measures.agree(before, after, _stated("units", name, old, new))
        else:
            same = _same(name, before, after)
        if not same:
            changed[name] = [before, after]
    return changed, incomparable


def _forms(name: Name) -> set[Hashable]:
    return {without_padding(name[1]), tuple(_unpadded(name[0]))}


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
        return _same_names(before, after)
    if name in PERIOD_FIELDS:
        return _periods(before) == _periods(after)
    if isinstance(before, list) and isinstance(after, list):
        return {_spelling(item) for item in before} == {_spelling(item) for item in after}
    return _same_text(str(before), str(after))


def _same_names(before: list[str], after: list[str]) -> bool:
    def by_key(given: list[str]) -> dict[str, Name]:
        keyed = zip(given, names.name_key(pl.Series(given)), strict=True)
        return {without_padding(key): (name, key) for name, key in keyed}

    first, second = by_key(before), by_key(after)
    return all(
        any(same_name(one[key], name) for name in other.values())
        for one, other in ((first, second), (second, first))
        for key in one.keys() - other.keys()
    )


def _periods(periods: list[dict[str, str | None]]) -> set[tuple[str, ...]]:
    return {tuple(_spelling(part or "") for part in period.values()) for period in periods}


def _same_text(before: str, after: str) -> bool:
    """Equal but for case, accents, lost letters, punctuation, short forms or number format."""
    if all(re.fullmatch(r"-?\d+([.,]\d+)?", text, re.ASCII) for text in (before, after)):
        return len({_number(before), _number(after)}) == 1
    return (
        "".join(_words(before)) == "".join(_words(after))
        or _unpadded(before) == _unpadded(after)
        or _spelling(before) == _spelling(after)
        or _differ_in_lost_letters(before, after)
    )


def _differ_in_lost_letters(*texts: str) -> bool:
    """Whether one text is the other with a few letters lost. One letter may be two in ASCII."""
    whole, damaged = sorted(texts, key=_lost)
    lost = _lost(damaged)
    if not 0 < lost <= _MOST_LOST or 2 * lost >= len(damaged.replace(" ", "")):
        return False
    parts = ("".join(_unpadded(part)) for part in _LOST.split(damaged))
    return bool(re.fullmatch("[A-Z]{0,2}".join(parts), "".join(_unpadded(whole))))


def _lost(text: str) -> int:
    return len(_LOST.findall(text))


def without_padding(key: str) -> str:
    """A `name_key` without the leading zeros of its numbers."""
    return re.sub("(?<![0-9])0+(?=[0-9])", "", key)


def _unpadded(text: str) -> list[str]:
    return [word.lstrip("0") for word in _words(text) if word != "AND"]


def _spelling(text: str) -> str:
    return "".join(_SHORT_FORMS.get(word, word) for word in _words(text)) or text


def _number(text: str) -> tuple[str, str]:
    whole, _, fraction = text.replace(",", ".").partition(".")
    return whole.lstrip("0"), fraction.rstrip("0")


def _words(text: str) -> list[str]:
    return re.findall("[A-Z]+|[0-9]+", (text if text.isascii() else anyascii(text)).upper())
