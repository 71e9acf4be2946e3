"""A worker's own end: it carries out orders, one at a time, and sends its log lines up."""

import logging
import os
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from queue import SimpleQueue
from typing import IO, NamedTuple, NoReturn

from ebisu_core.config import Config, redact
from ebisu_core.errors import ConfigError, EbisuError, Refused, described
from ebisu_core.intake import plugin_logs
from ebisu_core.intake.binding import Binding
from ebisu_core.intake.http import DownloadError
from ebisu_core.intake.plugins import Plugin
from ebisu_core.running.parcels import Parcel

log = logging.getLogger("ebisu")

_PR_SET_PDEATHSIG = 1


class Order(NamedTuple):
    config: Config
    source: str
    #: It takes the source's binding, and then the `arguments`.
    function: Callable[..., object]
    arguments: tuple[object, ...]
    log_level: int


Answer = Parcel | EbisuError


def serve() -> NoReturn:
    given, events = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # Whatever a plugin prints, or a program that it starts, goes to stderr.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    try:
        orders, sender = _until_the_parent_ends(given), _Sender(events)
        logging.root.handlers[:] = [sender]
        log.handlers, log.propagate = [], True
        sender.send(Parcel.of("ready"))
        sources = _Sources()
        while True:
            sources.carry_out(orders.get(), sender.send)
    except BaseException:
        print(redact(traceback.format_exc(limit=-1)), file=sys.stderr, flush=True)
    finally:
        os._exit(1)  # A plugin may have left threads that would never end.


def warm_up(binding: Binding) -> None:
    """Loads what reading a file needs."""
    import charset_normalizer  # noqa: F401
    import ftfy  # noqa: F401

    from ebisu_core.intake import endings, packing, shapes  # noqa: F401
    from ebisu_core.vessels import flags, party_rows  # noqa: F401

    flags.flag("ESP")


def kill_group(leader: int) -> None:
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)


class _Sources:
    def __init__(self) -> None:
        self._installed = cache(Plugin.installed)
        self._bindings: dict[str, Binding] = {}

    def carry_out(self, order: Order, send: Callable[[Answer], None]) -> None:
        logging.root.setLevel(min(order.log_level, logging.WARNING))
        log.setLevel(order.log_level)
        name = order.source
        try:
            if name not in self._bindings:
                self._bindings[name] = Binding(order.config, name, self._installed())
            value = order.function(self._bindings[name], *order.arguments)
            sys.stderr.flush()
            send(Parcel.of(value))
        except Exception as error:
            log.debug("%s: in its worker", name, exc_info=True)
            send(_plain(error))


def _plain(error: Exception) -> EbisuError:
    """As one of Ebisu's own, since unpickling a plugin's would import the plugin."""
    message = redact(described(error))
    if isinstance(error, DownloadError):
        return error.saying(message)
    kinds = (kind for kind in (Refused, ConfigError) if isinstance(error, kind))
    return next(kinds, EbisuError)(message)


class _Sender(logging.Handler):
    def __init__(self, events: IO[bytes]) -> None:
        super().__init__()
        self.addFilter(plugin_logs.is_wanted)
        self._events = events
        self._sending = threading.Lock()

    def send(self, event: Answer | logging.LogRecord) -> None:
        with self._sending:
            pickle.dump(event, self._events)
            self._events.flush()

    def emit(self, record: logging.LogRecord) -> None:
        # Only text goes up, for the same reason.
        facts = (record.name, record.levelno, record.pathname, record.lineno)
        line = logging.LogRecord(*facts, redact(self.format(record)), None, None)
        setattr(line, plugin_logs.AUTHOR, plugin_logs.author(record))
        self.send(line)


def _until_the_parent_ends(given: IO[bytes]) -> SimpleQueue[Order]:
    orders: SimpleQueue[Order] = SimpleQueue()

    def watch() -> None:
        try:
            while True:
                orders.put(pickle.load(given))
        finally:
            kill_group(os.getpid())
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    if sys.platform == "linux":
        import ctypes

        # The thread cannot run while a plugin is stuck in C code that holds the interpreter.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    return orders
