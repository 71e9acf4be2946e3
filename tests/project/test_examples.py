"""Every code block in the manual is run: here, or by a test that takes it from its page."""

import ast
import os
import re
import shutil
import sqlite3
import sys
import sysconfig
from contextlib import closing
from functools import cache
from pathlib import Path

import pytest

from ebisu_core import Ebisu
from support import ROOT
from support.manual import PAGES, blocks, matching, shell
from support.web import serving


@cache
def taken_by_other_tests():
    """The blocks that the calls of `example` and `examples` in the tests' source ask for."""
    files = [*ROOT.glob("tests/**/test_*.py"), *ROOT.glob("plugins/*/test_*.py")]
    sources = (file.read_text(encoding="utf-8") for file in files)
    trees = (ast.parse(source) for source in sources if "support.manual" in source)
    return {
        block
        for tree in trees
        for call in ast.walk(tree)
        if isinstance(call, ast.Call) and ast.unparse(call.func) in ("example", "examples")
        if all(isinstance(argument, ast.Constant) for argument in call.args)
        for block in matching(*(argument.value for argument in call.args))
    }


def run_commands(block):
    block.type_into(shell)


def run_script(block):
    shell([sys.executable, "-c", block.text])


def run_query(block):
    with closing(sqlite3.connect("ebisu.db")) as connection:
        connection.executescript(block.text)


def load_settings(block):
    Path("example.yaml").write_text(block.text, encoding="utf-8")
    with Ebisu("example.yaml", "sqlite:///ebisu.db") as ebisu:
        for source in ebisu.config.sources:
            ebisu.bind(source)


def runner(block):
    """None for a block that proves nothing when run as it stands, or needs more than the demo."""
    names_a_server_or_absolute_path = re.search(r"""://|[ "'=]/\w""", block.text)
    if names_a_server_or_absolute_path and block.language != "yaml":
        return None
    match block.language:
        case "sh" | "console":
            commands = [command for command, _ in block.steps()]
            if commands and all(re.match(r"ebisu (?!.*\b(serve|schedule)\b)", c) for c in commands):
                return run_commands
        case "python" if not block.path and "def " not in block.text:
            return run_script
        case "sql":
            return run_query
        case "yaml":
            return load_settings
    return None


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    shell([sys.executable, "-m", "ebisu_core", "demo", folder])
    return folder


@pytest.fixture
def in_the_demo(demo, monkeypatch):
    """A copy of the demo's project, which reaches no other database and downloads from nowhere."""
    shutil.copytree(demo, Path.cwd(), dirs_exist_ok=True)
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    monkeypatch.setenv("EBISU_DATABASE_URL", f"sqlite:///{Path.cwd() / 'ebisu.db'}")
    with serving() as proxy:
        for name in ("http_proxy", "https_proxy"):
            monkeypatch.setenv(name, proxy.url)
        yield


@pytest.mark.parametrize("page", [*filter(blocks, PAGES)], ids=lambda p: str(p.relative_to(ROOT)))
def test_each_example_on_a_page_is_run(page, in_the_demo):
    unused_files, untested = [], []
    for block in blocks(page):
        if block in taken_by_other_tests():
            continue
        if block.path:
            block.save()
        if run := runner(block):
            run(block)
            unused_files.clear()
        else:
            (unused_files if block.path else untested).append(str(block))
    assert untested + unused_files == [], "no test runs these blocks: see CONTRIBUTING.md"
