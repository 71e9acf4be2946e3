"""Which versions a period's changes come from, and where silence means nothing."""

from collections.abc import Iterable, Iterator
from datetime import date
from typing import TypedDict

from sqlalchemy import Connection

from ebisu_core.entities import VESSEL
from ebisu_core.queries import batches
from ebisu_core.queries.batches import Batch
from ebisu_core.queries.typed import Day, grouped


class Compared(TypedDict):
    """A source's last version in the period, and the version that its changes start from."""

    source: str
    earlier: Day
    latest: Day
    changes: int


class Coverage:
    def __init__(self, connection: Connection, since: date, until: date | None) -> None:
        self._since, self._every = str(since), batches.standing(connection)
        self._within = [
            batch
            for batch in self._every
            if self._since <= batch["data_date"] <= str(until or date.max)
        ]

    def compared(self) -> list[Compared]:
        """Of the lists of vessels."""
        dates = {batch["batch_id"]: batch["data_date"] for batch in self._every}
        later = (b for b in self._within if b["previous_batch_id"] and b["entity"] == VESSEL.word)
        return [
            {
                "source": source,
                "earlier": dates[own[0]["previous_batch_id"] or 0],
                "latest": own[-1]["data_date"],
                "changes": sum(map(_size, own)),
            }
            for source, own in sorted(grouped(later, lambda batch: batch["source"]).items())
        ]

    def gaps(self) -> Iterator[str]:
        heard = {batch["source"] for batch in self._within}
        gaps = {
            "Lists that begin in this period, and whose first version counts as no change": (
                batch["source"] for batch in self._within if not batch["previous_batch_id"]
            ),
            "Lists with no new version in this period": (
                batch["source"] for batch in self._every if batch["source"] not in heard
            ),
            f"Changes imported since {self._since}, but dated before it": _sizes(
                b for b in self._every if b["data_date"] < self._since <= b["imported_at"]
            ),
            "Changes to lists of things other than vessels": _sizes(
                batch for batch in self._within if batch["entity"] != VESSEL.word
            ),
        }
        for what, sources in gaps.items():
            if named := ", ".join(sorted(set(sources))):
                yield f"{what}: {named}."


def _sizes(found: Iterable[Batch]) -> Iterator[str]:
    for source, own in grouped(filter(_size, found), lambda batch: batch["source"]).items():
        yield f"{source} ({sum(map(_size, own)):,})"


def _size(batch: Batch) -> int:
    """How many changes it logged."""
    counts = (batch["new"], batch["updated"], batch["removed"])
    return sum(filter(None, counts)) if batch["previous_batch_id"] else 0
