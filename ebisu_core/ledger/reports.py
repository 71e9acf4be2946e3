"""Stores a source's reports, and keeps what is derived from each one's cells."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, TypeVar, cast

import polars as pl
from sqlmodel import Session, col, delete, select

from ebisu_core.contract import layouts
from ebisu_core.contract.layouts import FileLayout
from ebisu_core.errors import ConfigError, EbisuError
from ebisu_core.history import sets
from ebisu_core.intake.plugins import Binding
from ebisu_core.intake.reading import Reader, Reading, Table
from ebisu_core.store import bulk
from ebisu_core.store.tables import (
    FormerName,
    KeySegment,
    LayoutRow,
    Problem,
    Report,
    ReportFields,
    block_of,
)
from ebisu_core.text import ROW, count
from ebisu_core.vessels.dates import DateOrder

log = logging.getLogger("ebisu")

#: Reports are normalised this many at a time, so that memory does not grow with the file.
CHUNK = 25_000

Part = TypeVar("Part")
Done = TypeVar("Done")


class Reports:
    def __init__(
        self, session: Session, binding: Binding, source_id: int, rewritten: Counter[str]
    ) -> None:
        self.session = session
        self.connection = session.connection()
        self.binding = binding
        self.reader = Reader(binding)
        self.source_id = source_id
        self.block = block_of(source_id)
        self.rewritten = rewritten
        of_source = select(LayoutRow).where(LayoutRow.source_id == source_id)
        self.layouts = {row.layout_id: row for row in session.exec(of_source)}
        self._segments = col(KeySegment.first_report_id).between(self.block[0], self.block[-1])

    @cached_property
    def keys(self) -> pl.DataFrame:
        """The hash, layout and identifiers of every report, in the order of their ids."""
        return self._stored_keys()

    def layout_row(self, layout: FileLayout) -> LayoutRow:
        """Files that differ only in the order of their columns share a layout."""
        form = (sorted(layout.headers), layout.date_order, layout.decimal_mark)
        for _, row in sorted(self.layouts.items()):
            if (sorted(row.headers), row.date_order, row.decimal_mark) == form:
                return row
        row = LayoutRow(
            source_id=self.source_id, headers=list(layout.headers), **self._facts(layout)
        )
        self.session.add(row)
        self.session.flush()
        self.layouts[row.layout_id] = row
        return row

    def add(self, table: Table, stored: LayoutRow, record_id: int) -> bytes:
        """Stores the rows that are not yet reports. Gives every row's report id, packed."""
        hashes = self.reader.hashes(table.cells, table.layout)
        known = self._stored_keys(["hash", "report_id"])
        ids = sets.find(hashes, known)
        unseen = ids.is_null()
        ids = ids.fill_null(unseen.cum_sum().cast(pl.Int64) + self.block.start + len(known))

        def read(places: pl.Series) -> tuple[Reading, bytes]:
            cells = table.cells[places]
            reading = self._read(cells, table.layout, stored, ids[places], hashes[places])
            return reading, sets.pack(reading.keys)

        places = unseen.arg_true()
        parts = [places[part] for part in _parts(len(places))]
        with bulk.loading(self.connection, ReportFields, len(places)):
            for done, (part, result) in enumerate(zip(parts, _ahead(read, parts), strict=True)):
                name = self.reader.source.name
                log.info("%s: storing reports, %d of %d", name, done * CHUNK, len(places))
                self._write_cells(table.cells[part], ids[part], stored, record_id)
                reading, packed = result()
                for model, rows in _derived(reading).values():
                    bulk.insert(self.connection, model, rows)
                self._write_segment(reading.keys, packed)
        vars(self).pop("keys", None)
        return sets.pack_ids(ids)

    def derive_again(self) -> None:
        """Reads every stored report with today's rules, and rewrites what comes out otherwise."""
        segments = []
        for stored in self.layouts.values():
            for reading in self._read_again(stored):
                for name, (model, wanted) in _derived(reading).items():
                    found = bulk.read(self.connection, model, reading.keys["report_id"])
                    self.rewritten[name] += bulk.sync(
                        self.connection, model, "report_id", found, wanted
                    )
                segments.append(reading.keys)
        keys = pl.concat(segments or [self._no_keys()]).sort("report_id")
        if len(keys) < len(self.keys):
            lost = count(len(self.keys) - len(keys), "report is", "reports are")
            raise EbisuError(f"{lost} missing from the database: restore it from a backup")
        if not keys.equals(self.keys):
            self.rewritten["report keys"] += 1
            self.session.exec(delete(KeySegment).where(self._segments))
            for segment in keys.iter_slices(CHUNK):
                self._write_segment(segment, sets.pack(segment))
        self.keys = keys

    def altered(self) -> list[int]:
        """The reports whose cells are no longer what was stored."""
        found = []
        for ids in self.keys.select("report_id").iter_slices(CHUNK):
            reports = bulk.read(self.connection, Report, ids.to_series())
            differs = sets.checksums(reports["cells"]) != reports["data_hash"]
            found += reports["report_id"].filter(differs).to_list()
        return sorted(found)

    def cells(self, stored: LayoutRow, condition: str, **values: str) -> pl.DataFrame:
        """The cells of one layout's reports, with each one's id in place of a row number."""
        found = bulk.query(
            self.connection,
            f"SELECT report_id, cells FROM reports WHERE {condition} AND layout_id = :layout"
            " ORDER BY report_id",
            pl.Schema({ROW: pl.Int64, "cells": pl.String}),
            layout=stored.layout_id,
            first=self.block[0],
            last=self.block[-1],
            **values,
        )
        arrays = found["cells"].str.json_decode(pl.List(pl.String))
        columns = (arrays.list.get(n).alias(header) for n, header in enumerate(stored.headers))
        return pl.DataFrame([found[ROW], *columns])

    def _refit(self, stored: LayoutRow, cells: pl.DataFrame) -> FileLayout:
        source = self.binding.source
        layout = replace(
            self.reader.layout(stored.headers, stored.bindings),
            date_order=cast(DateOrder | None, stored.date_order),
            decimal_mark=stored.decimal_mark,
        )
        if len(cells) and not self.reader.can_identify(layout):
            raise ConfigError(
                f"source {source.name}: files already stored have none of the identifiers in its "
                f"key; keep a former identifier in the key. Their headers are {stored.headers}"
            )
        # Each file was judged alone, and the slips of many must not add up to a proof.
        settings = source.settings.model_dump(include={"date_order", "decimal_mark"})
        obeyed = {name: it for name, it in settings.items() if it and it == getattr(layout, name)}
        layout = replace(layouts.with_conventions(layout, cells, source), **obeyed)
        stored.sqlmodel_update(self._facts(layout))
        return layout

    def _facts(self, layout: FileLayout) -> dict[str, Any]:
        return {
            "date_order": layout.date_order,
            "decimal_mark": layout.decimal_mark,
            "bindings": layout.bindings,
            "unsupplied": self.reader.unsupplied(layout),
        }

    def _read_again(self, stored: LayoutRow) -> Iterator[Reading]:
        cells = self.cells(stored, "report_id BETWEEN :first AND :last")
        layout = self._refit(stored, cells)

        def read(part: slice) -> Reading:
            ids, hashes = (
                cells[ROW][part].alias("report_id"),
                self.reader.hashes(cells[part], layout),
            )
            return self._read(cells[part], layout, stored, ids, hashes)

        return (result() for result in _ahead(read, _parts(len(cells))))

    def _read(
        self,
        cells: pl.DataFrame,
        layout: FileLayout,
        stored: LayoutRow,
        ids: pl.Series,
        hashes: pl.Series,
    ) -> Reading:
        reading = self.reader.read(cells, layout, ids)
        keys = reading.keys.with_columns(hash=hashes, layout_id=pl.lit(stored.layout_id, pl.Int32))
        return replace(reading, keys=keys)

    def _write_cells(
        self, cells: pl.DataFrame, ids: pl.Series, stored: LayoutRow, record_id: int
    ) -> None:
        as_json = _as_json(cells, stored.headers)
        reports = pl.select(
            report_id=ids,
            layout_id=stored.layout_id,
            record_id=record_id,
            row_number=cells[ROW],
            data_hash=sets.checksums(as_json),
            cells=as_json,
        )
        bulk.insert(self.connection, Report, reports)

    def _write_segment(self, keys: pl.DataFrame, packed: bytes) -> None:
        segment = {"first_report_id": keys["report_id"][0], "frame": packed}
        self.connection.execute(bulk.table_of(KeySegment).insert(), segment)

    def _stored_keys(self, columns: list[str] | None = None) -> pl.DataFrame:
        ordered = select(KeySegment.frame).where(self._segments)
        frames = self.session.exec(ordered.order_by(col(KeySegment.first_report_id))).all()
        return sets.unpack(list(frames), columns) if frames else self._no_keys()

    def _no_keys(self) -> pl.DataFrame:
        matching = self.reader.matching
        texts = dict.fromkeys([*matching.anchors, *matching.identifiers, "key"], pl.String)
        others = {"report_id": pl.Int64, "completeness": pl.Float64, "has_problem": pl.Boolean}
        return pl.DataFrame(schema=texts | others | {"hash": pl.UInt128, "layout_id": pl.Int32})


def _derived(reading: Reading) -> dict[str, tuple[bulk.Model, pl.DataFrame]]:
    return {
        "report fields": (ReportFields, reading.fields),
        "former names": (FormerName, reading.former_names),
        "problems": (Problem, reading.problems),
    }


def _parts(rows: int) -> list[slice]:
    return [slice(start, start + CHUNK) for start in range(0, rows, CHUNK)]


def _ahead(work: Callable[[Part], Done], parts: list[Part]) -> Iterator[Callable[[], Done]]:
    """For each part, a call that waits for its result. A thread works one part ahead."""
    if len(parts) < 2:
        yield from (partial(work, part) for part in parts)
        return
    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(work, parts[0])
        for part in parts[1:]:
            present, coming = coming, thread.submit(work, part)
            yield present.result
        yield coming.result


def _as_json(cells: pl.DataFrame, headers: list[str]) -> pl.Series:
    # Polars encodes only structs, so the array is cut out of {"a":[...]}.
    array = pl.concat_arr([pl.nth(cells.columns.index(header)) for header in headers])
    return cells.select(
        pl.struct(a=array).struct.json_encode().str.slice(5).str.head(-1)
    ).to_series()
