"""Tells a hull's new name from another spelling of an old one.

Within a source, `same_name` decides. Risk also compares sources, which misspell and
transliterate, so it counts a name as new only if it is not even like the old one.
"""

import re
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from ebisu_analysis.reports import Report
from ebisu_core.hulls import names
from ebisu_core.text import fold
from ebisu_core.vessels.comparison import same_name

Key = TypeVar("Key", bound=Hashable)

#: Enough for a reason. A placeholder for an IMO number can give one hull thousands of names.
MOST = 10


@dataclass(frozen=True)
class Names:
    """The names of one hull."""

    #: The match form of each.
    keys: Mapping[str, str]
    forms: Mapping[str, list[names.Form]]

    def differ(self, one: str, other: str) -> bool:
        if one == other or not self.keys.keys() >= {one, other}:
            return False
        if same_name((one, self.keys[one]), (other, self.keys[other])):
            return False
        # A name in Chinese or Arabic script may be translated, and not spelt out.
        if _has_latin(one) != _has_latin(other):
            return False
        return not any(names.likeness(a, b) for a in self.forms[one] for b in self.forms[other])

    def each_once(self, reports: list[Report]) -> list[str]:
        """One spelling of each name that these reports give, present or previous, up to MOST."""
        found: list[str] = []
        given = (name for name in _keys(reports) if name in self.keys)
        for name in sorted(given, key=lambda name: not _has_latin(name)):
            if len(found) < MOST and all(self.differ(name, other) for other in found):
                found.append(name)
        return sorted(found)


def of_each(hulls: Mapping[Key, list[Report]]) -> dict[Key, Names]:
    keys = {key: _keys(reports) for key, reports in hulls.items()}
    several = [name for own in keys.values() if len(own) > 1 for name in own]
    forms = names.forms(several) if several else {}
    return {key: Names(own, forms) for key, own in keys.items()}


def _keys(reports: list[Report]) -> dict[str, str]:
    """Present names first. Some lists give a boat's registration for its name, which is none."""
    present = {r["name"]: r["name_key"] for r in reports if r["name"]}
    previous = {name: key for r in reports for key, name in r["previous_name_keys"].items()}
    numbers = {fold(number) for number in {report["registration"] or "" for report in reports}}
    return {n: key for n, key in (present | previous).items() if key and fold(n) not in numbers}


def _has_latin(name: str) -> bool:
    return re.search("[A-Za-z]", name) is not None
