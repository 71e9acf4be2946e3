"""Large jobs go a chunk at a time, so that memory does not grow with the file."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import NamedTuple, TypeVar

import polars as pl

ROWS = 25_000
_CELLS = 40 * ROWS
#: So many chunks may wait in memory as they are.
FEW = 6

Chunk = TypeVar("Chunk")
Done = TypeVar("Done")


class Rows(NamedTuple):
    cells: pl.DataFrame
    places: pl.Series


def slices(rows: int, columns: int) -> list[slice]:
    size = min(ROWS, _CELLS // max(columns, 1))
    return [slice(start, start + size) for start in range(0, rows, size)]


def of_rows(cells: pl.DataFrame, places: pl.Series) -> list[Rows]:
    """The rows at these places, which are in order."""
    is_all = len(places) == len(cells)
    parts = slices(len(places), cells.width)
    return [Rows(cells[part if is_all else places[part]], places[part]) for part in parts]


def drained(waiting: list[Chunk]) -> Iterator[Chunk]:
    """Empties the list as it goes, which gives the memory back."""
    while waiting:
        yield waiting.pop(0)


def started(work: Callable[[], Done]) -> Future[Done]:
    """In a thread of its own."""
    thread = ThreadPoolExecutor(1)
    try:
        return thread.submit(work)
    finally:
        thread.shutdown(wait=False)


def in_background(work: Callable[[Chunk], Done], chunks: Iterable[Chunk]) -> Iterator[Done]:
    """Like `map`, with threads at work on the next two chunks while the caller uses one."""
    rest = iter(chunks)
    if len(first := list(islice(rest, 2))) < 2:
        yield from map(work, first)
        return
    with ThreadPoolExecutor(2) as threads:
        coming: deque[Future[Done]] = deque()
        for chunk in chain(first, rest):
            coming.append(threads.submit(work, chunk))
            if len(coming) > 2:
                yield coming.popleft().result()
        while coming:
            yield coming.popleft().result()
