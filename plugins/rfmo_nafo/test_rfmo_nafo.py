import pytest

from ebisu_core.testing import conformance, import_files

TestConformance = conformance("rfmo_nafo")


@pytest.fixture(scope="module")
def imported():
    return import_files("rfmo_nafo")


@pytest.fixture
def vessels(imported):
    return {vessel["name"]: vessel for vessel in imported.vessels}


def test_a_change_of_layout_changes_no_vessel(imported):
    workbook = imported.results[1]
    assert (workbook.new, workbook.updated, workbook.unchanged) == (0, 0, 5)


def test_a_cell_holds_several_periods_with_their_stocks_in_order(vessels):
    periods = vessels["MARZIPAN LOON"]["authorizations"]
    assert [(p["scope"], p["from"]) for p in periods] == [
        ("HAL ANY", "2026-01-01"),
        ("HKW 3NO, SKA 3LNO", "2026-01-10"),
    ]


def test_a_double_encoded_name_is_mended(vessels):
    assert "CIGÜEÑA DE PAPEL" in vessels
