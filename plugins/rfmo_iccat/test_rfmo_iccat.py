from pathlib import Path

import pytest

from ebisu_core.testing import conformance, import_files

SAMPLES = Path(__file__).parent / "ebisu_rfmo_iccat" / "samples"

TestConformance = conformance("rfmo_iccat")


@pytest.fixture(scope="module")
def imported():
    return import_files("rfmo_iccat")


@pytest.fixture
def vessels(imported):
    return {vessel["name"]: vessel for vessel in imported.vessels}


def test_the_sites_export_says_the_same_as_the_csv(imported):
    live = imported.results[1]
    assert (live.new, live.updated, live.unchanged) == (1, 0, 5)


def test_each_group_with_dates_is_an_authorisation(vessels):
    assert [p["scope"] for p in vessels["SABIÁ DE AÇÚCAR"]["authorizations"]] == [
        "P20m",
        "SWOs",
        "Trop",
    ]


def test_placeholders_are_not_values(vessels):
    assert (vessels["JANGADA DE VIDRO"]["imo"], vessels["JANGADA DE VIDRO"]["call_sign"]) == (
        None,
        None,
    )
    assert "other_number" not in vessels["JANGADA DE VIDRO"]["extras"]
    assert vessels["FROSTED PELICAN"]["gear"] is None


def test_an_export_of_inactive_or_inoperative_vessels_has_nothing_in_force(tmp_path):
    path = tmp_path / "inactive.xls"
    path.write_text(
        "ICCATSerialNo\tIntRegNo\tIRNoTypeCode\tIRCS\tVesselName\tFlagVesCode\tVmsComSysCode\t\n"
        "AT0990099\t4001375\tOTH\t(blank)\tIDLE ANCHOR\tEU-HRV\t(n/a)\t\n"
    )
    [vessel] = import_files("rfmo_iccat", path).vessels
    assert (vessel["flag"], vessel["status"], vessel["in_force"]) == ("HRV", "withdrawn", False)
    assert (vessel["imo"], vessel["extras"]) == (None, {"other_number": "4001375"})


def test_an_active_export_with_a_renamed_group_is_refused(tmp_path):
    path = tmp_path / "active.xls"
    path.write_bytes(
        (SAMPLES / "iccat_2025-07-15.xls").read_bytes().replace(b"Trop_DtTo", b"Trop_End")
    )
    [result] = import_files("rfmo_iccat", path).results
    assert result.status == "refused"
    assert "Trop_dtTo" in result.message
