"""Gives a migrated database its parties at once, so that none seems clear until the next run."""

import polars as pl
from sqlalchemy import Connection

from ebisu_core.store import bulk
from ebisu_core.store.party_tables import ReportParty
from ebisu_core.store.tables import ReportFields, is_vessel
from ebisu_core.vessels import party_rows


def derive(connection: Connection) -> None:
    ids = bulk.query_ids(
        connection,
        f"""SELECT report_id FROM report_fields f
        WHERE coalesce(owner, operator, extras) IS NOT NULL AND {is_vessel("report_id")}
            AND NOT EXISTS (SELECT 1 FROM report_parties p WHERE p.report_id = f.report_id)""",
    )
    for part in pl.DataFrame({"report_id": ids}).iter_slices(bulk.SLICE):
        fields = bulk.read(connection, ReportFields, part["report_id"])
        bulk.insert(connection, ReportParty, party_rows.of_vessels(fields))
    bulk.tune(connection, ReportParty)
