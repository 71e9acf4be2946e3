"""Answers a user's list however long it is: on several cores, and with each answer kept as JSON.

As text an answer takes a third of the memory, and passes quickly from one process to another.
"""

import json
import pickle
import subprocess
import sys
from collections.abc import Callable, Hashable, Iterable, Mapping
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import polars as pl
from sqlalchemy import Connection

from ebisu_analysis import sheets
from ebisu_analysis.fleet_check import Answer, Checker
from ebisu_analysis.fleet_file import FleetFile
from ebisu_analysis.identifying import Match
from ebisu_analysis.standing import Verdict
from ebisu_analysis.versions import Versions, fingerprint
from ebisu_core import background
from ebisu_core.store.database import Database

#: Each process needs memory and a connection of its own.
_MOST_PROCESSES = 4
#: It takes all of its job before it loads any library, so that nobody waits for that.
_WORKER = """import gc, pickle, sys
gc.set_threshold(200_000)
pickle.dump(pickle.loads(sys.stdin.buffer.read())(), sys.stdout.buffer)"""

_encode = json.JSONEncoder(check_circular=False).encode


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


class Answered(NamedTuple):
    answers: list[Packed]
    #: As `sheets.flat` gives them, if they were asked for.
    lines: pl.DataFrame


def check(
    connection: Connection,
    versions: Versions,
    fleet: FleetFile,
    weights: Mapping[str, float],
    *,
    with_lines: bool = False,
    with_texts: bool = True,
) -> Answered:
    """The answers of `fleet_check.check`, in the order of the rows.

    Unless `with_texts`, only those that have findings can be read in full.
    """
    # A worker takes about as long to start as a part takes to answer.
    count = max(1, min(background.cores(), _MOST_PROCESSES, (fleet.part_count + 1) // 2))
    address, state = connection.engine.url.render_as_string(False), fingerprint(connection)
    job = _Job(address, state, versions, fleet, dict(weights), with_lines, with_texts)
    own, *others = (range(first, fleet.part_count, count) for first in range(count))
    with ExitStack() as stack:
        workers = [_started(partial(job.apart, parts), stack) for parts in others]
        found = [job.answer(connection, own)]
        for parts, worker in zip(others, workers, strict=True):
            found.append(_result(worker) or job.answer(connection, parts))
    answers, lines = job.joined(found)
    return Answered(answers, lines.sort("row"))


@dataclass(frozen=True)
class _Job:
    address: str
    state: Hashable
    versions: Versions
    fleet: FleetFile
    weights: Mapping[str, float]
    with_lines: bool
    with_texts: bool

    def answer(self, connection: Connection, parts: range) -> Answered:
        checker = Checker(connection, self.versions, self.fleet, self.weights)
        return self.joined(self._of_part(list(checker.answers(part))) for part in parts)

    def joined(self, parts: Iterable[Answered]) -> Answered:
        every = [Answered([], sheets.flat(self.fleet, ())), *parts]
        answers = sorted(answer for part in every for answer in part.answers)
        return Answered(answers, pl.concat(part.lines for part in every))

    def apart(self, parts: range) -> Answered | None:
        """None if the database has changed meanwhile: all rows must be of one snapshot."""
        with closing(Database(self.address, Path())) as database, database.reading() as connection:
            return self.answer(connection, parts) if fingerprint(connection) == self.state else None

    def _of_part(self, found: list[tuple[list[int], Answer]]) -> Answered:
        packed: list[Packed] = []
        for rows, answer in found:
            has_findings = bool(answer["listed_on"] or answer["leads"] or answer["party_leads"])
            rest = _encode(answer).partition(",")[2] if self.with_texts or has_findings else ""
            packed += (
                Packed(r, answer["listed"], answer["match"], has_findings, rest) for r in rows
            )
        if not self.with_lines:
            return Answered(packed, sheets.flat(self.fleet, ()))
        numbers, answers = zip(*found, strict=True)
        lines = sheets.flat(self.fleet, answers).with_columns(row=pl.Series(numbers))
        return Answered(packed, lines.explode("row"))


def _started(
    share: Callable[[], Answered | None], stack: ExitStack
) -> subprocess.Popen[bytes] | None:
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


def _result(worker: subprocess.Popen[bytes] | None) -> Answered | None:
    """None if it failed. Its share is then answered here, where any error can be explained."""
    with suppress(EOFError, pickle.UnpicklingError):
        return pickle.load(worker.stdout) if worker and worker.stdout else None
    return None
