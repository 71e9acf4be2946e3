"""The pages that show answers from the real lists show what is printed."""

import os
import re
import shutil
import sysconfig
from pathlib import Path

import pytest

from ebisu_core import read_table
from support import ROOT
from support.manual import examples, shell


@pytest.fixture(autouse=True)
def _ebisu_on_the_path(monkeypatch):
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)


def test_the_walkthrough_leads_to_its_verdicts_and_to_the_readmes_answer(registries):
    page = (ROOT / "docs/walkthrough.md").read_text(encoding="utf-8")
    start, *rest = examples("docs/walkthrough.md")
    start.type_into(shell)
    for inbox, name in re.findall(r"`(vessel_data/\S+/raw)/(\S+)`", page):
        [download] = registries.glob(f"*/{name}")
        shutil.copy(download, f"{inbox}/{name}")
    for block in [*rest, *examples("README.md", "$ ebisu vessel")]:
        if block.path:
            block.save()
        else:
            block.type_into(shell)

    explained = re.findall(r"^\| `([a-z ]+)` \| Row (\d) ", page, re.MULTILINE)
    answers = read_table(Path("answers.xlsx").read_bytes(), sheet="answers")
    assert answers.select("listed", "row").rows() == explained
