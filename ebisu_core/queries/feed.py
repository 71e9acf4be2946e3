"""The change log as a feed of events, for a job that keeps a cursor."""

from sqlalchemy import Connection

from ebisu_core.errors import ConfigError
from ebisu_core.queries import changes
from ebisu_core.queries.rows import Row, distinct, rows
from ebisu_core.store.tables import LAST_CHANGE_ID


def after(connection: Connection, cursor: int, limit: int) -> Row:
    """The next `limit` events, in the order of their commits, and the cursor to keep.

    An event is a change `added` to the log, or one `retracted` because a backfill, rollback or
    rebuild showed that it did not happen.
    """
    [latest] = rows(connection, LAST_CHANGE_ID)[0].values()
    if cursor > latest:
        raise ConfigError(
            f"the cursor {cursor} is past this database's last event, {latest}: it comes from "
            "another database, or from before a restore. Start again from 0."
        )
    # Each side is cut short first, so that a page costs the same however long the feed is.
    found = rows(
        connection,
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
    details = changes.with_evidence(connection, distinct(found, "change_id"))
    cursor = found[-1]["position"] if found else cursor
    return {
        "cursor": cursor,
        "has_more": cursor < latest,
        "latest": latest,
        "events": [
            {"cursor": row["position"], "event": row["event"]} | details[row["change_id"]]
            for row in found
        ],
    }
