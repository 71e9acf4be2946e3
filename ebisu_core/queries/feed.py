"""The change log as a feed of events, for a job that keeps a cursor."""

from typing import TypedDict

from sqlalchemy import Connection, text

from ebisu_core.errors import ConfigError
from ebisu_core.queries import changes
from ebisu_core.queries.typed import rows
from ebisu_core.store.tables import LAST_CHANGE_ID


class Event(changes.CitedChange):
    cursor: int
    event: str


class Feed(TypedDict):
    cursor: int
    has_more: bool
    latest: int
    events: list[Event]


class _Position(TypedDict):
    position: int
    event: str
    change_id: int


def after(connection: Connection, cursor: int, limit: int) -> Feed:
    """The next `limit` events, in the order of their commits, and the cursor to keep.

    An event is a change `added` to the log, or one `retracted` because a backfill, rollback or
    rebuild showed that it did not happen.
    """
    latest: int = connection.execute(text(LAST_CHANGE_ID)).scalar_one()
    if cursor > latest:
        raise ConfigError(
            f"the cursor {cursor} is past this database's last event, {latest}: it comes from "
            "another database, or from before a restore. Start again from 0."
        )
    # Each side is cut short first, so that a page costs the same however long the feed is.
    found = rows(
        connection,
        _Position,
        """
        SELECT * FROM (
            SELECT change_id AS position, 'added' AS event, change_id FROM vessel_changes
            WHERE change_id > :cursor ORDER BY change_id LIMIT :most) added
        UNION ALL SELECT * FROM (
            SELECT retraction_id, 'retracted', change_id FROM vessel_changes
            WHERE retraction_id > :cursor ORDER BY retraction_id LIMIT :most) retracted
        ORDER BY position LIMIT :most""",
        cursor=cursor,
        most=limit,
    )
    details = changes.with_evidence(connection, (row["change_id"] for row in found))
    cursor = found[-1]["position"] if found else cursor
    return {
        "cursor": cursor,
        "has_more": cursor < latest,
        "latest": latest,
        "events": [
            {"cursor": row["position"], "event": row["event"], **details[row["change_id"]]}
            for row in found
        ],
    }
