"""Stores a source's reports, and reads their cells back."""

import logging
from dataclasses import dataclass, replace

import polars as pl

from ebisu_core import background
from ebisu_core.errors import EbisuError
from ebisu_core.history import sets
from ebisu_core.intake import chunks
from ebisu_core.intake.endings import Ending
from ebisu_core.intake.packing import Chunk
from ebisu_core.intake.reading import Reading
from ebisu_core.intake.steps import Keyed
from ebisu_core.ledger import Ledger, keys, layouts, lineage
from ebisu_core.ledger.arrivals import Arrival
from ebisu_core.store import bulk, kept_files
from ebisu_core.store.party_tables import ReportParty
from ebisu_core.store.tables import FormerName, LayoutRow, Problem, Record, Report, ReportFields
from ebisu_core.text import ROW

log = logging.getLogger("ebisu")


@dataclass(frozen=True)
class Stored:
    """A file whose rows are stored, and that is yet to be judged."""

    record: Record
    #: It had this record before, and has been read again.
    is_known: bool
    #: What had been imported of it while it was still being written.
    partial_copies: list[Record]
    replay_from: int
    unused: list[str]
    ending: Ending


def store(ledger: Ledger, arrival: Arrival, reading: Reading) -> Stored:
    """Stores a file and its new rows, as the last of its day."""
    copies = arrival.withdraw_partial_copies(ledger)
    record = arrival.record(ledger)
    is_known = bool(record.record_id)
    # Reading a known file again mends every record of the same bytes.
    others = ledger.records.of_file(record.file_hash) if is_known else []
    earliest = min(each.moment for each in (record, *others, *copies))
    record.layout_id = layouts.store(ledger, reading.shape).layout_id
    ledger.records.put_last(record)
    store_rows(ledger, [record, *others], reading)
    kept_files.keep(ledger.session, record, reading.compressed)
    return Stored(record, is_known, copies, earliest, reading.unused, reading.ending)


def store_rows(ledger: Ledger, records: list[Record], reading: Reading) -> None:
    """Makes these records list the rows that were read. New reports cite the first of them."""
    layout = layouts.store(ledger, reading.shape)
    members = sets.pack_ids(_report_ids(ledger, records[0], reading, layout))
    for record in records:
        record.layout_id, record.not_vessels = layout.layout_id, reading.not_vessels
        record.rows_read = len(reading.rows.hashes) + reading.not_vessels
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
    """As JSON, of these reports or of all, that have this layout. Ids stand for row numbers."""
    condition = f"report_id BETWEEN {ledger.block[0]} AND {ledger.block[-1]}"
    values: dict[str, str] = {}
    if report_ids is not None:
        condition, ids = bulk.holds(ledger.connection, report_ids.alias("report_id"))
        values.update(ids)
    return bulk.query(
        ledger.connection,
        f"""SELECT report_id, cells FROM reports
        WHERE {condition} AND layout_id = {layout.layout_id} ORDER BY report_id""",
        pl.Schema({ROW: pl.Int64, "cells": pl.String}),
        **values,
    )


def altered(ledger: Ledger) -> list[int]:
    """The reports whose cells no longer match their checksum."""
    found = []
    for ids in keys.load(ledger).iter_slices(chunks.ROWS):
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
    known = keys.load(ledger)
    ids = reading.rows.among(known[reading.rows.searched :])
    is_new = ids.is_null()
    ids = ids.fill_null(is_new.cum_sum().cast(pl.Int64) + ledger.block.start + len(known))
    came = {"layout_id": layout.layout_id, "record_id": record.record_id}
    parts = {name: part.lineage_id for name, part in lineage.of_parts(ledger, record).items()}

    def numbered(chunk: Chunk) -> _NewReports:
        reports, keyed = chunk.unpacked()
        reports = reports.with_columns(**came)
        if parts:
            reports = reports.with_columns(lineage_id=pl.col("part").replace_strict(parts))
        keyed = replace(keyed, keys=keys.in_layout(keyed.keys, came["layout_id"]))
        reports = with_ids(reports.drop("part", strict=False))
        return _NewReports(reports, Keyed(*map(with_ids, vars(keyed).values())))

    def with_ids(frame: pl.DataFrame) -> pl.DataFrame:
        places = frame["report_id"]
        return frame.with_columns(report_id=ids[places]).filter(is_new[places])

    wanted, added = int(is_new.sum()), list[pl.DataFrame]()
    with bulk.loading(ledger.connection, ReportFields, wanted) as put_fields:
        for new in background.mapped(numbered, chunks.drained(reading.chunks)):
            done = sum(map(len, added))
            log.info("%s: storing reports, %d of %d", ledger.row.name, done, wanted)
            if len(new.reports):
                bulk.insert(ledger.connection, Report, new.reports)
                for model, frame in derived(new.keyed).values():
                    if model is ReportFields:
                        put_fields(frame)
                    else:
                        bulk.insert(ledger.connection, model, frame)
                added.append(new.keyed.keys)
    if sum(map(len, added)) != wanted:
        raise EbisuError("another run rebuilt this source while the file was read: run it again")
    if added:
        keys.append(ledger, pl.concat(added))
    return ids
