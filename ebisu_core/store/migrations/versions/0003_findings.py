"""What a comparison of all the sources shows."""

import sqlalchemy as sa
from alembic import op

from ebisu_core.store.columns import TEXT

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "findings",
        sa.Column("name", TEXT, primary_key=True),
        sa.Column("content", sa.LargeBinary(), nullable=False),
    )
