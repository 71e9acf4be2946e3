"""Norway's plugin on a real page of its API, checked against the cells."""

import json
import re

import pytest

from ebisu_core.testing import import_files

PAGE = "no_fiskeridir/NOR_fiskeridir_api_2023.json"


def test_each_value_is_its_cell(lite, registries):
    dated = lite.write((registries / PAGE).read_bytes(), "page_2023-12-01.json")
    imported = import_files("country_no_fiskeridir", dated)
    cells = {row["id"]: row for row in json.loads((registries / PAGE).read_bytes())}
    assert (len(imported.vessels), len(cells), imported.problems) == (50, 50, [])
    for vessel in imported.vessels:
        row, extras = cells[vessel["registry_id"]], vessel["extras"]
        [owner] = row["owners"]
        assert (vessel["name"], vessel["flag"], vessel["owner"]) == (
            row["name"],
            "NOR",
            owner["name"],
        )
        assert (vessel["imo"], vessel["call_sign"]) == (
            row.get("imoNumber"),
            row.get("radioCallSign"),
        )
        assert (vessel["length_m"], extras.get("beam_m")) == (row["length"], row.get("width"))
        power = row["enginePower"] * 0.7457
        assert vessel["engine_power_kw"] == (pytest.approx(power, abs=0.06) if power else None)
        county, number, municipality = re.split(r"(\d+)", row["registrationMark"])
        assert vessel["external_marking"] == f"{county.strip()}-{int(number)}-{municipality}"
        is_numbered = owner["entityType"] == "COMPANY" and owner.get("id")
        assert extras.get("company_numbers") == ([owner["id"]] if is_numbered else None)


def test_a_persons_number_is_in_no_table_but_that_of_kept_files(lite, registries):
    rows = json.loads((registries / PAGE).read_bytes())
    [person] = (owner for row in rows for owner in row["owners"] if owner["entityType"] == "PERSON")
    lite.configure({"a": {"plugin": "country_no_fiskeridir"}})
    lite.load(registries / PAGE, "2023-12-01")
    tables = lite.sql("SELECT name FROM sqlite_master WHERE type IN ('table', 'view')")
    everything = str([lite.sql(f"SELECT * FROM {table}") for (table,) in tables])
    assert person["postalCode"] in everything
    assert person["id"] not in everything
