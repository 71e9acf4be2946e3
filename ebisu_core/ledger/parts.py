"""Large jobs go a part at a time, so that memory does not grow with the file."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

ROWS = 25_000

Part = TypeVar("Part")
Done = TypeVar("Done")


def slices(rows: int) -> list[slice]:
    return [slice(start, start + ROWS) for start in range(0, rows, ROWS)]


def in_background(work: Callable[[Part], Done], parts: Sequence[Part]) -> Iterator[Done]:
    """Like `map`, with threads at work on the next two parts while the caller uses one."""
    if len(parts) < 2:
        yield from map(work, parts)
        return
    with ThreadPoolExecutor(2) as threads:
        coming: deque[Future[Done]] = deque()
        for part in parts:
            coming.append(threads.submit(work, part))
            if len(coming) > 2:
                yield coming.popleft().result()
        while coming:
            yield coming.popleft().result()
