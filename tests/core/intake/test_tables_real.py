"""Real registry files, from the folder that EBISU_REGISTRIES names."""

import os
from pathlib import Path

import pytest

from ebisu_core.intake.tables import read_table

FOLDER = os.environ.get("EBISU_REGISTRIES", "")
pytestmark = pytest.mark.skipif(not FOLDER, reason="EBISU_REGISTRIES is not set")


def load(pattern: str) -> bytes:
    [path] = Path(FOLDER).glob(pattern)
    return path.read_bytes()


@pytest.mark.parametrize(
    ("pattern", "rows", "first_header"),
    [
        ("ccsbt/*.csv", 1582, "CCSBT Registration Number"),
        ("eu_fleet/*.csv", 955, "Country of Registration"),
        ("ffa/*.csv", 845, "Name"),
        ("iattc/*.csv", 3785, "IATTC Vessel number"),
        ("iccat/*_active_*", 74, "ICCATSerialNo"),
        ("iccat/*_inactive_*", 24, "ICCATSerialNo"),
        ("iotc/*.csv", 5321, "IOTC Number"),
        ("issf_pvr/*.csv", 15, "id"),
        ("iuu_combined/*.xls", 324, "CurrentlyListed"),
        ("iuu_combined/*.csv", 368, "CurrentlyListed"),
        ("nafo/*.csv", 80, "countryId"),
        ("nafo/*.xlsx", 80, "Flag State"),
        ("neafc/*.csv", 2236, "SENDER"),
        ("npfc/*.csv", 1111, "NPFC Vessel_id"),
        ("pna_tuna/*.csv", 671, "Vessel Name"),
        ("sprfmo/*.csv", 2765, "Vessel Flag"),
        ("uk_mmo/*.xls", 1279, "Administrative port"),
        ("wcpfc/*2018*", 3987, "Submitted by CCM"),
        ("wcpfc/*2025*", 3109, "Submitted by CCM"),
    ],
)
def test_a_real_list_is_read_whole_with_no_hint(pattern: str, rows: int, first_header: str) -> None:
    frame = read_table(load(pattern))
    assert (frame.height, frame.columns[1]) == (rows, first_header)


def test_ofac_is_read_with_given_names() -> None:
    frame = read_table(load("ofac_sdn/*04-02.csv"), header=list("abcdefghijkl"))
    assert (frame["c"] == "vessel").sum() == 818
