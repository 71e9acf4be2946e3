"""Notices for a list that loses many vessels, in a way that no guard refuses. Each is alerted."""

from collections.abc import Iterator, Sequence
from math import log

from ebisu_core.entities import Entity

#: How each of these notices begins.
PREFIX = "many "

_MANY = 10


def notices(
    entity: Entity, earlier_sizes: Sequence[int], size: int, delisted: int
) -> Iterator[str]:
    """Sizes are counts of vessels, oldest first. Only a BADDIE list has any `delisted`."""
    if not earlier_sizes:
        return
    peak, before = max(earlier_sizes), earlier_sizes[-1]
    gone = f"{PREFIX}{entity.plural} are gone"

    def quarters_lost(vessels: int) -> int:
        return int(log(max(vessels, 1) / peak, 0.75))

    if peak - size >= _MANY and quarters_lost(size) > quarters_lost(before):
        yield f"{gone}: the list has shrunk from {peak:,} to {size:,}. Check that it is whole"
    if delisted >= _MANY or delisted >= max(3, before / 10):
        yield f"{gone}: {entity.count(delisted)} delisted at once. Check that with the publisher"
