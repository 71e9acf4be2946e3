"""The layouts of a source's stored files."""

from dataclasses import replace
from typing import Any, cast

import polars as pl
from sqlmodel import select

from ebisu_core.contract import layouts
from ebisu_core.contract.layouts import FileLayout
from ebisu_core.errors import ConfigError
from ebisu_core.intake.binding import Binding
from ebisu_core.ledger import Ledger
from ebisu_core.store.tables import LayoutRow
from ebisu_core.vessels.dates import DateOrder


def stored(ledger: Ledger) -> dict[int, LayoutRow]:
    """By their ids, oldest first."""
    rows = ledger.session.exec(select(LayoutRow).filter_by(source_id=ledger.row.source_id))
    return {row.layout_id: row for row in sorted(rows, key=lambda row: row.layout_id)}


def store(ledger: Ledger, layout: FileLayout) -> LayoutRow:
    """Files that differ only in the order of their columns share a layout."""
    form = (sorted(layout.headers), layout.date_order, layout.decimal_mark)
    for row in stored(ledger).values():
        if (sorted(row.headers), row.date_order, row.decimal_mark) == form:
            return row
    facts = _facts(ledger.binding, layout)
    row = LayoutRow(source_id=ledger.row.source_id, headers=list(layout.headers), **facts)
    ledger.session.add(row)
    ledger.session.flush()
    return row


def fitted(binding: Binding, row: LayoutRow) -> FileLayout:
    """How today's declaration reads a stored layout."""
    return replace(
        layouts.fit(binding.source, row.headers, binding.key_fields, row.bindings),
        date_order=cast(DateOrder | None, row.date_order),
        decimal_mark=row.decimal_mark,
    )


def refit(binding: Binding, row: LayoutRow, cells: pl.DataFrame) -> FileLayout:
    """The same, checked against all the layout's stored cells, and noted in its row."""
    source, layout = binding.source, fitted(binding, row)
    if len(cells) and not binding.usable(binding.identifiers, layout.fields):
        raise ConfigError(
            f"source {source.name}: files already stored have none of the identifiers in its "
            f"key; keep a former identifier in the key. Their headers are {row.headers}"
        )
    layout = layouts.with_conventions(layout, cells, source, pooled=True)
    row.sqlmodel_update(_facts(binding, layout))
    return layout


def _facts(binding: Binding, layout: FileLayout) -> dict[str, Any]:
    return {
        "date_order": layout.date_order,
        "decimal_mark": layout.decimal_mark,
        "bindings": layout.bindings,
        "unsupplied": sorted(binding.declared_fields - layout.fields.keys()),
    }
