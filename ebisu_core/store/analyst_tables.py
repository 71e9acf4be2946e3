"""The analyst's own tables, which no import touches.

Each row is about a hull (`imo`) or about one source's vessel (`vessel_id`), never both. Neither
is a foreign key: a hull may be on no list yet, and a rollback may take a vessel away for a while.
"""

from datetime import datetime

from sqlmodel import Field

from ebisu_core.store.columns import BIG, TEXT, TIME, Stored, now, typed


class Note(Stored, table=True):
    __tablename__ = "analyst_notes"
    # Or SQLite would give a removed note's number to the next one.
    __table_args__ = ({"sqlite_autoincrement": True},)

    note_id: int = Field(default=None, primary_key=True)
    imo: str | None = typed(TEXT)
    vessel_id: int | None = typed(BIG)
    text: str = typed(TEXT)
    created_at: datetime = typed(TIME, default_factory=now)


class Tag(Stored, table=True):
    __tablename__ = "analyst_tags"

    tag_id: int = Field(default=None, primary_key=True)
    imo: str | None = typed(TEXT)
    vessel_id: int | None = typed(BIG)
    tag: str = typed(TEXT)
    created_at: datetime = typed(TIME, default_factory=now)


class Watch(Stored, table=True):
    __tablename__ = "analyst_watches"

    watch_id: int = Field(default=None, primary_key=True)
    imo: str | None = typed(TEXT)
    vessel_id: int | None = typed(BIG)
    reason: str | None = typed(TEXT)
    created_at: datetime = typed(TIME, default_factory=now)


class Ruling(Stored, table=True):
    """That two vessels are one hull, or are not. Each side is a `vessel_id` or an IMO number."""

    __tablename__ = "analyst_rulings"
    __table_args__ = ({"sqlite_autoincrement": True},)

    ruling_id: int = Field(default=None, primary_key=True)
    one: str = typed(TEXT)
    other: str = typed(TEXT)
    is_same: bool
    reason: str | None = typed(TEXT)
    created_at: datetime = typed(TIME, default_factory=now)
