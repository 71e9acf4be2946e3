"""How an incoming version differs from an accepted one, report by report."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl

from ebisu_core.config.schema import Guards
from ebisu_core.entities import Entity
from ebisu_core.history.timeline import standing_at
from ebisu_core.intake import bundling
from ebisu_core.ledger import Ledger, keys
from ebisu_core.store import bulk
from ebisu_core.store.dialects import dialect_of
from ebisu_core.store.in_force import in_force
from ebisu_core.store.tables import Batch, Record, ReportFields

#: What says who a vessel is and how it stands: a column of `report_fields`, or SQL on them.
VITAL = {
    "registry_id": "registry_id",
    "imo": "imo",
    "name": "coalesce(name_key, name)",
    "flag": "flag",
    "call_sign": "call_sign",
    "mmsi": "mmsi",
    "previous_names": "previous_names",
    "owner": "owner_key",
    "status": "status",
    "authorizations": "CASE WHEN authorizations IS NOT NULL THEN '' END",
    "authorizations.to": """CASE WHEN authorizations LIKE '%"to"_"%' THEN '' END""",
    "listings": "CASE WHEN listings IS NOT NULL THEN '' END",
}


@dataclass(frozen=True)
class Difference:
    ledger: Ledger
    accepted: Record
    incoming: Record

    @property
    def levels(self) -> Guards:
        return self.ledger.profile.source.settings.guards

    @property
    def entity(self) -> Entity:
        return self.ledger.profile.entity

    @property
    def batch(self) -> Batch:
        return self.ledger.records.batch_of(self.incoming)

    @property
    def vessels(self) -> int:
        """How many the accepted version has."""
        return self.ledger.records.batch_of(self.accepted).vessels

    @cached_property
    def old(self) -> pl.DataFrame:
        """The reports that only the accepted version has, with their VITAL fields."""
        return self._only(self.accepted, self.incoming)

    @cached_property
    def new(self) -> pl.DataFrame:
        return self._only(self.incoming, self.accepted)

    def missing_in_order(self) -> pl.DataFrame:
        """The accepted file's rows, their `part`, and whether each `is_missing`, unreplaced."""
        removals = keys.load(self.ledger).filter("is_removal").select("report_id")
        stated = removals.join(self._rows(self.incoming), on="report_id")["report_id"]
        missing = self.old.join(self.new, on="vessel_id", how="anti").join(
            bulk.read(self.ledger.connection, ReportFields, stated), on="identifier", how="anti"
        )
        rows = self._rows(self.accepted)
        marks = missing.select("report_id", "vessel_id", "in_force", is_missing=True)
        rows = rows.join(marks, on="report_id", how="left", maintain_order="left")
        return rows.with_columns(part=self._parts(rows["report_id"]))

    def ends_in_a_newcomer(self) -> bool:
        """Whether the incoming file's last row is of a vessel that the accepted one lacks."""
        last = self._rows(self.incoming).tail(1).join(self.new, on="report_id")
        return not last.join(self.old, on="vessel_id", how="anti").is_empty()

    def still_have(self, field: str, most: int) -> int:
        """How many reports of the incoming version have a VITAL field, counted up to `most`."""
        block, moment = self.ledger.block, self.incoming.moment
        found = bulk.query(
            self.ledger.connection,
            f"""SELECT 1 FROM report_spans p JOIN report_fields f ON f.report_id = p.report_id
            WHERE p.report_id BETWEEN {block[0]} AND {block[-1]} AND {VITAL[field]} IS NOT NULL
                AND p.since <= {moment} AND (p.until IS NULL OR p.until > {moment}) LIMIT {most}""",
            pl.Schema({"one": pl.Int64}),
        )
        return len(found)

    def _parts(self, report_ids: pl.Series) -> pl.Expr:
        """The part that each report first came in. Empty where none are stacked."""
        parts, connection = self.ledger.profile.source.parts, self.ledger.connection
        if sum(not part.join for part in parts) < 2:
            return pl.lit("")
        condition, ids = bulk.holds(connection, report_ids)
        files = bulk.query(
            connection,
            f"""SELECT report_id, l.part, l.file_name
            FROM reports r JOIN source_records d ON d.record_id = r.record_id
            JOIN data_lineage l ON l.lineage_id = coalesce(r.lineage_id, d.lineage_id)
            WHERE {condition}""",
            pl.Schema({"report_id": pl.Int64(), "part": pl.String(), "file_name": pl.String()}),
            **ids,
        )
        # A part that came alone is known by its file's name.
        alone = {name: bundling.part_of(parts, name) for name in files["file_name"].unique()}
        by_name = {name: part.name if part else "" for name, part in alone.items()}
        found = files["part"].fill_null(files["file_name"].replace(by_name))
        return pl.col("report_id").replace_strict(files["report_id"], found)

    def _rows(self, record: Record) -> pl.DataFrame:
        return self.ledger.records.report_ids(record).to_frame()

    def _only(self, one: Record, other: Record) -> pl.DataFrame:
        connection = self.ledger.connection
        only = self.ledger.spans.filter(
            standing_at(one.moment) & ~standing_at(other.moment)
        ).drop_nulls("vessel_id")
        condition, ids = bulk.holds(connection, only["report_id"])
        fields = bulk.query(
            connection,
            f"""SELECT report_id, identifier, {", ".join(VITAL.values())},
                {in_force(dialect_of(connection), "f", "CAST(:day AS text)")}
            FROM report_fields f WHERE {condition}""",
            pl.Schema(
                {"report_id": pl.Int64()}
                | dict.fromkeys(("identifier", *VITAL), pl.String())
                | {"in_force": pl.Boolean()}
            ),
            day=str(self.incoming.data_date),
            **ids,
        )
        return only.select("report_id", "vessel_id").join(fields, on="report_id")
