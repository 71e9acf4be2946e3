"""Pieces of a column map that more than one registry needs."""

import re

from ebisu_core.contract.declaration import Column, Header
from ebisu_core.text import fold


def all_of(*headers: Header) -> Column:
    """A list that is spread over several columns, such as a main gear and subsidiary ones."""
    return Column(*headers, convert=lambda *cells: [cell for cell in cells if cell], optional=True)


def gt_or_grt(gt: Header, grt: Header) -> Column:
    """Gross tonnage where a row gives it, and else gross register tonnage, each in its scheme."""

    def scheme(gt: str | None, _: str | None) -> str:
        return "GT" if gt and re.search("[1-9]", gt) else "GRT"

    def tonnage(gt: str | None, grt: str | None) -> str | None:
        return gt if scheme(gt, grt) == "GT" else grt

    return Column(gt, grt, convert=tonnage, scheme=Column(gt, grt, convert=scheme))


def imo_by_type(number: Header, number_type: Header) -> Column:
    """The IMO numbers of a column that mixes them with others, as a second column tells.

    One in ten other seven-digit numbers would pass the check digit, and name someone else's hull.
    """
    return Column(number, number_type, convert=lambda cell, kind: cell if _is_imo(kind) else None)


def other_by_type(number: Header, number_type: Header) -> Column:
    """The numbers that `imo_by_type` leaves, as an extra."""

    def other(cell: str | None, kind: str | None) -> str | None:
        # It brings Polars, which loading a plugin must not.
        from ebisu_core.vessels.placeholders import is_placeholder

        return None if _is_imo(kind) or is_placeholder(cell or "", "imo") else cell

    return Column(number, number_type, convert=other, scheme=Column(number_type), kind="code")


def _is_imo(number_type: str | None) -> bool:
    """The IMO scheme took over the numbers of Lloyd's Register: `LR`, or ICCAT's `LRN`."""
    return fold(number_type or "").startswith(("imo", "lr", "lloyd"))
