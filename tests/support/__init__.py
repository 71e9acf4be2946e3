"""What the tests share: a project to run commands in, invented fleets, and a PostgreSQL."""

from support.fleet import HEADERS, TABLE, as_csv, edit, fleet, imo, vessel, without
from support.project import Project

__all__ = ["HEADERS", "TABLE", "Project", "as_csv", "edit", "fleet", "imo", "vessel", "without"]
