"""Keeps a second core at work while the database is read."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Done = TypeVar("Done")


def mapped(work: Callable[[Item], Done], items: Iterable[Item]) -> Iterator[Done]:
    """Like `map`, with a thread at work on one item while the caller's thread makes the next."""
    with ThreadPoolExecutor(1) as thread:
        coming: list[Future[Done]] = []
        for item in items:
            coming.append(thread.submit(work, item))
            if len(coming) > 1:
                yield coming.pop(0).result()
        yield from (last.result() for last in coming)


def each(work: Callable[[Item], None], items: Iterable[Item]) -> None:
    for _ in mapped(work, items):
        pass
