"""Answers a user's list however long it is: on several cores, and with each answer kept as JSON.

As text an answer takes a third of the memory, and passes quickly from one process to another.
"""

import json
import os
import pickle
import subprocess
import sys
from collections.abc import Hashable, Iterator, Mapping
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection

from ebisu_analysis.fleet_check import Answer, Checker
from ebisu_analysis.fleet_file import FleetFile
from ebisu_analysis.identifying import Match
from ebisu_analysis.standing import Verdict
from ebisu_analysis.versions import Versions, fingerprint
from ebisu_core.store.database import Database

#: Each process needs memory and a connection of its own.
_MOST_PROCESSES = 4
#: It takes all of its job before it loads any library, so that nobody waits for that.
_WORKER = """import gc, pickle, sys
gc.set_threshold(200_000)
pickle.dump(pickle.loads(sys.stdin.buffer.read()).apart(), sys.stdout.buffer)"""


class Packed(NamedTuple):
    """An answer, and what it takes to choose and count answers without reading them."""

    row: int
    listed: Verdict
    match: Match
    #: It cites a listing or a lead of either kind.
    has_findings: bool
    #: The JSON that follows its row's number. Rows that say the same share it.
    rest: str

    @property
    def text(self) -> str:
        return f'{{"row": {self.row},{self.rest}'

    @property
    def answer(self) -> Answer:
        answer: Answer = json.loads(self.text)
        return answer


def check(
    connection: Connection, versions: Versions, fleet: FleetFile, weights: Mapping[str, float]
) -> list[Packed]:
    """The answers of `fleet_check.check`, in the order of the rows."""
    # A worker takes about as long to start as a part takes to answer.
    count = max(1, min(_cores(), _MOST_PROCESSES, (fleet.part_count + 1) // 2))
    address, state = connection.engine.url.render_as_string(False), fingerprint(connection)
    own, *others = (
        _Share(
            address, state, versions, fleet, dict(weights), range(first, fleet.part_count, count)
        )
        for first in range(count)
    )
    with ExitStack() as stack:
        workers = [_started(share, stack) for share in others]
        found = list(own.answers(connection))
        for share, worker in zip(others, workers, strict=True):
            found += _result(worker) or share.answers(connection)
    return sorted(found)


@dataclass(frozen=True)
class _Share:
    """Some parts of the list."""

    address: str
    state: Hashable
    versions: Versions
    fleet: FleetFile
    weights: Mapping[str, float]
    parts: range

    def answers(self, connection: Connection) -> Iterator[Packed]:
        encode = json.JSONEncoder(check_circular=False).encode
        checker = Checker(connection, self.versions, self.fleet, self.weights)
        for numbers, answer in checker.answers(self.parts):
            has_findings = bool(answer["listed_on"] or answer["leads"] or answer["party_leads"])
            rest = encode(answer).partition(",")[2]
            for number in numbers:
                yield Packed(number, answer["listed"], answer["match"], has_findings, rest)

    def apart(self) -> list[Packed] | None:
        """None if the database has changed meanwhile: all rows must be of one snapshot."""
        with closing(Database(self.address, Path())) as database, database.reading() as connection:
            return list(self.answers(connection)) if fingerprint(connection) == self.state else None


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _started(share: _Share, stack: ExitStack) -> subprocess.Popen[bytes] | None:
    pipe = subprocess.PIPE
    with suppress(OSError):
        command = [sys.executable, "-P", "-c", _WORKER]
        worker = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        stack.enter_context(worker)
        stack.callback(worker.kill)
        assert worker.stdin
        with worker.stdin:
            pickle.dump(share, worker.stdin)
        return worker
    return None


def _result(worker: subprocess.Popen[bytes] | None) -> list[Packed] | None:
    """None if it failed. Its share is then answered here, where any error can be explained."""
    with suppress(EOFError, pickle.UnpicklingError):
        return pickle.load(worker.stdout) if worker and worker.stdout else None
    return None
