import json
from datetime import date

import polars as pl

from ebisu_core import Ebisu
from ebisu_core.queries import frames
from support import fleet, vessel


def read(project, frame, *arguments):
    with Ebisu(project.config) as ebisu, ebisu.database.reading() as connection:
        return frame(connection, *arguments)


def test_the_frame_of_vessels_has_dates_as_dates_and_lists_as_lists(project):
    empty = read(project, frames.vessels)
    project.load(fleet(), "2025-01-01")
    project.load(fleet()[1:], "2025-02-01")
    project.load(fleet()[:3], "2025-02-01", source="b")
    frame = read(project, frames.vessels)
    assert (len(empty), len(frame), frame.schema) == (0, 22, empty.schema)
    assert frame["vessel_id"].to_list() == [row["vessel_id"] for row in project.vessels()]
    first = read(project, frames.vessels, "a", date(2025, 1, 31)).row(0, named=True)
    assert (first["name"], first["data_date"]) == ("ALFA", date(2025, 1, 1))
    assert [(p["from"], p["to"]) for p in first["authorizations"]] == [("2024-01-15", "2026-12-31")]
    assert frame.schema["previous_names"] == pl.List(pl.String)


def test_the_frame_of_changes_holds_what_the_command_prints(project):
    empty = read(project, frames.changes)
    for source in "ab":
        project.load(fleet(), "2025-01-01", source=source)
        project.load([vessel(0, Name="RENAMED"), *fleet()[1:]], "2025-02-01", source=source)
        project.load([*fleet()[1:], vessel(99)], "2025-03-01", source=source)
    frame = read(project, frames.changes)
    assert (len(empty), len(frame), frame.schema) == (0, 6, empty.schema)
    assert frame.schema["as_of"] == pl.Date
    assert project.json("changes") == [
        row | {"as_of": str(row["as_of"]), "changed_fields": json.loads(row["changed_fields"])}
        for row in frame.to_dicts()
    ]
    later = read(project, frames.changes, "b", date(2025, 3, 1))
    assert later.equals(frame.tail(2))


def test_the_frame_of_confirmations_holds_what_the_command_prints(project):
    empty = read(project, frames.confirmations)
    project.load(fleet(), "2025-01-01")
    project.load(fleet()[:3], "2025-01-01", source="b")
    frame = read(project, frames.confirmations)
    assert (len(empty), len(frame), frame.schema) == (0, 3, empty.schema)
    assert frame.to_dicts() == project.json("confirmations")
