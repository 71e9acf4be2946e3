"""The layouts of a source's stored files."""

from dataclasses import fields

from ebisu_core.intake.reading import Shape
from ebisu_core.ledger import Ledger
from ebisu_core.store.tables import LayoutRow


def store(ledger: Ledger, shape: Shape) -> LayoutRow:
    form = (shape.headers, shape.date_order, shape.decimal_mark)
    for row in ledger.layouts.values():
        if (row.headers, row.date_order, row.decimal_mark) == form:
            return row
    row = LayoutRow(source_id=ledger.row.source_id, **vars(shape))
    ledger.session.add(row)
    ledger.session.flush()
    ledger.layouts[row.layout_id] = row
    return row


def shape_of(row: LayoutRow) -> Shape:
    return Shape(**{field.name: getattr(row, field.name) for field in fields(Shape)})
