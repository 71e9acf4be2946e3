import subprocess
import sys
from datetime import UTC, date, datetime
from pathlib import Path
from typing import TypedDict

import pytest

import ebisu_core
from ebisu_core import Ebisu
from ebisu_core.queries.typed import Day, Time, one, rows, rows_for
from support import fleet


class Batch(TypedDict):
    data_date: Day
    imported_at: Time
    is_current: bool
    notices: list[str]
    previous: Day | None


class Numbers(TypedDict):
    total: int
    share: float


class Report(TypedDict):
    report_id: int


@pytest.fixture
def connection(project):
    project.load(fleet(), "2025-01-01")
    with Ebisu(project.config) as ebisu, ebisu.database.reading() as connection:
        yield connection


def test_annotations_say_how_each_column_is_read_on_either_database(connection):
    batch = one(
        connection,
        Batch,
        """SELECT data_date, import_date AS imported_at, is_current, notices, NULL AS previous
        FROM intelligence_import_batches WHERE data_date = :day""",
        day=str(date(2025, 1, 1)),
    )
    assert (datetime.now(UTC) - datetime.fromisoformat(batch.pop("imported_at"))).seconds < 600
    assert repr(batch) == repr(
        {"data_date": "2025-01-01", "is_current": True, "notices": [], "previous": None}
    )
    query = "SELECT sum(vessel_ids_issued) AS total, 1 AS share FROM original_sources_vessels"
    assert repr(one(connection, Numbers, query)) == "{'total': 20, 'share': 1.0}"


def test_a_query_must_have_just_the_columns_of_its_shape(connection):
    with pytest.raises(TypeError, match=r"Numbers differ in \['share', 'shore'\]"):
        rows(connection, Numbers, "SELECT 1 AS total, 1 AS shore WHERE false")


def test_a_query_takes_any_number_of_keys(connection):
    query = "SELECT report_id FROM reports WHERE row_number IN :keys"
    assert rows_for(connection, Report, query, [None]) == []
    assert len(rows_for(connection, Report, query, [*range(-70_000, 100), 2, None])) == 20


def test_mypy_finds_a_misspelt_key_in_a_row_and_in_a_column(tmp_path):
    pytest.importorskip("mypy")
    root = Path(ebisu_core.__file__).parent
    (tmp_path / "use.py").write_text(
        "from typing import Any, TypedDict\n"
        "from output import Columns\n"
        "from typed import rows\n"
        "class Vessel(TypedDict):\n"
        "    name: str\n"
        "def names(connection: Any) -> list[str]:\n"
        "    return [row['nmae'] for row in rows(connection, Vessel, '')]\n"
        "columns: Columns[Vessel] = {'name': lambda row: row['naem']}\n"
    )
    # Copies with their imports left out, since checking all that they import takes a minute.
    for module in ("queries/typed.py", "cli/output.py"):
        (tmp_path / Path(module).name).write_bytes((root / module).read_bytes())
    options = ["--no-site-packages", "--ignore-missing-imports", "--follow-imports=silent"]
    command = [sys.executable, "-m", "mypy", *options, "use.py"]
    said = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    assert 'has no key "nmae"' in said
    assert 'has no key "naem"' in said
