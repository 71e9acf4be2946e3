"""How each source's last run went, which says whether it is failing and when it is due."""

from datetime import datetime, timedelta
from typing import NamedTuple

from sqlmodel import Session

from ebisu_core.contract.results import Result
from ebisu_core.running.alerts import outbox
from ebisu_core.store.operation_tables import LastRun
from ebisu_core.store.tables import Batch

#: However long a pause a server asks for, a source is tried again after this many seconds.
_LONGEST_PAUSE = 86_400


class Run(NamedTuple):
    source: str
    results: list[Result]
    started: datetime
    finished: datetime
    #: For how many seconds its server asked to be left alone.
    pause: float


def store(session: Session, run: Run, *, named: bool, alerts: bool) -> None:
    """With an alert if it failed or recovered. `named` says that its file was given by hand."""
    last = session.get(LastRun, run.source) or LastRun(source=run.source)
    faults = [result for result in run.results if not result.ok]
    accepted = (result for result in run.results if named or result.status == "imported")
    is_mended = any(_mends(session, result, last) for result in accepted)
    if named and not (faults or (last.failures and is_mended)):
        return
    if not named:
        pause = timedelta(seconds=min(run.pause, _LONGEST_PAUSE))
        last.started_at, last.resume_at = run.started, run.finished + pause if pause else None
    last.finished_at = run.finished
    # A bad file in the inbox is met again by each run. One that was named is not.
    if named or is_mended:
        last.awaits_file = named and bool(faults)
    if faults:
        last.failures, last.fault = last.failures + 1, faults[-1].summary
    elif last.awaits_file:
        last.failures += 1
    else:
        if alerts:
            outbox.add_recovery(session, last)
        last.failures, last.fault, last.alerted = 0, None, []
    if alerts:
        outbox.add_faults(session, last, faults)
    session.add(last)


def _mends(session: Session, result: Result, last: LastRun) -> bool:
    """An older version says nothing of a fault, unless it is the very file that had it."""
    batch = session.get(Batch, result.batch_id) if result.ok and result.batch_id else None
    return batch is not None and (batch.is_current or f" {result.file}: " in (last.fault or ""))
