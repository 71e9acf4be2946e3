import zipfile

import pytest

from ebisu_core.testing import conformance, import_files

TestConformance = conformance("country_uk_mmo")


@pytest.fixture(scope="module")
def imported():
    return import_files("country_uk_mmo")


@pytest.fixture
def vessels(imported):
    return {vessel["name"]: vessel for vessel in imported.vessels}


def test_a_row_per_licence_is_one_vessel(imported, vessels):
    assert (imported.results[1].rows, len(vessels)) == (5, 3)
    assert len(vessels["TARTAN GUILLEMOT"]["authorizations"]) == 3


def test_the_workbooks_own_codes_are_read(vessels):
    extras = vessels["GILDED KIPPER"]["extras"]
    assert (extras["hull_material"], extras["built_in"]) == ("Fibreglass", "ISL")


def test_the_list_under_10_m_has_its_own_spellings(tmp_path):
    path = tmp_path / "under.csv"
    path.write_text(
        "Port letters and number,Vessel name,Registry of Shipping and Seamen number,"
        "Engine Power (kw),Year Built,Hull Material,Country of Build,Licence Category\n"
        "ZQ12,TIN WHELK,Z99099,44,1988,W,CHI,CATEGORY A (10M AND UNDER)\n"
    )
    [vessel] = import_files("country_uk_mmo", path).vessels
    assert (vessel["external_marking"], vessel["engine_power_kw"]) == ("ZQ12", 44)
    assert vessel["extras"] == {"built_in": "CHL", "hull_material": "Wood"}


def test_the_two_lists_of_a_month_are_one_version(tmp_path):
    header = "Vessel name,Registry of Shipping and Seamen number"
    with zipfile.ZipFile(path := tmp_path / "Jul_2025_lists.zip", "w") as archive:
        archive.writestr(
            "Jul_2025_Over_10m_vessel_list.csv",
            f"{header},Engine power,Licence Category\nTIN HALIBUT,Z99098,440,A\n",
        )
        archive.writestr(
            "Jul_2025_Under_10m_vessel_list.csv",
            f"{header},Engine Power (kw),Category\nTIN WHELK,Z99099,44,A\n",
        )
    vessels = import_files("country_uk_mmo", path).vessels
    assert [v["engine_power_kw"] for v in vessels] == [440, 44]
