"""Installed outside the checkout, as a user would install it, the demo runs."""

import shutil
import subprocess
import sys
import venv
import zipfile

import pytest

from support import ROOT

PLUGINS = sorted(path.parent.name for path in ROOT.glob("plugins/*/setup.cfg"))


def call(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    """The source without what builds leave behind, which could hide a file left out."""
    folder = tmp_path_factory.mktemp("source")
    litter = shutil.ignore_patterns("build", "*.egg-info", "__pycache__")
    for name in ("ebisu_core", "ebisu_analysis", "ebisu_authoring", "plugins"):
        shutil.copytree(ROOT / name, folder / name, ignore=litter)
    for name in ("setup.cfg", "pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, folder)
    return folder


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("venv")
    venv.create(folder, with_pip=True)
    return folder / "bin"


@pytest.fixture
def programs(environment):
    """The environment keeps its libraries from test to test, but nothing of Ebisu."""
    yield environment
    names = [f"ebisu-{name}" for name in ("core", *PLUGINS)]
    call(environment / "pip", "uninstall", "-y", *names, cwd=environment)


def test_the_demo_runs_from_a_git_url(copy, programs, tmp_path):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for command in (["init"], ["add", "."], [*identity, "commit", "-m", "Add everything"]):
        call("git", *command, cwd=copy)
    url = f"git+{copy.as_uri()}"
    plugins = (f"{url}#subdirectory=plugins/{name}" for name in ("rfmo_nafo", "intergov_pna_tuna"))
    call(programs / "pip", "install", "--no-compile", url, *plugins, cwd=tmp_path)

    assert "from 2 sources" in call(programs / "ebisu", "demo", cwd=tmp_path)
    refusal = subprocess.run(
        [programs / "ebisu", "serve"], cwd=tmp_path / "ebisu-demo", capture_output=True, text=True
    )
    assert "[web]" in refusal.stderr


def test_the_demo_runs_from_built_wheels(copy, programs, tmp_path):
    folders = [copy, *(copy / "plugins" / name for name in PLUGINS)]
    call(
        sys.executable,
        "-m",
        "pip",
        "wheel",
        "--no-deps",
        "--no-build-isolation",
        *folders,
        cwd=tmp_path,
    )
    call(programs / "pip", "install", "--no-compile", *tmp_path.glob("*.whl"), cwd=tmp_path)

    assert f"from {len(PLUGINS)} sources" in call(programs / "ebisu", "demo", cwd=tmp_path)
    assert "imported" in call(programs / "ebisu", "status", cwd=tmp_path / "ebisu-demo")


def test_every_file_of_the_core_is_in_its_wheel(copy, tmp_path):
    call(
        sys.executable,
        "-m",
        "pip",
        "wheel",
        "--no-deps",
        "--no-build-isolation",
        copy,
        cwd=tmp_path,
    )
    [wheel] = tmp_path.glob("*.whl")
    files = {
        path.relative_to(copy).as_posix() for path in copy.glob("ebisu_*/**/*") if path.is_file()
    }
    assert files - set(zipfile.ZipFile(wheel).namelist()) == set()


def test_the_requirements_list_every_plugin():
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    assert [line.split("/")[-1] for line in lines if "plugins/" in line] == PLUGINS
