from pathlib import Path

import pytest

from ebisu_core.testing import conformance, import_files

HERE = Path(__file__).parent
OF_2017 = HERE / "iotc_2017-04-08.csv"

TestConformance = conformance("rfmo_iotc")
TestOf2017 = conformance("rfmo_iotc", OF_2017)


@pytest.fixture(scope="module")
def imported():
    return import_files("rfmo_iotc")


@pytest.fixture
def vessels(imported):
    return {vessel["name"]: vessel for vessel in imported.vessels}


def test_the_workbook_differs_from_the_csv_only_where_a_vessel_does(imported):
    assert [list(c["changed_fields"]) for c in imported.changes] == [["beneficial_owner"]]


def test_iotcs_sp_is_a_supply_vessel_and_not_a_purse_seiner(vessels):
    assert (vessels["VELVET REMORA"]["vessel_type"], vessels["VELVET MANTA"]["vessel_type"]) == (
        "SA",
        "SP",
    )


def test_ne_and_pending_are_no_identifiers_and_no_problems(imported, vessels):
    vessel = vessels["CINNAMON MOONFISH 4"]
    assert (vessel["imo"], vessel["call_sign"], imported.problems) == (None, None, [])


def test_an_expired_vessel_is_listed_but_not_in_force(vessels):
    assert [name for name, v in vessels.items() if not v["in_force"]] == ["CINNAMON MOONFISH 4"]


def saved_again(data):
    """As a Mac saves it after taking it for Windows-1252."""
    text = data.decode("cp1252", "replace").replace("\ufffd", "è")
    return text.replace("Ž", "_").encode("mac_roman")


@pytest.mark.parametrize(
    "copy",
    [bytes, saved_again, lambda data: data.decode("mac_roman").replace("\r", "\n").encode()],
)
def test_the_list_of_2017_keeps_its_letters_however_it_was_saved(copy, tmp_path):
    path = tmp_path / OF_2017.name
    path.write_bytes(copy(OF_2017.read_bytes()))
    [vessel] = (v for v in import_files("rfmo_iotc", path).vessels if v["flag"] == "ESP")
    assert (vessel["name"], vessel["extras"]["operating_port"]) == ("CIGÜEÑA DE PAPEL", "Sète")
    assert vessel["gear"] == "GN; LL"


def test_the_list_of_2017_differs_from_todays_only_where_a_vessel_does():
    today = HERE / "ebisu_rfmo_iotc/samples/iotc_2025-01-15.csv"
    changes = import_files("rfmo_iotc", today, OF_2017).changes
    assert {c["name"]: set(c["changed_fields"]) for c in changes if c["changed_fields"]} == {
        "ORIGAMI HERON NO.8": {"authorizations"},
        "NO.21 SAFFRON KITE": {"authorizations", "gear"},
    }


def test_a_registration_that_became_a_date_is_a_problem(tmp_path):
    path = tmp_path / OF_2017.name
    path.write_bytes(OF_2017.read_bytes().replace(b"ZQ-8071-ES", b"Apr-18"))
    [problem] = import_files("rfmo_iotc", path).problems
    assert problem["field"] == "registration"
    assert "Apr-18" in problem["reason"]
