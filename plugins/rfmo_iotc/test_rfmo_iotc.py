import pytest

from ebisu_core.testing import conformance, import_files

TestConformance = conformance("rfmo_iotc")


@pytest.fixture(scope="module")
def imported():
    return import_files("rfmo_iotc")


@pytest.fixture
def vessels(imported):
    return {vessel["name"]: vessel for vessel in imported.vessels}


def test_the_workbook_differs_from_the_csv_only_where_a_vessel_does(imported):
    assert [list(c["changed_fields"]) for c in imported.changes] == [["beneficial_owner"]]


def test_iotcs_sp_is_a_supply_vessel_and_not_a_purse_seiner(vessels):
    assert (vessels["VELVET REMORA"]["vessel_type"], vessels["VELVET MANTA"]["vessel_type"]) == (
        "SA",
        "SP",
    )


def test_ne_and_pending_are_no_identifiers_and_no_problems(imported, vessels):
    vessel = vessels["CINNAMON MOONFISH 4"]
    assert (vessel["imo"], vessel["call_sign"], imported.problems) == (None, None, [])


def test_an_expired_vessel_is_listed_but_not_in_force(vessels):
    assert [name for name, v in vessels.items() if not v["in_force"]] == ["CINNAMON MOONFISH 4"]
