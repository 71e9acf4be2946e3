import pytest

from ebisu_core import Ebisu
from ebisu_core.testing import conformance, import_files

TestConformance = conformance("baddie_ofac_companies")


@pytest.fixture(scope="module")
def imported():
    return import_files("baddie_ofac_companies")


def sdn(folder, name, remarks):
    path = folder / name
    path.write_text(f'990001,"ALFA LTD",-0- ,"SDGT"{",-0- " * 7},"{remarks}"\n')
    return path


def test_individuals_vessels_and_aircraft_are_left_out(imported):
    result = imported.results[-1]
    assert (result.entity, result.rows, result.not_vessels) == ("company", 6, 3)
    assert [company["number"] for company in imported.vessels] == ["990101", "990102", "990105"]
    assert imported.problems == []


def test_new_aliases_and_programs_are_changes(imported):
    updated, new = imported.changes
    assert updated["changed_fields"] == {
        "aliases": [None, ["GHOST'S TANKERS, INC.", "PTL"]],
        "programs": [["IRAN"], ["IRAN", "SDGT"]],
    }
    assert (new["change_type"], new["name"]) == ("NEW", "PAPER MOON CHARTERING FZE")


def test_an_alias_that_was_cut_off_is_no_name(tmp_path):
    path = sdn(tmp_path, "sdn.csv", "Owned by 'BRAVO'; a.k.a. 'ALFA ONE'; a.k.a. 'ALFA T")
    [company] = import_files("baddie_ofac_companies", path).vessels
    assert company["aliases"] == ["ALFA ONE"]


def test_alt_csv_adds_aliases_and_a_version_without_it_loses_none(tmp_path):
    alt, config = tmp_path / "ALT.CSV", tmp_path / "sources.yaml"
    alt.write_text('990001,1,"fka","ALFA, S.A.",-0- \n990002,2,"aka","OTHER",-0- \n\x1a')
    config.write_text("sources: {ofac: {plugin: baddie_ofac_companies}}")
    with Ebisu(config, "sqlite:///:memory:") as ebisu:
        ebisu.run("ofac", [sdn(tmp_path, "sdn_2025-01-01.csv", "-0-"), alt])
        assert ebisu.vessels("ofac")["aliases"].to_list() == [["ALFA, S.A."]]
        ebisu.run("ofac", sdn(tmp_path, "sdn_2025-02-01.csv", "a.k.a. 'AL'."))
        assert ebisu.vessels("ofac")["aliases"].to_list() == [["AL", "ALFA, S.A."]]
