"""The confirmations of whole hulls."""

from collections.abc import Mapping, Sequence
from typing import TypedDict

from sqlalchemy import Connection

from ebisu_core.queries import confirmations
from ebisu_core.queries.confirmations import Confirmation


class _Report(TypedDict):
    is_current: bool
    name_key: str | None
    vessel_key_hash: str | None


def of_hulls(
    connection: Connection, hulls: Mapping[str, Sequence[_Report]]
) -> dict[str, list[Confirmation]]:
    """For each hull's reports, the confirmations of its current identities, the best first."""
    current = {key: [r for r in reports if r["is_current"]] for key, reports in hulls.items()}
    names = (report["name_key"] for reports in current.values() for report in reports)
    found = confirmations.named(connection, names)
    places = {row["vessel_key_hash"]: place for place, row in enumerate(found)}

    def of(reports: list[_Report]) -> list[Confirmation]:
        identities = (report["vessel_key_hash"] for report in reports)
        return [found[at] for at in sorted({places[key] for key in identities if key in places})]

    return {key: of(reports) for key, reports in current.items()}
