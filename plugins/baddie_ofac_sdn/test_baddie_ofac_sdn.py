from pathlib import Path
from zipfile import ZipFile

import pytest

from ebisu_core.testing import conformance, import_files

TestConformance = conformance("baddie_ofac_sdn")


@pytest.fixture(scope="module")
def imported():
    return import_files("baddie_ofac_sdn")


@pytest.fixture
def vessels(imported):
    return {vessel["name"]: vessel for vessel in imported.vessels}


def test_only_vessels_count(imported):
    result = imported.results[-1]
    assert (result.rows, result.not_vessels, result.rejected) == (6, 3, 0)


def test_identifiers_and_history_come_from_the_remarks(vessels):
    vessel = vessels["OPAL SAUCEPAN"]
    assert (len(vessel["imo"]), vessel["mmsi"], vessel["year_built"]) == (7, "620993207", 2005)
    assert (vessel["previous_names"], vessel["previous_flags"]) == (["OBSIDIAN KETTLE"], ["GAB"])
    assert vessel["extras"] == {"linked_to": ["PHANTOM TANKERS LTD"]}


def test_the_programs_are_the_listings_reason(vessels):
    [listing] = vessels["MIDNIGHT THIMBLE"]["listings"]
    assert (listing["body"], listing["reason"]) == ("OFAC", "IFSR, IRAN, NPWMD")


def test_ofacs_nulls_are_no_values_and_no_problems(imported, vessels):
    vessel = vessels["SMOKY TEAPOT"]
    assert (vessel["flag"], vessel["call_sign"], vessel["owner"]) == (None, None, None)
    assert imported.problems == []


def remarked(folder, remarks):
    path = folder / "sdn.csv"
    path.write_text(f'990001,"ALFA","Vessel.","SDGT"{",-0- " * 7},"{remarks}."\n')
    [vessel] = import_files("baddie_ofac_sdn", path).vessels
    return vessel


@pytest.mark.parametrize(
    ("remarks", "imo"),
    [
        ("Vessel Registration Identification 4012843; Linked To: IMO 7 LTD", "4012843"),
        ("Identification Number IMO4012843", "4012843"),
        ("Identification Number 4013213; IMO No. 4012843 (Gabon)", "4012843"),
        ("Vessel Registration Identification 4012843 (Malta)", None),
    ],
)
def test_seven_digits_are_an_imo_number_unless_a_state_issued_them(tmp_path, remarks, imo):
    assert remarked(tmp_path, remarks)["imo"] == imo


def test_no_second_identifier_is_lost(tmp_path):
    registered = "Vessel Registration Identification"
    vessel = remarked(
        tmp_path,
        f"Other Vessel Call Sign ZQAB; {registered} IMO 4012843; alt. {registered} IMO 4013213; "
        f"{registered} 77 (Malta); alt. {registered} RS 78; MMSI 620993207; alt. MMSI 626993207",
    )
    assert (vessel["imo"], vessel["registration"], vessel["mmsi"]) == ("4012843", "77", "620993207")
    assert vessel["extras"] == {
        "other_call_signs": ["ZQAB"],
        "other_imos": ["4013213"],
        "other_mmsis": ["626993207"],
        "other_registrations": ["RS 78"],
    }


def test_a_states_number_of_seven_digits_is_kept_as_a_possible_imo_number(tmp_path):
    vessel = remarked(tmp_path, "Identification Number 4012843 (Malta)")
    assert (vessel["registration"], vessel["extras"]) == ("4012843", {"other_imos": ["4012843"]})


SDN = Path(__file__).parent / "ebisu_baddie_ofac_sdn/samples/ofac_sdn_2025-07-15.csv"
ALT = """990101,1,"aka","PHANTOM MARINE",-0- \r
990032,2,"fka","ONYX URN, THE",-0- \r
990014,3,"aka","SOOTY TEAPOT",-0- \r
\x1a"""


def test_alt_csv_adds_to_the_names_in_the_remarks_until_a_newer_one_comes(tmp_path):
    with ZipFile(both := tmp_path / "2025-06-15.zip", "w") as archive:
        archive.write(SDN, "SDN.CSV")
        archive.writestr("ALT.CSV", ALT)
    imported = import_files("baddie_ofac_sdn", both, SDN)
    assert {vessel["name"]: vessel["previous_names"] or [] for vessel in imported.vessels} == {
        "OPAL SAUCEPAN": ["OBSIDIAN KETTLE", "ONYX URN, THE"],
        "MIDNIGHT THIMBLE": [],
        "SMOKY TEAPOT": ["SOOTY TEAPOT"],
    }
    assert (imported.results[1].ok, imported.changes) == (True, [])


@pytest.mark.parametrize("name", ["download", "malta.csv", "alternative.csv"])
def test_sdn_csv_alone_is_read_under_any_name(tmp_path, name):
    (path := tmp_path / name).write_bytes(SDN.read_bytes())
    assert len(import_files("baddie_ofac_sdn", path).vessels) == 3
