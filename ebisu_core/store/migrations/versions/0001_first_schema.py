"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
BIG = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.create_table(
        "alerts",
        sa.Column("alert_id", sa.Integer(), nullable=False),
        sa.Column("source", TEXT, nullable=False),
        sa.Column("kind", TEXT, nullable=False),
        sa.Column("event", TEXT, nullable=True),
        sa.Column("risk_score", sa.Double(), nullable=True),
        sa.Column("message", TEXT, nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("sent_to", sa.JSON(), nullable=False),
        sa.Column("delivered_at", TIME, nullable=True),
        sa.Column("delivery_error", TEXT, nullable=True),
        sa.PrimaryKeyConstraint("alert_id"),
        sa.UniqueConstraint("event"),
    )
    op.create_index(
        "ix_alerts_waiting",
        "alerts",
        ["alert_id"],
        sqlite_where=sa.text("delivered_at IS NULL"),
        postgresql_where=sa.text("delivered_at IS NULL"),
    )
    op.create_table(
        "analyst_notes",
        sa.Column("note_id", sa.Integer(), nullable=False),
        sa.Column("imo", TEXT, nullable=True),
        sa.Column("vessel_id", BIG, nullable=True),
        sa.Column("text", TEXT, nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.PrimaryKeyConstraint("note_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "analyst_tags",
        sa.Column("tag_id", sa.Integer(), nullable=False),
        sa.Column("imo", TEXT, nullable=True),
        sa.Column("vessel_id", BIG, nullable=True),
        sa.Column("tag", TEXT, nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.PrimaryKeyConstraint("tag_id"),
    )
    op.create_table(
        "analyst_watches",
        sa.Column("watch_id", sa.Integer(), nullable=False),
        sa.Column("imo", TEXT, nullable=True),
        sa.Column("vessel_id", BIG, nullable=True),
        sa.Column("reason", TEXT, nullable=True),
        sa.Column("created_at", TIME, nullable=False),
        sa.PrimaryKeyConstraint("watch_id"),
    )
    op.create_table(
        "download_tags",
        sa.Column("source", TEXT, nullable=False),
        sa.Column("url_hash", TEXT, nullable=False),
        sa.Column("etag", TEXT, nullable=True),
        sa.Column("last_modified", TEXT, nullable=True),
        sa.Column("file_hash", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("source", "url_hash"),
    )
    op.create_table(
        "last_runs",
        sa.Column("source", TEXT, nullable=False),
        sa.Column("started_at", TIME, nullable=True),
        sa.Column("finished_at", TIME, nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("fault", TEXT, nullable=True),
        sa.Column("resume_at", TIME, nullable=True),
        sa.Column("alerted", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("source"),
    )
    op.create_table(
        "original_sources_vessels",
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("category", TEXT, nullable=False),
        sa.Column("publisher", TEXT, nullable=False),
        sa.Column("origin", TEXT, nullable=False),
        sa.Column("plugin", TEXT, nullable=False),
        sa.Column("rules_hash", TEXT, nullable=False),
        sa.Column("vessel_ids_issued", BIG, nullable=False),
        sa.PrimaryKeyConstraint("source_id"),
        sa.UniqueConstraint("name"),
    )
    op.create_table(
        "report_fields",
        sa.Column("report_id", BIG, autoincrement=False, nullable=False),
        sa.Column("identifier", TEXT, nullable=False),
        sa.Column("vessel_key_hash", TEXT, nullable=True),
        sa.Column("name_key", TEXT, nullable=True),
        sa.Column("owner_key", TEXT, nullable=True),
        sa.Column("registry_id", TEXT, nullable=True),
        sa.Column("name", TEXT, nullable=True),
        sa.Column("imo", TEXT, nullable=True),
        sa.Column("flag", TEXT, nullable=True),
        sa.Column("call_sign", TEXT, nullable=True),
        sa.Column("mmsi", TEXT, nullable=True),
        sa.Column("registration", TEXT, nullable=True),
        sa.Column("external_marking", TEXT, nullable=True),
        sa.Column("port", TEXT, nullable=True),
        sa.Column("vessel_type", TEXT, nullable=True),
        sa.Column("gear", TEXT, nullable=True),
        sa.Column("length_m", sa.Double(), nullable=True),
        sa.Column("gross_tonnage", sa.Double(), nullable=True),
        sa.Column("engine_power_kw", sa.Double(), nullable=True),
        sa.Column("year_built", sa.Integer(), nullable=True),
        sa.Column("owner", TEXT, nullable=True),
        sa.Column("operator", TEXT, nullable=True),
        sa.Column("previous_names", TEXT, nullable=True),
        sa.Column("previous_flags", TEXT, nullable=True),
        sa.Column("status", TEXT, nullable=True),
        sa.Column("authorizations", TEXT, nullable=True),
        sa.Column("listings", TEXT, nullable=True),
        sa.Column("extras", TEXT, nullable=True),
        sa.Column("schemes", TEXT, nullable=True),
        sa.Column("units", TEXT, nullable=True),
        sa.Column("data_completeness_score", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("report_id"),
    )
    op.create_index(
        "ix_report_fields_call_sign",
        "report_fields",
        ["call_sign"],
        sqlite_where=sa.text("call_sign IS NOT NULL"),
        postgresql_where=sa.text("call_sign IS NOT NULL"),
    )
    op.create_index(
        "ix_report_fields_imo",
        "report_fields",
        ["imo"],
        sqlite_where=sa.text("imo IS NOT NULL"),
        postgresql_where=sa.text("imo IS NOT NULL"),
    )
    op.create_index(
        "ix_report_fields_mmsi",
        "report_fields",
        ["mmsi"],
        sqlite_where=sa.text("mmsi IS NOT NULL"),
        postgresql_where=sa.text("mmsi IS NOT NULL"),
    )
    op.create_index(
        "ix_report_fields_name_key",
        "report_fields",
        ["name_key"],
        sqlite_where=sa.text("name_key IS NOT NULL"),
        postgresql_where=sa.text("name_key IS NOT NULL"),
    )
    op.create_index(
        "ix_report_fields_owner_key",
        "report_fields",
        ["owner_key"],
        sqlite_where=sa.text("owner_key IS NOT NULL"),
        postgresql_where=sa.text("owner_key IS NOT NULL"),
    )
    op.create_table(
        "report_former_names",
        sa.Column("report_id", BIG, autoincrement=False, nullable=False),
        sa.Column("name_key", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("report_id", "name_key"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_report_former_names_name_key", "report_former_names", ["name_key"])
    op.create_table(
        "report_keys",
        sa.Column("first_report_id", BIG, autoincrement=False, nullable=False),
        sa.Column("frame", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("first_report_id"),
    )
    op.create_table(
        "report_problems",
        sa.Column("report_id", BIG, autoincrement=False, nullable=False),
        sa.Column("field", TEXT, nullable=False),
        sa.Column("value", TEXT, nullable=True),
        sa.Column("reason", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("report_id", "field"),
    )
    op.create_table(
        "report_spans",
        sa.Column("report_id", BIG, autoincrement=False, nullable=False),
        sa.Column("since", BIG, autoincrement=False, nullable=False),
        sa.Column("until", BIG, nullable=True),
        sa.Column("vessel_id", BIG, nullable=True),
        sa.Column("successor_id", BIG, nullable=True),
        sa.PrimaryKeyConstraint("report_id", "since"),
        sqlite_with_rowid=False,
    )
    op.create_index(
        "ix_report_spans_vessel_id",
        "report_spans",
        ["vessel_id"],
        sqlite_where=sa.text("vessel_id IS NOT NULL"),
        postgresql_where=sa.text("vessel_id IS NOT NULL"),
    )
    op.create_table(
        "reports",
        sa.Column("report_id", BIG, autoincrement=False, nullable=False),
        sa.Column("layout_id", sa.Integer(), nullable=False),
        sa.Column("record_id", sa.Integer(), nullable=False),
        sa.Column("row_number", sa.Integer(), nullable=False),
        sa.Column("data_hash", TEXT, nullable=False),
        sa.Column("cells", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("report_id"),
    )
    op.create_table(
        "retired_vessel_ids",
        sa.Column("vessel_id", BIG, autoincrement=False, nullable=False),
        sa.Column("report_id", BIG, nullable=False),
        sa.Column("alias_of", BIG, nullable=True),
        sa.PrimaryKeyConstraint("vessel_id"),
    )
    op.create_table(
        "run_attempts",
        sa.Column("attempt_id", sa.Integer(), nullable=False),
        sa.Column("source", TEXT, nullable=False),
        sa.Column("attempted_at", TIME, nullable=False),
        sa.Column("status", TEXT, nullable=False),
        sa.Column("file_name", TEXT, nullable=True),
        sa.Column("batch_id", sa.Integer(), nullable=True),
        sa.Column("message", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("attempt_id"),
    )
    op.create_index("ix_run_attempts_source", "run_attempts", ["source", "attempt_id"])
    op.create_table(
        "vessel_changes",
        sa.Column("change_id", BIG, autoincrement=False, nullable=False),
        sa.Column("retraction_id", BIG, nullable=True),
        sa.Column("batch_id", sa.Integer(), nullable=False),
        sa.Column("vessel_id", BIG, nullable=False),
        sa.Column("change_type", TEXT, nullable=False),
        sa.Column("changed_fields", TEXT, nullable=False),
        sa.Column("previous_report_id", BIG, nullable=True),
        sa.Column("current_report_id", BIG, nullable=True),
        sa.Column("related_vessel_id", BIG, nullable=True),
        sa.Column("is_returning", sa.Boolean(), nullable=False),
        sa.Column("is_weak", sa.Boolean(), nullable=False),
        sa.Column("risk_score", sa.Double(), nullable=False),
        sa.Column("risk_reasons", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("change_id"),
    )
    op.create_index("ix_vessel_changes_batch_id", "vessel_changes", ["batch_id"])
    op.create_index(
        "ix_vessel_changes_retraction_id",
        "vessel_changes",
        ["retraction_id"],
        sqlite_where=sa.text("retraction_id IS NOT NULL"),
        postgresql_where=sa.text("retraction_id IS NOT NULL"),
    )
    op.create_index("ix_vessel_changes_vessel_id", "vessel_changes", ["vessel_id"])
    op.create_table(
        "data_lineage",
        sa.Column("lineage_id", sa.Integer(), nullable=False),
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("source_file_hash", TEXT, nullable=False),
        sa.Column("file_name", TEXT, nullable=False),
        sa.Column("file_size", BIG, nullable=False),
        sa.Column("origin", TEXT, nullable=False),
        sa.Column("plugin", TEXT, nullable=False),
        sa.Column("plugin_version", TEXT, nullable=False),
        sa.Column("received_at", TIME, nullable=False),
        sa.ForeignKeyConstraint(
            ["source_id"],
            ["original_sources_vessels.source_id"],
        ),
        sa.PrimaryKeyConstraint("lineage_id"),
    )
    op.create_table(
        "packed_spans",
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("frame", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["source_id"],
            ["original_sources_vessels.source_id"],
        ),
        sa.PrimaryKeyConstraint("source_id"),
    )
    op.create_table(
        "source_files",
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("file_hash", TEXT, nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=True),
        sa.ForeignKeyConstraint(
            ["source_id"],
            ["original_sources_vessels.source_id"],
        ),
        sa.PrimaryKeyConstraint("source_id", "file_hash"),
    )
    op.create_table(
        "source_layouts",
        sa.Column("layout_id", sa.Integer(), nullable=False),
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("headers", sa.JSON(), nullable=False),
        sa.Column("date_order", TEXT, nullable=True),
        sa.Column("decimal_mark", TEXT, nullable=False),
        sa.Column("bindings", sa.JSON(), nullable=False),
        sa.Column("unsupplied", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["source_id"],
            ["original_sources_vessels.source_id"],
        ),
        sa.PrimaryKeyConstraint("layout_id"),
    )
    op.create_table(
        "source_records",
        sa.Column("record_id", sa.Integer(), nullable=False),
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("lineage_id", sa.Integer(), nullable=False),
        sa.Column("layout_id", sa.Integer(), nullable=False),
        sa.Column("file_hash", TEXT, nullable=False),
        sa.Column("data_date", sa.Date(), nullable=False),
        sa.Column("date_basis", TEXT, nullable=False),
        sa.Column("moment", BIG, nullable=False),
        sa.Column("label", TEXT, nullable=True),
        sa.Column("is_partial", sa.Boolean(), nullable=False),
        sa.Column("rows_read", sa.Integer(), nullable=False),
        sa.Column("not_vessels", sa.Integer(), nullable=False),
        sa.Column("withdrawn_at", TIME, nullable=True),
        sa.ForeignKeyConstraint(
            ["layout_id"],
            ["source_layouts.layout_id"],
        ),
        sa.ForeignKeyConstraint(
            ["lineage_id"],
            ["data_lineage.lineage_id"],
        ),
        sa.ForeignKeyConstraint(
            ["source_id"],
            ["original_sources_vessels.source_id"],
        ),
        sa.PrimaryKeyConstraint("record_id"),
        sa.UniqueConstraint("source_id", "data_date", "file_hash"),
        sa.UniqueConstraint("source_id", "moment"),
    )
    op.create_table(
        "batch_summaries",
        sa.Column("batch_id", sa.Integer(), nullable=False),
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("previous_batch_id", sa.Integer(), nullable=True),
        sa.Column("is_current", sa.Boolean(), nullable=False),
        sa.Column("reports", sa.Integer(), nullable=False),
        sa.Column("rejected", sa.Integer(), nullable=False),
        sa.Column("vessels", sa.Integer(), nullable=False),
        sa.Column("new", sa.Integer(), nullable=False),
        sa.Column("updated", sa.Integer(), nullable=False),
        sa.Column("removed", sa.Integer(), nullable=False),
        sa.Column("unchanged", sa.Integer(), nullable=False),
        sa.Column("raw_changed", sa.Integer(), nullable=False),
        sa.Column("high_risk", sa.Integer(), nullable=False),
        sa.Column("problems", sa.Integer(), nullable=False),
        sa.Column("completeness", sa.Double(), nullable=True),
        sa.Column("notices", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["batch_id"],
            ["source_records.record_id"],
        ),
        sa.ForeignKeyConstraint(
            ["source_id"],
            ["original_sources_vessels.source_id"],
        ),
        sa.PrimaryKeyConstraint("batch_id"),
    )
    op.create_index("ix_batch_summaries_source_id", "batch_summaries", ["source_id"])
    op.create_table(
        "record_members",
        sa.Column("record_id", sa.Integer(), nullable=False),
        sa.Column("report_ids", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["record_id"],
            ["source_records.record_id"],
        ),
        sa.PrimaryKeyConstraint("record_id"),
    )
