"""Tests on a row or a nested record: which values some of its cells have."""

import re
from collections.abc import Mapping, Sequence
from typing import TypeAlias

from ebisu_core.contract.declaration import Column
from ebisu_core.errors import PluginError
from ebisu_core.text import fold

_Values: TypeAlias = str | Sequence[str]
#: For each header: a value, a list of values, or `{"not": ...}` around either.
Conditions: TypeAlias = Mapping[str, _Values | Mapping[str, _Values]]

# A spreadsheet saves the code 1 as `1.0`, and a sign or a decimal mark is no mere punctuation.
_NUMBER = re.compile(r"(-?)0*([0-9]+)(?:[.,]([0-9]*?)0*)?")


class Condition(Column):
    """A Column that gives True where each cell is as asked. Unlike others, it judges empty ones."""

    def __init__(self, conditions: Conditions, *, optional: bool = False) -> None:
        if not conditions:
            raise PluginError("a condition needs a header and a value, as in {'Type': 'Vessel'}")
        self._tests = [_Test(header, asked) for header, asked in conditions.items()]
        super().__init__(*conditions, convert=self.holds, optional=optional)

    def holds(self, *cells: str | None) -> bool:
        return all(test.holds(cell or "") for test, cell in zip(self._tests, cells, strict=True))

    def __str__(self) -> str:
        return " and ".join(test.said for test in self._tests)


def where(conditions: Conditions, *, optional: bool = False) -> Condition:
    """The rows that have these values, as in `{"Type": ["Vessel", "Ship"], "IMO": {"not": ""}}`.

    Case, spacing and punctuation do not count. `*` matches anything, and `""` an empty cell.
    If `optional`, a file may lack the columns, which then count as empty.
    """
    return Condition(conditions, optional=optional)


class _Test:
    def __init__(self, header: str, asked: _Values | Mapping[str, _Values]) -> None:
        self._negated = isinstance(asked, Mapping)
        if isinstance(asked, Mapping):
            if set(asked) != {"not"}:
                raise PluginError(f"the condition on {header!r} takes values, or {{'not': values}}")
            asked = asked["not"]
        values = [str(value) for value in (asked if isinstance(asked, list | tuple) else [asked])]
        self._pattern = re.compile("|".join(map(_pattern, values)))
        self.said = f"{header!r} is {'not ' * self._negated}{' or '.join(map(repr, values))}"

    def holds(self, cell: str) -> bool:
        return bool(self._pattern.fullmatch(_form(cell))) != self._negated


def _pattern(value: str) -> str:
    if "*" not in value:
        return re.escape(_form(value))
    return "(?=.)" + ".*".join(map(fold, value.split("*")))


def _form(value: str) -> str:
    if number := _NUMBER.fullmatch(value.strip()):
        sign, whole, decimals = number.groups()
        return f"{sign}{whole}.{decimals}" if decimals else sign + whole
    return fold(value) or value.strip()
