"""What every request shares: the project, and the answers that the database does not store."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from threading import Lock
from typing import TypedDict, TypeVar, cast

import polars as pl
from sqlalchemy import Connection

from ebisu_analysis import conflicts, screening, verdicts
from ebisu_analysis.matcher import Listed
from ebisu_analysis.screening import PartyHit
from ebisu_analysis.standing import Verdict
from ebisu_analysis.versions import Versions, fingerprint
from ebisu_core.api import Ebisu
from ebisu_core.config import load_config
from ebisu_core.config.loader import edition
from ebisu_core.errors import EbisuError
from ebisu_core.queries import status

Answer = TypeVar("Answer")

_MOST_ANSWERS = 32


class _OfHull(TypedDict):
    hull_id: str


@dataclass
class _Slot:
    #: Whoever asks while an answer is being found waits for it, and does not find it again.
    lock: Lock = field(default_factory=Lock)
    answer: object = None


class Site:
    def __init__(self, ebisu: Ebisu, *, can_edit: bool = False) -> None:
        self.can_edit = can_edit
        #: Why sources.yaml, as it is now, is not in use.
        self.settings_fault: str | None = None
        self.config, self.database = ebisu.config, ebisu.database
        self._edition = edition(self.config.path)
        self._lock = Lock()
        self._history: Hashable = None
        self._slots: dict[Hashable, _Slot] = {}

    @contextmanager
    def reading(self, *sources: str | None) -> Iterator[Connection]:
        """A read-only snapshot. A misspelt source is an error, not an empty answer."""
        self._follow_settings()
        with self.database.reading() as connection:
            for source in sources:
                status.check_source(connection, source, self.config.sources)
            yield connection

    def verdicts(self, connection: Connection, found: Iterable[_OfHull]) -> dict[str, Verdict]:
        hull_ids = {row["hull_id"] for row in found}
        return verdicts.of_hulls(
            connection, Versions.on(connection), hull_ids, self.listed(connection)
        )

    def listed(self, connection: Connection) -> Listed:
        return self._kept(connection, "listed", lambda: Listed(connection, Versions.on(connection)))

    def conflicts(self, connection: Connection) -> pl.DataFrame:
        """A small database stores none, and each page of them would derive them all again."""
        return self._kept(connection, "conflicts", lambda: conflicts.everywhere(connection))

    def screening(
        self, connection: Connection, day: date | None = None, *, leads: bool = False
    ) -> list[screening.Hit]:
        find = screening.unconfirmed if leads else screening.hits
        return self._kept(
            connection,
            (find, day),
            lambda: find(connection, Versions.on(connection, day, self.config)),
        )

    def owner_leads(self, connection: Connection, day: date | None = None) -> list[PartyHit]:
        find = screening.through_parties
        return self._kept(
            connection,
            (find, day),
            lambda: find(connection, Versions.on(connection, day, self.config)),
        )

    def _follow_settings(self) -> None:
        """Takes up an edit of sources.yaml, but for its database."""
        with self._lock:
            if (now := edition(self.config.path)) != self._edition:
                self._edition, self._history = now, None
                try:
                    self.config, self.settings_fault = load_config(self.config.path), None
                except EbisuError as error:
                    self.settings_fault = str(error)

    def _kept(
        self, connection: Connection, question: Hashable, find: Callable[[], Answer]
    ) -> Answer:
        """An answer is kept for as long as the history in `connection` is the one it came from.

        It is not kept past midnight, when lists grow older and licences end.
        """
        history = fingerprint(connection), datetime.now(UTC).date()
        with self._lock:
            if history != self._history:
                self._history, self._slots = history, {}
            slot = self._slots[question] = self._slots.pop(question, _Slot())
            if len(self._slots) > _MOST_ANSWERS:
                del self._slots[next(iter(self._slots))]
        with slot.lock:
            if slot.answer is None:
                slot.answer = find()
            return cast(Answer, slot.answer)
