"""Runs sources side by side in one thread, which is the only one that writes.

Each source is a coroutine. It awaits its plugin's answers, and its turn to store. Turns come in
the order of sources.yaml, so that the same files give the same ids. asyncio is not used, since a
caller such as a notebook may be running a loop of its own.
"""

from collections.abc import Callable, Coroutine, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from itertools import islice
from typing import Any

#: How many sources may be under way at once.
SIDE_BY_SIDE = 8
#: In seconds. A plugin that has taken this long gives up its core, and its place in the order.
SLOW = 1.0


class Turn:
    """Awaiting it waits for the earlier sources to finish, or to become slow."""

    def __await__(self) -> Generator[None]:
        yield


@dataclass(eq=False)
class Task:
    steps: Coroutine[Any, None, None]
    is_slow: Callable[[], bool]
    #: The answer that it awaits; None for its turn.
    awaited: Future[Any] | None = None


def run(tasks: Iterable[Task]) -> None:
    coming, active = iter(tasks), list[Task]()

    def advance(task: Task) -> None:
        task.awaited = None  # Its answer may be large.
        try:
            task.awaited = task.steps.send(None)
        except StopIteration:
            active.remove(task)

    try:
        while True:
            if new := next(islice(coming, SIDE_BY_SIDE - len(active)), None):
                active.append(new)
            if task := new or _answered(active) or _whose_turn(active):
                advance(task)
            elif active:
                wait([t.awaited for t in active if t.awaited], SLOW / 20, FIRST_COMPLETED)
            else:
                return
    finally:
        for task in active:
            task.steps.close()


def _answered(tasks: list[Task]) -> Task | None:
    return next((task for task in tasks if task.awaited and task.awaited.done()), None)


def _whose_turn(tasks: list[Task]) -> Task | None:
    first = next((task for task in tasks if not (task.awaited and task.is_slow())), None)
    return first if first and not first.awaited else None
