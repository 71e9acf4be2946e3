"""The views that analysts query. A change here needs a migration, even an empty one.

Confirmations are views too, so they always equal a rebuild, and imports need not share a lock.
"""

from ebisu_core.store.dialects import Dialect
from ebisu_core.store.hull_tables import member_of
from ebisu_core.store.in_force import in_force
from ebisu_core.store.tables import BLOCK, is_vessel
from ebisu_core.vessels.fields import FIELDS, JSON_FIELDS


def identity_of(fields: str) -> str:
    """SQL for a report's identity: its own or, without an IMO, that of the only IMO like it."""
    return f"""CASE WHEN {fields}.imo IS NOT NULL THEN {fields}.vessel_key_hash ELSE coalesce((
        SELECT CASE WHEN min(x.imo) = max(x.imo) THEN min(x.vessel_key_hash) END
        FROM report_fields x WHERE {_alike("x", fields)} AND x.imo IS NOT NULL AND {is_current("x")}
    ), {fields}.vessel_key_hash) END"""


def is_current(fields: str) -> str:
    return f"{_current_vessel(fields)} IS NOT NULL"


def _current_vessel(fields: str) -> str:
    # A subquery, where a join would tempt a planner to start from every open span.
    return f"""(
        SELECT q.vessel_id FROM report_spans q
        WHERE q.report_id = {fields}.report_id AND q.until IS NULL)"""


def _alike(one: str, other: str) -> str:
    return " AND ".join(f"{one}.{c} = {other}.{c}" for c in ("call_sign", "name_key", "flag"))


def _current_date(sql: Dialect) -> str:
    """The data date of the current version of the source `s`."""
    return f"""(
        SELECT {sql.iso_date.format("c.data_date")} FROM batch_summaries b
        JOIN source_records c ON c.record_id = b.batch_id
        WHERE b.source_id = s.source_id AND b.is_current)"""


def definitions(sql: Dialect) -> dict[str, str]:
    """Each view's query, in an order in which they can be created."""
    return {**_batches(sql), **_reports(sql), **_changes(sql), **_confirmations(sql)}


def _batches(sql: Dialect) -> dict[str, str]:
    return {
        "source_data_versions": f"""
            SELECT r.source_id, r.record_id AS version_id,
                coalesce(r.label, {sql.iso_date.format("r.data_date")}) AS version_identifier,
                r.data_date AS version_date, r.date_basis, r.file_hash, r.lineage_id,
                r.rows_read - r.not_vessels AS record_count,
                coalesce(b.is_current, false) AS is_current,
                b.batch_id IS NULL AND r.withdrawn_at IS NULL AS is_repeat,
                r.withdrawn_at IS NOT NULL AS is_withdrawn
            FROM source_records r
            LEFT JOIN batch_summaries b ON b.batch_id = r.record_id""",
        "intelligence_import_batches": f"""
            SELECT r.record_id AS batch_id, r.source_id, s.name AS rfmo_shortname,
                l.received_at AS import_date, r.data_date, r.moment, r.label, b.previous_batch_id,
                r.lineage_id, l.file_name, r.file_hash,
                r.rows_read AS raw_records_count,
                b.reports - b.rejected AS intelligence_extracted_count,
                b.rejected AS rejected_count, r.not_vessels AS not_vessels_count,
                b.vessels AS vessel_count, b.new AS new_count, b.updated AS updated_count,
                b.removed AS removed_count, b.unchanged AS unchanged_count,
                b.raw_changed AS raw_changed_count, b.high_risk AS high_risk_count,
                b.problems AS problem_count, b.completeness,
                {sql.as_json.format("b.notices")} AS notices,
                NOT r.is_partial AS is_full_refresh, r.is_partial AS is_incremental,
                coalesce(b.is_current, false) AS is_current,
                r.withdrawn_at IS NOT NULL AS is_withdrawn, s.entity AS entity_type
            FROM source_records r
            JOIN original_sources_vessels s ON s.source_id = r.source_id
            JOIN data_lineage l ON l.lineage_id = r.lineage_id
            LEFT JOIN batch_summaries b ON b.batch_id = r.record_id
            WHERE b.batch_id IS NOT NULL OR r.withdrawn_at IS NOT NULL""",
    }


