"""What the tests of unattended runs share."""

import json
import textwrap
import time

from support.fleet import TABLE

_PLUGIN = """
import json, os, re, signal, subprocess, sys, time
from pathlib import Path
from ebisu_core import Declaration, File, Layout, download, hookimpl, json_pages

columns = {{"registry_id": "Id", "name": "Name"}}
declaration = Declaration(category={category!r}, publisher="Example", layouts=[Layout(columns)])
"""


def plugin(project, name, code="", category="RFMO"):
    """Installs a plugin that reads the invented fleets. Gives a source's entry."""
    project.install(name, _PLUGIN.format(category=category) + textwrap.dedent(code))
    return {"plugin": name}


def drop(project, source, rows, day, category=TABLE["category"]):
    """Puts a file in a source's inbox."""
    return project.write(rows, f"vessel_data/{category}/{source.upper()}/raw/list_{day}.csv")


def statuses(results):
    return [(result["source"], result["status"]) for result in results]


def finish(process):
    """The results that a spawned command prints with --json."""
    out, err = process.communicate(timeout=120)
    assert out, err
    return json.loads(out)


def eventually(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.02)
    return found
