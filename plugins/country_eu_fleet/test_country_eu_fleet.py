from pathlib import Path
from zipfile import ZipFile

import pytest

from ebisu_core.testing import conformance, import_files

SAMPLES = Path(__file__).parent / "ebisu_country_eu_fleet" / "samples"

TestConformance = conformance("country_eu_fleet")


@pytest.fixture(scope="module")
def imported():
    return import_files("country_eu_fleet")


@pytest.fixture
def vessels(imported):
    return {vessel["name"]: vessel for vessel in imported.vessels}


def test_only_the_exported_vessel_changes_between_the_layouts(imported):
    [change] = imported.changes
    assert change["changed_fields"]["status"] == ["active", "withdrawn"]


def test_the_cfr_prefix_is_not_the_flag(vessels):
    vessel = vessels["PAPPERSEJDERN"]
    assert (vessel["registry_id"][:3], vessel["flag"]) == ("DNK", "SWE")


def test_zero_no_and_2100_are_not_values(vessels):
    vessel = vessels["PAPPERSEJDERN"]
    assert "length_bp_m" not in vessel["extras"]
    assert (vessel["gear"], vessel["authorizations"][0]["to"]) == ("FPO", None)


def test_the_export_may_be_zipped(tmp_path):
    with ZipFile(tmp_path / "export.zip", "w") as archive:
        archive.write(SAMPLES / "eu_fleet_2026-01-15.csv", "export.csv")
    assert len(import_files("country_eu_fleet", tmp_path / "export.zip").vessels) == 7
