"""How good each version of each source is: complete, valid, and in agreement with the others."""

from datetime import date

from sqlalchemy import Connection

from ebisu_core.analysis import batches
from ebisu_core.analysis.rows import Row, distinct, grouped, pick, rows
from ebisu_core.analysis.versions import in_several_sources, stood
from ebisu_core.store.tables import end_of


def over_time(connection: Connection, source: str | None = None, last: int = 12) -> list[Row]:
    """A row for each of the `last` batches of each source, oldest first."""
    standing = (b for b in batches.listed(connection, source) if not b["is_withdrawn"])
    shared = _shared_hulls(connection)
    return [
        {
            **pick(batch, "source", "batch_id", "data_date", "file_name", "is_current"),
            **pick(batch, "vessels", "new", "updated", "removed", "completeness"),
            **pick(batch, "problems", "rejected"),
            "problem_share": _share(batch["problems"], batch["rows"] - batch["not_vessels"]),
            **_agreement(batch, shared.get(name, [])),
        }
        for name, history in grouped(standing, "source").items()
        for batch in history[-last:]
    ]


def _shared_hulls(connection: Connection) -> dict[str, list[tuple[list[Row], list[Row]]]]:
    """For each source and each hull that it shares: its own spans, and the other origins'."""
    spans = rows(
        connection,
        f"""SELECT imo, vessel_key_hash, source, origin, since, until FROM vessel_history
        WHERE imo IN ({in_several_sources(connection, "imo")})""",
    )
    shared: dict[str, list[tuple[list[Row], list[Row]]]] = {}
    for hull in grouped((span for span in spans if span["vessel_key_hash"]), "imo").values():
        if len(distinct(hull, "origin")) > 1:
            for source, own in grouped(hull, "source").items():
                others = [span for span in hull if span["origin"] != own[0]["origin"]]
                shared.setdefault(source, []).append((own, others))
    return shared


def _agreement(batch: Row, shared: list[tuple[list[Row], list[Row]]]) -> Row:
    """Of its hulls that other origins had on its data date, the share whose identity one had."""
    that_day = end_of(date.fromisoformat(batch["data_date"]))
    compared = agreeing = 0
    for own, others in shared:
        ours = {span["vessel_key_hash"] for span in own if stood(span, batch["moment"])}
        theirs = {span["vessel_key_hash"] for span in others if stood(span, that_day)}
        compared += bool(ours and theirs)
        agreeing += bool(ours & theirs)
    return {"hulls_compared": compared, "agreement": _share(agreeing, compared)}


def _share(part: int, whole: int) -> float | None:
    return round(part / whole, 3) if whole else None