def _reports(sql: Dialect) -> dict[str, str]:
    fields = ", ".join(
        f"{sql.as_json.format(f'f.{name}') if name in JSON_FIELDS else f'f.{name}'} AS {name}"
        for name in dict.fromkeys([*FIELDS, *JSON_FIELDS])
    )
    fields += ", f.data_completeness_score, f.vessel_key_hash, f.name_key, f.owner_key"
    source = f"f.report_id / {BLOCK}"

    def at(alias: str, moment: str, source_id: str) -> str:
        return (
            f"LEFT JOIN source_records {alias}"
            f" ON {alias}.source_id = {source_id} AND {alias}.moment = {moment}"
        )

    def span(extreme: str) -> str:
        return f"(SELECT {extreme}(x.since) FROM report_spans x WHERE x.report_id = r.report_id)"

    evidence = f"""LEFT JOIN original_sources_vessels s ON s.source_id = {source}
        {at("began", "p.since", source)}
        {at("ended", "p.until", source)}
        LEFT JOIN reports r ON r.report_id = f.report_id
        LEFT JOIN source_records came ON came.record_id = r.record_id
        LEFT JOIN data_lineage l ON l.lineage_id = coalesce(r.lineage_id, came.lineage_id)"""

    return {
        "intelligence_reports": f"""
            SELECT r.report_id, y.source_id,
                coalesce(seen.record_id, r.record_id) AS import_batch_id,
                coalesce(r.lineage_id, came.lineage_id) AS lineage_id, r.row_number, p.vessel_id,
                {sql.json_from_arrays.format("y.headers", "r.cells")} AS raw_vessel_data,
                r.data_hash, f.vessel_key_hash,
                began.data_date AS valid_from, ended.data_date AS valid_to,
                p.report_id IS NULL OR p.until IS NOT NULL AS is_archived,
                p.successor_id AS superseded_by_report_id, f.report_id IS NULL AS is_rejected
            FROM reports r
            JOIN source_layouts y ON y.layout_id = r.layout_id
            LEFT JOIN source_records came ON came.record_id = r.record_id
            LEFT JOIN report_fields f ON f.report_id = r.report_id
            LEFT JOIN report_spans p ON p.report_id = r.report_id AND p.since = {span("max")}
            {at("seen", span("min"), "y.source_id")}
            {at("began", "p.since", "y.source_id")}
            {at("ended", "p.until", "y.source_id")}""",
        "current_intelligence_reports": "SELECT * FROM intelligence_reports WHERE NOT is_archived",
        "vessel_intelligence": f"""
            SELECT f.report_id, {source} AS source_id, {fields} FROM report_fields f
            WHERE {is_vessel("f.report_id")}""",
        "vessel_history": f"""
            SELECT s.source_id, s.name AS source, s.category, s.origin,
                p.vessel_id, f.report_id, f.identifier, p.since, p.until,
                began.data_date AS valid_from, ended.data_date AS valid_to,
                p.until IS NULL AS is_current,
                p.until IS NULL AND {in_force(sql, "f", _current_date(sql))} AS in_force,
                l.file_name, r.row_number, r.layout_id, {fields}, m.hull_id
            FROM report_fields f
            JOIN report_spans p ON p.report_id = f.report_id
            {member_of("m", "p", "f")}
            {evidence} WHERE {is_vessel("f.report_id")}""",
        # Not a join with `vessel_history`: PostgreSQL would read all of that view first, since it
        # reorders no more than eight tables at a time.
        "vessel_parties": f"""
            SELECT y.party, y.party_key, y.is_common, y.role,
                m.hull_id, p.vessel_id, f.report_id, f.name, f.imo, f.flag,
                s.name AS source, s.category, p.since, p.until,
                began.data_date AS valid_from, ended.data_date AS valid_to,
                p.until IS NULL AS is_current,
                p.until IS NULL AND {in_force(sql, "f", _current_date(sql))} AS in_force,
                l.file_name, r.row_number
            FROM report_parties y
            JOIN report_fields f ON f.report_id = y.report_id
            JOIN report_spans p ON p.report_id = f.report_id
            {member_of("m", "p", "f")}
            {evidence} WHERE {is_vessel("f.report_id")}""",
        "entity_history": f"""
            SELECT s.source_id, s.name AS source, s.category, s.origin, s.entity AS entity_type,
                p.vessel_id AS entity_id, f.report_id, f.identifier, p.since, p.until,
                began.data_date AS valid_from, ended.data_date AS valid_to,
                p.until IS NULL AS is_current, l.file_name, r.row_number,
                f.name, {sql.as_json.format("f.extras")} AS fields
            FROM original_sources_vessels own
            JOIN report_fields f ON f.report_id >= CAST(own.source_id AS bigint) * {BLOCK}
                AND f.report_id < CAST(own.source_id + 1 AS bigint) * {BLOCK}
            JOIN report_spans p ON p.report_id = f.report_id
            {evidence} WHERE own.entity <> 'vessel'""",
        # PostgreSQL cannot replace a view with one whose column has another collation.
        "vessel_id_mappings": f"""
            SELECT DISTINCT {source} AS source_id,
                {sql.default_collation.format("s.entity")} AS entity_type,
                f.identifier AS external_id, p.vessel_id
            FROM report_fields f JOIN report_spans p ON p.report_id = f.report_id
            LEFT JOIN original_sources_vessels s ON s.source_id = {source}""",
    }


