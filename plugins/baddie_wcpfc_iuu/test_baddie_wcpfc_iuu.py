import pytest

from ebisu_core.testing import conformance, import_files

TestConformance = conformance("baddie_wcpfc_iuu")


@pytest.fixture(scope="module")
def vessels():
    return {vessel["name"]: vessel for vessel in import_files("baddie_wcpfc_iuu").vessels}


def test_former_identifiers_are_kept(vessels):
    vessel = vessels["Mute Banshee 4"]
    assert (vessel["previous_names"], vessel["previous_flags"]) == (["Hoarse Banshee"], ["TGO"])
    assert (vessel["call_sign"], vessel["extras"]["previous_call_signs"]) == (None, ["5ZQB1"])
    assert vessel["extras"]["previous_registrations"] == ["ZQ-00911"]


def test_a_value_is_read_without_its_other_parts_or_its_label(vessels):
    vessel = vessels["Mute Banshee 4"]
    assert vessel["owner"] == "Cellar Door Fishing S.A."
    assert vessel["listings"][0]["reason"] == "Fishing on the high seas without authorisation"
    assert vessels["Glum Gremlin 03"]["registration"] == "99-0009912"


def test_a_delisting_ends_the_listing(vessels):
    assert [name for name, vessel in vessels.items() if not vessel["in_force"]] == [
        "Contrite Imp 168"
    ]
