import pytest

from ebisu_core.testing import conformance, import_files

TestConformance = conformance("civil_society_issf_pvr")


@pytest.fixture(scope="module")
def imported():
    return import_files("civil_society_issf_pvr")


@pytest.fixture
def vessels(imported):
    return {vessel["name"]: vessel for vessel in imported.vessels}


def test_the_json_differs_from_the_csv_only_in_an_audit_result(imported):
    assert [c["changed_fields"] for c in imported.changes] == [
        {"audit_shark_finning_policy": ["IP", "Y"]}
    ]


def test_issfs_own_number_is_not_an_imo(imported, vessels):
    vessel = vessels["CINNAMON MOONFISH 4"]
    assert (vessel["imo"], imported.problems) == (None, [])
    assert vessel["extras"]["other_number"].startswith("i")


def test_an_unanswered_sunk_or_scrapped_leaves_a_vessel_in_force(vessels):
    assert {vessel["in_force"] for vessel in vessels.values()} == {True}


def imported_row(folder, row):
    path = folder / "pvr.csv"
    path.write_text(f"id,name,imoUviNumber,uviType,flagCode,sunkScrapped\n{row}\n")
    return import_files("civil_society_issf_pvr", path)


@pytest.mark.parametrize(("gone", "in_force"), [("y", False), ("TRUE", False), ("No", True)])
def test_any_spelling_of_sunk_or_scrapped_is_withdrawn(tmp_path, gone, in_force):
    [vessel] = imported_row(tmp_path, f"7,ALFA,,,ESP,{gone}").vessels
    assert vessel["in_force"] is in_force


@pytest.mark.parametrize(("kind", "imo"), [("imo", "4012843"), ("LRN", "4012843"), ("TUVI", None)])
def test_a_lloyds_register_number_is_an_imo_number(tmp_path, kind, imo):
    [vessel] = imported_row(tmp_path, f"7,ALFA,4012843,{kind},ESP,N").vessels
    assert vessel["imo"] == imo
