import pytest

from ebisu_core.testing import conformance, import_files

TestConformance = conformance("country_mx_conapesca")


@pytest.fixture(scope="module")
def imported():
    return import_files("country_mx_conapesca")


@pytest.fixture
def vessels(imported):
    return {vessel["name"]: vessel for vessel in imported.vessels}


def test_a_new_row_number_changes_nothing(imported):
    later = imported.results[1]
    assert (later.new, later.updated, later.unchanged) == (1, 0, 2)


def test_a_registration_that_became_a_number_has_its_official_form(vessels):
    assert [vessels[name]["registration"] for name in ("PELICANO DE PAJA", "JAIBA DE YESO")] == [
        "0209990123-5",
        "2509990223-2",
    ]


def test_the_tonnage_is_net(vessels):
    vessel = vessels["JAIBA DE YESO"]
    assert (vessel["gross_tonnage"], vessel["extras"]["net_tonnage"]) == (None, 54.3)


def test_a_cell_may_hold_several_values(vessels):
    vessel = vessels["PELICANO DE PAJA"]
    assert vessel["gear"] == "LL; TX"
    assert vessel["extras"]["fisheries"] == ["SARDINA, ANCHOVETA Y MACARELA", "TIBURÓN"]


def test_a_measure_in_the_wrong_unit_is_a_problem_and_no_value(tmp_path):
    path = tmp_path / "mayores.csv"
    path.write_text(
        "RNPA,ACTIVO,ESTATUS,ESLORA,MANGA,ARQUEO,CALADO\n"
        "00990709,BOYA DE HARINA,ACTIVO,214.5,6400,52000,2.5\n"
    )
    found = import_files("country_mx_conapesca", path)
    assert {problem["field"] for problem in found.problems} == {"length_m", "beam_m", "net_tonnage"}
    assert (found.vessels[0]["length_m"], found.vessels[0]["extras"]) == (None, {"draught_m": 2.5})
