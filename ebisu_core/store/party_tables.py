"""The parties that each report names, and those that the analyst watches."""

from datetime import datetime

from sqlmodel import Field

from ebisu_core.store.columns import TEXT, TIME, Stored, given_key, now, typed


class ReportParty(Stored, table=True):
    __tablename__ = "report_parties"
    __table_args__ = ({"sqlite_with_rowid": False},)

    report_id: int = given_key()
    role: str = typed(TEXT, primary_key=True)
    party_key: str = typed(TEXT, primary_key=True, index=True)
    #: As the report spells it.
    party: str = typed(TEXT)
    is_common: bool


class PartyWatch(Stored, table=True):
    """It holds the name, and not its key, which a later release may work out differently."""

    __tablename__ = "analyst_party_watches"

    watch_id: int = Field(default=None, primary_key=True)
    party: str = typed(TEXT)
    reason: str | None = typed(TEXT)
    created_at: datetime = typed(TIME, default_factory=now)
