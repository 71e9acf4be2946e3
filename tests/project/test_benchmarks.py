"""The benchmarks take too long to run here, but the manual's commands for them must be valid."""

import os
import shlex
import sys

from support import ROOT
from support.manual import examples, shell

PARSE = "import sys; from benchmarks.__main__ import main; main.make_context('', sys.argv[1:])"


def test_the_benchmarks_accept_the_arguments_that_the_manual_gives():
    [block] = examples("docs/performance.md", "quickstart.py test -e bench")
    for line, _ in block.steps():
        tox, _, arguments = " ".join(shlex.split(line, comments=True)).partition(" -- ")
        assert tox == "python3 quickstart.py test -e bench"
        environment = os.environ | {"PYTHONPATH": str(ROOT / "tests")}
        shell([sys.executable, "-c", PARSE, *arguments.split()], cwd=ROOT, env=environment)
