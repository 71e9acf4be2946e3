from pathlib import Path
from zipfile import ZipFile

import pytest

from ebisu_core.testing import conformance, import_files

SAMPLES = Path(__file__).parent / "ebisu_country_eu_fleet" / "samples"

TestConformance = conformance("country_eu_fleet")


@pytest.fixture(scope="module")
def imported():
    return import_files("country_eu_fleet")


@pytest.fixture
def vessels(imported):
    return {vessel["name"]: vessel for vessel in imported.vessels}


def test_only_the_exported_vessel_changes_between_the_layouts(imported):
    [change] = imported.changes
    assert change["changed_fields"]["status"] == ["active", "withdrawn"]


def test_the_cfr_prefix_is_not_the_flag(vessels):
    vessel = vessels["PAPPERSEJDERN"]
    assert (vessel["registry_id"][:3], vessel["flag"]) == ("DNK", "SWE")


def test_zero_no_and_2100_are_not_values(vessels):
    vessel = vessels["PAPPERSEJDERN"]
    assert "length_bp_m" not in vessel["extras"]
    assert (vessel["gear"], vessel["authorizations"][0]["to"]) == ("FPO", None)


def test_the_export_may_be_zipped(tmp_path):
    with ZipFile(tmp_path / "export.zip", "w") as archive:
        archive.write(SAMPLES / "eu_fleet_2026-01-15.csv", "export.csv")
    assert len(import_files("country_eu_fleet", tmp_path / "export.zip").vessels) == 7


@pytest.fixture
def events(tmp_path):
    """Imports one vessel, with a row for each of these edits to a row of the sample."""

    def run(*edits):
        header, row, *_ = (SAMPLES / "eu_fleet_2026-01-15.csv").read_text("utf-8").splitlines()
        usual = dict(zip(header.split(";"), row.split(";"), strict=True))
        lines = [header, *(";".join((usual | edit).values()) for edit in edits)]
        (path := tmp_path / "2026-01-15.csv").write_text("\n".join(lines), "utf-8")
        [vessel] = import_files("country_eu_fleet", path).vessels
        return vessel

    return run


def event(kind, start, end):
    return {"Event Type": kind, "Event Start Date": start, "Event End Date": end}


@pytest.mark.parametrize("licence", ["N", "no", ""])
def test_a_vessel_without_a_licence_is_registered_but_not_in_force(events, licence):
    vessel = events({"Licence Indicator": licence})
    [period] = vessel["authorizations"]
    assert (vessel["in_force"], period["scope"]) == (False, "Registered, not licensed")


@pytest.mark.parametrize("kind", ["XYZ", ""])
def test_an_unknown_event_is_not_in_force(events, kind):
    assert not events({"Event Type": kind})["in_force"]


@pytest.mark.parametrize("order", [1, -1])
def test_the_last_event_decides(events, order):
    built = event("CST", "01/06/2004", "13/05/2015")
    last = {kind: event(kind, "14/05/2015", "31/12/2100") for kind in ("MOD", "DES")}
    kept, destroyed = (events(*[built, last[kind]][::order]) for kind in last)
    assert (kept["status"], kept["in_force"]) == ("active", True)
    assert (destroyed["status"], destroyed["in_force"]) == ("withdrawn", False)
    assert destroyed["extras"]["event"] == "DES"


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("kind", "began", "end", "left", "last_day"),
    [
        ("DES", "01/06/2004", "31/12/2100", "04/05/2015", "2015-05-03"),
        ("EXP", "01/06/2004", "", "04/05/2015", "2015-05-03"),
        ("RET", "01/06/2004", "31/12/2030", "04/05/2015", "2015-05-03"),
        ("DES", "06/21/2004", "12/31/2100", "05/14/2015", "2015-05-13"),
        ("DES", "2015-05-04", "2100-12-31", "2015-05-04", "2015-05-03"),
    ],
)
def test_an_exit_ends_an_event_that_was_left_open(events, order, kind, began, end, left, last_day):
    vessel = events(*[event("MOD", began, end), event(kind, left, end)][::order])
    assert (vessel["status"], vessel["in_force"]) == ("withdrawn", False)
    assert vessel["authorizations"][0]["to"] == last_day


@pytest.mark.parametrize(
    ("later", "in_force"),
    [
        ([event("DES", "14/05/2026", "")], True),
        ([event("RET", "14/05/2015", ""), event("CHA", "14/05/2020", "")], True),
        ([event("MOD", "14/05/2015", "") | {"Licence Indicator": "N"}], False),
    ],
)
def test_of_open_events_the_latest_that_has_begun_decides(events, later, in_force):
    assert events(event("CST", "01/06/2004", "31/12/2100"), *later)["in_force"] is in_force


def test_a_serial_number_can_be_the_day_that_means_no_end(events):
    [period] = events(event("MOD", "44987", "73415"))["authorizations"]
    assert (period["from"], period["to"]) == ("2023-03-02", None)


@pytest.mark.parametrize("built", ["2000", "2000-01-01", "01/01/2000", "36526"])
def test_the_year_of_construction_may_be_a_day(events, built):
    assert events({"Year of Construction": built})["year_built"] == 2000


@pytest.mark.parametrize(
    ("code", "material"), [("3.0", "Fibreglass or plastic"), ("6", "Polyester"), ("7", "Aluminium")]
)
def test_a_hull_material_is_spelt_out(events, code, material):
    assert events({"Hull Material": code})["extras"]["hull_material"] == material
