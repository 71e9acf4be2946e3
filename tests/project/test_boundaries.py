"""What import-linter cannot see: the plugins, and what a quick command may load."""

import subprocess
import sys

import pytest

import ebisu_core
from support import ROOT, fleet
from support.imports import imported

PACKAGES = sorted(ROOT.glob("plugins/*/ebisu_*/__init__.py"))


@pytest.mark.parametrize("package", [file.parent for file in PACKAGES], ids=lambda p: p.name)
def test_a_plugin_imports_only_the_public_names_and_no_other_plugin(package):
    """Its own modules it imports relatively, since the bundled copy has another name."""
    used = {name for name in imported(package.rglob("*.py")) if name.startswith("ebisu")}
    assert used
    assert used <= {f"ebisu_core.{name}" for name in ebisu_core.__all__}


def test_the_cores_tests_import_neither_of_the_other_packages():
    used = {name.partition(".")[0] for name in imported(ROOT.glob("tests/core/**/*.py"))}
    assert used & {"ebisu_core", "ebisu_analysis", "ebisu_authoring"} == {"ebisu_core"}


def loaded_by(project, *arguments):
    """The packages that a command loads, in its own process or in its worker."""
    command = [sys.executable, "-X", "importtime", "-m", "ebisu_core", "--config", project.config]
    done = subprocess.run([*command, *arguments], capture_output=True, text=True, check=True)
    return {line.split("|")[-1].strip().partition(".")[0] for line in done.stderr.splitlines()}


def test_help_loads_no_heavy_library(lite):
    loaded = loaded_by(lite, "--help")
    assert "click" in loaded
    assert not loaded & {"polars", "sqlalchemy", "pydantic", "rich", "yaml", "httpx"}


@pytest.mark.parametrize("command", ["status", "run-all --due"])
def test_a_command_with_no_rows_to_read_loads_no_polars(lite, command):
    lite.write(fleet(), "vessel_data/RFMO/A/raw/A_2025-01-01.csv")
    assert "polars" in loaded_by(lite, "run-all")
    assert not loaded_by(lite, *command.split()) & {
        "polars",
        "alembic",
        "httpx",
        "psycopg",
        "apprise",
    }


def test_a_run_that_finds_nothing_new_loads_no_polars_in_its_own_process(lite):
    """Its workers may, since they load it before any file is known to be old."""
    lite.write(fleet(), "vessel_data/RFMO/A/raw/A_2025-01-01.csv")
    lite.cli("run-all")
    code = "import sys; from ebisu_core import Ebisu; Ebisu().run_all(); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    loaded = set(done.stdout.split())
    assert "sqlmodel" in loaded
    assert not loaded & {"polars", "alembic", "httpx", "psycopg", "apprise"}
