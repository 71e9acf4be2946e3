"""A process that plugins run in, so that none of them can hang or end the caller's.

It takes pickled orders on its stdin, answers on its stdout, and lives only as long as its stdin
stays open. It is not made with `multiprocessing`, which refuses a daemonic parent and runs the
caller's script again.
"""

import logging
import os
import pickle
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from queue import Empty, SimpleQueue

from ebisu_core.running.parcels import Parcel
from ebisu_core.running.serving import Answer, Order, kill_group, serve

_START = f"import sys; sys.path[:] = sys.argv[1:]; from {serve.__module__} import serve; serve()"


class Worker:
    """The parent's end. It starts no thread until it is first used, so that more can be forked."""

    def __init__(self) -> None:
        (their_stdin, orders), (self._events, their_stdout) = os.pipe(), os.pipe()
        self._process: subprocess.Popen[bytes] | _Fork
        if _may_fork():
            self._process = _Fork(their_stdin, their_stdout, close=(orders, self._events))
        else:
            flags = ["-B"] if sys.dont_write_bytecode else []
            command = [sys.executable, *flags, "-c", _START, *map(str, sys.path)]
            self._process = subprocess.Popen(
                command, stdin=their_stdin, stdout=their_stdout, start_new_session=True
            )
        os.close(their_stdin)
        os.close(their_stdout)
        self._orders = os.fdopen(orders, "wb")
        self._answers: SimpleQueue[Answer | None] = SimpleQueue()
        self._relay = threading.Thread(target=self._listen, daemon=True)
        self._stopping = threading.Lock()
        self._exit_code: int | None = None
        self.in_use = threading.Lock()
        self.has_ended = False

    def wait_until_ready(self, seconds: float) -> None:
        if not self._relay.ident:
            self._relay.start()
            self.receive(seconds)

    def send(self, order: Order) -> None:
        """If it has ended, `receive` will say so."""
        if not self.has_ended:
            with suppress(OSError):
                pickle.dump(order, self._orders)
                self._orders.flush()

    def receive(self, seconds: float) -> Parcel:
        """Raises what the order did; or TimeoutError; or EOFError if the worker has ended."""
        try:
            answer = self._answers.get(timeout=min(max(0, seconds), threading.TIMEOUT_MAX))
        except Empty:
            raise TimeoutError from None
        if answer is None:
            self._answers.put(None)
            raise EOFError
        if isinstance(answer, Exception):
            raise answer
        return answer

    def stop(self) -> int:
        """Ends it and all that it started. Gives its exit code."""
        with self._stopping:
            if self._exit_code is None:
                kill_group(self._process.pid)
                self._process.kill()
                self._exit_code = self._process.wait()
                self.has_ended = True
                self._answers.put(None)
                if self._relay.ident:
                    self._relay.join(1)
                else:
                    os.close(self._events)
                with suppress(OSError):
                    self._orders.close()
            return self._exit_code

    def _listen(self) -> None:
        try:
            with (
                os.fdopen(self._events, "rb") as events,
                suppress(OSError, EOFError, pickle.UnpicklingError),
            ):
                while True:
                    self._pass_on(pickle.load(events))
        finally:
            self.has_ended = True
            self._answers.put(None)

    def _pass_on(self, event: Answer | logging.LogRecord) -> None:
        if isinstance(event, logging.LogRecord):
            logging.getLogger(event.name).handle(event)
        else:
            self._answers.put(event)


def _may_fork() -> bool:
    """A fork saves the imports so far, but copies no thread, and Polars needs its own."""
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
