import pytest

from ebisu_core.testing import conformance, import_files

TestConformance = conformance("rfmo_neafc")


@pytest.fixture(scope="module")
def imported():
    return import_files("rfmo_neafc")


@pytest.fixture
def vessels(imported):
    return {vessel["name"]: vessel for vessel in imported.vessels}


def test_a_row_per_species_is_one_vessel(vessels):
    assert [p["scope"] for p in vessels["GLØDENDE SKARV"]["authorizations"]] == [
        "HER",
        "MAC",
        "WHB",
    ]


def test_the_code_before_a_measure_gives_its_unit_or_scheme(vessels):
    assert vessels["GLØDENDE SKARV"]["engine_power_kw"] == pytest.approx(3600, abs=0.5)
    assert vessels["GLØDENDE SKARV"]["schemes"] == {"length_m": "LOA", "gross_tonnage": "GT"}
    assert vessels["PAPER PUFFIN"]["schemes"]["gross_tonnage"] == "GRT"


def test_a_vessel_that_is_only_notified_is_not_in_force(vessels):
    assert not vessels["PAPER PUFFIN"]["in_force"]


def test_a_sold_hull_is_a_new_vessel_that_links_to_its_old_rows(imported, vessels):
    [sold] = (c for c in imported.changes if c["change_type"] == "NEW")
    assert sold["related_vessel_id"] == vessels["SOCKERMÅSEN"]["vessel_id"]
    assert sold["risk_score"] >= 0.5
