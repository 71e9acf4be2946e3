"""Ebisu installs in each way that the manual gives. pip has no index, so it can ask none for us."""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import venv
import zipfile
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest
import xlsxwriter
from uv import find_uv_bin

from ebisu_core import __version__
from support import ROOT
from support.manual import example, examples, shell

PLUGINS = sorted(path.parent.name for path in ROOT.glob("plugins/*/setup.cfg"))
#: pip reads the first backwards: 0 turns isolation off.
OFFLINE = {"PIP_NO_BUILD_ISOLATION": "0", "PIP_NO_INDEX": "1"}


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The source without what builds leave behind, which could hide a file left out."""
    folder = tmp_path_factory.mktemp("source") / "ebisu"
    unwanted = (".*", "build", "dist", "*.egg-info", "__pycache__", "ebisu-demo*", "ebisu.db*")
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(*unwanted, "vessel_data"))
    identity = "-c user.name=Test -c user.email=test@example.invalid"
    shell(f"git init && git add . && git {identity} commit -m 'Add everything'", cwd=folder)
    return folder


@pytest.fixture
def clone(repository):
    return shutil.copytree(repository, Path("ebisu").absolute())


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    """Built by way of the source distribution, which must therefore lack nothing."""
    folder = shutil.copytree(repository, tmp_path_factory.mktemp("built") / "ebisu")
    shell([sys.executable, "-m", "build", "--no-isolation", folder])
    [wheel] = folder.glob("dist/*.whl")
    return wheel


@pytest.fixture(scope="module")
def environment(wheel, tmp_path_factory):
    """A virtual environment with the libraries that Ebisu requires, and none of its extras'."""
    folder = tmp_path_factory.mktemp("venv")
    venv.create(folder, symlinks=True)
    shell([find_uv_bin(), "pip", "install", "-p", folder, wheel, "pip", "setuptools", "pytest"])
    return folder


@pytest.fixture
def terminal(environment):
    """Runs commands in that environment, which starts with nothing of Ebisu."""
    ours = [f"ebisu-{name}" for name in ("core", "country_harbour", *PLUGINS)]
    shell([find_uv_bin(), "pip", "uninstall", "-p", environment, *ours])
    path = os.pathsep.join([str(environment / "bin"), os.environ["PATH"]])
    return partial(shell, env=os.environ | OFFLINE | {"PATH": path})


def versions(terminal):
    """Of each plugin in use. None for a broken one."""
    return {row["name"]: row["version"] for row in json.loads(terminal("ebisu plugins --json"))}


def test_one_command_installs_every_source_from_a_git_url(repository, terminal):
    readme = example("README.md", "pip install")
    printed = terminal("set -e\n" + readme.replace("URL", repository.as_uri()))
    assert f"from {len(PLUGINS)} sources" in printed
    assert "[web]" in terminal("cd ebisu-demo && ! ebisu serve")


def test_the_other_ways_to_install_give_every_plugin(clone, terminal):
    for block in examples("docs/operations.md", "# from a "):
        terminal("set -e\n" + block.text.replace("URL", clone.as_uri()))
        assert versions(terminal) == dict.fromkeys([*PLUGINS, "table"], __version__)
        terminal("pip uninstall -y ebisu-core")


def test_the_extras_install_from_a_git_url(repository):
    """Tried in the tests' own environment, which has their libraries."""
    command = example("docs/operations.md", "[alerts,web]").strip()
    command = command.replace("URL", repository.as_uri())
    printed = shell(f"{sys.executable} -m {command} --dry-run", env=os.environ | OFFLINE)
    assert {"apprise", "fastapi"} <= set(re.findall(r"already satisfied: (\w+)", printed))


def test_every_file_of_each_package_is_in_the_wheel(repository, wheel):
    folders = {folder.name: folder for folder in repository.glob("ebisu_*")}
    folders |= {f"ebisu_bundled/{n}": repository / f"plugins/{n}/ebisu_{n}" for n in PLUGINS}
    files = {
        f"{name}/{path.relative_to(folder).as_posix()}"
        for name, folder in folders.items()
        for path in folder.rglob("*")
        if path.is_file()
    }
    assert files == {name for name in zipfile.ZipFile(wheel).namelist() if "dist-info" not in name}


