"""What conftest.py promises the tests of this folder."""

import importlib

import pytest


@pytest.mark.parametrize("module", ["ebisu_analysis.cli", "ebisu_authoring.commands"])
def test_the_other_packages_cannot_be_imported(module):
    with pytest.raises(ModuleNotFoundError):
        importlib.import_module(module)


def test_only_the_cores_commands_are_offered_and_none_is_missed(lite):
    here = lite.cli("--help")
    for out, err in [(here.stdout, here.stderr), lite.spawn("--help").communicate()]:
        offered = {line.split()[0] for line in out.splitlines() if line.startswith("  ")}
        assert (offered & {"run-all", "screen", "new-plugin"}, err) == ({"run-all"}, "")
