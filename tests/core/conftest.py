"""The core's tests run with the other two packages absent, here and in each process they start."""

import os
import sys
from importlib import metadata

import pytest

ABSENT = ("ebisu_analysis", "ebisu_authoring")


@pytest.fixture(scope="module", autouse=True)
def _core_alone(tmp_path_factory):
    """A folder first on the path hides their modules and their entry points."""
    folder, installed = tmp_path_factory.mktemp("core-alone"), metadata.distribution("ebisu-core")
    info = folder / f"ebisu_core-{installed.version}.dist-info"
    info.mkdir()
    facts = installed.read_text("METADATA") or installed.read_text("PKG-INFO")
    (info / "METADATA").write_text(facts, encoding="utf-8")
    lines = installed.read_text("entry_points.txt").splitlines(keepends=True)
    kept = (line for line in lines if not any(package in line for package in ABSENT))
    (info / "entry_points.txt").write_text("".join(kept))
    for package in ABSENT:
        (folder / f"{package}.py").write_text(f"raise ModuleNotFoundError('{package} is absent')")

    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        patch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
        for name in [name for name in sys.modules if name.startswith(ABSENT)]:
            patch.delitem(sys.modules, name)
        yield
