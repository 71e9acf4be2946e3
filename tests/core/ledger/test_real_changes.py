"""The change log between real successive versions."""

import pytest

from ebisu_core.vessels.risk import RULES

LISTED = RULES["listed"][1]


@pytest.fixture
def follow(lite, registries):
    def load(folder, plugin, pattern):
        lite.configure({"a": {"plugin": plugin}})
        paths = sorted((registries / folder).glob(pattern))
        *_, result = (lite.load(path, None, "--force") for path in paths)
        return result, lite.json("changes")

    return load


def test_the_iuu_list_loses_no_vessel_and_its_cross_listings_are_low_risk(follow):
    result, changes = follow("iuu_combined", "baddie_iuu_combined", "IUUList-*")
    assert result["removed"] == 0
    renames = dict(c["changed_fields"]["name"] for c in changes if "name" in c["changed_fields"])
    assert renames["ALWESAM 5"] == "PROGRESO"
    assert renames["LU RONG YU 1189"] == "LU RONG YU SHUI 189"
    assert renames["LU RONG YUAN YU 102"] == "LU RONG YUAN YU 811"

    updates = [change for change in changes if change["change_type"] == "UPDATED"]
    cross_listed = [c for c in updates if any("also listed by: " in r for r in c["risk_reasons"])]
    assert len(cross_listed) > 150
    assert all("renamed" in c["risk_reasons"] for c in updates if c["risk_score"] >= 0.5)
    assert sum("owner changed" in change["risk_reasons"] for change in updates) < 30


def test_a_remeasured_fleet_in_wcpfc_is_one_notice(follow):
    result, changes = follow("wcpfc", "rfmo_wcpfc", "WCPFC_vessels_*")
    [notice] = [notice for notice in result["notices"] if "remeasured" in notice]
    assert "flagged TWN" in notice
    resized = [c["flag"] for c in changes if RULES["resized"][1] in c["risk_reasons"]]
    assert "TWN" not in resized
    assert 0 < len(resized) < 100


def test_each_new_ofac_vessel_is_a_listing_and_a_new_identity_is_high_risk(follow):
    _, changes = follow("ofac_sdn", "baddie_ofac_sdn", "sdn_2024-04-*")
    reasons = sorted(change["risk_reasons"] for change in changes)
    assert reasons == [[LISTED]] * 13 + [["renamed", "reflagged"]]
