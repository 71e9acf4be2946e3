"""Waiting for another process: never in silence, and never for ever."""

import logging
import time
from collections.abc import Callable
from datetime import timedelta

from ebisu_core.store.dialects.base import Unusable

log = logging.getLogger("ebisu")

#: An import, and whatever records its outcome, outwaits any other that is not stuck.
LONG = timedelta(hours=6)
#: Someone who types a note would rather try again later.
SHORT = timedelta(minutes=1)
#: Imports side by side wait for each other briefly all the time, which is not worth a word.
QUIET = timedelta(seconds=2)

GAVE_UP = "gave up waiting for another process, such as an import. Try again once it has finished"


def wait_for(what: str, attempt: Callable[[], bool], patience: timedelta) -> None:
    if not (quietly(what, attempt) or _within(patience - QUIET, attempt)):
        raise Unusable(GAVE_UP)


def quietly(what: str, attempt: Callable[[], bool]) -> bool:
    """Tries for a moment. If that is not enough, it says that the caller is waiting."""
    if not (won := _within(QUIET, attempt)):
        log.warning("waiting for %s, which another process holds", what)
    return won


def _within(span: timedelta, attempt: Callable[[], bool]) -> bool:
    deadline = time.monotonic() + span.total_seconds()
    while not attempt():
        if time.monotonic() >= deadline:
            return False
        time.sleep(0.01)
    return True
