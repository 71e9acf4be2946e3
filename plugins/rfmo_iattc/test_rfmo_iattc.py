import pytest

from ebisu_core.testing import conformance, import_files

TestConformance = conformance("rfmo_iattc")


@pytest.fixture(scope="module")
def imported():
    return import_files("rfmo_iattc")


@pytest.fixture
def vessels(imported):
    return {vessel["name"]: vessel for vessel in imported.vessels}


def test_only_the_sunk_vessel_changes_between_the_csv_and_the_workbook(imported, vessels):
    assert [c["name"] for c in imported.changes] == ["Iguana De Cristal"]
    assert not vessels["Iguana De Cristal"]["in_force"]


def test_the_previous_name_and_flag_come_out_of_their_notes(vessels):
    vessel = vessels["Iguana De Cristal"]
    assert (vessel["previous_names"], vessel["previous_flags"]) == (
        ["Lagarto de Hojalata"],
        ["PAN"],
    )


def test_a_flag_is_the_member_state_or_the_territory(vessels):
    assert (vessels["Velvet Manta"]["flag"], vessels["Tiare De Verre"]["flag"]) == ("ESP", "PYF")


def test_no_name_is_not_a_name(vessels):
    assert vessels[None]["registry_id"] == "93043"
