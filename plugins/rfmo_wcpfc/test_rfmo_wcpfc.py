import pytest
from ebisu_rfmo_wcpfc import other_call_sign

from ebisu_core.testing import conformance, import_files

TestConformance = conformance("rfmo_wcpfc")


@pytest.fixture(scope="module")
def imported():
    return import_files("rfmo_wcpfc")


@pytest.fixture
def vessels(imported):
    return {vessel["name"]: vessel for vessel in imported.vessels}


def test_new_headers_codes_and_units_change_no_vessel(imported):
    updated = {c["name"] for c in imported.changes if c["change_type"] == "UPDATED"}
    assert updated == {"SILENT SEXTANT 9", "NO.21 SAFFRON KITE"}


def test_a_ports_name_is_not_compared_with_its_code(imported):
    assert not any("port" in c["changed_fields"] for c in imported.changes)
    assert any(notice.startswith("port ") for notice in imported.results[1].notices)


def test_a_charter_is_tracked(vessels):
    extras = vessels["NO.21 SAFFRON KITE"]["extras"]
    assert (extras["chartered_to"], extras["charter_end"]) == ("KIR", "2025-12-31")


def test_cm_beside_a_hold_is_cubic_metres(vessels):
    assert vessels["VELVET MANTA"]["schemes"]["hold_capacity"] == "m3"


def test_a_win_that_repeats_no_other_identifier_is_a_call_sign():
    assert other_call_sign("ZQ 1234", "ZQ1234", "77") is None
    assert other_call_sign("JP-ZQ2-77", None, "ZQ2-77") is None
    assert other_call_sign("ZQ9876", "ZQ1234", "55") == "ZQ9876"
