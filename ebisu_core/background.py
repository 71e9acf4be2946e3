"""Keeps the other cores at work. Polars and the databases' drivers let other threads run."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import TypeVar

Item = TypeVar("Item")
Done = TypeVar("Done")


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def started(work: Callable[[], Done]) -> Future[Done]:
    thread = ThreadPoolExecutor(1)
    try:
        return thread.submit(work)
    finally:
        thread.shutdown(wait=False)


def mapped(work: Callable[[Item], Done], items: Iterable[Item], threads: int = 1) -> Iterator[Done]:
    """Like `map`, with threads at work on the next items while the caller uses one."""
    rest = iter(items)
    if len(first := list(islice(rest, 2))) < 2:
        yield from map(work, first)
        return
    with ThreadPoolExecutor(threads) as pool:
        coming: deque[Future[Done]] = deque()
        for item in chain(first, rest):
            coming.append(pool.submit(work, item))
            if len(coming) > threads:
                yield coming.popleft().result()
        while coming:
            yield coming.popleft().result()


def each(work: Callable[[Item], None], items: Iterable[Item]) -> None:
    deque(mapped(work, items), maxlen=0)
