"""The recipes in docs/operations.md, tried as they are printed."""

import re
import shutil
import subprocess

import pytest
from sqlalchemy.exc import ProgrammingError

from ebisu_core.cli.prometheus import lines
from support import ROOT, Project, edit, fleet, postgres
from support.manual import example

PAGE = (ROOT / "docs/operations.md").read_text(encoding="utf-8")


def test_the_analyst_role_reads_everything_and_writes_nothing(postgres_server, tmp_path):
    recipe = example("docs/operations.md", "CREATE ROLE")
    psql = shutil.which("psql") or postgres.programs() / "psql"
    command = [psql, "-v", "ON_ERROR_STOP=1", postgres_server.url("postgres")]
    subprocess.run(command, input=recipe, text=True, check=True)
    owner, analyst = (
        Project(tmp_path / role, postgres_server.url("ebisu").replace("postgres@", f"{role}@"))
        for role in ("ebisu", "analyst")
    )
    owner.load(fleet(), "2025-01-01")
    owner.load(edit(fleet(), "ALFA", Name="ZULU", Flag="PAN"), "2025-02-01")

    assert analyst.sql("SELECT count(*) FROM current_intelligence_reports") == [(20,)]
    _, option, _, *command = example("docs/operations.md", "analyst@").split()
    assert [change["flag"] for change in owner.json(option, analyst.database, *command)] == ["PAN"]
    assert len(analyst.vessels()) == 20
    for arguments in (["status"], ["status", "--check"], ["confirmations"]):
        analyst.cli(*arguments)
    assert "permission denied" in analyst.load(fleet(21), "2025-03-01")["message"]
    for statement in ("DELETE FROM alerts", "CREATE TABLE mine (n int)"):
        with pytest.raises(ProgrammingError, match="permission denied"):
            analyst.sql(statement)


def test_the_gauges_on_the_page_are_those_that_are_printed():
    printed = set(re.findall(r"# TYPE (\w+)", "\n".join(lines([], 0))))
    assert set(re.findall(r"ebisu_(?:source|alerts)_\w+", PAGE)) == printed
