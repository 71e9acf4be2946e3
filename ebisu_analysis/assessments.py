"""The verdict and the risk of any number of hulls, as their dossiers give them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from itertools import islice
from typing import TypeVar

import polars as pl
from sqlalchemy import Connection

from ebisu_analysis import hull_risk, reports, verdicts
from ebisu_analysis.hull_risk import Risk
from ebisu_analysis.matcher import Listed
from ebisu_analysis.reports import Report
from ebisu_analysis.standing import Verdict
from ebisu_analysis.verdicts import Judged
from ebisu_analysis.versions import Versions
from ebisu_core.config import Config
from ebisu_core.errors import ConfigError
from ebisu_core.queries.typed import distinct

Item = TypeVar("Item")

#: So many hulls' reports are in memory at a time.
_PART = 5000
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
        self._listed = Listed(connection, self.versions)

    def each(self, hull_ids: Iterable[str]) -> Iterator[tuple[str, Hull]]:
        for part in in_parts(hull_ids):
            histories = reports.of_hulls(self.connection, self.versions, part)
            judged = verdicts.judge(self.connection, self.versions, histories, self._listed)
            by_party = {hull_id: hull.party_leads for hull_id, hull in judged.items()}
            risks = hull_risk.of_each(self.connection, histories, self._weights, by_party)
            for key in part:
                assessment: Assessment = {"listed": judged[key].verdict, **risks[key]}
                yield key, Hull(histories[key], judged[key], assessment)

    def of(self, hull_ids: Iterable[str]) -> dict[str, Assessment]:
        return {hull_id: hull.assessment for hull_id, hull in self.each(distinct(hull_ids))}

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


def in_parts(items: Iterable[Item]) -> Iterator[list[Item]]:
    remaining = iter(items)
    return iter(lambda: list(islice(remaining, _PART)), [])
