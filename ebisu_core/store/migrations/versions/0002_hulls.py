"""How long each source's list may go unchanged."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("original_sources_vessels", sa.Column("max_age_days", sa.Integer()))
    op.add_column("last_runs", sa.Column("awaits_file", sa.Boolean()))
