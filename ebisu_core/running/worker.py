"""The process that plugins run in, so that none of them can hang or end the caller's.

It sends pickled events up its stdout, and lives only as long as its stdin stays open. It is not
made with `multiprocessing`, which refuses a daemonic parent and runs the caller's script again.
"""

import logging
import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from contextlib import closing, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, NamedTuple, NoReturn

from ebisu_core.config import redact
from ebisu_core.intake import plugin_logs
from ebisu_core.running.jobs import Event, Job, JobRunner
from ebisu_core.store.database import Database

_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_PR_SET_PDEATHSIG = 1


class _Order(NamedTuple):
    job: Job
    database_url: str
    log_level: int


class Worker:
    """The parent's end."""

    def __init__(self, database: Database, job: Job) -> None:
        url = database.url.render_as_string(hide_password=False)
        order = _Order(job, url, logging.getLogger("ebisu").getEffectiveLevel())
        (their_stdin, orders), (events, their_stdout) = os.pipe(), os.pipe()
        self._process: subprocess.Popen[bytes] | _Fork
        if _may_fork():
            database.close()  # A connection must not be shared with a child.
            self._process = _Fork(their_stdin, their_stdout, close=(orders, events))
        else:
            flags = ["-B"] if sys.dont_write_bytecode else []
            command = [sys.executable, *flags, "-c", _START, *map(str, sys.path)]
            self._process = subprocess.Popen(
                command, stdin=their_stdin, stdout=their_stdout, start_new_session=True
            )
        os.close(their_stdin)
        os.close(their_stdout)
        self._orders = os.fdopen(orders, "wb")
        self._events: SimpleQueue[Event | None] = SimpleQueue()
        self._relay = threading.Thread(target=self._talk, args=(order, events), daemon=True)
        self._relay.start()

    def receive(self, seconds: float) -> Event | None:
        """The next event, or None if the worker has ended. Raises TimeoutError if it is late."""
        try:
            return self._events.get(timeout=min(max(0, seconds), threading.TIMEOUT_MAX))
        except Empty:
            raise TimeoutError from None

    def stop(self) -> int:
        """Ends it and all that it started, which frees its locks. Gives its exit code."""
        _kill_group(self._process.pid)
        self._process.kill()
        code = self._process.wait()
        self._relay.join(1)
        with suppress(OSError):
            self._orders.close()
        return code

    def _talk(self, order: _Order, descriptor: int) -> None:
        try:
            with (
                os.fdopen(descriptor, "rb") as events,
                suppress(OSError, EOFError, pickle.UnpicklingError),
            ):
                pickle.dump(order, self._orders)
                self._orders.flush()
                while True:
                    self._events.put(pickle.load(events))
        finally:
            self._events.put(None)


def _may_fork() -> bool:
    """A fork saves half a second of imports, but copies no thread, and Polars needs its own."""
    return (
        sys.platform == "linux"
        and threading.active_count() == 1
        and "polars" not in sys.modules
        # A host that reaps children by itself would take the worker's exit code.
        and signal.getsignal(signal.SIGCHLD) == signal.SIG_DFL
    )


class _Fork:
    """A forked worker, with as much of Popen's interface as is needed."""

    def __init__(self, stdin: int, stdout: int, close: tuple[int, ...]) -> None:
        self.pid = os.fork()
        if self.pid == 0:
            try:
                os.setsid()
                for number in (signal.SIGTERM, signal.SIGINT):
                    signal.signal(number, signal.SIG_DFL)
                os.dup2(stdin, 0)
                os.dup2(stdout, 1)
                for descriptor in {stdin, stdout, *close} - {0, 1}:
                    os.close(descriptor)
                serve()
            finally:
                os._exit(1)  # It must never return into the caller's code.

    def kill(self) -> None:
        os.kill(self.pid, signal.SIGKILL)

    def wait(self) -> int:
        return os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])


def serve() -> NoReturn:
    """The worker's end."""
    orders, events = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # Whatever a plugin prints, or a program that it starts, goes to stderr.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    code = 1
    try:
        order: _Order = pickle.load(orders)
        _end_with_parent(orders)
        sender = _Sender(events)
        logging.root.handlers[:] = [sender]
        logging.root.setLevel(min(order.log_level, logging.WARNING))
        log = logging.getLogger("ebisu")
        log.handlers, log.propagate = [], True
        log.setLevel(order.log_level)
        with closing(Database(order.database_url, Path())) as database:
            JobRunner(database, order.job, sender.send).run()
        code = 0
    except BaseException:
        print(redact(traceback.format_exc(limit=-1)), file=sys.stderr)
    finally:
        sys.stderr.flush()
        os._exit(code)  # A plugin may have left threads that would never end.


class _Sender(logging.Handler):
    def __init__(self, events: IO[bytes]) -> None:
        super().__init__()
        self.addFilter(plugin_logs.is_wanted)
        self._events = events
        self._sending = threading.Lock()

    def send(self, event: Event) -> None:
        with self._sending:
            self._events.write(pickle.dumps(event))
            self._events.flush()

    def emit(self, record: logging.LogRecord) -> None:
        # Only text goes up: unpickling a plugin's objects would import the plugin.
        facts = (record.name, record.levelno, record.pathname, record.lineno)
        line = logging.LogRecord(*facts, redact(self.format(record)), None, None)
        setattr(line, plugin_logs.AUTHOR, plugin_logs.author(record))
        self.send(line)


def _end_with_parent(orders: IO[bytes]) -> None:
    def watch() -> None:
        os.read(orders.fileno(), 1)
        _kill_group(os.getpid())
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    if sys.platform == "linux":
        import ctypes

        # The thread cannot run while a plugin is stuck in C code that holds the interpreter.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def _kill_group(leader: int) -> None:
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)
