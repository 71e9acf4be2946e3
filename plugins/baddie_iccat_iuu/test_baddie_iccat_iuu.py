import pytest

from ebisu_core.testing import conformance, import_files

TestConformance = conformance("baddie_iccat_iuu")


@pytest.fixture(scope="module")
def vessels():
    return {vessel["name"]: vessel for vessel in import_files("baddie_iccat_iuu").vessels}


def test_a_vessel_that_is_only_in_the_history_is_not_on_the_list(vessels):
    assert list(vessels) == ["SLY GARGOYLE NO. 9", "MUTE BANSHEE 4", "IMULA 0998 ZQX"]


def test_the_history_gives_a_listed_vessels_former_identities(vessels):
    vessel = vessels["MUTE BANSHEE 4"]
    assert vessel["previous_names"] == ["HOARSE BANSHEE", "SHY KELPIE NO. 2"]
    assert vessel["previous_flags"] == ["BLZ", "TGO"]
    assert {name: each for name, each in vessel["extras"].items() if "previous" in name} == {
        "previous_call_signs": ["5ZQB1"],
        "previous_imos": ["4020840"],
        "previous_owners": ["Attic Window Ltd"],
        "previous_registrations": ["ZQ-00911"],
    }


def test_the_history_alone_is_refused():
    [result] = import_files("baddie_iccat_iuu", sheet="Historical data").results
    assert result.status == "refused"
    assert "the history and not the list" in result.message


def test_a_cell_may_have_two_call_signs_or_a_part_of_one(vessels):
    two, part = vessels["SLY GARGOYLE NO. 9"], vessels["IMULA 0998 ZQX"]
    assert (two["call_sign"], two["extras"]["other_call_signs"]) == ("ZQG024", ["ZQG 089"])
    assert (part["call_sign"], part["registration"]) == (None, "IMULA 0998 ZQX")


def test_dates_are_month_first_and_a_vague_summary_gives_way_to_the_details(vessels):
    [listing] = vessels["SLY GARGOYLE NO. 9"]["listings"]
    assert (listing["from"], listing["reason"]) == ("2015-10-02", "Seen fishing in a closed season")
