"""Any number of things, a part at a time."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")


def in_parts(items: Iterable[Item], size: int = 5000) -> Iterator[list[Item]]:
    remaining = iter(items)
    return iter(lambda: list(islice(remaining, size)), [])


def by_weight(
    items: Iterable[Item], weight: Callable[[Item], int], most: int
) -> Iterator[list[Item]]:
    """A part ends with the item that brings its weight to `most`."""
    part, total = [], 0
    for item in items:
        part.append(item)
        total += weight(item)
        if total >= most:
            yield part
            part, total = [], 0
    if part:
        yield part
