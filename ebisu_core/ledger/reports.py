"""Stores a source's reports, and reads their cells back."""

import logging
from dataclasses import dataclass

import polars as pl

from ebisu_core.errors import EbisuError
from ebisu_core.history import sets
from ebisu_core.intake.joining import PART
from ebisu_core.intake.steps import Keyed
from ebisu_core.ledger import Ledger, chunks, keys, layouts, lineage
from ebisu_core.ledger.reading import Chunk, Reading
from ebisu_core.store import bulk, kept_files
from ebisu_core.store.party_tables import ReportParty
from ebisu_core.store.tables import FormerName, LayoutRow, Problem, Record, Report, ReportFields
from ebisu_core.text import ROW

log = logging.getLogger("ebisu")


def store(ledger: Ledger, record: Record, reading: Reading) -> int:
    """Stores a file and its new rows, as the last of its day. Gives the moment to replay from."""
    # Reading a known file again mends every record of the same bytes.
    others = ledger.records.of_file(record.file_hash) if record.record_id else []
    earliest = min(each.moment for each in (record, *others))
    record.layout_id = layouts.store(ledger, reading.layout).layout_id
    ledger.records.put_last(record)
    store_rows(ledger, [record, *others], reading)
    kept_files.keep(ledger.session, record, reading.compressed)
    return earliest


def store_rows(ledger: Ledger, records: list[Record], reading: Reading) -> None:
    """Makes these records list the rows that were read. New reports cite the first of them."""
    layout = layouts.store(ledger, reading.layout)
    members = sets.pack_ids(_report_ids(ledger, records[0], reading, layout))
    for record in records:
        record.layout_id, record.not_vessels = layout.layout_id, reading.not_vessels
        record.rows_read = len(reading.hashes) + reading.not_vessels
        ledger.records.set_members(record, members)


def derived(keyed: Keyed) -> dict[str, tuple[bulk.Model, pl.DataFrame]]:
    """The table for each frame that is derived from reports, under its name in messages."""
    return {
        "report fields": (ReportFields, keyed.fields),
        "former names": (FormerName, keyed.former_names),
        "parties": (ReportParty, keyed.parties),
        "problems": (Problem, keyed.problems),
    }


def cells(ledger: Ledger, layout: LayoutRow, report_ids: pl.Series | None = None) -> pl.DataFrame:
    """Of these reports, or of all, that have this layout. Their ids stand for row numbers."""
    condition = f"report_id BETWEEN {ledger.block[0]} AND {ledger.block[-1]}"
    values: dict[str, str] = {}
    if report_ids is not None:
        condition, ids = bulk.holds(ledger.connection, report_ids.alias("report_id"))
        values.update(ids)
    found = bulk.query(
        ledger.connection,
        f"""SELECT report_id, cells FROM reports
        WHERE {condition} AND layout_id = {layout.layout_id} ORDER BY report_id""",
        pl.Schema({ROW: pl.Int64, "cells": pl.String}),
        **values,
    )
    arrays = found["cells"].str.json_decode(pl.List(pl.String))
    columns = (arrays.list.get(n).alias(header) for n, header in enumerate(layout.headers))
    return pl.DataFrame([found[ROW], *columns])


def altered(ledger: Ledger) -> list[int]:
    """The reports whose cells no longer match their checksum."""
    found = []
    for ids in keys.load(ledger, ["report_id"]).iter_slices(chunks.ROWS):
        reports = bulk.read(ledger.connection, Report, ids["report_id"])
        differs = sets.checksums(reports["cells"]) != reports["data_hash"]
        found += reports["report_id"].filter(differs).to_list()
    return sorted(found)


@dataclass(frozen=True)
class _NewReports:
    reports: pl.DataFrame
    keyed: Keyed


def _report_ids(ledger: Ledger, record: Record, reading: Reading, layout: LayoutRow) -> pl.Series:
    """Of each row, storing those that have none. Another run may have stored some by now."""
    known = keys.load(ledger, ["hash", "report_id"])
    ids = sets.find(reading.hashes, known)
    is_new = ids.is_null()
    ids = ids.fill_null(is_new.cum_sum().cast(pl.Int64) + ledger.block.start + len(known))
    headers, layout_id, record_id = layout.headers, layout.layout_id, record.record_id
    parts = {name: part.lineage_id for name, part in lineage.of_parts(ledger, record).items()}

    def numbered(chunk: Chunk) -> _NewReports:
        rows, keyed = chunk.unpacked()
        places = keyed.keys["report_id"]
        as_json = _as_json(rows, headers)
        reports = pl.select(
            report_id=places,
            layout_id=layout_id,
            record_id=record_id,
            row_number=rows[ROW],
            data_hash=sets.checksums(as_json),
            cells=as_json,
        )
        if parts:
            reports = reports.with_columns(lineage_id=rows[PART].replace_strict(parts))
        completed = keys.completed(keyed.keys, reading.hashes[places], layout_id)
        frames = (keyed.fields, completed, keyed.former_names, keyed.parties, keyed.problems)
        return _NewReports(with_ids(reports), Keyed(*map(with_ids, frames)))

    def with_ids(frame: pl.DataFrame) -> pl.DataFrame:
        places = frame["report_id"]
        return frame.with_columns(report_id=ids[places]).filter(is_new[places])

    wanted, done = int(is_new.sum()), 0
    with bulk.loading(ledger.connection, ReportFields, wanted):
        for new in chunks.in_background(numbered, reading.chunks):
            log.info("%s: storing reports, %d of %d", ledger.row.name, done, wanted)
            if len(new.reports):
                bulk.insert(ledger.connection, Report, new.reports)
                for model, frame in derived(new.keyed).values():
                    bulk.insert(ledger.connection, model, frame)
                keys.append(ledger, new.keyed.keys)
                done += len(new.reports)
    if done != wanted:
        raise EbisuError("another run rebuilt this source while the file was read: run it again")
    return ids


def _as_json(cells: pl.DataFrame, headers: list[str]) -> pl.Series:
    # Polars encodes only structs, so the array is cut out of {"a":[...]}.
    array = pl.concat_arr([pl.nth(cells.columns.index(header)) for header in headers])
    return cells.select(
        pl.struct(a=array).struct.json_encode().str.slice(5).str.head(-1)
    ).to_series()
