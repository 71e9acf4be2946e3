"""A source is rebuilt after a change to anything that its history is derived with."""

import shutil
from pathlib import Path

import pytest

import ebisu_core
from support import TABLE, fleet

PLUGIN = """
    from ebisu_core import Declaration, Layout

    layout = Layout({"imo": "IMO", "name": "Name"})
    declaration = Declaration(category="RFMO", publisher="Example", layouts=[layout])
"""


@pytest.fixture
def core(lite):
    """A copy of the core, which commands in a process of their own import."""
    folder = Path(ebisu_core.__file__).parent
    copy = shutil.copytree(
        folder, lite.site / folder.name, ignore=shutil.ignore_patterns("__pycache__")
    )
    lite.load(fleet(3), "2025-01-01")
    return copy


def is_rebuilt(project):
    _, log = project.spawn("--log-format", "text", "run", "--source", "a").communicate()
    assert "skipped" in log
    return "rebuilding" in log


def test_an_edit_or_a_move_of_any_file_of_the_core_rebuilds_once(lite, core):
    assert not is_rebuilt(lite)
    with (core / "text.py").open("a") as file:
        file.write("# An edit.\n")
    assert is_rebuilt(lite)
    assert not is_rebuilt(lite)

    (core / "new_rules").mkdir()
    (core / "new_rules/table.csv").write_text("a,b\n")
    assert is_rebuilt(lite)
    (core / "new_rules/table.csv").rename(core / "new_rules/moved.csv")
    assert is_rebuilt(lite)


def test_an_upgrade_of_a_library_that_the_plugin_requires_rebuilds(lite):
    lite.install("tides", "", version="1.0")
    lite.install("harbour", PLUGIN, requires=["tides>=1"])
    lite.configure({"a": {"plugin": "harbour"}})
    lite.write(fleet(3), "list.csv")
    lite.spawn("run", "--source", "a", "--file", "list.csv").communicate()
    assert not is_rebuilt(lite)
    lite.install("tides", "", version="1.1")
    assert is_rebuilt(lite)


def test_a_setting_rebuilds_unless_it_only_says_when_to_run(lite):
    lite.load(fleet(3), "2025-01-01")
    lite.configure({"a": TABLE | {"schedule": "0 6 * * 1", "timeout": "5m"}})
    assert not is_rebuilt(lite)
    lite.configure({"a": TABLE | {"lookups": {"flag": {"Spane": "ESP"}}}})
    assert is_rebuilt(lite)
