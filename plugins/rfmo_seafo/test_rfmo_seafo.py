from pathlib import Path

import pytest

from ebisu_core.testing import conformance, import_files

SAMPLES = Path(__file__).parent / "ebisu_rfmo_seafo" / "samples"

TestConformance = conformance("rfmo_seafo")


@pytest.fixture(scope="module")
def imported():
    return import_files("rfmo_seafo")


@pytest.fixture
def vessels(imported):
    return {vessel["name"]: vessel for vessel in imported.vessels}


def edited(tmp_path, old, new):
    path = tmp_path / "edited.pdf"
    path.write_bytes((SAMPLES / "seafo_2025-07-15.pdf").read_bytes().replace(old, new))
    return path


def test_an_empty_cell_does_not_shift_the_others(vessels):
    vessel = vessels["Pewter Oryx 2"]
    assert (vessel["flag"], vessel["call_sign"], vessel["length_m"]) == ("ESP", None, 52.5)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b"(2)", b"(4)", "row 2 is missing"),
        (b"(2)", b"( )", "is in no row"),
        (b"Vessel Name", b"Other Title", "no table"),
        (b"1/1", b"1/2", "ends at page 1 of 2"),
        (b"startxref", b"", "damaged"),
    ],
)
def test_a_pdf_that_cannot_be_read_for_sure_is_refused(tmp_path, old, new, cause):
    [result] = import_files("rfmo_seafo", edited(tmp_path, old, new)).results
    assert result.status == "refused"
    assert cause in result.message


def test_the_table_pasted_into_a_spreadsheet_is_read_too(tmp_path):
    path = tmp_path / "pasted.csv"
    path.write_text(
        'Vessel Name,Flag State,Radio Call Sign,IMO,Gear\nTin Oryx,Namibia,VZ-QT,,"LL, Pot"\n'
    )
    [vessel] = import_files("rfmo_seafo", path).vessels
    assert (vessel["call_sign"], vessel["gear"]) == ("VZQT", "FPO; LL")
