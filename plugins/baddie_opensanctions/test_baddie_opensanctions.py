from pathlib import Path

import pytest

from ebisu_core.testing import conformance, import_files

[SAMPLE] = Path(__file__).parent.glob("ebisu_*/samples/*")
TEXT = SAMPLE.read_text("utf-8")

TestConformance = conformance("baddie_opensanctions")


@pytest.fixture(scope="module")
def imported():
    return import_files("baddie_opensanctions")


@pytest.fixture
def followed_by(tmp_path):
    def run(text):
        (later := tmp_path / "2025-08-01.json").write_text(text, "utf-8")
        return import_files("baddie_opensanctions", SAMPLE, later)

    return run


def test_a_detained_suspected_or_linked_vessel_is_not_sanctioned(imported):
    assert [vessel["imo"] for vessel in imported.vessels] == ["4020149", "4020216"]
    assert imported.results[0].not_vessels == 2


def test_a_sanctioned_vessels_detention_is_no_listing_and_its_release_ends_none(imported):
    vessel = imported.vessels[0]
    assert vessel["listings"] == [
        {"body": "OpenSanctions", "from": None, "to": None, "reason": "EU-ZQX, GB-ZQX"}
    ]


def test_every_name_and_number_is_kept(imported):
    vessel = imported.vessels[0]
    assert (vessel["name"], vessel["previous_names"]) == ("BRASS LADLE", ["TIN WHISK", "黄铜勺"])
    assert (vessel["mmsi"], vessel["extras"]["other_mmsis"]) == ("626993701", ["636993702"])


def test_owners_come_from_other_entities(imported):
    vessel = imported.vessels[0]
    assert vessel["owner"] == "Scullery Marine Co., Ltd"
    assert vessel["extras"]["previous_owners"] == ["Larder Lines SA"]


def test_a_number_is_no_name_and_neither_of_two_flags_is_the_flag(imported):
    vessel = imported.vessels[1]
    assert (vessel["name"], vessel["flag"]) == (None, None)
    assert vessel["previous_flags"] == ["COM", "PAN"]


def test_another_order_and_another_day_are_no_change(followed_by):
    text = TEXT.replace('"636993702", "626993701"', '"626993701", "636993702"')
    imported = followed_by("\n".join(text.replace("07-15T", "08-01T").splitlines()[::-1]))
    assert (imported.results[1].unchanged, imported.changes) == (2, [])


def test_a_new_id_is_no_delisting(followed_by):
    [change] = followed_by(TEXT.replace("NK-zqLadle", "NK-zqMerged")).changes
    assert (change["change_type"], change["risk_score"]) == ("UPDATED", 0)


def test_curly_quotes_do_not_spoil_a_list(followed_by):
    vessel = followed_by(TEXT.replace("Scullery Marine", "“Scullery”")).vessels[0]
    assert vessel["owner"] == '"Scullery" Co., Ltd'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TEXT[:-20], "line 9 is damaged or cut off"),
        (TEXT.replace('["NK-zqLarder"]', '[{"id": "NK-zqLarder"}]'), "line 3 is not an entity"),
        (TEXT.replace('"Vessel"', '"Airplane"'), "no entity whose schema is Vessel"),
    ],
    ids=["cut off", "nested", "no vessels"],
)
def test_another_file_is_refused(followed_by, text, cause):
    result = followed_by(text).results[1]
    assert result.status == "refused"
    assert cause in result.message
