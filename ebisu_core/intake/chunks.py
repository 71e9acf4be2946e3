"""Large jobs go a chunk at a time, so that memory does not grow with the file."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import TypeVar

ROWS = 25_000
_CELLS = 40 * ROWS

Chunk = TypeVar("Chunk")
Done = TypeVar("Done")


def slices(rows: int, columns: int) -> list[slice]:
    size = min(ROWS, _CELLS // max(columns, 1))
    return [slice(start, start + size) for start in range(0, rows, size)]


def is_large(rows: int, columns: int) -> bool:
    return len(slices(rows, columns)) > 6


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
