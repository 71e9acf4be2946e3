"""The manual's code blocks, for the tests that run them. CONTRIBUTING.md gives the convention."""

import re
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

from support import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("plugins/*/README.md")])


@dataclass(frozen=True)
class Block:
    page: Path
    line: int
    #: Empty for an indented block.
    language: str
    text: str
    #: The file to save it as, if the paragraph before it ends with one and a colon.
    path: str | None

    def __str__(self):
        return f"{self.page.relative_to(ROOT)}:{self.line}"

    def steps(self):
        """Each command of a shell block, with the lines that it is shown to print."""
        if self.language == "console":
            steps = (step.splitlines() for step in f"\n{self.text}".split("\n$ ")[1:])
            return [(command, printed) for command, *printed in steps]
        lines = self.text.replace("\\\n", "").splitlines()
        return [(line, []) for line in lines if line and not line.startswith("#")]

    def save(self):
        Path(self.path).parent.mkdir(parents=True, exist_ok=True)
        Path(self.path).write_text(self.text, encoding="utf-8")

    def type_into(self, run):
        """`run` takes a command, and gives what it printed."""
        for command, lines in self.steps():
            printed = run(command)
            missing = [line for line in lines if not _shows(printed, line)]
            assert not missing, f"{self}: `{command}` does not print {missing}:\n{printed}"


@cache
def blocks(page):
    found, paragraph = [], ""
    for token in MarkdownIt().parse(page.read_text(encoding="utf-8")):
        if token.type in ("fence", "code_block"):
            named = re.search(r"`([\w./-]+\.\w+)`:$", paragraph)
            path = named[1] if named and not named[1].startswith("/") else None
            found.append(Block(page, token.map[0] + 1, token.info, token.content, path))
        if token.content:
            paragraph = token.content
    return found


def matching(pages, holding=""):
    """The blocks that hold this text, in the pages of this glob. The opening fence counts too."""
    every = (block for page in sorted(ROOT.glob(pages)) for block in blocks(page))
    return [block for block in every if holding in f"```{block.language}\n{block.text}"]


def examples(pages, holding=""):
    """The `matching` blocks, for a test to run. There has to be one.

    Give both as literals: test_examples.py finds the call, and leaves these blocks to its test.
    """
    found = matching(pages, holding)
    assert found, f"no block in {pages} holds {holding!r}"
    return found


def example(page, holding):
    """The text of the one block that `examples` gives."""
    [block] = examples(page, holding)
    return block.text


def shell(line, **options):
    """What a command prints on either stream. It has to succeed."""
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    done = subprocess.run(line, shell=isinstance(line, str), **streams | options)
    assert done.returncode == 0, f"{line}\n{done.stdout}"
    return done.stdout


def _shows(printed, expected):
    """Whether a line was printed, whatever its spacing. `...` stands for any text."""
    pattern = ".*".join(re.escape(" ".join(part.split())) for part in expected.split("..."))
    return any(re.fullmatch(pattern, " ".join(line.split())) for line in printed.splitlines())
