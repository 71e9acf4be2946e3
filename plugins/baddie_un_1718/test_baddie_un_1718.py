from pathlib import Path

import pytest

from ebisu_core.testing import conformance, import_files

[SAMPLE] = Path(__file__).parent.glob("ebisu_*/samples/*")

TestConformance = conformance("baddie_un_1718")


@pytest.fixture(scope="module")
def vessels():
    return {vessel["name"]: vessel for vessel in import_files("baddie_un_1718").vessels}


def test_every_numbered_value_is_kept(vessels):
    vessel = vessels["Copper Mortar 2"]
    assert (vessel["imo"], vessel["flag"], vessel["call_sign"]) == ("4021545", "KIR", "TZQM2")
    assert vessel["previous_names"] == ["Flint Grater 7", "Jade Pestle"]
    assert (vessel["mmsi"], vessel["previous_flags"]) == ("529993801", ["PRK"])
    assert vessel["extras"]["other_call_signs"] == ["HZQX9"]
    assert vessel["extras"]["other_mmsis"] == ["445993802"]


def test_each_date_is_a_listing_with_its_own_measures(vessels):
    assert [(each["from"], each["reason"]) for each in vessels["LEAD TUREEN 6"]["listings"]] == [
        ("2017-10-03", "port ban (resolutions 2371 and 2375)"),
        ("2018-03-30", "de-flagging (resolution 2321)"),
    ]


def test_names_and_companies_are_taken_from_the_remarks(vessels):
    assert vessels["IRON GRIDDLE 1"]["previous_names"] == ["ZINCPAN3", "Zinc Pan 3"]
    linked = {name: (vessel["extras"] or {}).get("linked_to") for name, vessel in vessels.items()}
    assert linked["IRON GRIDDLE 1"] == ["Cauldron Shipping Corp"]
    assert linked["Copper Mortar 2"] == ["Ocean Maritime Management Company"]


def test_a_vessel_with_no_imo_number_is_listed_by_its_name(vessels):
    assert (vessels["CLAY CRUET 078"]["imo"], vessels["CLAY CRUET 078"]["in_force"]) == (None, True)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b"(3)", b"(5)", "vessel 3 is missing"),
        (b"(4)", b"( )", "vessel 3 of the PDF is not laid out as usual"),
        (b"na Yes na Yes na", b"   Yes na Yes na", "vessel 4 of the PDF is not laid out as usual"),
        (b"(Paragraph 8)", b"(Paragraph 9)", "no table with these columns"),
        (b"startxref", b"", "damaged or cut off"),
    ],
)
def test_a_pdf_that_cannot_be_read_for_sure_is_refused(tmp_path, old, new, cause):
    (path := tmp_path / "edited.pdf").write_bytes(SAMPLE.read_bytes().replace(old, new))
    [result] = import_files("baddie_un_1718", path).results
    assert result.status == "refused"
    assert cause in result.message
