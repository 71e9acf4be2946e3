"""The large vessels in Mexico's Registro Nacional de Pesca y Acuacultura (RNPA)."""

import re
from collections.abc import Callable

from ebisu_core import CellReader, Column, Constant, Declaration, Layout


def registration(cell: str, *, read: CellReader) -> str:
    """Ten digits, a hyphen and one more. Many were typed as numbers, and lost a leading zero."""
    digits = read.code(cell)
    return f"{digits[:-1]:0>10}-{digits[-1]}" if re.fullmatch("[0-9]{10,11}", digits) else cell


def several(cell: str) -> list[str]:
    return [item.strip() for item in cell.split("|")]


def between(least: float, most: float) -> Callable[..., float]:
    """Some measures are in millimetres or kilograms, or have lost their decimal point."""

    def plausible(cell: str, *, read: CellReader) -> float:
        number = read.number(cell)
        if number and not least <= number <= most:
            raise ValueError(f"not between {least:,} and {most:,}, so probably in another unit")
        return number

    return plausible


register = Layout(
    {
        "registry_id": Column("RNPA", scheme="RNPA"),
        "name": "ACTIVO",
        "flag": Constant("MEX"),
        "registration": Column("MATRICULA", convert=registration),
        "port": "PUERTO",
        "gear": "ARTE PESCA",
        "length_m": Column("ESLORA", convert=between(5, 150)),
        "year_built": "AÑO CONSTRUCCIÓN",
        "status": "ESTATUS",
    },
    extras={
        "use": Column("USO", convert=several, kind="list"),
        "fisheries": Column("PESQUERIA", convert=several, kind="list"),
        "state": "ENTIDAD",
        "registered_on": Column("REGISTRO", kind="date"),
        "hull_material": "MATERIAL CASCO",
        # It is a third to a half of the gross tonnage that IATTC gives for the same vessels.
        "net_tonnage": Column("ARQUEO", convert=between(0, 5000), kind="measure"),
        "hold_capacity": Column("CAP. BODEGA", convert=between(0, 5000), kind="measure"),
        "carrying_capacity_t": Column("CAP. CARGA", convert=between(0, 5000), kind="measure"),
        "beam_m": Column("MANGA", convert=between(0, 25), kind="length"),
        "depth_m": Column("PUNTAL", convert=between(0, 15), kind="length"),
        "draught_m": Column("CALADO", convert=between(0, 15), kind="length"),
    },
    raw=[
        *("TIPO", "FOLIO", "CLAVE*", "OFICINA", "FECHA MOD", "ACCIÓN"),
        *("PATRON", "MOTORISTA", "PESCADOR*", "SISTEMA CONSERVACIÓN", "EQUIPO DETECCIÓN"),
    ],
    # The row's number.
    volatile=["N°"],
    date_order="dmy",
    decimal_mark=".",
)

declaration = Declaration(
    category="COUNTRY",
    publisher="Comisión Nacional de Acuacultura y Pesca (CONAPESCA), Mexico",
    download="https://www.gob.mx/conapesca",
    max_age_days=400,
    layouts=[register],
    # Two vessels may have one MATRICULA.
    key=["registry_id"],
)
