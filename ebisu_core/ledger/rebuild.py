"""Normalizes and keys the stored reports again, and rewrites whatever comes out differently."""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from ebisu_core import background
from ebisu_core.errors import EbisuError
from ebisu_core.intake import chunks, shapes, steps
from ebisu_core.ledger import Ledger, keys, layouts, reports
from ebisu_core.store import bulk
from ebisu_core.store.tables import LayoutRow
from ebisu_core.text import count


def derive_again(ledger: Ledger) -> None:
    segments = []
    for layout in ledger.layouts.values():
        for keyed in _read_again(ledger, layout):
            for name, (model, wanted) in reports.derived(keyed).items():
                found = bulk.read(ledger.connection, model, keyed.keys["report_id"])
                differing = bulk.sync(ledger.connection, model, "report_id", found, wanted)
                ledger.rewritten[name] += differing
            segments.append(keyed.keys)
    stored = keys.load(ledger)
    fresh = pl.concat(segments or [stored.clear()]).sort("report_id")
    if len(fresh) < len(stored):
        lost = count(len(stored) - len(fresh), "report is", "reports are")
        raise EbisuError(f"{lost} missing from the database: restore it from a backup")
    if not fresh.equals(stored):
        # Keys that only gain a column, as a new release may add, were not wrong.
        as_before = fresh.select(pl.selectors.by_name(stored.columns, require_all=False))
        ledger.rewritten["report keys"] += not as_before.equals(stored)
        keys.save(ledger, fresh)


def _read_again(ledger: Ledger, row: LayoutRow) -> Iterator[steps.Keyed]:
    cells, layout_id = reports.cells(ledger, row), row.layout_id
    shape = ledger.reader.call(shapes.refit, layouts.shape_of(row), cells).result()
    row.sqlmodel_update(vars(shape))

    def read(chunk: slice) -> steps.Keyed:
        keyed = ledger.reader.call(shapes.derive, shape, cells[chunk]).result()
        return replace(keyed, keys=keys.in_layout(keyed.keys, layout_id))

    return background.mapped(read, chunks.slices(len(cells), len(shape.headers)), threads=2)