def test_each_plugin_builds_and_installs_beside_the_whole_and_leaves_it_whole(
    clone, wheel, terminal
):
    for config in clone.glob("plugins/*/setup.cfg"):
        config.write_text(config.read_text().replace(f"version = {__version__}", "version = 9"))
    terminal(f"pip install {wheel}")
    terminal(example("docs/plugins/publishing.md", "plugins/rfmo_nafo"))
    assert versions(terminal)["rfmo_nafo"] == "9"

    terminal("pip install ./ebisu/plugins/*/")
    assert versions(terminal) == dict.fromkeys(PLUGINS, "9") | {"table": __version__}
    terminal(f"pip uninstall -y {' '.join(f'ebisu-{name}' for name in PLUGINS)}")
    assert versions(terminal) == dict.fromkeys([*PLUGINS, "table"], __version__)


def test_a_project_and_a_plugin_made_by_release_0_1_0_run_on_unchanged(wheel, terminal):
    shutil.copytree(Path(__file__).with_name("made_by_0.1.0"), Path.cwd(), dirs_exist_ok=True)
    with closing(sqlite3.connect("ebisu.db")) as connection:
        connection.executescript(Path("ebisu.sql").read_text(encoding="utf-8"))
    terminal(f"pip install {wheel}")
    terminal(example("docs/plugins/publishing.md", "./country_harbour"))
    assert " passed" in terminal("pytest country_harbour")

    assert "harbour: unchanged" in terminal("ebisu run-all")
    terminal("ebisu verify && ebisu export --format jsonl > now.jsonl")
    then, now = (
        map(json.loads, Path(name).read_text(encoding="utf-8").splitlines())
        for name in ("export.jsonl", "now.jsonl")
    )
    for old, new in zip(then, now, strict=True):
        assert {key: new[key] for key in old} == old

    [file] = Path("vessel_data/COUNTRY/HARBOUR/raw").glob("*.csv")
    renamed = file.read_text().replace("Morning", "Evening")
    file.with_name("harbour_2025-04-01.csv").write_text(renamed)
    assert "0 new, 1 updated" in terminal("ebisu run --source harbour")


def test_the_quickstart_and_the_readmes_first_commands_work_in_a_clone(clone):
    in_clone = partial(shell, cwd=clone)
    [block] = examples("README.md", "python3 quickstart.py")
    [(demo, _), (test, _)] = block.steps()
    assert f"from {len(PLUGINS)} sources" in in_clone(demo)
    # To run the tests from here would never end, so tox only says what it would run.
    for line in [test, *example("CONTRIBUTING.md", "quickstart.py test").splitlines()]:
        shown = in_clone(line.replace(" test", " test config -k commands", 1))
        assert re.search(r"^commands =\s+(pytest|ruff)", shown, re.MULTILINE)

    project = clone / "ebisu-demo"
    (project / ".venv").symlink_to(clone / ".venv")
    with xlsxwriter.Workbook(project / "suppliers.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["IMO", "1000019"])
    exported = shell(".venv/bin/ebisu export --format jsonl", cwd=project).splitlines()
    known = next(filter(None, (json.loads(line)["imo"] for line in exported)))
    [block] = examples("README.md", ". .venv/bin/activate")
    activate, *commands = (line.partition("#")[0] for line, _ in block.steps())
    for command in commands:
        line = activate + "&& exec " + re.sub(r"\b\d{7}\b", known, command)
        if command.startswith("ebisu serve"):
            assert "http://127.0.0.1" in first_line(f"{line} --port 0", project)
        else:
            shell(line, cwd=project)


def first_line(command, folder):
    """Of a command that runs until it is stopped."""
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, shell=True, cwd=folder, **streams) as process:
        try:
            return process.stdout.readline()
        finally:
            process.kill()
