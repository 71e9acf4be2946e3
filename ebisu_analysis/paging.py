"""One page of a long answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

Item = TypeVar("Item")


@dataclass(frozen=True)
class Page(Generic[Item]):
    items: list[Item]
    total: int
    page: int
    pages: int


@dataclass(frozen=True)
class Paging:
    """Which page is wanted, from 1. Without a `size`, the first holds everything."""

    page: int = 1
    size: int | None = None

    @property
    def part(self) -> slice:
        if self.size:
            return slice((self.page - 1) * self.size, self.page * self.size)
        return slice(0, None if self.page == 1 else 0)

    def cut(self, everything: Sequence[Item]) -> list[Item]:
        return list(everything[self.part])

    def window(self, total: int) -> dict[str, int]:
        """The values for `LIMIT :size OFFSET :skipped`."""
        size = self.size or total
        return {"size": size, "skipped": (self.page - 1) * size}

    def of(self, items: list[Item], total: int) -> Page[Item]:
        return Page(items, total, self.page, max(1, -(-total // self.size)) if self.size else 1)

    def through(self, everything: Sequence[Item]) -> Page[Item]:
        return self.of(self.cut(everything), len(everything))


ALL = Paging()
