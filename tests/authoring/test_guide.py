"""The plugin author's guide works as written, and covers the whole public surface."""

import inspect
import os
import re
import site
import subprocess
import sysconfig
import venv
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import get_args

import pytest

import ebisu_core
from ebisu_core import Column, Declaration, Layout, testing
from ebisu_core.hookspecs import PluginHooks
from ebisu_core.intake.loading import hook_arguments
from ebisu_core.vessels.fields import FIELDS, Kind
from support import ROOT

GUIDE = ROOT / "docs/plugins"
PAGES = {page.stem: page.read_text("utf-8") for page in GUIDE.glob("*.md")}

#: A block of code, and the file to save it as if the text before it ends with one.
BLOCK = re.compile(r"(?:`([^`\n]+)`:\n\n)?^```(\w+)\n(.*?)^```", re.DOTALL | re.MULTILINE)
EXAMPLE = re.compile(
    r"```python\n((?:(?!```).)*)```\n\nIt reads this as one vessel, `(.+?)`:\n\n```text\n(.*?)```",
    re.DOTALL,
)


@pytest.fixture
def shell(tmp_path_factory):
    """Runs a line in a virtual environment that sees this one's packages, and adds none to it."""
    home = tmp_path_factory.mktemp("venv")
    venv.create(home, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": home}))
    seen = (f"import site; site.addsitedir({path!r})\n" for path in site.getsitepackages())
    (packages / "outer.pth").write_text("".join(seen))
    for command, module in ("ebisu", "ebisu_core"), ("pip", "pip"), ("pytest", "pytest"):
        script = home / "bin" / command
        script.write_text(f'#!/bin/sh\nexec "{home}/bin/python" -m {module} "$@"\n')
        script.chmod(0o755)
    # pip reads this variable backwards: 0 turns isolation off.
    offline = {"PIP_NO_BUILD_ISOLATION": "0", "PIP_NO_INDEX": "1"}
    environment = os.environ | offline | {"PATH": f"{home / 'bin'}:{os.environ['PATH']}"}

    def run(line):
        done = subprocess.run(line, shell=True, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, f"{line}\n{done.stdout}{done.stderr}"
        return done.stdout

    return run


def shows(printed, expected):
    """Whether a line was printed, whatever its spacing. `...` stands for any text."""
    pattern = ".*".join(re.escape(" ".join(part.split())) for part in expected.split("..."))
    return any(re.fullmatch(pattern, " ".join(line.split())) for line in printed.splitlines())


def test_the_tutorial_does_what_it_says(shell):
    for path, language, text in BLOCK.findall(PAGES["tutorial"]):
        if language != "console":
            Path(path).write_text(text, encoding="utf-8")
            continue
        for step in f"\n{text}".split("\n$ ")[1:]:
            command, *lines = step.splitlines()
            printed = shell(command)
            assert [line for line in lines if not shows(printed, line)] == [], printed
    assert "Evening Star" in shell("ebisu export --format csv")


@pytest.mark.parametrize(
    ("code", "name", "text"),
    EXAMPLE.findall(PAGES["declaration"] + PAGES["hooks"]),
    ids=["declaration", "parse", "normalize", "key"],
)
def test_each_example_reads_the_file_shown_with_it(lite, code, name, text):
    lite.install("example", code)
    sample = lite.write(text)
    imported = testing.import_files("example", sample)
    assert ([vessel["name"] for vessel in imported.vessels], imported.problems) == ([name], [])
    testing.conformance("example", sample)().test_every_column_is_mapped_or_left_raw()


def test_the_fetch_example_downloads_only_when_asked(lite):
    lite.install("example", BLOCK.search(PAGES["hooks"])[3])
    lite.configure({"a": {"plugin": "example"}})
    assert lite.json("run", "--source", "a")[0]["status"] == "skipped"

    lite.write('{"vessels": [{"id": 1, "name": "ALFA"}]}', "api.json")
    with ThreadingHTTPServer(("127.0.0.1", 0), SimpleHTTPRequestHandler) as server:
        Thread(target=server.handle_request, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/api.json"
        lite.configure({"a": {"plugin": "example", "url": url}})
        lite.cli("run", "--source", "a")
    assert [vessel["name"] for vessel in lite.vessels()] == ["ALFA"]


def test_each_hook_has_a_section():
    assert re.findall(r"^## `(\w+)`$", PAGES["hooks"], re.MULTILINE) == list(
        hook_arguments(PluginHooks)
    )


def test_the_reference_has_every_argument_field_and_kind():
    arguments = (inspect.signature(kind).parameters for kind in (Declaration, Layout, Column))
    names = [*(name for each in arguments for name in each), *FIELDS, *get_args(Kind)]
    assert [name for name in names if f"`{name}`" not in PAGES["declaration"]] == []


def test_the_guide_names_all_that_a_plugin_may_import():
    for_orchestrators = {"Ebisu", "EbisuError", "ConfigError", "PluginError"}
    checks = [name for name in dir(testing.conformance("any")) if name.startswith("test_")]
    names = {*ebisu_core.__all__, *testing.__all__, *checks} - for_orchestrators
    assert {
        name for name in names if not re.search(rf"`@?{name}\b", "".join(PAGES.values()))
    } == set()
