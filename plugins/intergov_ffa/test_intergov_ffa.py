import pytest

from ebisu_core.testing import conformance, import_files

TestConformance = conformance("intergov_ffa")


@pytest.fixture(scope="module")
def imported():
    return import_files("intergov_ffa")


@pytest.fixture
def vessels(imported):
    return {vessel["name"]: vessel for vessel in imported.vessels}


def test_units_are_read_from_the_cell_or_from_the_column_beside_it(vessels):
    vessel = vessels["VELVET MANTA"]
    assert vessel["length_m"] == 88.4
    assert vessel["engine_power_kw"] == pytest.approx(4410, abs=0.5)


def test_registration_period_is_the_last_day(vessels):
    [period] = vessels["VELVET MANTA"]["authorizations"]
    assert (period["from"], period["to"]) == ("2025-01-01", "2025-12-31")


def test_an_address_of_several_lines_is_one_value(vessels):
    assert vessels["VELVET MANTA"]["extras"]["owner_address"] == "9 Example Quay Vigo"
