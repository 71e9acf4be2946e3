"""The layouts of a source's stored files."""

from dataclasses import fields

from sqlmodel import select

from ebisu_core.intake.reading import Shape
from ebisu_core.ledger import Ledger
from ebisu_core.store.tables import LayoutRow


def stored(ledger: Ledger) -> dict[int, LayoutRow]:
    """By their ids, oldest first."""
    rows = ledger.session.exec(select(LayoutRow).filter_by(source_id=ledger.row.source_id))
    return {row.layout_id: row for row in sorted(rows, key=lambda row: row.layout_id)}


def store(ledger: Ledger, shape: Shape) -> LayoutRow:
    form = (shape.headers, shape.date_order, shape.decimal_mark)
    for row in stored(ledger).values():
        if (row.headers, row.date_order, row.decimal_mark) == form:
            return row
    row = LayoutRow(source_id=ledger.row.source_id, **vars(shape))
    ledger.session.add(row)
    ledger.session.flush()
    return row


def shape_of(row: LayoutRow) -> Shape:
    return Shape(**{field.name: getattr(row, field.name) for field in fields(Shape)})
