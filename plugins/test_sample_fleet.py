"""The plugins' samples share one invented fleet, which gives `ebisu demo` its story."""

import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import polars as pl
import pytest

from ebisu_core import Ebisu
from ebisu_core.entities import VESSEL
from ebisu_core.intake.plugins import Plugin
from ebisu_core.queries import changes, confirmations, export
from ebisu_core.testing import copies
from ebisu_core.testing.samples import Subject
from ebisu_core.vessels.comparison import differences

PLUGINS = Path(__file__).parent
NAMES = sorted(path.parent.name for path in PLUGINS.glob("*/setup.cfg"))


@pytest.fixture(scope="module")
def fleet(tmp_path_factory):
    database = f"sqlite:///{tmp_path_factory.mktemp('fleet') / 'ebisu.db'}"
    with Ebisu(PLUGINS.parent / "sources.yaml", database) as ebisu:
        for sample in sorted(PLUGINS.glob("*/ebisu_*/samples/*")):
            [result] = ebisu.run(sample.stem.rpartition("_")[0], sample)
            assert (result.status, result.rejected, result.problems) == ("imported", 0, 0)
        with ebisu.database.reading() as connection:
            yield connection


@pytest.fixture(scope="module")
def hulls(fleet):
    """Each IMO number's current vessels, by source."""
    found = defaultdict(dict)
    for frame in export.as_of(fleet):
        for vessel in export.as_rows(frame.drop_nulls("imo")):
            found[vessel["imo"]][vessel["source"]] = vessel
    return list(found.values())


def test_sources_yaml_has_every_plugin_and_downloads_nothing():
    with Ebisu(PLUGINS.parent / "sources.yaml", "sqlite:///:memory:") as ebisu:
        sources = ebisu.config.sources.values()
    assert {source.plugin for source in sources} == set(NAMES)
    assert not any(source.url for source in sources)


def test_several_identities_have_three_confirmations_or_more(fleet):
    assert len(confirmations.confirmed(fleet, min_count=3)) >= 5


def test_one_vessel_is_renamed_and_reflagged_in_three_lists(fleet):
    risky = changes.logged(fleet, min_risk=0.5)
    assert {c["source"] for c in risky if c["name"] == "SILENT SEXTANT 9"} == {
        "ffa",
        "pna_tuna",
        "wcpfc",
    }


def test_one_vessel_returns(fleet):
    assert [c["name"] for c in changes.logged(fleet) if c["is_returning"]] == ["PAPER PUFFIN"]


def test_two_lists_authorise_one_hull_under_different_flags(hulls):
    both = [(hull["iattc"], hull["wcpfc"]) for hull in hulls if {"iattc", "wcpfc"} <= hull.keys()]
    assert [(a["flag"], b["flag"]) for a, b in both if a["flag"] != b["flag"]] == [("VUT", "SLE")]


def test_a_listed_hull_is_authorised_under_another_name(hulls):
    [hull] = (hull for hull in hulls if {"iuu_combined", "iotc"} <= hull.keys())
    assert hull["iuu_combined"]["in_force"]
    assert hull["iotc"]["in_force"]
    assert hull["iuu_combined"]["name"] != hull["iotc"]["name"]


@pytest.mark.parametrize("name", NAMES)
def test_the_manual_gives_how_often_each_plugin_expects_a_change(name):
    days = Plugin.load(name).declaration.max_age_days
    page = (PLUGINS.parent / "docs/sources.md").read_text("utf-8")
    [row] = (line for line in page.splitlines() if f"(../plugins/{name}/README.md)" in line)
    assert f"| {days} |" in row


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("case", [bytes.upper, bytes.lower])
def test_the_case_of_a_cell_changes_nothing(name, case):
    # Only vessels are compared by meaning.
    for sample in (s for s in Subject(name, [], {}).samples if s.binding.entity is VESSEL):
        rows = sample.table.cells.select(pl.exclude("_row")).fill_null("")
        grid = [(column.name, [case(cell.encode()).decode() for cell in column]) for column in rows]
        found = sample.fields_in(copies.as_file(grid, sample))
        for place, fields in sample.fields.items():
            assert differences(fields, found[place], ())[0] == {}


def test_loading_every_plugin_loads_no_polars():
    code = (
        "import sys; from ebisu_core.intake.plugins import Plugin; "
        "Plugin.load_all(); print('polars' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
