"""Shares the workers among a run's sources, and holds each source to its `timeout`."""

import logging
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from math import inf
from typing import Any

from ebisu_core import background
from ebisu_core.config import Config
from ebisu_core.errors import PluginError, TimedOut
from ebisu_core.intake import fingerprint
from ebisu_core.intake.binding import Binding
from ebisu_core.intake.reader import Call, Given, Reader, T
from ebisu_core.running.serving import Order, warm_up
from ebisu_core.running.turns import SIDE_BY_SIDE, SLOW
from ebisu_core.running.worker import Worker

#: Starting up is not counted against any source's timeout.
_SECONDS_TO_START = 120
_DOWNLOADS = (Binding.start_fetch, Binding.next_file, Binding.end_fetch)


@contextmanager
def readers(
    config: Config, sources: list[str], *, warm: bool, timed: bool
) -> Iterator[dict[str, Reader]]:
    """With `warm`, the workers load what reading needs before any file is known to be new."""
    fingerprint.of_core()  # A worker that is forked from this process runs this process's code.
    with closing(Pool(config, len(sources))) as pool:
        found: dict[str, Reader] = {name: Remote(pool, name, timed=timed) for name in sources}
        for name in sources[: pool.size] if warm else ():
            found[name].call(warm_up)
        yield found


def is_memory_capped() -> bool:
    """Polars aborts a process that is denied memory, and only another process can report that."""
    if sys.platform == "win32":
        return False
    import resource

    caps = (resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA))
    return any(cap != resource.RLIM_INFINITY for cap in caps)


class Pool:
    """A worker for each core but the writer's. More start for downloads, and past slow plugins."""

    def __init__(self, config: Config, sources: int) -> None:
        self.config = config
        self.size = min(max(background.cores() - 1, 1), sources, SIDE_BY_SIDE)
        self.cores = threading.Semaphore(self.size)
        self.threads = ThreadPoolExecutor(2 * SIDE_BY_SIDE)
        self._idle = [Worker() for _ in range(self.size)]
        self._all = list(self._idle)
        self._changing = threading.Lock()
        self._is_open = True

    def close(self) -> None:
        with self._changing:
            self._is_open = False
        for worker in self._all:
            worker.stop()
        self.threads.shutdown(cancel_futures=True)

    def take(self) -> Worker:
        with self._changing:
            if not self._is_open:
                raise PluginError("the run has ended")
            self._idle = [worker for worker in self._idle if not worker.has_ended]
            if self._idle:
                return self._idle.pop()
            self._all.append(Worker())
            return self._all[-1]

    def give_back(self, worker: Worker) -> None:
        with self._changing:
            self._idle.append(worker)


class Remote(Reader):
    """A source's plugin, in whichever worker is free."""

    def __init__(self, pool: Pool, source: str, *, timed: bool) -> None:
        self._pool, self._source = pool, source
        self._timeout = pool.config.settings(source).timeout.total_seconds() if timed else inf
        #: How long its plugin has been at work, and when each call that is under way began.
        self._spent, self._began = 0.0, dict[Worker, float]()
        self._own: Worker | None = None
        super().__init__()

    @property
    def seconds(self) -> float:
        return self._spent + sum(time.monotonic() - began for began in [*self._began.values()])

    def is_slow(self) -> bool:
        return self.seconds > SLOW

    def call(self, function: Callable[[Binding, *Given], T], *arguments: *Given) -> Call[T]:
        level = logging.getLogger("ebisu").getEffectiveLevel()
        order = Order(self._pool.config, self._source, function, arguments, level)
        call: Call[T] = _Parcelled()
        self._pool.threads.submit(call.settle, partial(self._answer, order))
        return call

    def close(self) -> None:
        if self._own:
            self._pool.give_back(self._own)

    def _answer(self, order: Order) -> Any:
        is_download = order.function in _DOWNLOADS
        with ExitStack() as core:
            if not is_download:
                core.enter_context(self._pool.cores)
            # What `fetch` has under way is in one worker, so the source keeps that one.
            worker = self._own or self._pool.take()
            self._own = worker if is_download else self._own
            try:
                with self._timing(worker):
                    worker.send(order)
                    with suppress(TimeoutError):
                        return worker.receive(min(SLOW, self._timeout - self.seconds))
                    core.close()
                    return worker.receive(self._timeout - self.seconds)
            except TimeoutError:
                worker.stop()
                said = f"it was stopped after {self._timeout:g} s, which is its `timeout`"
                raise TimedOut(said) from None
            except EOFError:
                raise PluginError(_ending(worker.stop())) from None
            finally:
                if worker is not self._own:
                    self._pool.give_back(worker)

    @contextmanager
    def _timing(self, worker: Worker) -> Iterator[None]:
        with worker.in_use:
            worker.wait_until_ready(_SECONDS_TO_START)
            self._began[worker] = time.monotonic()
            try:
                yield
            finally:
                self._spent += time.monotonic() - self._began.pop(worker)


class _Parcelled(Call[Any]):
    def result(self, timeout: float | None = None) -> Any:
        return super().result(timeout).opened()


def _ending(code: int) -> str:
    how = f"exit code {code}" if code >= 0 else f"signal {-code}: {signal.strsignal(-code)}"
    is_short = is_memory_capped() or code in (-6, -9)  # Aborted, or killed.
    hint = "; it may have needed more memory than it is allowed" if is_short else ""
    return f"its process ended without a result ({how}){hint}"
