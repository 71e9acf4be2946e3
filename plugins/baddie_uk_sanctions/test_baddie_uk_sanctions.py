from pathlib import Path

import pytest

from ebisu_core.testing import conformance, import_files

[SAMPLE] = Path(__file__).parent.glob("ebisu_*/samples/*")

TestConformance = conformance("baddie_uk_sanctions")


@pytest.fixture(scope="module")
def imported():
    return import_files("baddie_uk_sanctions")


def written(folder, lines):
    (path := folder / "UK-Sanctions-List.csv").write_text("\n".join(lines) + "\n", "utf-8")
    return path


def test_a_ships_rows_are_one_vessel_under_its_primary_name(imported):
    assert [(v["name"], v["imo"], v["previous_names"] or []) for v in imported.vessels] == [
        ("VELVET COLANDER", "4020072", []),
        ("BRASS LADLE", "4020149", ["BRAS LADLE", "TIN WHISK", "黄铜勺"]),
    ]


def test_bars_divide_the_values_of_a_cell(imported):
    vessel = imported.vessels[1]
    assert vessel["owner"] == "Scullery Marine Co., Ltd; Pantry Ship Management FZE"
    assert (vessel["flag"], vessel["previous_flags"]) == ("GAB", ["LBR", "PAN"])


def test_dates_are_day_first(imported):
    assert imported.vessels[0]["listings"][0]["from"] == "2025-05-09"


def test_the_first_line_dates_the_file_and_the_order_of_rows_means_nothing(tmp_path):
    _, header, *rows = SAMPLE.read_text("utf-8").splitlines()
    later = written(tmp_path, ["Report Date: 01-Aug-2025", header, *rows[::-1]])
    imported = import_files("baddie_uk_sanctions", SAMPLE, later)
    assert (str(imported.results[1].as_of), imported.changes) == ("2025-08-01", [])


def test_a_file_that_has_lost_a_column_of_names_is_refused(tmp_path):
    lines = SAMPLE.read_text("utf-8").replace("Name 6", "Surname").splitlines()
    [result] = import_files("baddie_uk_sanctions", written(tmp_path, lines)).results
    assert result.status == "refused"
    assert "'Name 6'" in result.message
