import re

from ebisu_core.hulls.evidence import WEIGHTS
from support import ROOT


def test_the_manual_gives_the_weights_that_are_used():
    page = (ROOT / "docs/hulls.md").read_text(encoding="utf-8")
    [table] = re.findall(r"^\| fact .*?\n\n", page, re.MULTILINE | re.DOTALL)
    (_, *grades), _, *rows = (line.split("|")[1:-1] for line in table.strip().splitlines())
    documented = {
        f"{grade.strip()} {fact.strip()}": int(points)
        for fact, *cells in rows
        for grade, points in zip(grades, cells, strict=True)
        if points.strip()
    }
    [sisters] = re.findall(r"sisters', and\s+count (-\d+)", page)
    assert documented | {"sister's name": int(sisters)} == WEIGHTS
