"""Large jobs go a chunk at a time, so that memory does not grow with the file."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

ROWS = 25_000

Chunk = TypeVar("Chunk")
Done = TypeVar("Done")


def slices(rows: int) -> list[slice]:
    return [slice(start, start + ROWS) for start in range(0, rows, ROWS)]


def in_background(work: Callable[[Chunk], Done], chunks: Sequence[Chunk]) -> Iterator[Done]:
    """Like `map`, with threads at work on the next two chunks while the caller uses one."""
    if len(chunks) < 2:
        yield from map(work, chunks)
        return
    with ThreadPoolExecutor(2) as threads:
        coming: deque[Future[Done]] = deque()
        for chunk in chunks:
            coming.append(threads.submit(work, chunk))
            if len(coming) > 2:
                yield coming.popleft().result()
        while coming:
            yield coming.popleft().result()
