from pathlib import Path

import pytest

from ebisu_core.testing import conformance, import_files

#: It is no sample, since samples are versions of one source.
INDUSTRIAL = Path(__file__).with_name("pa_arap_industrial_2025-07-15.csv")

TestConformance = conformance("country_pa_arap")
TestIndustrial = conformance("country_pa_arap", INDUSTRIAL)


@pytest.fixture(scope="module")
def imported():
    return import_files("country_pa_arap")


@pytest.fixture
def vessels(imported):
    return {vessel["name"]: vessel for vessel in imported.vessels}


def test_a_row_per_licence_is_one_vessel(vessels):
    assert [p["to"] for p in vessels["ATUN DE HOJALATA"]["authorizations"]] == [
        "2025-06-13",
        "2027-06-13",
    ]


def test_a_suspended_licence_is_not_in_force(vessels):
    assert [name for name, v in vessels.items() if not v["in_force"]] == ["CORVINA DE TIZA"]


def test_one_column_gives_a_gear_or_a_vessel_type(vessels):
    assert {name: (v["vessel_type"], v["gear"]) for name, v in vessels.items()} == {
        "ATUN DE HOJALATA": ("SP", "PS"),
        "CORVINA DE TIZA": ("LL", "LL"),
        "MARZIPAN GLACIER": ("FR", None),
    }


def test_an_industrial_vessel_is_in_force_only_with_a_licence_that_has_not_ended():
    vessels = import_files("country_pa_arap", INDUSTRIAL).vessels
    assert {v["name"]: (v["in_force"], v["gear"]) for v in vessels} == {
        "CAMARON DE PLOMO": (True, "TBS"),
        "PARGO DE MIMBRE": (False, "LL"),
    }
