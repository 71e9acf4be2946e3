from pathlib import Path

import pytest

from ebisu_core.testing import conformance, import_files

[SAMPLE] = Path(__file__).parent.glob("ebisu_*/samples/*")

TestConformance = conformance("baddie_eu_designated")


@pytest.fixture(scope="module")
def vessels():
    return {vessel["name"]: vessel for vessel in import_files("baddie_eu_designated").vessels}


def test_former_names_leave_the_name_even_if_their_bracket_is_not_closed(vessels):
    assert {name: vessel["previous_names"] or [] for name, vessel in vessels.items()} == {
        "Velvet Colander": [],
        "Brass Ladle": ["Tin Whisk"],
        "Umber Trivet": ["Ochre Sieve 2", "Slate Funnel"],
        "Crème Ramekin": ["Pale Skillet"],
    }


def test_a_vessel_that_is_listed_twice_has_both_dates(vessels):
    starts = [listing["from"] for listing in vessels["Velvet Colander"]["listings"]]
    assert starts == ["2024-06-25", "2025-07-05"]


def test_an_edition_in_utf8_is_no_change(tmp_path):
    (later := tmp_path / "2026-01-15.csv").write_text(SAMPLE.read_text("cp1252"), "utf-8-sig")
    imported = import_files("baddie_eu_designated", SAMPLE, later)
    assert (imported.results[1].unchanged, imported.changes) == (4, [])


def test_mending_a_mistyped_imo_number_is_no_new_listing(tmp_path):
    earlier = tmp_path / "2025-01-15.csv"
    earlier.write_bytes(SAMPLE.read_bytes().replace(b"4020149", b"4020194"))
    [change] = import_files("baddie_eu_designated", earlier, SAMPLE).changes
    assert (change["change_type"], change["name"]) == ("UPDATED", "Brass Ladle")
