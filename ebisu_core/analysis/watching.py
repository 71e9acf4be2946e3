"""The watch list, and the changes that concern it."""

from sqlalchemy import Connection

from ebisu_core.analysis import changes
from ebisu_core.analysis.rows import Row


def watched_changes(connection: Connection, batch_id: int) -> list[Row]:
    """The batch's changes to watched vessels, shaped like `changes.logged`."""
    return list(changes.logged(connection, batch_id=batch_id, watched=True))
