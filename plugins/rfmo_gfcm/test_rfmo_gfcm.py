from pathlib import Path

import pytest

from ebisu_core.testing import conformance, import_files

SAMPLE = Path(__file__).parent / "ebisu_rfmo_gfcm/samples/gfcm_2025-01-15.csv"

TestConformance = conformance("rfmo_gfcm")


@pytest.fixture(scope="module")
def imported():
    return import_files("rfmo_gfcm")


@pytest.fixture
def vessels(imported):
    return {vessel["name"]: vessel for vessel in imported.vessels}


def test_the_workbook_differs_from_the_csv_only_where_a_vessel_does(imported):
    assert [list(change["changed_fields"]) for change in imported.changes] == [["port"]]


def test_only_an_eu_vessels_number_is_a_cfr_number(vessels):
    eu, other = (vessels[name]["schemes"] for name in ("GAVINA DE CERA", "FELOUQUE DE SUCRE"))
    assert (eu["registry_id"], other["registry_id"]) == ("cfr", "gfcm")


def test_nk_and_not_reported_are_no_values(vessels):
    vessel = vessels["FELOUQUE DE SUCRE"]
    assert (vessel["call_sign"], vessel["mmsi"], vessel["gear"]) == (None, None, "PS")
    assert vessel["extras"]["subareas"] == ["12"]


def test_the_end_of_a_trawling_period_does_not_end_the_licence(vessels):
    vessel = vessels["GAVINA DE CERA"]
    assert {period["to"] for period in vessel["authorizations"]} == {None, "2024-12-31"}
    assert vessel["in_force"]


@pytest.mark.parametrize("licence", ["No", "Not reported", "NK"])
def test_a_vessel_with_no_known_licence_is_not_in_force(licence, tmp_path):
    path = tmp_path / "gfcm.csv"
    path.write_text(SAMPLE.read_text("utf-8").replace(",2001,Yes,", f",2001,{licence},"), "utf-8")
    lapsed = [v["name"] for v in import_files("rfmo_gfcm", path).vessels if not v["in_force"]]
    assert lapsed == ["SARDINE DE CARTON"]
