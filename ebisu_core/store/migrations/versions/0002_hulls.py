"""Hulls, rulings, parties and findings; how long a list may go unchanged; files in parts."""

import sqlalchemy as sa
from alembic import op

from ebisu_core.store.columns import BIG, TEXT, TIME

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("original_sources_vessels", sa.Column("max_age_days", sa.Integer()))
    entity = sa.Column("entity", TEXT, nullable=False, server_default="vessel")
    op.add_column("original_sources_vessels", entity)
    op.add_column("original_sources_vessels", sa.Column("own_fields", TEXT))
    op.add_column("data_lineage", sa.Column("part", TEXT))
    op.add_column("data_lineage", sa.Column("part_of", sa.Integer(), index=True))
    op.add_column("source_records", sa.Column("state", TEXT))
    op.add_column("reports", sa.Column("lineage_id", sa.Integer()))
    op.add_column("alerts", sa.Column("severity", TEXT))
    op.add_column("alerts", sa.Column("details", sa.JSON()))
    op.add_column("last_runs", sa.Column("awaits_file", sa.Boolean()))
    for column in ("registration", "registry_id"):
        given = sa.text(f"{column} IS NOT NULL")
        op.create_index(
            f"ix_report_fields_{column}",
            "report_fields",
            [column],
            sqlite_where=given,
            postgresql_where=given,
        )
    op.create_table(
        "hull_members",
        sa.Column("vessel_id", BIG, primary_key=True, autoincrement=False),
        sa.Column("imo", TEXT, primary_key=True),
        sa.Column("hull_id", TEXT, nullable=False, index=True),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "hull_evidence",
        sa.Column("vessel_id", BIG, primary_key=True, autoincrement=False),
        sa.Column("other_vessel_id", BIG, primary_key=True, autoincrement=False, index=True),
        sa.Column("score", sa.Double(), nullable=False),
        sa.Column("reasons", TEXT, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "analyst_rulings",
        sa.Column("ruling_id", sa.Integer(), primary_key=True),
        sa.Column("one", TEXT, nullable=False),
        sa.Column("other", TEXT, nullable=False),
        sa.Column("is_same", sa.Boolean(), nullable=False),
        sa.Column("reason", TEXT),
        sa.Column("created_at", TIME, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "report_parties",
        sa.Column("report_id", BIG, primary_key=True, autoincrement=False),
        sa.Column("role", TEXT, primary_key=True),
        sa.Column("party_key", TEXT, primary_key=True, index=True),
        sa.Column("party", TEXT, nullable=False),
        sa.Column("is_common", sa.Boolean(), nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "analyst_party_watches",
        sa.Column("watch_id", sa.Integer(), primary_key=True),
        sa.Column("party", TEXT, nullable=False),
        sa.Column("reason", TEXT),
        sa.Column("created_at", TIME, nullable=False),
    )
    op.create_table(
        "findings",
        sa.Column("name", TEXT, primary_key=True),
        sa.Column("content", sa.LargeBinary(), nullable=False),
    )
    # It holds only a copy of `report_spans`, which the next replay makes again.
    op.drop_table("packed_spans")
    op.create_table(
        "packed_spans",
        sa.Column("first_span", BIG, primary_key=True, autoincrement=False),
        sa.Column("frame", sa.LargeBinary(), nullable=False),
    )
