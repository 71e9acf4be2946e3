SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.alerts (
    alert_id integer NOT NULL,
    source text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    severity text COLLATE pg_catalog."C",
    details json,
    event text COLLATE pg_catalog."C",
    risk_score double precision,
    message text NOT NULL COLLATE pg_catalog."C",
    created_at timestamp with time zone NOT NULL,
    sent_to json NOT NULL,
    delivered_at timestamp with time zone,
    delivery_error text COLLATE pg_catalog."C"
);
CREATE SEQUENCE public.alerts_alert_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.alerts_alert_id_seq OWNED BY public.alerts.alert_id;
CREATE TABLE public.analyst_notes (
    note_id integer NOT NULL,
    imo text COLLATE pg_catalog."C",
    vessel_id bigint,
    text text NOT NULL COLLATE pg_catalog."C",
    created_at timestamp with time zone NOT NULL
);
CREATE SEQUENCE public.analyst_notes_note_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.analyst_notes_note_id_seq OWNED BY public.analyst_notes.note_id;
CREATE TABLE public.analyst_party_watches (
    watch_id integer NOT NULL,
    party text NOT NULL COLLATE pg_catalog."C",
    reason text COLLATE pg_catalog."C",
    created_at timestamp with time zone NOT NULL
);
CREATE SEQUENCE public.analyst_party_watches_watch_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.analyst_party_watches_watch_id_seq OWNED BY public.analyst_party_watches.watch_id;
CREATE TABLE public.analyst_rulings (
    ruling_id integer NOT NULL,
    one text NOT NULL COLLATE pg_catalog."C",
    other text NOT NULL COLLATE pg_catalog."C",
    is_same boolean NOT NULL,
    reason text COLLATE pg_catalog."C",
    created_at timestamp with time zone NOT NULL
);
CREATE SEQUENCE public.analyst_rulings_ruling_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.analyst_rulings_ruling_id_seq OWNED BY public.analyst_rulings.ruling_id;
CREATE TABLE public.analyst_tags (
    tag_id integer NOT NULL,
    imo text COLLATE pg_catalog."C",
    vessel_id bigint,
    tag text NOT NULL COLLATE pg_catalog."C",
    created_at timestamp with time zone NOT NULL
);
CREATE SEQUENCE public.analyst_tags_tag_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.analyst_tags_tag_id_seq OWNED BY public.analyst_tags.tag_id;
CREATE TABLE public.analyst_watches (
    watch_id integer NOT NULL,
    imo text COLLATE pg_catalog."C",
    vessel_id bigint,
    reason text COLLATE pg_catalog."C",
    created_at timestamp with time zone NOT NULL
);
CREATE SEQUENCE public.analyst_watches_watch_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.analyst_watches_watch_id_seq OWNED BY public.analyst_watches.watch_id;
CREATE TABLE public.batch_summaries (
    batch_id integer NOT NULL,
    source_id integer NOT NULL,
    previous_batch_id integer,
    is_current boolean NOT NULL,
    reports integer NOT NULL,
    rejected integer NOT NULL,
    vessels integer NOT NULL,
    new integer NOT NULL,
    updated integer NOT NULL,
    removed integer NOT NULL,
    unchanged integer NOT NULL,
    raw_changed integer NOT NULL,
    high_risk integer NOT NULL,
    problems integer NOT NULL,
    completeness double precision,
    notices json NOT NULL
);
CREATE TABLE public.original_sources_vessels (
    source_id integer NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    category text NOT NULL COLLATE pg_catalog."C",
    publisher text NOT NULL COLLATE pg_catalog."C",
    origin text NOT NULL COLLATE pg_catalog."C",
    plugin text NOT NULL COLLATE pg_catalog."C",
    rules_hash text NOT NULL COLLATE pg_catalog."C",
    vessel_ids_issued bigint NOT NULL,
    max_age_days integer,
    entity text DEFAULT 'vessel'::text NOT NULL COLLATE pg_catalog."C",
    own_fields text COLLATE pg_catalog."C"
);
CREATE TABLE public.report_fields (
    report_id bigint NOT NULL,
    identifier text NOT NULL COLLATE pg_catalog."C",
    vessel_key_hash text COLLATE pg_catalog."C",
    name_key text COLLATE pg_catalog."C",
    owner_key text COLLATE pg_catalog."C",
    registry_id text COLLATE pg_catalog."C",
    name text COLLATE pg_catalog."C",
    imo text COLLATE pg_catalog."C",
    flag text COLLATE pg_catalog."C",
    call_sign text COLLATE pg_catalog."C",
    mmsi text COLLATE pg_catalog."C",
    registration text COLLATE pg_catalog."C",
    external_marking text COLLATE pg_catalog."C",
    port text COLLATE pg_catalog."C",
    vessel_type text COLLATE pg_catalog."C",
    gear text COLLATE pg_catalog."C",
    length_m double precision,
    gross_tonnage double precision,
    engine_power_kw double precision,
    year_built integer,
    owner text COLLATE pg_catalog."C",
    operator text COLLATE pg_catalog."C",
    previous_names text COLLATE pg_catalog."C",
    previous_flags text COLLATE pg_catalog."C",
    status text COLLATE pg_catalog."C",
    authorizations text COLLATE pg_catalog."C",
    listings text COLLATE pg_catalog."C",
    extras text COLLATE pg_catalog."C",
    schemes text COLLATE pg_catalog."C",
    units text COLLATE pg_catalog."C",
    data_completeness_score double precision NOT NULL
);
CREATE TABLE public.report_problems (
    report_id bigint NOT NULL,
    field text NOT NULL COLLATE pg_catalog."C",
    value text COLLATE pg_catalog."C",
    reason text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.report_spans (
    report_id bigint NOT NULL,
    since bigint NOT NULL,
    until bigint,
    vessel_id bigint,
    successor_id bigint
);
CREATE TABLE public.source_records (
    record_id integer NOT NULL,
    source_id integer NOT NULL,
    lineage_id integer NOT NULL,
    layout_id integer NOT NULL,
    file_hash text NOT NULL COLLATE pg_catalog."C",
    data_date date NOT NULL,
    date_basis text NOT NULL COLLATE pg_catalog."C",
    moment bigint NOT NULL,
    label text COLLATE pg_catalog."C",
    is_partial boolean NOT NULL,
    rows_read integer NOT NULL,
    not_vessels integer NOT NULL,
    withdrawn_at timestamp with time zone,
    state text COLLATE pg_catalog."C"
);
CREATE VIEW public.current_identities AS
 SELECT o.vessel_key_hash,
    o.imo,
    f.name,
    o.flag,
    s.source_id,
    s.name AS source,
    s.origin,
    ( SELECT q.vessel_id
           FROM public.report_spans q
          WHERE ((q.report_id = f.report_id) AND (q.until IS NULL))) AS vessel_id,
    (
        CASE
            WHEN (f.status IS NOT NULL) THEN (f.status <> 'withdrawn'::text)
            WHEN (( SELECT unread.value
               FROM public.report_problems unread
              WHERE ((unread.report_id = f.report_id) AND (unread.field = 'status'::text))) IS NULL) THEN true
            ELSE (( SELECT own.category
               FROM public.original_sources_vessels own
              WHERE (own.source_id = (f.report_id / 1000000000))) = 'BADDIE'::text)
        END AND (((f.authorizations IS NULL) AND (f.listings IS NULL)) OR (EXISTS ( SELECT 1
           FROM jsonb_array_elements((f.authorizations)::jsonb) period(value)
          WHERE (((( SELECT to_char((c.data_date)::timestamp with time zone, 'YYYY-MM-DD'::text) AS to_char
                   FROM (public.batch_summaries b
                     JOIN public.source_records c ON ((c.record_id = b.batch_id)))
                  WHERE ((b.source_id = s.source_id) AND b.is_current)) >= COALESCE((period.value ->> 'from'::text), '0001-01-01'::text)) AND (( SELECT to_char((c.data_date)::timestamp with time zone, 'YYYY-MM-DD'::text) AS to_char
                   FROM (public.batch_summaries b
                     JOIN public.source_records c ON ((c.record_id = b.batch_id)))
                  WHERE ((b.source_id = s.source_id) AND b.is_current)) <= COALESCE((period.value ->> 'to'::text), '9999-12-31'::text))) AND ((period.value ->> 'doubt'::text) IS NULL)))) OR (EXISTS ( SELECT 1
           FROM jsonb_array_elements((f.listings)::jsonb) period(value)
          WHERE (( SELECT to_char((c.data_date)::timestamp with time zone, 'YYYY-MM-DD'::text) AS to_char
                   FROM (public.batch_summaries b
                     JOIN public.source_records c ON ((c.record_id = b.batch_id)))
                  WHERE ((b.source_id = s.source_id) AND b.is_current)) <= COALESCE((period.value ->> 'to'::text), '9999-12-31'::text)))))) AS in_force,
    o.name_key
   FROM ((public.report_fields o
     JOIN public.report_fields f ON (((f.report_id = o.report_id) OR ((f.call_sign = o.call_sign) AND (f.name_key = o.name_key) AND (f.flag = o.flag) AND (f.vessel_key_hash <> o.vessel_key_hash)))))
     LEFT JOIN public.original_sources_vessels s ON ((s.source_id = (f.report_id / 1000000000))))
  WHERE ((( SELECT q.vessel_id
           FROM public.report_spans q
          WHERE ((q.report_id = o.report_id) AND (q.until IS NULL))) IS NOT NULL) AND
        CASE
            WHEN ((f.report_id = o.report_id) OR ((f.imo IS NULL) AND (( SELECT q.vessel_id
               FROM public.report_spans q
              WHERE ((q.report_id = f.report_id) AND (q.until IS NULL))) IS NOT NULL))) THEN (
            CASE
                WHEN (f.imo IS NOT NULL) THEN f.vessel_key_hash
                ELSE COALESCE(( SELECT
                        CASE
                            WHEN (min(x.imo) = max(x.imo)) THEN min(x.vessel_key_hash)
                            ELSE NULL::text
                        END AS "case"
                   FROM public.report_fields x
                  WHERE ((x.call_sign = f.call_sign) AND (x.name_key = f.name_key) AND (x.flag = f.flag) AND (x.imo IS NOT NULL) AND (( SELECT q.vessel_id
                           FROM public.report_spans q
                          WHERE ((q.report_id = x.report_id) AND (q.until IS NULL))) IS NOT NULL))), f.vessel_key_hash)
            END = o.vessel_key_hash)
            ELSE NULL::boolean
        END);
CREATE TABLE public.reports (
    report_id bigint NOT NULL,
    layout_id integer NOT NULL,
    record_id integer NOT NULL,
    row_number integer NOT NULL,
    data_hash text NOT NULL COLLATE pg_catalog."C",
    cells text NOT NULL COLLATE pg_catalog."C",
    lineage_id integer
);
CREATE TABLE public.source_layouts (
    layout_id integer NOT NULL,
    source_id integer NOT NULL,
    headers json NOT NULL,
    date_order text COLLATE pg_catalog."C",
    decimal_mark text NOT NULL COLLATE pg_catalog."C",
    bindings json NOT NULL,
    unsupplied json NOT NULL
);
CREATE VIEW public.intelligence_reports AS
 SELECT r.report_id,
    y.source_id,
    COALESCE(seen.record_id, r.record_id) AS import_batch_id,
    COALESCE(r.lineage_id, came.lineage_id) AS lineage_id,
    r.row_number,
    p.vessel_id,
    jsonb_object(ARRAY( SELECT json_array_elements_text(y.headers) AS json_array_elements_text), ARRAY( SELECT json_array_elements_text((r.cells)::json) AS json_array_elements_text)) AS raw_vessel_data,
    r.data_hash,
    f.vessel_key_hash,
    began.data_date AS valid_from,
    ended.data_date AS valid_to,
    ((p.report_id IS NULL) OR (p.until IS NOT NULL)) AS is_archived,
    p.successor_id AS superseded_by_report_id,
    (f.report_id IS NULL) AS is_rejected
   FROM (((((((public.reports r
     JOIN public.source_layouts y ON ((y.layout_id = r.layout_id)))
     LEFT JOIN public.source_records came ON ((came.record_id = r.record_id)))
     LEFT JOIN public.report_fields f ON ((f.report_id = r.report_id)))
     LEFT JOIN public.report_spans p ON (((p.report_id = r.report_id) AND (p.since = ( SELECT max(x.since) AS max
           FROM public.report_spans x
          WHERE (x.report_id = r.report_id))))))
     LEFT JOIN public.source_records seen ON (((seen.source_id = y.source_id) AND (seen.moment = ( SELECT min(x.since) AS min
           FROM public.report_spans x
          WHERE (x.report_id = r.report_id))))))
     LEFT JOIN public.source_records began ON (((began.source_id = y.source_id) AND (began.moment = p.since))))
     LEFT JOIN public.source_records ended ON (((ended.source_id = y.source_id) AND (ended.moment = p.until))));
CREATE VIEW public.current_intelligence_reports AS
 SELECT intelligence_reports.report_id,
    intelligence_reports.source_id,
    intelligence_reports.import_batch_id,
    intelligence_reports.lineage_id,
    intelligence_reports.row_number,
    intelligence_reports.vessel_id,
    intelligence_reports.raw_vessel_data,
    intelligence_reports.data_hash,
    intelligence_reports.vessel_key_hash,
    intelligence_reports.valid_from,
    intelligence_reports.valid_to,
    intelligence_reports.is_archived,
    intelligence_reports.superseded_by_report_id,
    intelligence_reports.is_rejected
   FROM public.intelligence_reports
  WHERE (NOT intelligence_reports.is_archived);
CREATE TABLE public.data_lineage (
    lineage_id integer NOT NULL,
    source_id integer NOT NULL,
    source_file_hash text NOT NULL COLLATE pg_catalog."C",
    file_name text NOT NULL COLLATE pg_catalog."C",
    file_size bigint NOT NULL,
    origin text NOT NULL COLLATE pg_catalog."C",
    plugin text NOT NULL COLLATE pg_catalog."C",
    plugin_version text NOT NULL COLLATE pg_catalog."C",
    received_at timestamp with time zone NOT NULL,
    part text COLLATE pg_catalog."C",
    part_of integer
);
CREATE SEQUENCE public.data_lineage_lineage_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.data_lineage_lineage_id_seq OWNED BY public.data_lineage.lineage_id;
CREATE TABLE public.download_tags (
    source text NOT NULL COLLATE pg_catalog."C",
    url_hash text NOT NULL COLLATE pg_catalog."C",
    etag text COLLATE pg_catalog."C",
    last_modified text COLLATE pg_catalog."C",
    file_hash text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.ebisu_schema_version (
    version_num character varying(32) NOT NULL
);
CREATE VIEW public.entity_history AS
 SELECT s.source_id,
    s.name AS source,
    s.category,
    s.origin,
    s.entity AS entity_type,
    p.vessel_id AS entity_id,
    f.report_id,
    f.identifier,
    p.since,
    p.until,
    began.data_date AS valid_from,
    ended.data_date AS valid_to,
    (p.until IS NULL) AS is_current,
    l.file_name,
    r.row_number,
    f.name,
    (f.extras)::jsonb AS fields
   FROM ((((((((public.original_sources_vessels own
     JOIN public.report_fields f ON (((f.report_id >= ((own.source_id)::bigint * 1000000000)) AND (f.report_id < (((own.source_id + 1))::bigint * 1000000000)))))
     JOIN public.report_spans p ON ((p.report_id = f.report_id)))
     LEFT JOIN public.original_sources_vessels s ON ((s.source_id = (f.report_id / 1000000000))))
     LEFT JOIN public.source_records began ON (((began.source_id = (f.report_id / 1000000000)) AND (began.moment = p.since))))
     LEFT JOIN public.source_records ended ON (((ended.source_id = (f.report_id / 1000000000)) AND (ended.moment = p.until))))
     LEFT JOIN public.reports r ON ((r.report_id = f.report_id)))
     LEFT JOIN public.source_records came ON ((came.record_id = r.record_id)))
     LEFT JOIN public.data_lineage l ON ((l.lineage_id = COALESCE(r.lineage_id, came.lineage_id))))
  WHERE (own.entity <> 'vessel'::text);
CREATE TABLE public.findings (
    name text NOT NULL COLLATE pg_catalog."C",
    content bytea NOT NULL
);
CREATE TABLE public.hull_evidence (
    vessel_id bigint NOT NULL,
    other_vessel_id bigint NOT NULL,
    score double precision NOT NULL,
    reasons text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.hull_members (
    vessel_id bigint NOT NULL,
    imo text NOT NULL COLLATE pg_catalog."C",
    hull_id text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.vessel_changes (
    change_id bigint NOT NULL,
    retraction_id bigint,
    batch_id integer NOT NULL,
    vessel_id bigint NOT NULL,
    change_type text NOT NULL COLLATE pg_catalog."C",
    changed_fields text NOT NULL COLLATE pg_catalog."C",
    previous_report_id bigint,
    current_report_id bigint,
    related_vessel_id bigint,
    is_returning boolean NOT NULL,
    is_weak boolean NOT NULL,
    risk_score double precision NOT NULL,
    risk_reasons text NOT NULL COLLATE pg_catalog."C"
);
CREATE VIEW public.intelligence_change_log AS
 SELECT c.change_id,
    r.source_id,
    s.name AS source,
    r.data_date AS as_of,
    r.moment,
    c.batch_id AS current_batch_id,
    b.previous_batch_id,
    c.vessel_id,
    f.identifier AS vessel_identifier,
    f.name,
    f.imo,
    f.flag,
    c.change_type,
    (c.changed_fields)::jsonb AS changed_fields,
        CASE
            WHEN (c.change_type <> 'NEW'::text) THEN ( SELECT jsonb_object(ARRAY( SELECT json_array_elements_text(y.headers) AS json_array_elements_text), ARRAY( SELECT json_array_elements_text((x.cells)::json) AS json_array_elements_text)) AS jsonb_object
               FROM (public.reports x
                 JOIN public.source_layouts y ON ((y.layout_id = x.layout_id)))
              WHERE (x.report_id = c.previous_report_id))
            ELSE NULL::jsonb
        END AS previous_data,
    ( SELECT jsonb_object(ARRAY( SELECT json_array_elements_text(y.headers) AS json_array_elements_text), ARRAY( SELECT json_array_elements_text((x.cells)::json) AS json_array_elements_text)) AS jsonb_object
           FROM (public.reports x
             JOIN public.source_layouts y ON ((y.layout_id = x.layout_id)))
          WHERE (x.report_id = c.current_report_id)) AS current_data,
    c.previous_report_id,
    c.current_report_id,
    c.related_vessel_id,
    c.is_returning,
    c.is_weak,
    c.risk_score,
    (c.risk_reasons)::jsonb AS risk_reasons,
    s.entity AS entity_type
   FROM ((((public.vessel_changes c
     JOIN public.source_records r ON ((r.record_id = c.batch_id)))
     JOIN public.original_sources_vessels s ON ((s.source_id = r.source_id)))
     LEFT JOIN public.batch_summaries b ON ((b.batch_id = c.batch_id)))
     LEFT JOIN public.report_fields f ON ((f.report_id = COALESCE(c.current_report_id, c.previous_report_id))))
  WHERE (c.retraction_id IS NULL);
CREATE VIEW public.intelligence_import_batches AS
 SELECT r.record_id AS batch_id,
    r.source_id,
    s.name AS rfmo_shortname,
    l.received_at AS import_date,
    r.data_date,
    r.moment,
    r.label,
    b.previous_batch_id,
    r.lineage_id,
    l.file_name,
    r.file_hash,
    r.rows_read AS raw_records_count,
    (b.reports - b.rejected) AS intelligence_extracted_count,
    b.rejected AS rejected_count,
    r.not_vessels AS not_vessels_count,
    b.vessels AS vessel_count,
    b.new AS new_count,
    b.updated AS updated_count,
    b.removed AS removed_count,
    b.unchanged AS unchanged_count,
    b.raw_changed AS raw_changed_count,
    b.high_risk AS high_risk_count,
    b.problems AS problem_count,
    b.completeness,
    (b.notices)::jsonb AS notices,
    (NOT r.is_partial) AS is_full_refresh,
    r.is_partial AS is_incremental,
    COALESCE(b.is_current, false) AS is_current,
    (r.withdrawn_at IS NOT NULL) AS is_withdrawn,
    s.entity AS entity_type
   FROM (((public.source_records r
     JOIN public.original_sources_vessels s ON ((s.source_id = r.source_id)))
     JOIN public.data_lineage l ON ((l.lineage_id = r.lineage_id)))
     LEFT JOIN public.batch_summaries b ON ((b.batch_id = r.record_id)))
  WHERE ((b.batch_id IS NOT NULL) OR (r.withdrawn_at IS NOT NULL));
CREATE TABLE public.last_runs (
    source text NOT NULL COLLATE pg_catalog."C",
    started_at timestamp with time zone,
    finished_at timestamp with time zone NOT NULL,
    failures integer NOT NULL,
    fault text COLLATE pg_catalog."C",
    resume_at timestamp with time zone,
    alerted json NOT NULL,
    awaits_file boolean
);
CREATE SEQUENCE public.original_sources_vessels_source_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.original_sources_vessels_source_id_seq OWNED BY public.original_sources_vessels.source_id;
CREATE TABLE public.packed_spans (
    first_span bigint NOT NULL,
    frame bytea NOT NULL
);
CREATE TABLE public.record_members (
    record_id integer NOT NULL,
    report_ids bytea NOT NULL
);
CREATE TABLE public.report_former_names (
    report_id bigint NOT NULL,
    name_key text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.report_keys (
    first_report_id bigint NOT NULL,
    frame bytea NOT NULL
);
CREATE TABLE public.report_parties (
    report_id bigint NOT NULL,
    role text NOT NULL COLLATE pg_catalog."C",
    party_key text NOT NULL COLLATE pg_catalog."C",
    party text NOT NULL COLLATE pg_catalog."C",
    is_common boolean NOT NULL
);
CREATE TABLE public.retired_vessel_ids (
    vessel_id bigint NOT NULL,
    report_id bigint NOT NULL,
    alias_of bigint
);
CREATE TABLE public.run_attempts (
    attempt_id integer NOT NULL,
    source text NOT NULL COLLATE pg_catalog."C",
    attempted_at timestamp with time zone NOT NULL,
    status text NOT NULL COLLATE pg_catalog."C",
    file_name text COLLATE pg_catalog."C",
    batch_id integer,
    message text NOT NULL COLLATE pg_catalog."C"
);
CREATE SEQUENCE public.run_attempts_attempt_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.run_attempts_attempt_id_seq OWNED BY public.run_attempts.attempt_id;
CREATE VIEW public.source_data_versions AS
 SELECT r.source_id,
    r.record_id AS version_id,
    COALESCE(r.label, to_char((r.data_date)::timestamp with time zone, 'YYYY-MM-DD'::text)) AS version_identifier,
    r.data_date AS version_date,
    r.date_basis,
    r.file_hash,
    r.lineage_id,
    (r.rows_read - r.not_vessels) AS record_count,
    COALESCE(b.is_current, false) AS is_current,
    ((b.batch_id IS NULL) AND (r.withdrawn_at IS NULL)) AS is_repeat,
    (r.withdrawn_at IS NOT NULL) AS is_withdrawn
   FROM (public.source_records r
     LEFT JOIN public.batch_summaries b ON ((b.batch_id = r.record_id)));
CREATE TABLE public.source_files (
    source_id integer NOT NULL,
    file_hash text NOT NULL COLLATE pg_catalog."C",
    content bytea
);
CREATE SEQUENCE public.source_layouts_layout_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.source_layouts_layout_id_seq OWNED BY public.source_layouts.layout_id;
CREATE VIEW public.source_overlap_analysis AS
 WITH reported AS (
         SELECT DISTINCT current_identities.vessel_key_hash,
            current_identities.source
           FROM public.current_identities
        )
 SELECT a.source AS source_1,
    b.source AS source_2,
    count(*) AS shared_vessels
   FROM (reported a
     JOIN reported b ON (((b.vessel_key_hash = a.vessel_key_hash) AND (a.source < b.source))))
  GROUP BY a.source, b.source;
CREATE SEQUENCE public.source_records_record_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.source_records_record_id_seq OWNED BY public.source_records.record_id;
CREATE VIEW public.vessel_history AS
 SELECT s.source_id,
    s.name AS source,
    s.category,
    s.origin,
    p.vessel_id,
    f.report_id,
    f.identifier,
    p.since,
    p.until,
    began.data_date AS valid_from,
    ended.data_date AS valid_to,
    (p.until IS NULL) AS is_current,
    ((p.until IS NULL) AND (
        CASE
            WHEN (f.status IS NOT NULL) THEN (f.status <> 'withdrawn'::text)
            WHEN (( SELECT unread.value
               FROM public.report_problems unread
              WHERE ((unread.report_id = f.report_id) AND (unread.field = 'status'::text))) IS NULL) THEN true
            ELSE (( SELECT own.category
               FROM public.original_sources_vessels own
              WHERE (own.source_id = (f.report_id / 1000000000))) = 'BADDIE'::text)
        END AND (((f.authorizations IS NULL) AND (f.listings IS NULL)) OR (EXISTS ( SELECT 1
           FROM jsonb_array_elements((f.authorizations)::jsonb) period(value)
          WHERE (((( SELECT to_char((c.data_date)::timestamp with time zone, 'YYYY-MM-DD'::text) AS to_char
                   FROM (public.batch_summaries b
                     JOIN public.source_records c ON ((c.record_id = b.batch_id)))
                  WHERE ((b.source_id = s.source_id) AND b.is_current)) >= COALESCE((period.value ->> 'from'::text), '0001-01-01'::text)) AND (( SELECT to_char((c.data_date)::timestamp with time zone, 'YYYY-MM-DD'::text) AS to_char
                   FROM (public.batch_summaries b
                     JOIN public.source_records c ON ((c.record_id = b.batch_id)))
                  WHERE ((b.source_id = s.source_id) AND b.is_current)) <= COALESCE((period.value ->> 'to'::text), '9999-12-31'::text))) AND ((period.value ->> 'doubt'::text) IS NULL)))) OR (EXISTS ( SELECT 1
           FROM jsonb_array_elements((f.listings)::jsonb) period(value)
          WHERE (( SELECT to_char((c.data_date)::timestamp with time zone, 'YYYY-MM-DD'::text) AS to_char
                   FROM (public.batch_summaries b
                     JOIN public.source_records c ON ((c.record_id = b.batch_id)))
                  WHERE ((b.source_id = s.source_id) AND b.is_current)) <= COALESCE((period.value ->> 'to'::text), '9999-12-31'::text))))))) AS in_force,
    l.file_name,
    r.row_number,
    r.layout_id,
    f.registry_id,
    f.name,
    f.imo,
    f.flag,
    f.call_sign,
    f.mmsi,
    f.registration,
    f.external_marking,
    f.port,
    f.vessel_type,
    f.gear,
    f.length_m,
    f.gross_tonnage,
    f.engine_power_kw,
    f.year_built,
    f.owner,
    f.operator,
    (f.previous_names)::jsonb AS previous_names,
    (f.previous_flags)::jsonb AS previous_flags,
    f.status,
    (f.authorizations)::jsonb AS authorizations,
    (f.listings)::jsonb AS listings,
    (f.extras)::jsonb AS extras,
    (f.schemes)::jsonb AS schemes,
    (f.units)::jsonb AS units,
    f.data_completeness_score,
    f.vessel_key_hash,
    f.name_key,
    f.owner_key,
    m.hull_id
   FROM ((((((((public.report_fields f
     JOIN public.report_spans p ON ((p.report_id = f.report_id)))
     JOIN public.hull_members m ON (((m.vessel_id = p.vessel_id) AND (m.imo = COALESCE(f.imo, ''::text)))))
     LEFT JOIN public.original_sources_vessels s ON ((s.source_id = (f.report_id / 1000000000))))
     LEFT JOIN public.source_records began ON (((began.source_id = (f.report_id / 1000000000)) AND (began.moment = p.since))))
     LEFT JOIN public.source_records ended ON (((ended.source_id = (f.report_id / 1000000000)) AND (ended.moment = p.until))))
     LEFT JOIN public.reports r ON ((r.report_id = f.report_id)))
     LEFT JOIN public.source_records came ON ((came.record_id = r.record_id)))
     LEFT JOIN public.data_lineage l ON ((l.lineage_id = COALESCE(r.lineage_id, came.lineage_id))))
  WHERE (NOT ((f.report_id / 1000000000) IN ( SELECT original_sources_vessels.source_id
           FROM public.original_sources_vessels
          WHERE (original_sources_vessels.entity <> 'vessel'::text))));
CREATE VIEW public.vessel_id_mappings AS
 SELECT DISTINCT (f.report_id / 1000000000) AS source_id,
    (s.entity COLLATE "default") AS entity_type,
    f.identifier AS external_id,
    p.vessel_id
   FROM ((public.report_fields f
     JOIN public.report_spans p ON ((p.report_id = f.report_id)))
     LEFT JOIN public.original_sources_vessels s ON ((s.source_id = (f.report_id / 1000000000))));
CREATE VIEW public.vessel_identity_confirmations AS
 SELECT current_identities.vessel_key_hash,
    current_identities.imo,
    min(current_identities.name) AS vessel_name,
    current_identities.flag,
    count(DISTINCT current_identities.origin) AS confirmation_count,
    count(DISTINCT
        CASE
            WHEN current_identities.in_force THEN current_identities.origin
            ELSE NULL::text
        END) AS in_force_count,
    jsonb_agg(DISTINCT current_identities.source_id) AS confirming_sources,
    jsonb_agg(DISTINCT current_identities.source) AS confirming_source_names,
    ((
        CASE
            WHEN (count(DISTINCT current_identities.origin) < 10) THEN count(DISTINCT current_identities.origin)
            ELSE (10)::bigint
        END)::double precision / (10)::double precision) AS confidence_score,
    current_identities.name_key
   FROM public.current_identities
  GROUP BY current_identities.vessel_key_hash, current_identities.imo, current_identities.name_key, current_identities.flag;
CREATE VIEW public.vessel_intelligence AS
 SELECT f.report_id,
    (f.report_id / 1000000000) AS source_id,
    f.registry_id,
    f.name,
    f.imo,
    f.flag,
    f.call_sign,
    f.mmsi,
    f.registration,
    f.external_marking,
    f.port,
    f.vessel_type,
    f.gear,
    f.length_m,
    f.gross_tonnage,
    f.engine_power_kw,
    f.year_built,
    f.owner,
    f.operator,
    (f.previous_names)::jsonb AS previous_names,
    (f.previous_flags)::jsonb AS previous_flags,
    f.status,
    (f.authorizations)::jsonb AS authorizations,
    (f.listings)::jsonb AS listings,
    (f.extras)::jsonb AS extras,
    (f.schemes)::jsonb AS schemes,
    (f.units)::jsonb AS units,
    f.data_completeness_score,
    f.vessel_key_hash,
    f.name_key,
    f.owner_key
   FROM public.report_fields f
  WHERE (NOT ((f.report_id / 1000000000) IN ( SELECT original_sources_vessels.source_id
           FROM public.original_sources_vessels
          WHERE (original_sources_vessels.entity <> 'vessel'::text))));
CREATE VIEW public.vessel_parties AS
 SELECT y.party,
    y.party_key,
    y.is_common,
    y.role,
    m.hull_id,
    p.vessel_id,
    f.report_id,
    f.name,
    f.imo,
    f.flag,
    s.name AS source,
    s.category,
    p.since,
    p.until,
    began.data_date AS valid_from,
    ended.data_date AS valid_to,
    (p.until IS NULL) AS is_current,
    ((p.until IS NULL) AND (
        CASE
            WHEN (f.status IS NOT NULL) THEN (f.status <> 'withdrawn'::text)
            WHEN (( SELECT unread.value
               FROM public.report_problems unread
              WHERE ((unread.report_id = f.report_id) AND (unread.field = 'status'::text))) IS NULL) THEN true
            ELSE (( SELECT own.category
               FROM public.original_sources_vessels own
              WHERE (own.source_id = (f.report_id / 1000000000))) = 'BADDIE'::text)
        END AND (((f.authorizations IS NULL) AND (f.listings IS NULL)) OR (EXISTS ( SELECT 1
           FROM jsonb_array_elements((f.authorizations)::jsonb) period(value)
          WHERE (((( SELECT to_char((c.data_date)::timestamp with time zone, 'YYYY-MM-DD'::text) AS to_char
                   FROM (public.batch_summaries b
                     JOIN public.source_records c ON ((c.record_id = b.batch_id)))
                  WHERE ((b.source_id = s.source_id) AND b.is_current)) >= COALESCE((period.value ->> 'from'::text), '0001-01-01'::text)) AND (( SELECT to_char((c.data_date)::timestamp with time zone, 'YYYY-MM-DD'::text) AS to_char
                   FROM (public.batch_summaries b
                     JOIN public.source_records c ON ((c.record_id = b.batch_id)))
                  WHERE ((b.source_id = s.source_id) AND b.is_current)) <= COALESCE((period.value ->> 'to'::text), '9999-12-31'::text))) AND ((period.value ->> 'doubt'::text) IS NULL)))) OR (EXISTS ( SELECT 1
           FROM jsonb_array_elements((f.listings)::jsonb) period(value)
          WHERE (( SELECT to_char((c.data_date)::timestamp with time zone, 'YYYY-MM-DD'::text) AS to_char
                   FROM (public.batch_summaries b
                     JOIN public.source_records c ON ((c.record_id = b.batch_id)))
                  WHERE ((b.source_id = s.source_id) AND b.is_current)) <= COALESCE((period.value ->> 'to'::text), '9999-12-31'::text))))))) AS in_force,
    l.file_name,
    r.row_number
   FROM (((((((((public.report_parties y
     JOIN public.report_fields f ON ((f.report_id = y.report_id)))
     JOIN public.report_spans p ON ((p.report_id = f.report_id)))
     JOIN public.hull_members m ON (((m.vessel_id = p.vessel_id) AND (m.imo = COALESCE(f.imo, ''::text)))))
     LEFT JOIN public.original_sources_vessels s ON ((s.source_id = (f.report_id / 1000000000))))
     LEFT JOIN public.source_records began ON (((began.source_id = (f.report_id / 1000000000)) AND (began.moment = p.since))))
     LEFT JOIN public.source_records ended ON (((ended.source_id = (f.report_id / 1000000000)) AND (ended.moment = p.until))))
     LEFT JOIN public.reports r ON ((r.report_id = f.report_id)))
     LEFT JOIN public.source_records came ON ((came.record_id = r.record_id)))
     LEFT JOIN public.data_lineage l ON ((l.lineage_id = COALESCE(r.lineage_id, came.lineage_id))))
  WHERE (NOT ((f.report_id / 1000000000) IN ( SELECT original_sources_vessels.source_id
           FROM public.original_sources_vessels
          WHERE (original_sources_vessels.entity <> 'vessel'::text))));
ALTER TABLE ONLY public.alerts ALTER COLUMN alert_id SET DEFAULT nextval('public.alerts_alert_id_seq'::regclass);
ALTER TABLE ONLY public.analyst_notes ALTER COLUMN note_id SET DEFAULT nextval('public.analyst_notes_note_id_seq'::regclass);
ALTER TABLE ONLY public.analyst_party_watches ALTER COLUMN watch_id SET DEFAULT nextval('public.analyst_party_watches_watch_id_seq'::regclass);
ALTER TABLE ONLY public.analyst_rulings ALTER COLUMN ruling_id SET DEFAULT nextval('public.analyst_rulings_ruling_id_seq'::regclass);
ALTER TABLE ONLY public.analyst_tags ALTER COLUMN tag_id SET DEFAULT nextval('public.analyst_tags_tag_id_seq'::regclass);
ALTER TABLE ONLY public.analyst_watches ALTER COLUMN watch_id SET DEFAULT nextval('public.analyst_watches_watch_id_seq'::regclass);
ALTER TABLE ONLY public.data_lineage ALTER COLUMN lineage_id SET DEFAULT nextval('public.data_lineage_lineage_id_seq'::regclass);
ALTER TABLE ONLY public.original_sources_vessels ALTER COLUMN source_id SET DEFAULT nextval('public.original_sources_vessels_source_id_seq'::regclass);
ALTER TABLE ONLY public.run_attempts ALTER COLUMN attempt_id SET DEFAULT nextval('public.run_attempts_attempt_id_seq'::regclass);
ALTER TABLE ONLY public.source_layouts ALTER COLUMN layout_id SET DEFAULT nextval('public.source_layouts_layout_id_seq'::regclass);
ALTER TABLE ONLY public.source_records ALTER COLUMN record_id SET DEFAULT nextval('public.source_records_record_id_seq'::regclass);
INSERT INTO public.analyst_notes VALUES (1, '1000007', NULL, 'Seen in port', '2027-01-02 16:22:07.286561+00');
INSERT INTO public.analyst_rulings VALUES (1, '2000000003', '2000000004', false, NULL, '2027-01-02 16:22:07.328405+00');
INSERT INTO public.analyst_tags VALUES (1, '1000007', NULL, 'checked', '2027-01-02 16:22:07.291487+00');
INSERT INTO public.analyst_watches VALUES (1, '1000021', NULL, NULL, '2027-01-02 16:22:07.29632+00');
INSERT INTO public.batch_summaries VALUES (1, 1, NULL, false, 4, 0, 4, 4, 0, 0, 0, 0, 0, 0, 0.6, '[]');
INSERT INTO public.batch_summaries VALUES (3, 1, 1, false, 3, 0, 3, 0, 1, 1, 2, 0, 1, 0, 0.6, '[]');
INSERT INTO public.batch_summaries VALUES (2, 1, 3, true, 4, 0, 4, 1, 0, 0, 3, 0, 0, 1, 0.575, '[]');
INSERT INTO public.batch_summaries VALUES (4, 2, NULL, true, 4, 0, 4, 4, 0, 0, 0, 0, 0, 0, 0.6, '[]');
INSERT INTO public.data_lineage VALUES (1, 1, '0c7186ad60e9786afb3b4c77e84ebd0392858ff8566e81c01a0bb817769dc443', 'file-0.csv', 329, '/data/file-0.csv', 'table', '0.1.1', '2027-01-02 16:22:06.593029+00', NULL, NULL);
INSERT INTO public.data_lineage VALUES (2, 1, '476d066f713b11bce53f370b13906d685837180455d748bf2c36ffc184b9d52f', 'file-1.csv', 329, '/data/file-1.csv', 'table', '0.1.1', '2027-01-02 16:22:06.694535+00', NULL, NULL);
INSERT INTO public.data_lineage VALUES (3, 1, 'ba67dd156b01fa641c0d0acb1fedab329ce94846dca0c53c4411499af5ddcee6', 'file-2.csv', 264, '/data/file-2.csv', 'table', '0.1.1', '2027-01-02 16:22:06.820661+00', NULL, NULL);
INSERT INTO public.data_lineage VALUES (4, 2, '0c7186ad60e9786afb3b4c77e84ebd0392858ff8566e81c01a0bb817769dc443', 'file-3.csv', 329, '/data/file-3.csv', 'table', '0.1.1', '2027-01-02 16:22:06.962903+00', NULL, NULL);
INSERT INTO public.data_lineage VALUES (5, 2, 'ba67dd156b01fa641c0d0acb1fedab329ce94846dca0c53c4411499af5ddcee6', 'file-4.csv', 264, '/data/file-4.csv', 'table', '0.1.1', '2027-01-02 16:22:07.063564+00', NULL, NULL);
INSERT INTO public.ebisu_schema_version VALUES ('0002');
INSERT INTO public.hull_members VALUES (1000000001, '1000007', '1000007');
INSERT INTO public.hull_members VALUES (1000000002, '1000019', '1000019');
INSERT INTO public.hull_members VALUES (1000000003, '1000021', '1000021');
INSERT INTO public.hull_members VALUES (1000000004, '1000033', '1000033');
INSERT INTO public.hull_members VALUES (1000000005, '', '1000000005');
INSERT INTO public.hull_members VALUES (2000000001, '1000007', '1000007');
INSERT INTO public.hull_members VALUES (2000000002, '1000019', '1000019');
INSERT INTO public.hull_members VALUES (2000000003, '1000021', '1000021');
INSERT INTO public.hull_members VALUES (2000000004, '1000033', '1000033');
INSERT INTO public.original_sources_vessels VALUES (1, 'a', 'RFMO', '', 'a', 'table', '70ccda05120d023af57011a831f355706ace509aeb1c79463eb1038cca3615af', 5, NULL, 'vessel', NULL);
INSERT INTO public.original_sources_vessels VALUES (2, 'b', 'RFMO', '', 'b', 'table', '70ccda05120d023af57011a831f355706ace509aeb1c79463eb1038cca3615af', 4, NULL, 'vessel', NULL);
INSERT INTO public.packed_spans VALUES (1000000001, '\x5041523115041560154e4c150c1500000028b52ffd2030f50000a001ca9a3b000000000203040506ca9a3b0000000004040440c001b622071500151615282c150c151015061506000028b52ffd200b590000020000000c01030388c602150419350006101918097265706f72745f6964150c160c16b20116b201267026080015041550154a4c150a1500000028b52ffd2028e500009801ca9a3b0000000002030405ca9a3b0000000003040440c05d39021500151615282c150c151015061506000028b52ffd200b590000020000000c0103038806021504193500061019180976657373656c5f6964150c160c16a20116ae0126e20226fe01001504153015424c15061500000028b52ffd2018c1000041a713d86a120000418809de6a1200004169ffe36a1200001500151415262c150c151015061506000028b52ffd200a510000020000000c01020300091504193500061019180573696e6365150c160c16800116a40126d00426f403001504151015224c15021500000028b52ffd2008410000418809de6a1200001500151015222c150c151015061506000028b52ffd2008410000020000000303000315041935000610191805756e74696c150c160c165c16800126940626d805001504151015224c15021500000028b52ffd200841000005ca9a3b000000001500151015222c150c151015061506000028b52ffd200841000002000000030100031504193500061019180c737563636573736f725f6964150c160c165c16800126d20726960700191c1670154a16000000191c16e202154a16000000191c16d004154816000000191c169406154416000000191c16d2071544160000001502196c4804726f6f74150a001504250218097265706f72745f69640015042502180976657373656c5f69640015042502180573696e636500150425021805756e74696c0015042502180c737563636573736f725f696400160c191c195c26a2021c150419350006101918097265706f72745f6964150c160c16b20116b201267026080016e2081514002690041c1504193500061019180976657373656c5f6964150c160c16a20116ae0126e20226fe010016f60815160026f4051c1504193500061019180573696e6365150c160c16800116a40126d00426f40300168c091516002694071c15041935000610191805756e74696c150c160c165c16800126940626d8050016a20915160026d2081c1504193500061019180c737563636573736f725f6964150c160c165c16800126d2072696070016b809151600168c05160c2608168406140000191c180c4152524f573a736368656d6118d8032f2f2f2f2f316f42414141454141414138762f2f2f78514141414145414145414141414b414173414341414b414151412b502f2f2f77774141414149414167414141414541415541414144674141414171414141414851414141424141414141424141414143442f2f2f386741414141454141414141674141414142416741414141414141426a2f2f2f39414141414141514141414177414141427a64574e6a5a584e7a62334a66615751414141414157502f2f2f79414141414151414141414341414141414543414141414141414155502f2f2f3041414141414241414141425141414148567564476c734141414169502f2f2f79414141414151414141414341414141414543414141414141414167502f2f2f30414141414142414141414251414141484e70626d4e6c4141414175502f2f2f79414141414151414141414341414141414543414141414141414173502f2f2f30414141414142414141414351414141485a6c63334e6c624639705a414141414f7a2f2f2f38344141414149414141414267414141414241674141454141534141514145414152414167414141414d41414141414144302f2f2f2f51414141414145414141414941416b414241414941416b41414142795a584276636e52666157514100184e506f6c6172732028707974686f6e292076657273696f6e20322e322e3020286275696c64203038623238313463653633383663306566653066656135313239313233353366343261386237623629195c1c00001c00001c00001c00001c0000009603000050415231');
INSERT INTO public.packed_spans VALUES (2000000001, '\x504152311504154015464c15081500000028b52ffd2020d50000900194357700000000020304943577000000000200208b65e5081500151415262c1508151015061506000028b52ffd200a5100000200000008010203e400150419350006101918097265706f72745f6964150c160816900116a80126682608001504154015464c15081500000028b52ffd2020d50000900194357700000000020304943577000000000200208b65e5081500151415262c1508151015061506000028b52ffd200a5100000200000008010203e4001504193500061019180976657373656c5f6964150c160816900116a80126d40226f401001504151015224c15021500000028b52ffd200841000081e922d86a1200001500151015222c1508151015061506000028b52ffd200841000002000000080100031504193500061019180573696e6365150c1608165c16800126a00426e403001504150015124c15001500000028b52ffd20000100001500150e15202c1508151015061506000028b52ffd20073900000200000003000015041935000610191805756e74696c150c1608164a166e26ce0526a205001504150015124c15001500000028b52ffd20000100001500150e15202c1508151015061506000028b52ffd2007390000020000000300001504193500061019180c737563636573736f725f6964150c1608164a166e26f80626cc0600191c1668154816000000191c16d402154816000000191c16a004154416000000191c16ce05154216000000191c16f8061542160000001502196c4804726f6f74150a001504250218097265706f72745f69640015042502180976657373656c5f69640015042502180573696e636500150425021805756e74696c0015042502180c737563636573736f725f6964001608191c195c2690021c150419350006101918097265706f72745f6964150c160816900116a801266826080016840815140026fc031c1504193500061019180976657373656c5f6964150c160816900116a80126d40226f4010016980815160026a0051c1504193500061019180573696e6365150c1608165c16800126a00426e4030016ae0815160026bc061c15041935000610191805756e74696c150c1608164a166e26ce0526a2050016c40815160026e6071c1504193500061019180c737563636573736f725f6964150c1608164a166e26f80626cc060016da081516001690041608260816ac05140000191c180c4152524f573a736368656d6118d8032f2f2f2f2f316f42414141454141414138762f2f2f78514141414145414145414141414b414173414341414b414151412b502f2f2f77774141414149414167414141414541415541414144674141414171414141414851414141424141414141424141414143442f2f2f386741414141454141414141674141414142416741414141414141426a2f2f2f39414141414141514141414177414141427a64574e6a5a584e7a62334a66615751414141414157502f2f2f79414141414151414141414341414141414543414141414141414155502f2f2f3041414141414241414141425141414148567564476c734141414169502f2f2f79414141414151414141414341414141414543414141414141414167502f2f2f30414141414142414141414251414141484e70626d4e6c4141414175502f2f2f79414141414151414141414341414141414543414141414141414173502f2f2f30414141414142414141414351414141485a6c63334e6c624639705a414141414f7a2f2f2f38344141414149414141414267414141414241674141454141534141514145414152414167414141414d41414141414144302f2f2f2f51414141414145414141414941416b414241414941416b41414142795a584276636e52666157514100184e506f6c6172732028707974686f6e292076657273696f6e20322e322e3020286275696c64203038623238313463653633383663306566653066656135313239313233353366343261386237623629195c1c00001c00001c00001c00001c0000009303000050415231');
INSERT INTO public.record_members VALUES (1, '\x504152311504152015324c15041500000028b52ffd201081000001ca9a3b0000000001000000000000001500151215242c1508151015061506000028b52ffd200949000002000000080101030e15041935000610191803676170150c1608166e1692012654260800191c16541546160000001502192c4804726f6f74150200150425021803676170001608191c191c26e6011c15041935000610191803676170150c1608166e169201265426080016d001151400166e16082608169201140000191c180c4152524f573a736368656d6118ac012f2f2f2f2f336741414141454141414138762f2f2f78514141414145414145414141414b414173414341414b414151412b502f2f2f77774141414149414167414141414541414541414141454141414137502f2f2f7a674141414167414141414741414141414543414141514142494142414151414245414341414141417741414141414150542f2f2f3941414141414151414141416741435141454141674141774141414764686341413d00184e506f6c6172732028707974686f6e292076657273696f6e20322e322e3020286275696c64203038623238313463653633383663306566653066656135313239313233353366343261386237623629191c1c0000006401000050415231');
INSERT INTO public.record_members VALUES (2, '\x5041523115041540154a4c15081500000028b52ffd2020e50000a005ca9a3b00000000feff01000200000000000000020060e00120011500151415262c1508151015061506000028b52ffd200a5100000200000008010203e40015041935000610191803676170150c160816900116ac01266c260800191c166c1548160000001502192c4804726f6f74150200150425021803676170001608191c191c2698021c15041935000610191803676170150c160816900116ac01266c26080016ec011514001690011608260816ac01140000191c180c4152524f573a736368656d6118ac012f2f2f2f2f336741414141454141414138762f2f2f78514141414145414145414141414b414173414341414b414151412b502f2f2f77774141414149414167414141414541414541414141454141414137502f2f2f7a674141414167414141414741414141414543414141514142494142414151414245414341414141417741414141414150542f2f2f3941414141414151414141416741435141454141674141774141414764686341413d00184e506f6c6172732028707974686f6e292076657273696f6e20322e322e3020286275696c64203038623238313463653633383663306566653066656135313239313233353366343261386237623629191c1c0000006601000050415231');
INSERT INTO public.record_members VALUES (3, '\x504152311504153015424c15061500000028b52ffd2018c1000005ca9a3b00000000feffffffffffffff01000000000000001500151415262c1506151015061506000028b52ffd200a5100000200000006010203240015041935000610191803676170150c160616800116a4012664260800191c16641548160000001502192c4804726f6f74150200150425021803676170001606191c191c2688021c15041935000610191803676170150c160616800116a401266426080016e4011514001680011606260816a401140000191c180c4152524f573a736368656d6118ac012f2f2f2f2f336741414141454141414138762f2f2f78514141414145414145414141414b414173414341414b414151412b502f2f2f77774141414149414167414141414541414541414141454141414137502f2f2f7a674141414167414141414741414141414543414141514142494142414151414245414341414141417741414141414150542f2f2f3941414141414151414141416741435141454141674141774141414764686341413d00184e506f6c6172732028707974686f6e292076657273696f6e20322e322e3020286275696c64203038623238313463653633383663306566653066656135313239313233353366343261386237623629191c1c0000006601000050415231');
INSERT INTO public.record_members VALUES (4, '\x504152311504152015324c15041500000028b52ffd2010810000019435770000000001000000000000001500151215242c1508151015061506000028b52ffd200949000002000000080101030e15041935000610191803676170150c1608166e1692012654260800191c16541546160000001502192c4804726f6f74150200150425021803676170001608191c191c26e6011c15041935000610191803676170150c1608166e169201265426080016d001151400166e16082608169201140000191c180c4152524f573a736368656d6118ac012f2f2f2f2f336741414141454141414138762f2f2f78514141414145414145414141414b414173414341414b414151412b502f2f2f77774141414149414167414141414541414541414141454141414137502f2f2f7a674141414167414141414741414141414543414141514142494142414151414245414341414141417741414141414150542f2f2f3941414141414151414141416741435141454141674141774141414764686341413d00184e506f6c6172732028707974686f6e292076657273696f6e20322e322e3020286275696c64203038623238313463653633383663306566653066656135313239313233353366343261386237623629191c1c0000006401000050415231');
INSERT INTO public.record_members VALUES (5, '\x504152311504153015424c15061500000028b52ffd2018c100000594357700000000feffffffffffffff01000000000000001500151415262c1506151015061506000028b52ffd200a5100000200000006010203240015041935000610191803676170150c160616800116a4012664260800191c16641548160000001502192c4804726f6f74150200150425021803676170001606191c191c2688021c15041935000610191803676170150c160616800116a401266426080016e4011514001680011606260816a401140000191c180c4152524f573a736368656d6118ac012f2f2f2f2f336741414141454141414138762f2f2f78514141414145414145414141414b414173414341414b414151412b502f2f2f77774141414149414167414141414541414541414141454141414137502f2f2f7a674141414167414141414741414141414543414141514142494142414151414245414341414141417741414141414150542f2f2f3941414141414151414141416741435141454141674141774141414764686341413d00184e506f6c6172732028707974686f6e292076657273696f6e20322e322e3020286275696c64203038623238313463653633383663306566653066656135313239313233353366343261386237623629191c1c0000006601000050415231');
INSERT INTO public.report_fields VALUES (1000000001, 'registry_id:R0', 'a74a680a2813f036', 'ALFA', 'EXAMPLEFISHING', 'R0', 'ALFA', '1000007', 'ESP', 'EA000', NULL, NULL, NULL, NULL, NULL, NULL, 20.5, NULL, NULL, NULL, 'Example Fishing', NULL, NULL, NULL, NULL, '[{"scope":null,"from":"2024-01-15","to":"2026-12-31"}]', NULL, NULL, NULL, NULL, 0.6);
INSERT INTO public.report_fields VALUES (1000000002, 'registry_id:R1', '16fb847450089f85', 'BRAVO', 'EXAMPLEFISHING', 'R1', 'BRAVO', '1000019', 'ESP', 'EA001', NULL, NULL, NULL, NULL, NULL, NULL, 21.5, NULL, NULL, NULL, 'Example Fishing', NULL, NULL, NULL, NULL, '[{"scope":null,"from":"2024-01-15","to":"2026-12-31"}]', NULL, NULL, NULL, NULL, 0.6);
INSERT INTO public.report_fields VALUES (1000000003, 'registry_id:R2', 'ec133dc8e1b45d88', 'CHARLIE', 'EXAMPLEFISHING', 'R2', 'CHARLIE', '1000021', 'ESP', 'EA002', NULL, NULL, NULL, NULL, NULL, NULL, 22.5, NULL, NULL, NULL, 'Example Fishing', NULL, NULL, NULL, NULL, '[{"scope":null,"from":"2024-01-15","to":"2026-12-31"}]', NULL, NULL, NULL, NULL, 0.6);
INSERT INTO public.report_fields VALUES (1000000004, 'registry_id:R3', '856f5b103a44afe9', 'DELTA', 'EXAMPLEFISHING', 'R3', 'DELTA', '1000033', 'ESP', 'EA003', NULL, NULL, NULL, NULL, NULL, NULL, 23.5, NULL, NULL, NULL, 'Example Fishing', NULL, NULL, NULL, NULL, '[{"scope":null,"from":"2024-01-15","to":"2026-12-31"}]', NULL, NULL, NULL, NULL, 0.6);
INSERT INTO public.report_fields VALUES (1000000005, 'registry_id:R0', '3d79aa7b03bd4f13', 'ALFANOVA', 'EXAMPLEFISHING', 'R0', 'ALFA NOVA', '1000007', 'PAN', 'EA000', NULL, NULL, NULL, NULL, NULL, NULL, 20.5, NULL, NULL, NULL, 'Example Fishing', NULL, NULL, NULL, NULL, '[{"scope":null,"from":"2024-01-15","to":"2026-12-31"}]', NULL, NULL, NULL, NULL, 0.6);
INSERT INTO public.report_fields VALUES (1000000006, 'registry_id:R4', '0809e074fc069909', 'ECHO', 'EXAMPLEFISHING', 'R4', 'ECHO', NULL, 'ESP', 'EA004', NULL, NULL, NULL, NULL, NULL, NULL, 24.5, NULL, NULL, NULL, 'Example Fishing', NULL, NULL, NULL, NULL, '[{"scope":null,"from":"2024-01-15","to":"2026-12-31"}]', NULL, NULL, NULL, NULL, 0.5);
INSERT INTO public.report_fields VALUES (2000000001, 'registry_id:R0', 'a74a680a2813f036', 'ALFA', 'EXAMPLEFISHING', 'R0', 'ALFA', '1000007', 'ESP', 'EA000', NULL, NULL, NULL, NULL, NULL, NULL, 20.5, NULL, NULL, NULL, 'Example Fishing', NULL, NULL, NULL, NULL, '[{"scope":null,"from":"2024-01-15","to":"2026-12-31"}]', NULL, NULL, NULL, NULL, 0.6);
INSERT INTO public.report_fields VALUES (2000000002, 'registry_id:R1', '16fb847450089f85', 'BRAVO', 'EXAMPLEFISHING', 'R1', 'BRAVO', '1000019', 'ESP', 'EA001', NULL, NULL, NULL, NULL, NULL, NULL, 21.5, NULL, NULL, NULL, 'Example Fishing', NULL, NULL, NULL, NULL, '[{"scope":null,"from":"2024-01-15","to":"2026-12-31"}]', NULL, NULL, NULL, NULL, 0.6);
INSERT INTO public.report_fields VALUES (2000000003, 'registry_id:R2', 'ec133dc8e1b45d88', 'CHARLIE', 'EXAMPLEFISHING', 'R2', 'CHARLIE', '1000021', 'ESP', 'EA002', NULL, NULL, NULL, NULL, NULL, NULL, 22.5, NULL, NULL, NULL, 'Example Fishing', NULL, NULL, NULL, NULL, '[{"scope":null,"from":"2024-01-15","to":"2026-12-31"}]', NULL, NULL, NULL, NULL, 0.6);
INSERT INTO public.report_fields VALUES (2000000004, 'registry_id:R3', '856f5b103a44afe9', 'DELTA', 'EXAMPLEFISHING', 'R3', 'DELTA', '1000033', 'ESP', 'EA003', NULL, NULL, NULL, NULL, NULL, NULL, 23.5, NULL, NULL, NULL, 'Example Fishing', NULL, NULL, NULL, NULL, '[{"scope":null,"from":"2024-01-15","to":"2026-12-31"}]', NULL, NULL, NULL, NULL, 0.6);
INSERT INTO public.report_fields VALUES (2000000005, 'registry_id:R0', '3d79aa7b03bd4f13', 'ALFANOVA', 'EXAMPLEFISHING', 'R0', 'ALFA NOVA', '1000007', 'PAN', 'EA000', NULL, NULL, NULL, NULL, NULL, NULL, 20.5, NULL, NULL, NULL, 'Example Fishing', NULL, NULL, NULL, NULL, '[{"scope":null,"from":"2024-01-15","to":"2026-12-31"}]', NULL, NULL, NULL, NULL, 0.6);
INSERT INTO public.report_keys VALUES (1000000001, '\x504152311504153c154e4c150a1500000028b52ffd201ef100000200000052300200000052310200000052320200000052330200000052341500151615282c150c151015061506000028b52ffd200b590000020000000c010303880602150c193500061019180b72656769737472795f6964150c160c168e0116b201267026085c161800001504155815464c15081500000028b52ffd202cd500008807000000313030303030373139323133330304060003ece2051500151415262c150c151015061506000028b52ffd200a51000002000000031f0203e400150c1935000610191803696d6f150c160c16a80116a80126ea02268a025c164600001504159c0115604c150c1500000028b52ffd204e3d0100c0090000004553507c45413030303132330900000050414e340500571d0017038e014e006e7e011500151615282c150c151015061506000028b52ffd200b590000020000000c01030388c602150c1935000610191811627920666c61672b63616c6c5f7369676e150c160c16f00116c60126f20426f6035c166c0000150415b40115524c150a1500000028b52ffd205a050100b00e00000072656769737472795f69643a52303132333404040e40c001a6a61d1500151615282c150c151015061506000028b52ffd200b590000020000000c010303880602150c19350006101918036b6579150c160c16880216b801268a07269c065c16a801000015041560154e4c150c1500000028b52ffd2030f50000a001ca9a3b000000000203040506ca9a3b0000000004040440c001b622071500151615282c150c151015061506000028b52ffd200b590000020000000c01030388c602150419350006101918097265706f72745f6964150c160c16b20116b201268209269a08001500156c154a2c150c150015061506000028b52ffd2036e5000090020000000c0133e33f33000000000000e03f03002b160019173002150a1925000619180c636f6d706c6574656e657373150c160c168e01166c26940a001500150e15202c150c150015061506000028b52ffd2007390000020000000c012015001925000619180b6861735f70726f626c656d150c160c1630164226c40b001500150e15202c150c150015061506000028b52ffd2007390000020000000c010015001925000619180a69735f72656d6f76616c150c160c1630164226c60c00150015cc0115de012c150c150015061506000028b52ffd2066310300020000000c018a4b9180f5b1b3ce6b85dec70ef09232a87053fe1773dcbbc5b4c4d124780b497eafcd58351d6ec1a24e0364261c970d0f5631baa1cc672902f98ff35b7fcf9b518daa93fe399783a6c262a1bd86868b20b4eea9ddc49dd87c82e1d0cd56b7f0150e1925000619180468617368150c160c16f20116840226c60d0015041508151a4c15021500000028b52ffd2004210000010000001500151015222c150c151015061506000028b52ffd2008410000020000000c010003150219350006101918096c61796f75745f6964150c160c1654167826b41026801000191c1670154a16000000191c16ea02154816000000191c16f204154a16000000191c168a07154a16000000191c168209154a16000000191c16940a156c16000000191c16c40b154216000000191c16c60c154216000000191c16c60d15840216000000191c16b410154416000000150219bc4804726f6f74151400150c2502180b72656769737472795f696425004c1c000000150c25021803696d6f25004c1c000000150c25021811627920666c61672b63616c6c5f7369676e25004c1c000000150c250218036b657925004c1c0000001504250218097265706f72745f696400150a2502180c636f6d706c6574656e6573730015002502180b6861735f70726f626c656d0015002502180a69735f72656d6f76616c00150e15201502180468617368001502250218096c61796f75745f696400160c191c19ac26a2021c150c193500061019180b72656769737472795f6964150c160c168e0116b201267026085c1618000016bc111514002692041c150c1935000610191803696d6f150c160c16a80116a80126ea02268a025c1646000016d01115160026b8061c150c1935000610191811627920666c61672b63616c6c5f7369676e150c160c16f00116c60126f20426f6035c166c000016e61115160026c2081c150c19350006101918036b6579150c160c16880216b801268a07269c065c16a801000016fc1115160026b40a1c150419350006101918097265706f72745f6964150c160c16b20116b201268209269a080016921215160026800b1c150a1925000619180c636f6d706c6574656e657373150c160c168e01166c26940a0016a81215160026860c1c15001925000619180b6861735f70726f626c656d150c160c1630164226c40b0016be1215160026880d1c15001925000619180a69735f72656d6f76616c150c160c1630164226c60c0016d41215160026ca0f1c150e1925000619180468617368150c160c16f20116840226c60d0016ea1215180026ac111c150219350006101918096c61796f75745f6964150c160c1654167826b4102680100016821315160016940c160c260816f60b140000191c180c4152524f573a736368656d611898062f2f2f2f2f306743414141454141414138762f2f2f78514141414145414145414141414b414173414341414b414151412b502f2f2f77774141414149414167414141414541416f4141414459415141417341454141486742414142514151414145414541414e51414141436b41414141644141414144774141414145414141415050372f2f7941414141415141414141434141414141454341414141414141412f50372f2f7941414141414241414141435141414147786865573931644639705a4141414148442b2f2f386b4141414145414141414167414141414241674141414141414150622f2f2f2b4141414141414141474141674142414145414141416147467a614141414141436b2f762f2f4741414141424141414141494141414141515941414141414141436b2f762f2f4367414141476c7a58334a6c6257393259577741414e442b2f2f3859414141414541414141416741414141424267414141414141414e442b2f2f384c414141416147467a5833427962324a735a5730412f50372f2f7941414141415141414141434141414141454441414141414141412b762f2f2f77494142674147414151414441414141474e76625842735a58526c626d567a63774141414141302f2f2f2f4b4141414142414141414149414141414151494141414141414144302f2f2f2f51414141414145414141414941416b414241414941416b41414142795a584276636e526661575141414142772f2f2f2f474141414142414141414149414141414152514141414141414142772f2f2f2f417741414147746c655143552f2f2f2f474141414142414141414149414141414152514141414141414143552f2f2f2f4551414141474a3549475a7359576372593246736246397a615764754141414179502f2f2f78674141414151414141414341414141414555414141414141414179502f2f2f774d41414142706257384137502f2f2f797741414141674141414147414141414145554141415141424941424141514142454143414141414177414141414141507a2f2f2f3845414151414377414141484a6c5a326c7a64484a3558326c6b41413d3d00184e506f6c6172732028707974686f6e292076657273696f6e20322e322e3020286275696c6420303862323831346365363338366330656665306665613531323931323335336634326138623762362919ac1c00001c00001c00001c00001c00001c00001c00001c00001c00001c0000003906000050415231');
INSERT INTO public.report_keys VALUES (2000000001, '\x504152311504153015424c15081500000028b52ffd2018c100000200000052300200000052310200000052320200000052331500151415262c150a151015061506000028b52ffd200a510000020000000a010203e400150c193500061019180b72656769737472795f6964150c160a16800116a401266426085c161400001504155815464c15081500000028b52ffd202cd500008807000000313030303030373139323133330304060003ece2051500151415262c150a151015061506000028b52ffd200a510000020000000a010203e400150c1935000610191803696d6f150c160a16a80116a80126dc0226fc015c164600001504158201155e4c150a1500000028b52ffd2041350100e8090000004553507c45413030303132330900000050414e7c454130303003040940c005f30b1500151615282c150a151015061506000028b52ffd200b590000020000000a010303884600150c1935000610191811627920666c61672b63616c6c5f7369676e150c160a16d60116c40126e20426e8035c165a00001504159001154e4c15081500000028b52ffd2048f50000a80e00000072656769737472795f69643a523031323303040e40c055330c1500151415262c150a151015061506000028b52ffd200a510000020000000a010203e400150c19350006101918036b6579150c160a16e20116b20126f606268c065c168c01000015041550154a4c150a1500000028b52ffd2028e50000980194357700000000020304059435770000000003040440c05d39021500151615282c150a151015061506000028b52ffd200b590000020000000a010303884600150419350006101918097265706f72745f6964150c160a16a20116ae0126e808268408001500155c153a2c150a150015061506000028b52ffd202ea5000050020000000a0133e33f3303002b160019173002150a1925000619180c636f6d706c6574656e657373150c160a167e165c26fa09001500150e15202c150a150015061506000028b52ffd2007390000020000000a010015001925000619180b6861735f70726f626c656d150c160a1630164226980b001500150e15202c150a150015061506000028b52ffd2007390000020000000a010015001925000619180a69735f72656d6f76616c150c160a16301642269a0c00150015ac0115be012c150a150015061506000028b52ffd2056b10200020000000a018a4b9180f5b1b3ce6b85dec70ef09232a87053fe1773dcbbc5b4c4d124780b497eafcd58351d6ec1a24e0364261c970d0f5631baa1cc672902f98ff35b7fcf9b518daa93fe399783a6c262a1bd86868b150e1925000619180468617368150c160a16d20116e401269a0d0015041508151a4c15021500000028b52ffd2004210000020000001500151015222c150a151015061506000028b52ffd2008410000020000000a010003150219350006101918096c61796f75745f6964150c160a1654167826e80f26b40f00191c1664154816000000191c16dc02154816000000191c16e204154a16000000191c16f606154816000000191c16e808154a16000000191c16fa09155c16000000191c16980b154216000000191c169a0c154216000000191c169a0d15e40116000000191c16e80f154416000000150219bc4804726f6f74151400150c2502180b72656769737472795f696425004c1c000000150c25021803696d6f25004c1c000000150c25021811627920666c61672b63616c6c5f7369676e25004c1c000000150c250218036b657925004c1c0000001504250218097265706f72745f696400150a2502180c636f6d706c6574656e6573730015002502180b6861735f70726f626c656d0015002502180a69735f72656d6f76616c00150e15201502180468617368001502250218096c61796f75745f696400160a191c19ac2688021c150c193500061019180b72656769737472795f6964150c160a16800116a401266426085c1614000016f0101514002684041c150c1935000610191803696d6f150c160a16a80116a80126dc0226fc015c1646000016841115160026a6061c150c1935000610191811627920666c61672b63616c6c5f7369676e150c160a16d60116c40126e20426e8035c165a0000169a1115160026a8081c150c19350006101918036b6579150c160a16e20116b20126f606268c065c168c01000016b01115160026960a1c150419350006101918097265706f72745f6964150c160a16a20116ae0126e8082684080016c61115160026d60a1c150a1925000619180c636f6d706c6574656e657373150c160a167e165c26fa090016dc1115160026da0b1c15001925000619180b6861735f70726f626c656d150c160a1630164226980b0016f21115160026dc0c1c15001925000619180a69735f72656d6f76616c150c160a16301642269a0c0016881215160026fe0e1c150e1925000619180468617368150c160a16d20116e401269a0d00169e1215180026e0101c150219350006101918096c61796f75745f6964150c160a1654167826e80f26b40f0016b61215160016860b160a260816ac0b140000191c180c4152524f573a736368656d611898062f2f2f2f2f306743414141454141414138762f2f2f78514141414145414145414141414b414173414341414b414151412b502f2f2f77774141414149414167414141414541416f4141414459415141417341454141486742414142514151414145414541414e51414141436b41414141644141414144774141414145414141415050372f2f7941414141415141414141434141414141454341414141414141412f50372f2f7941414141414241414141435141414147786865573931644639705a4141414148442b2f2f386b4141414145414141414167414141414241674141414141414150622f2f2f2b4141414141414141474141674142414145414141416147467a614141414141436b2f762f2f4741414141424141414141494141414141515941414141414141436b2f762f2f4367414141476c7a58334a6c6257393259577741414e442b2f2f3859414141414541414141416741414141424267414141414141414e442b2f2f384c414141416147467a5833427962324a735a5730412f50372f2f7941414141415141414141434141414141454441414141414141412b762f2f2f77494142674147414151414441414141474e76625842735a58526c626d567a63774141414141302f2f2f2f4b4141414142414141414149414141414151494141414141414144302f2f2f2f51414141414145414141414941416b414241414941416b41414142795a584276636e526661575141414142772f2f2f2f474141414142414141414149414141414152514141414141414142772f2f2f2f417741414147746c655143552f2f2f2f474141414142414141414149414141414152514141414141414143552f2f2f2f4551414141474a3549475a7359576372593246736246397a615764754141414179502f2f2f78674141414151414141414341414141414555414141414141414179502f2f2f774d41414142706257384137502f2f2f797741414141674141414147414141414145554141415141424941424141514142454143414141414177414141414141507a2f2f2f3845414151414377414141484a6c5a326c7a64484a3558326c6b41413d3d00184e506f6c6172732028707974686f6e292076657273696f6e20322e322e3020286275696c6420303862323831346365363338366330656665306665613531323931323335336634326138623762362919ac1c00001c00001c00001c00001c00001c00001c00001c00001c00001c0000003806000050415231');
INSERT INTO public.report_parties VALUES (1000000001, 'owner', 'EXAMPLEFISHING', 'Example Fishing', false);
INSERT INTO public.report_parties VALUES (1000000002, 'owner', 'EXAMPLEFISHING', 'Example Fishing', false);
INSERT INTO public.report_parties VALUES (1000000003, 'owner', 'EXAMPLEFISHING', 'Example Fishing', false);
INSERT INTO public.report_parties VALUES (1000000004, 'owner', 'EXAMPLEFISHING', 'Example Fishing', false);
INSERT INTO public.report_parties VALUES (1000000005, 'owner', 'EXAMPLEFISHING', 'Example Fishing', false);
INSERT INTO public.report_parties VALUES (1000000006, 'owner', 'EXAMPLEFISHING', 'Example Fishing', false);
INSERT INTO public.report_parties VALUES (2000000001, 'owner', 'EXAMPLEFISHING', 'Example Fishing', false);
INSERT INTO public.report_parties VALUES (2000000002, 'owner', 'EXAMPLEFISHING', 'Example Fishing', false);
INSERT INTO public.report_parties VALUES (2000000003, 'owner', 'EXAMPLEFISHING', 'Example Fishing', false);
INSERT INTO public.report_parties VALUES (2000000004, 'owner', 'EXAMPLEFISHING', 'Example Fishing', false);
INSERT INTO public.report_parties VALUES (2000000005, 'owner', 'EXAMPLEFISHING', 'Example Fishing', false);
INSERT INTO public.report_problems VALUES (1000000006, 'imo', '123', 'an IMO number has seven digits');
INSERT INTO public.report_spans VALUES (1000000003, 20250101000001, NULL, 1000000003, NULL);
INSERT INTO public.report_spans VALUES (1000000004, 20250101000001, NULL, 1000000004, NULL);
INSERT INTO public.report_spans VALUES (1000000006, 20250301000001, NULL, 1000000005, NULL);
INSERT INTO public.report_spans VALUES (1000000001, 20250101000001, 20250201000001, 1000000001, 1000000005);
INSERT INTO public.report_spans VALUES (1000000002, 20250101000001, 20250201000001, 1000000002, NULL);
INSERT INTO public.report_spans VALUES (1000000005, 20250201000001, NULL, 1000000001, NULL);
INSERT INTO public.report_spans VALUES (2000000003, 20250102000001, NULL, 2000000003, NULL);
INSERT INTO public.report_spans VALUES (2000000004, 20250102000001, NULL, 2000000004, NULL);
INSERT INTO public.report_spans VALUES (2000000001, 20250102000001, NULL, 2000000001, NULL);
INSERT INTO public.report_spans VALUES (2000000002, 20250102000001, NULL, 2000000002, NULL);
INSERT INTO public.reports VALUES (1000000001, 1, 1, 2, '622867b0c54209e6', '["R0","ALFA","1000007","ESP","EA000","20.5","Example Fishing","2024-01-15","2026-12-31"]', NULL);
INSERT INTO public.reports VALUES (1000000002, 1, 1, 3, '13fbd4e0a1c07944', '["R1","BRAVO","1000019","ESP","EA001","21.5","Example Fishing","2024-01-15","2026-12-31"]', NULL);
INSERT INTO public.reports VALUES (1000000003, 1, 1, 4, '3528943720d52f41', '["R2","CHARLIE","1000021","ESP","EA002","22.5","Example Fishing","2024-01-15","2026-12-31"]', NULL);
INSERT INTO public.reports VALUES (1000000004, 1, 1, 5, 'd2ad38ca93a2b70b', '["R3","DELTA","1000033","ESP","EA003","23.5","Example Fishing","2024-01-15","2026-12-31"]', NULL);
INSERT INTO public.reports VALUES (1000000005, 1, 2, 2, '9d5dd56d7fb1cb35', '["R0","ALFA NOVA","1000007","PAN","EA000","20.5","Example Fishing","2024-01-15","2026-12-31"]', NULL);
INSERT INTO public.reports VALUES (1000000006, 1, 2, 5, '9fa1f5f952a6c6b5', '["R4","ECHO","123","ESP","EA004","24.5","Example Fishing","2024-01-15","2026-12-31"]', NULL);
INSERT INTO public.reports VALUES (2000000001, 2, 4, 2, '622867b0c54209e6', '["R0","ALFA","1000007","ESP","EA000","20.5","Example Fishing","2024-01-15","2026-12-31"]', NULL);
INSERT INTO public.reports VALUES (2000000002, 2, 4, 3, '13fbd4e0a1c07944', '["R1","BRAVO","1000019","ESP","EA001","21.5","Example Fishing","2024-01-15","2026-12-31"]', NULL);
INSERT INTO public.reports VALUES (2000000003, 2, 4, 4, '3528943720d52f41', '["R2","CHARLIE","1000021","ESP","EA002","22.5","Example Fishing","2024-01-15","2026-12-31"]', NULL);
INSERT INTO public.reports VALUES (2000000004, 2, 4, 5, 'd2ad38ca93a2b70b', '["R3","DELTA","1000033","ESP","EA003","23.5","Example Fishing","2024-01-15","2026-12-31"]', NULL);
INSERT INTO public.reports VALUES (2000000005, 2, 5, 2, '9d5dd56d7fb1cb35', '["R0","ALFA NOVA","1000007","PAN","EA000","20.5","Example Fishing","2024-01-15","2026-12-31"]', NULL);
INSERT INTO public.run_attempts VALUES (1, 'a', '2027-01-02 16:22:06.642388+00', 'imported', 'file-0.csv', 1, 'data date 2025-01-01 (given)');
INSERT INTO public.run_attempts VALUES (2, 'a', '2027-01-02 16:22:06.779944+00', 'imported', 'file-1.csv', 2, 'data date 2025-03-01 (given)');
INSERT INTO public.run_attempts VALUES (3, 'a', '2027-01-02 16:22:06.914328+00', 'imported', 'file-2.csv', 3, 'data date 2025-02-01 (given); a backfill, so the version of 2025-03-01 stays current');
INSERT INTO public.run_attempts VALUES (4, 'b', '2027-01-02 16:22:07.007067+00', 'imported', 'file-3.csv', 4, 'data date 2025-01-02 (given)');
INSERT INTO public.run_attempts VALUES (5, 'b', '2027-01-02 16:22:07.216219+00', 'imported', 'file-4.csv', 5, 'data date 2025-02-02 (given)');
INSERT INTO public.source_files VALUES (1, '0c7186ad60e9786afb3b4c77e84ebd0392858ff8566e81c01a0bb817769dc443', '\x28b52ffd604900fd0400e249212140875807a0f4aea7a9a1d76856e2ae7eb9226cbc93e6669148a2b10688a206352eabbfd66a5e537c75bfb9dbf2205b286fee3382190106136778f052cdcad0db4f58f1aa426f7fd6c7991e87484a00c583f684b0fddd65ed0001ed87dddde533f7d8171e51732892dc25590d983b05b3caf73a9f09a1342a9f91ba338ce5128a8d0f2c010900002450f0d5642580040a5ec2700248a0609f0ce10c');
INSERT INTO public.source_files VALUES (1, '476d066f713b11bce53f370b13906d685837180455d748bf2c36ffc184b9d52f', '\x28b52ffd60490015050032ca212040475507a01429dc8dbdaae5bebca75b5036615c6f03a92c3b4e116378b87301addf7a5d22c77b637dc65813dfe1acfbbd04bcaf7e49641c72bc196231d54b159afbc6528b556beed7fb38d3030b6a09a079f06e10b8cfccee5d71cb0dbcee04a4523818dd9921a2e65024c14bf41ac83b05f5d2f85b9fa9b0761eafd3c24b80e4149aca079209000012226c27409244c11193950008b40a9680e62db007');
INSERT INTO public.source_files VALUES (1, 'ba67dd156b01fa641c0d0acb1fedab329ce94846dca0c53c4411499af5ddcee6', '\x28b52ffd60080095040062091f1d50a9ea00c7e6ba473afd2addff78e44d0907f406b652720c6a62d6d94faeef9c7b2424dc75bf9b037c6ba848e71592b77334c7ba3141731f69ac310b34f7eb8da02a8a8b5a85341bf00880fbccfce097d77cc0ed0fc12ceb45f9cece313d97262a9ea297c11c5ad44be56f8daa65ed4c5ea78d670ccaa93497279407000092240a8e98ac0440a055b004346f813d');
INSERT INTO public.source_files VALUES (2, '0c7186ad60e9786afb3b4c77e84ebd0392858ff8566e81c01a0bb817769dc443', '\x28b52ffd604900fd0400e249212140875807a0f4aea7a9a1d76856e2ae7eb9226cbc93e6669148a2b10688a206352eabbfd66a5e537c75bfb9dbf2205b286fee3382190106136778f052cdcad0db4f58f1aa426f7fd6c7991e87484a00c583f684b0fddd65ed0001ed87dddde533f7d8171e51732892dc25590d983b05b3caf73a9f09a1342a9f91ba338ce5128a8d0f2c010900002450f0d5642580040a5ec2700248a0609f0ce10c');
INSERT INTO public.source_files VALUES (2, 'ba67dd156b01fa641c0d0acb1fedab329ce94846dca0c53c4411499af5ddcee6', '\x28b52ffd60080095040062091f1d50a9ea00c7e6ba473afd2addff78e44d0907f406b652720c6a62d6d94faeef9c7b2424dc75bf9b037c6ba848e71592b77334c7ba3141731f69ac310b34f7eb8da02a8a8b5a85341bf00880fbccfce097d77cc0ed0fc12ceb45f9cece313d97262a9ea297c11c5ad44be56f8daa65ed4c5ea78d670ccaa93497279407000092240a8e98ac0440a055b004346f813d');
INSERT INTO public.source_layouts VALUES (1, 1, '["Id", "Name", "IMO", "Flag", "Call sign", "Length", "Owner", "From", "To"]', NULL, '.', '{"registry_id": ["Id"], "name": ["Name"], "imo": ["IMO"], "flag": ["Flag"], "call_sign": ["Call sign"], "length_m": ["Length"], "owner": ["Owner"], "authorizations": ["From", "To"]}', '[]');
INSERT INTO public.source_layouts VALUES (2, 2, '["Id", "Name", "IMO", "Flag", "Call sign", "Length", "Owner", "From", "To"]', NULL, '.', '{"registry_id": ["Id"], "name": ["Name"], "imo": ["IMO"], "flag": ["Flag"], "call_sign": ["Call sign"], "length_m": ["Length"], "owner": ["Owner"], "authorizations": ["From", "To"]}', '[]');
INSERT INTO public.source_records VALUES (1, 1, 1, 1, '0c7186ad60e9786afb3b4c77e84ebd0392858ff8566e81c01a0bb817769dc443', '2025-01-01', 'given', 20250101000001, NULL, false, 4, 0, NULL, NULL);
INSERT INTO public.source_records VALUES (2, 1, 2, 1, '476d066f713b11bce53f370b13906d685837180455d748bf2c36ffc184b9d52f', '2025-03-01', 'given', 20250301000001, NULL, false, 4, 0, NULL, NULL);
INSERT INTO public.source_records VALUES (3, 1, 3, 1, 'ba67dd156b01fa641c0d0acb1fedab329ce94846dca0c53c4411499af5ddcee6', '2025-02-01', 'given', 20250201000001, NULL, false, 3, 0, NULL, NULL);
INSERT INTO public.source_records VALUES (4, 2, 4, 2, '0c7186ad60e9786afb3b4c77e84ebd0392858ff8566e81c01a0bb817769dc443', '2025-01-02', 'given', 20250102000001, NULL, false, 4, 0, NULL, NULL);
INSERT INTO public.source_records VALUES (5, 2, 5, 2, 'ba67dd156b01fa641c0d0acb1fedab329ce94846dca0c53c4411499af5ddcee6', '2025-02-02', 'given', 20250202000001, NULL, false, 3, 0, '2027-01-02 16:22:07.243507+00', NULL);
INSERT INTO public.vessel_changes VALUES (1, NULL, 2, 1000000005, 'NEW', '{}', NULL, 1000000006, NULL, false, false, 0, '[]');
INSERT INTO public.vessel_changes VALUES (2, 4, 2, 1000000001, 'UPDATED', '{"name":["ALFA","ALFA NOVA"],"flag":["ESP","PAN"]}', 1000000001, 1000000005, NULL, false, false, 0.6, '["renamed","reflagged"]');
INSERT INTO public.vessel_changes VALUES (3, 5, 2, 1000000002, 'REMOVED', '{}', 1000000002, NULL, NULL, false, false, 0, '[]');
INSERT INTO public.vessel_changes VALUES (6, NULL, 3, 1000000001, 'UPDATED', '{"name":["ALFA","ALFA NOVA"],"flag":["ESP","PAN"]}', 1000000001, 1000000005, NULL, false, false, 0.6, '["renamed","reflagged"]');
INSERT INTO public.vessel_changes VALUES (7, NULL, 3, 1000000002, 'REMOVED', '{}', 1000000002, NULL, NULL, false, false, 0, '[]');
INSERT INTO public.vessel_changes VALUES (8, 10, 5, 2000000001, 'UPDATED', '{"name":["ALFA","ALFA NOVA"],"flag":["ESP","PAN"]}', 2000000001, 2000000005, NULL, false, false, 0.6, '["renamed","reflagged"]');
INSERT INTO public.vessel_changes VALUES (9, 11, 5, 2000000002, 'REMOVED', '{}', 2000000002, NULL, NULL, false, false, 0, '[]');
SELECT pg_catalog.setval('public.alerts_alert_id_seq', 1, false);
SELECT pg_catalog.setval('public.analyst_notes_note_id_seq', 1, true);
SELECT pg_catalog.setval('public.analyst_party_watches_watch_id_seq', 1, false);
SELECT pg_catalog.setval('public.analyst_rulings_ruling_id_seq', 1, true);
SELECT pg_catalog.setval('public.analyst_tags_tag_id_seq', 1, true);
SELECT pg_catalog.setval('public.analyst_watches_watch_id_seq', 1, true);
SELECT pg_catalog.setval('public.data_lineage_lineage_id_seq', 5, true);
SELECT pg_catalog.setval('public.original_sources_vessels_source_id_seq', 2, true);
SELECT pg_catalog.setval('public.run_attempts_attempt_id_seq', 5, true);
SELECT pg_catalog.setval('public.source_layouts_layout_id_seq', 2, true);
SELECT pg_catalog.setval('public.source_records_record_id_seq', 5, true);
ALTER TABLE ONLY public.alerts
    ADD CONSTRAINT alerts_event_key UNIQUE (event);
ALTER TABLE ONLY public.alerts
    ADD CONSTRAINT alerts_pkey PRIMARY KEY (alert_id);
ALTER TABLE ONLY public.analyst_notes
    ADD CONSTRAINT analyst_notes_pkey PRIMARY KEY (note_id);
ALTER TABLE ONLY public.analyst_party_watches
    ADD CONSTRAINT analyst_party_watches_pkey PRIMARY KEY (watch_id);
ALTER TABLE ONLY public.analyst_rulings
    ADD CONSTRAINT analyst_rulings_pkey PRIMARY KEY (ruling_id);
ALTER TABLE ONLY public.analyst_tags
    ADD CONSTRAINT analyst_tags_pkey PRIMARY KEY (tag_id);
ALTER TABLE ONLY public.analyst_watches
    ADD CONSTRAINT analyst_watches_pkey PRIMARY KEY (watch_id);
ALTER TABLE ONLY public.batch_summaries
    ADD CONSTRAINT batch_summaries_pkey PRIMARY KEY (batch_id);
ALTER TABLE ONLY public.data_lineage
    ADD CONSTRAINT data_lineage_pkey PRIMARY KEY (lineage_id);
ALTER TABLE ONLY public.download_tags
    ADD CONSTRAINT download_tags_pkey PRIMARY KEY (source, url_hash);
ALTER TABLE ONLY public.ebisu_schema_version
    ADD CONSTRAINT ebisu_schema_version_pkey PRIMARY KEY (version_num);
ALTER TABLE ONLY public.findings
    ADD CONSTRAINT findings_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.hull_evidence
    ADD CONSTRAINT hull_evidence_pkey PRIMARY KEY (vessel_id, other_vessel_id);
ALTER TABLE ONLY public.hull_members
    ADD CONSTRAINT hull_members_pkey PRIMARY KEY (vessel_id, imo);
ALTER TABLE ONLY public.last_runs
    ADD CONSTRAINT last_runs_pkey PRIMARY KEY (source);
ALTER TABLE ONLY public.original_sources_vessels
    ADD CONSTRAINT original_sources_vessels_name_key UNIQUE (name);
ALTER TABLE ONLY public.original_sources_vessels
    ADD CONSTRAINT original_sources_vessels_pkey PRIMARY KEY (source_id);
ALTER TABLE ONLY public.packed_spans
    ADD CONSTRAINT packed_spans_pkey PRIMARY KEY (first_span);
ALTER TABLE ONLY public.record_members
    ADD CONSTRAINT record_members_pkey PRIMARY KEY (record_id);
ALTER TABLE ONLY public.report_fields
    ADD CONSTRAINT report_fields_pkey PRIMARY KEY (report_id);
ALTER TABLE ONLY public.report_former_names
    ADD CONSTRAINT report_former_names_pkey PRIMARY KEY (report_id, name_key);
ALTER TABLE ONLY public.report_keys
    ADD CONSTRAINT report_keys_pkey PRIMARY KEY (first_report_id);
ALTER TABLE ONLY public.report_parties
    ADD CONSTRAINT report_parties_pkey PRIMARY KEY (report_id, role, party_key);
ALTER TABLE ONLY public.report_problems
    ADD CONSTRAINT report_problems_pkey PRIMARY KEY (report_id, field);
ALTER TABLE ONLY public.report_spans
    ADD CONSTRAINT report_spans_pkey PRIMARY KEY (report_id, since);
ALTER TABLE ONLY public.reports
    ADD CONSTRAINT reports_pkey PRIMARY KEY (report_id);
ALTER TABLE ONLY public.retired_vessel_ids
    ADD CONSTRAINT retired_vessel_ids_pkey PRIMARY KEY (vessel_id);
ALTER TABLE ONLY public.run_attempts
    ADD CONSTRAINT run_attempts_pkey PRIMARY KEY (attempt_id);
ALTER TABLE ONLY public.source_files
    ADD CONSTRAINT source_files_pkey PRIMARY KEY (source_id, file_hash);
ALTER TABLE ONLY public.source_layouts
    ADD CONSTRAINT source_layouts_pkey PRIMARY KEY (layout_id);
ALTER TABLE ONLY public.source_records
    ADD CONSTRAINT source_records_pkey PRIMARY KEY (record_id);
ALTER TABLE ONLY public.source_records
    ADD CONSTRAINT source_records_source_id_data_date_file_hash_key UNIQUE (source_id, data_date, file_hash);
ALTER TABLE ONLY public.source_records
    ADD CONSTRAINT source_records_source_id_moment_key UNIQUE (source_id, moment);
ALTER TABLE ONLY public.vessel_changes
    ADD CONSTRAINT vessel_changes_pkey PRIMARY KEY (change_id);
CREATE INDEX ix_alerts_waiting ON public.alerts USING btree (alert_id) WHERE (delivered_at IS NULL);
CREATE INDEX ix_batch_summaries_source_id ON public.batch_summaries USING btree (source_id);
CREATE INDEX ix_data_lineage_part_of ON public.data_lineage USING btree (part_of);
CREATE INDEX ix_hull_evidence_other_vessel_id ON public.hull_evidence USING btree (other_vessel_id);
CREATE INDEX ix_hull_members_hull_id ON public.hull_members USING btree (hull_id);
CREATE INDEX ix_report_fields_call_sign ON public.report_fields USING btree (call_sign) WHERE (call_sign IS NOT NULL);
CREATE INDEX ix_report_fields_imo ON public.report_fields USING btree (imo) WHERE (imo IS NOT NULL);
CREATE INDEX ix_report_fields_mmsi ON public.report_fields USING btree (mmsi) WHERE (mmsi IS NOT NULL);
CREATE INDEX ix_report_fields_name_key ON public.report_fields USING btree (name_key) WHERE (name_key IS NOT NULL);
CREATE INDEX ix_report_fields_owner_key ON public.report_fields USING btree (owner_key) WHERE (owner_key IS NOT NULL);
CREATE INDEX ix_report_fields_registration ON public.report_fields USING btree (registration) WHERE (registration IS NOT NULL);
CREATE INDEX ix_report_fields_registry_id ON public.report_fields USING btree (registry_id) WHERE (registry_id IS NOT NULL);
CREATE INDEX ix_report_former_names_name_key ON public.report_former_names USING btree (name_key);
CREATE INDEX ix_report_parties_party_key ON public.report_parties USING btree (party_key);
CREATE INDEX ix_report_spans_vessel_id ON public.report_spans USING btree (vessel_id) WHERE (vessel_id IS NOT NULL);
CREATE INDEX ix_run_attempts_source ON public.run_attempts USING btree (source, attempt_id);
CREATE INDEX ix_vessel_changes_batch_id ON public.vessel_changes USING btree (batch_id);
CREATE INDEX ix_vessel_changes_retraction_id ON public.vessel_changes USING btree (retraction_id) WHERE (retraction_id IS NOT NULL);
CREATE INDEX ix_vessel_changes_vessel_id ON public.vessel_changes USING btree (vessel_id);
ALTER TABLE ONLY public.batch_summaries
    ADD CONSTRAINT batch_summaries_batch_id_fkey FOREIGN KEY (batch_id) REFERENCES public.source_records(record_id);
ALTER TABLE ONLY public.batch_summaries
    ADD CONSTRAINT batch_summaries_source_id_fkey FOREIGN KEY (source_id) REFERENCES public.original_sources_vessels(source_id);
ALTER TABLE ONLY public.data_lineage
    ADD CONSTRAINT data_lineage_source_id_fkey FOREIGN KEY (source_id) REFERENCES public.original_sources_vessels(source_id);
ALTER TABLE ONLY public.record_members
    ADD CONSTRAINT record_members_record_id_fkey FOREIGN KEY (record_id) REFERENCES public.source_records(record_id);
ALTER TABLE ONLY public.source_files
    ADD CONSTRAINT source_files_source_id_fkey FOREIGN KEY (source_id) REFERENCES public.original_sources_vessels(source_id);
ALTER TABLE ONLY public.source_layouts
    ADD CONSTRAINT source_layouts_source_id_fkey FOREIGN KEY (source_id) REFERENCES public.original_sources_vessels(source_id);
ALTER TABLE ONLY public.source_records
    ADD CONSTRAINT source_records_layout_id_fkey FOREIGN KEY (layout_id) REFERENCES public.source_layouts(layout_id);
ALTER TABLE ONLY public.source_records
    ADD CONSTRAINT source_records_lineage_id_fkey FOREIGN KEY (lineage_id) REFERENCES public.data_lineage(lineage_id);
ALTER TABLE ONLY public.source_records
    ADD CONSTRAINT source_records_source_id_fkey FOREIGN KEY (source_id) REFERENCES public.original_sources_vessels(source_id);
