"""Which vessels form each hull, and on what evidence. `membership.update` derives both."""

from sqlalchemy import Double, Index

from ebisu_core.store.columns import TEXT, Stored, given_key, typed


class HullMember(Stored, table=True):
    """The hull of the reports that a vessel made under one IMO number, or under none."""

    __tablename__ = "hull_members"
    __table_args__ = (Index("ix_hull_members_hull_id", "hull_id"), {"sqlite_with_rowid": False})

    vessel_id: int = given_key()
    #: Empty for none.
    imo: str = typed(TEXT, primary_key=True)
    hull_id: str = typed(TEXT)


class HullEvidence(Stored, table=True):
    """Two vessels that are at least likely to be one hull. One, or each, has no IMO number."""

    __tablename__ = "hull_evidence"
    __table_args__ = (
        Index("ix_hull_evidence_other_vessel_id", "other_vessel_id"),
        {"sqlite_with_rowid": False},
    )

    #: The lower of the two ids.
    vessel_id: int = given_key()
    other_vessel_id: int = given_key()
    score: float = typed(Double)
    #: A JSON array.
    reasons: str = typed(TEXT)


def member_of(member: str, span: str, fields: str) -> str:
    """SQL that joins a span and its report's fields to their row of `hull_members`.

    Each has one. Behind a LEFT JOIN, SQLite would read every span to find `hull_id IN (...)`.
    """
    return (
        f"JOIN hull_members {member} ON {member}.vessel_id = {span}.vessel_id"
        f" AND {member}.imo = coalesce({fields}.imo, '')"
    )
