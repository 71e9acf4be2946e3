"""Notices for a list that loses many vessels, in a way that no guard refuses. Each is alerted."""

from collections.abc import Iterator, Sequence
from math import log

from ebisu_core.text import count

#: How each of these notices begins.
PREFIX = "many vessels are gone: "

_MANY = 10


def notices(earlier_sizes: Sequence[int], size: int, delisted: int) -> Iterator[str]:
    """Sizes are counts of vessels, oldest first. Only a BADDIE list has any `delisted`."""
    if not earlier_sizes:
        return
    peak, before = max(earlier_sizes), earlier_sizes[-1]

    def quarters_lost(vessels: int) -> int:
        return int(log(max(vessels, 1) / peak, 0.75))

    if peak - size >= _MANY and quarters_lost(size) > quarters_lost(before):
        yield f"{PREFIX}the list has shrunk from {peak:,} to {size:,}. Check that it is whole"
    if delisted >= _MANY or delisted >= max(3, before / 10):
        yield f"{PREFIX}{count(delisted, 'vessel')} delisted at once. Check that with the publisher"
