"""Each distribution declares every package that it imports."""

import sys
from configparser import ConfigParser
from importlib import metadata

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from ebisu_core import __version__
from support import ROOT
from support.imports import imported

PLUGINS = sorted(path.parent for path in ROOT.glob("plugins/*/setup.cfg"))
PROVIDERS = metadata.packages_distributions()


def settings(path):
    parser = ConfigParser(interpolation=None)
    parser.read(path, encoding="utf-8")
    return parser


def declared(folder):
    config = settings(folder / "setup.cfg")
    extras = dict(config).get("options.extras_require", {})
    return "\n".join([config["options"]["install_requires"], *extras.values()])


def undeclared(files, requirements):
    lines = (line for line in requirements.splitlines() if line and not line.startswith("-"))
    names = {canonicalize_name(Requirement(line).name) for line in lines}
    packages = {name.partition(".")[0] for name in imported(files)}
    return {
        package
        for package in packages - sys.stdlib_module_names
        if not package.startswith("ebisu_")
        and names.isdisjoint(map(canonicalize_name, PROVIDERS.get(package, [package])))
    }


@pytest.mark.parametrize("folder", [ROOT, *PLUGINS], ids=["core", *(p.name for p in PLUGINS)])
def test_a_distribution_declares_all_that_it_imports(folder):
    assert undeclared(folder.glob("ebisu_*/**/*.py"), declared(folder)) == set()


def test_tox_installs_all_that_the_tests_import():
    files = [*ROOT.glob("tests/**/*.py"), *ROOT.glob("plugins/**/test_*.py")]
    tools = settings(ROOT / "tox.ini")["testenv"]["deps"]
    requirements = "\n".join([tools, *map(declared, [ROOT, *PLUGINS])])
    assert undeclared(files, requirements) <= {"support", "conftest", "benchmarks"}


@pytest.mark.parametrize("folder", PLUGINS, ids=lambda folder: folder.name)
def test_a_plugin_has_the_version_of_its_bundled_copy(folder):
    """One with an earlier version would never be used."""
    assert settings(folder / "setup.cfg")["metadata"]["version"] == __version__
