"""Pairing on what reports say besides their identifiers. Values match exactly, or not at all."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import TypeVar

import polars as pl

Owner = TypeVar("Owner", bound=Hashable)

#: A name that more vessels than this have says nothing, and trying every pair would take long.
_MOST_NAMESAKES = 50


@dataclass
class Traits:
    #: A vessel that returns must have one of these in common with the one that left.
    marks: set[str] = field(default_factory=set)
    #: The rest are for a source that knows vessels by name. Present and former names:
    names: set[str] = field(default_factory=set)
    #: What tells namesakes apart.
    facts: set[str] = field(default_factory=set)
    #: What stays the same under a new name.
    constants: set[str] = field(default_factory=set)

    def could_be(self, other: "Traits") -> bool:
        return not (self.marks and other.marks and self.marks.isdisjoint(other.marks))


#: Gives the traits of each of these report ids.
Describe = Callable[[pl.Series], Mapping[int, Traits]]


def united(reports: pl.DataFrame, owner: str, describe: Describe) -> dict[Hashable, Traits]:
    """The traits of all the reports of each `owner`, in an order that their content decides."""
    described = describe(reports["report_id"])
    found: dict[Hashable, Traits] = defaultdict(Traits)
    for whose, report_id in reports.sort("group", "hash").select(owner, "report_id").iter_rows():
        for kind, values in vars(described[report_id]).items():
            getattr(found[whose], kind).update(values)
    return found


def namesakes(
    old: Mapping[Owner, Traits], new: Mapping[Owner, Traits]
) -> list[tuple[Owner, Owner]]:
    """The pairs that have a name in common, those with the most facts in common first."""
    pairs = dict.fromkeys(_sharing(old, new, lambda traits: traits.names, _MOST_NAMESAKES))
    return sorted(pairs, key=lambda pair: -len(old[pair[0]].facts & new[pair[1]].facts))


def renamed(old: Mapping[Owner, Traits], new: Mapping[Owner, Traits]) -> list[tuple[Owner, Owner]]:
    """The pairs that alone have a constant in common."""
    return list(_sharing(old, new, lambda traits: traits.constants, 1))


def _sharing(
    old: Mapping[Owner, Traits],
    new: Mapping[Owner, Traits],
    values: Callable[[Traits], set[str]],
    most: int,
) -> Iterator[tuple[Owner, Owner]]:
    holders: dict[str, tuple[list[Owner], list[Owner]]] = defaultdict(lambda: ([], []))
    for place, side in enumerate((old, new)):
        for owner, traits in side.items():
            for value in sorted(values(traits)):
                holders[value][place].append(owner)
    for before, after in holders.values():
        if len(before) <= most and len(after) <= most:
            yield from product(before, after)
