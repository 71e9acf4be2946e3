"""The manual keeps up with the product."""

import re

import click
import pytest

from ebisu_core.cli import cli
from support import ROOT
from support.manual import PAGES

CONTEXT = click.Context(cli)


def anchors(page):
    titles = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


@pytest.mark.parametrize("name", cli.list_commands(CONTEXT))
def test_a_command_has_help_and_its_reference_names_each_option(name):
    command = cli.get_command(CONTEXT, name)
    assert command.help
    assert not command.get_short_help_str(62).endswith("...")
    reference = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    usage = "".join(re.findall(rf"^\| (`{name}(?: [^`]*)?`) \|", reference, re.MULTILINE))
    assert usage
    options = [option for option in command.params if isinstance(option, click.Option)]
    offered = {max(option.opts, key=len) for option in options} - {"--json"}
    assert set(re.findall(r"--[a-z-]+", usage)) == offered


def test_every_link_leads_somewhere():
    broken = []
    for page in PAGES:
        for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", page.read_text(encoding="utf-8")):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.relative_to(ROOT)}: {link}")
    assert broken == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"docs/{page.name}" not in readme] == []
