"""The verdict and the risk of any number of hulls, as their dossiers give them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date

import polars as pl
from sqlalchemy import Connection

from ebisu_analysis import hull_risk
from ebisu_analysis.hull_risk import Risk
from ebisu_analysis.reports import Report
from ebisu_analysis.standing import Verdict
from ebisu_analysis.verdicts import Judge, Judged
from ebisu_analysis.versions import Versions
from ebisu_core.config import Config
from ebisu_core.errors import ConfigError
from ebisu_core.queries.typed import distinct

#: An export gives a hull once for each list that has it. So many are assessed only once.
_REMEMBERED = 100_000
_COLUMNS = pl.Schema({"listed": pl.String, "risk_score": pl.Float64, "risk_reasons": pl.String})


class Assessment(Risk):
    listed: Verdict


@dataclass(frozen=True)
class Hull:
    history: list[Report]
    judged: Judged
    assessment: Assessment


class Assessor:
    """For the current versions, or for a day."""

    def __init__(self, connection: Connection, config: Config, day: date | None = None) -> None:
        self.connection = connection
        self.versions = Versions.on(connection, day, config)
        self._weights = config.risk
        self._judge = Judge(connection, self.versions)
        self._known: dict[str, Assessment] = {}

    def each(self, hull_ids: Iterable[str]) -> Iterator[tuple[str, Hull]]:
        for judged in self._judge.in_parts(hull_ids):
            histories = {hull_id: hull.history for hull_id, hull in judged.items()}
            by_party = {hull_id: hull.party_leads for hull_id, hull in judged.items()}
            risks = hull_risk.of_each(self.connection, histories, self._weights, by_party)
            for key, hull in judged.items():
                yield key, Hull(hull.history, hull, {"listed": hull.verdict, **risks[key]})

    def of(self, hull_ids: Iterable[str]) -> dict[str, Assessment]:
        wanted = distinct(hull_ids)
        new = (hull_id for hull_id in wanted if hull_id not in self._known)
        found = {hull_id: hull.assessment for hull_id, hull in self.each(new)}
        if len(self._known) + len(found) <= _REMEMBERED:
            self._known |= found
        return {hull_id: found.get(hull_id) or self._known[hull_id] for hull_id in wanted}

    def columns(self, vessels: pl.DataFrame) -> pl.DataFrame:
        """A row for each row of an export."""
        hull_ids = hull_ids_of(vessels)
        found = self.of(hull_ids)
        lines = [
            {**hull, "risk_reasons": "; ".join(hull["risk_reasons"]) or None}
            for hull in map(found.__getitem__, hull_ids)
        ]
        return pl.DataFrame(lines, _COLUMNS)


def hull_ids_of(vessels: pl.DataFrame) -> list[str]:
    """Of a frame of an export."""
    if "hull_id" not in vessels:
        raise ConfigError("this source does not list vessels, so it has no hulls to write about")
    return vessels["hull_id"].to_list()
