"""The plugin author's guide works as written, and covers the whole public surface."""

import inspect
import json
import os
import re
import site
import sysconfig
import venv
from functools import partial
from pathlib import Path
from typing import get_args

import pytest
import xlsxwriter

import ebisu_core
from ebisu_core import Column, Declaration, Layout, testing
from ebisu_core.hookspecs import PluginHooks
from ebisu_core.intake.loading import hook_arguments
from ebisu_core.vessels.fields import FIELDS, Kind
from support import ROOT
from support.manual import example, examples, shell
from support.web import reply, serving

GUIDE = ROOT / "docs/plugins"
PAGES = {page.stem: page.read_text("utf-8") for page in GUIDE.glob("*.md")}

#: Each plugin on these pages that is followed by a file, which it reads as one vessel.
READERS = {
    "declaration": (
        example("docs/plugins/declaration.md", "Listing("),
        example("docs/plugins/declaration.md", "Kind,IMO,Name"),
    ),
    "parse": (
        example("docs/plugins/hooks.md", "def parse("),
        example("docs/plugins/hooks.md", "0042ALFA"),
    ),
    "normalize": (
        example("docs/plugins/hooks.md", "def normalize("),
        example("docs/plugins/hooks.md", "No,Vessel"),
    ),
    "key": (
        example("docs/plugins/hooks.md", "def key("),
        example("docs/plugins/hooks.md", "No,Name,IMO"),
    ),
}
HARBOUR = "Boat no,Boat name,IMO\nH-1,Morning Star,1000019\n"


@pytest.fixture
def terminal(tmp_path_factory):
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
    return partial(shell, env=environment)


def test_the_tutorial_does_what_it_says(terminal):
    for block in examples("docs/plugins/README.md"):
        if block.language == "console":
            block.type_into(terminal)
        else:
            block.save()
    assert "Evening Star" in terminal("ebisu export --format csv")


def test_a_new_plugin_passes_the_tests_and_has_the_metadata_that_the_guide_shows(terminal, lite):
    lite.write(HARBOUR, "harbour.csv")
    terminal("ebisu new-plugin country_harbour --from harbour.csv")
    terminal("pip install --no-deps -e ./country_harbour")
    shown = example("docs/plugins/publishing.md", "[options]").splitlines()
    assert set(shown) <= set(Path("country_harbour/setup.cfg").read_text().splitlines())

    Path("real").mkdir()
    with xlsxwriter.Workbook("real/harbour.xlsx") as book:
        sheet = book.add_worksheet("Active")
        for number, line in enumerate(HARBOUR.splitlines()):
            sheet.write_row(number, 0, line.split(","))
    tests = "\n".join(block.text for block in examples("docs/plugins/publishing.md", "```python"))
    assert " passed" in terminal(f"pytest {lite.write(tests, 'test_shown.py')}")


@pytest.mark.parametrize(("code", "text"), READERS.values(), ids=READERS)
def test_each_example_reads_the_file_shown_with_it(lite, code, text):
    lite.install("example", code)
    sample = lite.write(text)
    imported = testing.import_files("example", sample)
    assert ([vessel["name"] for vessel in imported.vessels], imported.problems) == (["ALFA II"], [])
    testing.conformance("example", sample)().test_every_column_is_mapped_or_left_raw()


@pytest.mark.parametrize(
    ("fetch", "path"),
    [
        ("", "/all"),
        (example("docs/plugins/fetching.md", "yield download(source, latest)"), "/index"),
        (example("docs/plugins/fetching.md", "next_page=following"), "/paged"),
        (example("docs/plugins/fetching.md", "client.post("), "/"),
    ],
    ids=["hooks", "download", "json_pages", "http_client"],
)
def test_each_example_of_fetch_downloads_only_when_asked(lite, fetch, path):
    whole = example("docs/plugins/fetching.md", "the Example API")
    lite.install("example", f"from ebisu_core import download, http_client\n{whole}{fetch}")
    lite.configure({"a": {"plugin": "example"}})
    assert lite.json("run", "--source", "a")[0]["status"] == "skipped"

    full, empty = (reply(json.dumps({"vessels": v})) for v in ([{"id": 1, "name": "ALFA"}], []))
    with serving() as site:
        site.serve("/all", full)
        site.serve("/search", lambda request: full if b"active" in request.body else empty)
        site.serve("/index", reply("older all"))
        site.serve("/paged", lambda request: full if request.query["page"] == "1" else empty)
        lite.configure({"a": {"plugin": "example", "url": site.url + path}})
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
    for_extensions = {"Format", "pass_ebisu"}
    checks = [name for name in dir(testing.conformance("any")) if name.startswith("test_")]
    names = {*ebisu_core.__all__, *testing.__all__, *checks} - for_orchestrators - for_extensions
    assert {
        name for name in names if not re.search(rf"`@?{name}\b", "".join(PAGES.values()))
    } == set()
