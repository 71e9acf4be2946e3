"""How good each version of each source is: complete, valid, and in agreement with the others."""

from collections.abc import Mapping
from datetime import date
from typing import TypedDict

import polars as pl
from sqlalchemy import Connection

from ebisu_core.history.pairing import occurs_in
from ebisu_core.history.timeline import standing_at
from ebisu_core.queries import batches
from ebisu_core.queries.findings import shared_imos
from ebisu_core.queries.typed import Day, grouped, rows
from ebisu_core.store.tables import end_of


class _Agreement(TypedDict):
    hulls_compared: int
    agreement: float | None


class Quality(_Agreement):
    source: str
    batch_id: int
    data_date: Day
    file_name: str
    is_current: bool
    vessels: int | None
    new: int | None
    updated: int | None
    removed: int | None
    completeness: float | None
    problems: int | None
    rejected: int | None
    problem_share: float | None


class _Origin(TypedDict):
    source_id: int
    origin: str


def over_time(connection: Connection, source: str | None = None, last: int = 12) -> list[Quality]:
    """A row for each of the `last` batches of each source, oldest first."""
    of_vessels = (b for b in batches.standing(connection, source) if b["entity"] == "vessel")
    histories = grouped(of_vessels, lambda batch: batch["source"])
    shared, origins = shared_imos.current_sample(connection), _origins(connection)
    return [
        {
            "source": batch["source"],
            "batch_id": batch["batch_id"],
            "data_date": batch["data_date"],
            "file_name": batch["file_name"],
            "is_current": batch["is_current"],
            "vessels": batch["vessels"],
            "new": batch["new"],
            "updated": batch["updated"],
            "removed": batch["removed"],
            "completeness": batch["completeness"],
            "problems": batch["problems"],
            "rejected": batch["rejected"],
            "problem_share": _share(batch["problems"] or 0, batch["rows"] - batch["not_vessels"]),
            **_agreement(batch, shared, origins),
        }
        for history in histories.values()
        for batch in history[-last:]
    ]


def compared(connection: Connection, batch: batches.Batch) -> pl.DataFrame:
    """Each `imo` behind a batch's agreement, and whether it `agrees`. The others are first."""
    found = _compared(batch, shared_imos.current(connection), _origins(connection))
    return found.sort("agrees", "imo").select(pl.col("imo").cast(pl.String).str.zfill(7), "agrees")


def _origins(connection: Connection) -> dict[int, str]:
    sources = rows(connection, _Origin, "SELECT source_id, origin FROM original_sources_vessels")
    return {row["source_id"]: row["origin"] for row in sources}


def _agreement(
    batch: batches.Batch, sample: pl.DataFrame, origins: Mapping[int, str]
) -> _Agreement:
    found = _compared(batch, sample, origins)
    hulls, agreeing = int(found["weight"].sum()), int(found["weight"].filter(found["agrees"]).sum())
    return {"hulls_compared": hulls, "agreement": _share(agreeing, hulls)}


def _compared(
    batch: batches.Batch, spans: pl.DataFrame, origins: Mapping[int, str]
) -> pl.DataFrame:
    """Its hulls that other origins had on its data date, and whether one had their identity."""
    others = [key for key, origin in origins.items() if origin != origins[batch["source_id"]]]
    ours = spans.filter(source_id=batch["source_id"]).filter(standing_at(batch["moment"]))
    theirs = spans.filter(occurs_in("imo", ours)).filter(
        pl.col("source_id").is_in(others),
        standing_at(end_of(date.fromisoformat(batch["data_date"]))),
    )
    judged = ours.with_columns(agrees=occurs_in("identity", theirs))
    return judged.filter(occurs_in("imo", theirs)).sort("agrees").unique("imo", keep="last")


def _share(part: int, whole: int) -> float | None:
    return round(part / whole, 3) if whole else None