def _changes(sql: Dialect) -> dict[str, str]:
    def cells(report_id: str) -> str:
        return f"""(
            SELECT {sql.json_from_arrays.format("y.headers", "x.cells")}
            FROM reports x JOIN source_layouts y ON y.layout_id = x.layout_id
            WHERE x.report_id = {report_id})"""

    return {
        "intelligence_change_log": f"""
            SELECT c.change_id, r.source_id, s.name AS source, r.data_date AS as_of, r.moment,
                c.batch_id AS current_batch_id, b.previous_batch_id,
                c.vessel_id, f.identifier AS vessel_identifier, f.name, f.imo, f.flag,
                c.change_type, {sql.as_json.format("c.changed_fields")} AS changed_fields,
                CASE WHEN c.change_type <> 'NEW' THEN {cells("c.previous_report_id")} END
                    AS previous_data,
                {cells("c.current_report_id")} AS current_data,
                c.previous_report_id, c.current_report_id,
                c.related_vessel_id, c.is_returning, c.is_weak,
                c.risk_score, {sql.as_json.format("c.risk_reasons")} AS risk_reasons,
                s.entity AS entity_type
            FROM vessel_changes c
            JOIN source_records r ON r.record_id = c.batch_id
            JOIN original_sources_vessels s ON s.source_id = r.source_id
            LEFT JOIN batch_summaries b ON b.batch_id = c.batch_id
            LEFT JOIN report_fields f
                ON f.report_id = coalesce(c.current_report_id, c.previous_report_id)
            WHERE c.retraction_id IS NULL""",
    }


def _confirmations(sql: Dialect) -> dict[str, str]:
    return {
        # `o` founds an identity, and `f` is that report itself or one without an IMO that joins
        # it: only that IMO has its name, flag and call sign. It is one SELECT, since SQLite would
        # not carry a filter on `imo` or `name_key` through a GROUP BY into a UNION.
        "current_identities": f"""
            SELECT o.vessel_key_hash, o.imo, f.name, o.flag, s.source_id, s.name AS source,
                s.origin, {_current_vessel("f")} AS vessel_id,
                {in_force(sql, "f", _current_date(sql))} AS in_force, o.name_key
            FROM report_fields o
            JOIN report_fields f ON f.report_id = o.report_id
                OR {_alike("f", "o")} AND f.vessel_key_hash <> o.vessel_key_hash
            LEFT JOIN original_sources_vessels s ON s.source_id = f.report_id / {BLOCK}
            WHERE {is_current("o")} AND CASE
                WHEN f.report_id = o.report_id OR f.imo IS NULL AND {is_current("f")}
                THEN {identity_of("f")} = o.vessel_key_hash END""",
        "vessel_identity_confirmations": f"""
            SELECT vessel_key_hash, imo, min(name) AS vessel_name, flag,
                count(DISTINCT origin) AS confirmation_count,
                count(DISTINCT CASE WHEN in_force THEN origin END) AS in_force_count,
                {sql.json_list.format("DISTINCT source_id")} AS confirming_sources,
                {sql.json_list.format("DISTINCT source")} AS confirming_source_names,
                CAST(CASE WHEN count(DISTINCT origin) < 10 THEN count(DISTINCT origin) ELSE 10 END
                    AS double precision) / 10 AS confidence_score,
                name_key
            FROM current_identities GROUP BY vessel_key_hash, imo, name_key, flag""",
        "source_overlap_analysis": """
            WITH reported AS (SELECT DISTINCT vessel_key_hash, source FROM current_identities)
            SELECT a.source AS source_1, b.source AS source_2, count(*) AS shared_vessels
            FROM reported a
            JOIN reported b ON b.vessel_key_hash = a.vessel_key_hash AND a.source < b.source
            GROUP BY a.source, b.source""",
    }
