"""What the tests share: a project to run commands in, invented fleets, and a PostgreSQL."""

from pathlib import Path

from support.fleet import HEADERS, TABLE, as_csv, edit, fleet, imo, vessel, without
from support.project import Project

#: The repository.
ROOT = Path(__file__).parents[2]

__all__ = [
    "HEADERS",
    "ROOT",
    "TABLE",
    "Project",
    "as_csv",
    "edit",
    "fleet",
    "imo",
    "vessel",
    "without",
]
