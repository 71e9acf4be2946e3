import pytest
from ebisu_baddie_au_dfat import previous_names

from ebisu_core.testing import conformance, import_files

TestConformance = conformance("baddie_au_dfat")


@pytest.fixture(scope="module")
def imported():
    return import_files("baddie_au_dfat")


def test_companies_and_a_class_of_ships_are_not_vessels(imported):
    assert (imported.results[0].rows, imported.results[0].not_vessels) == (7, 3)
    assert [v["registry_id"] for v in imported.vessels] == ["980002", "980003", "980004"]


def test_an_alias_is_a_further_name_of_its_vessel(imported):
    vessel = imported.vessels[-1]
    assert vessel["name"] == "UMBER TRIVET"
    assert vessel["previous_names"] == ["AMBER TRIVET", "SLATE FUNNEL"]


def test_the_control_date_is_not_taken_for_the_start_of_the_listing(imported):
    vessel = imported.vessels[0]
    assert (vessel["listings"][0]["from"], vessel["extras"]["control_date"]) == (None, "2025-06-18")


@pytest.mark.parametrize(
    ("remarks", "names"),
    [
        ("Previous names include ALFA NO. 2 and BRAVO.", ["ALFA NO. 2", "BRAVO"]),
        ("Built in 2005. Previous name includes J. ALFA. Carries oil.", ["J. ALFA"]),
        ("Carries oil", []),
    ],
)
def test_previous_names_are_found_among_other_remarks(remarks, names):
    assert list(filter(None, previous_names(remarks, None).split("; "))) == names
