"""After a mend to `parse`, one command reads all the kept files again."""

from support import edit, fleet
from support.unattended import plugin

PARSE = """
    from ebisu_core import Refused, read_table

    @hookimpl
    def parse(file):
        rows = read_table(file.data)
        {mend}
        return rows
"""


def parsing(project, mend):
    project.configure({"a": plugin(project, "mended", PARSE.format(mend=mend))})


def load_three(project):
    parsing(project, "rows = rows.head(-1)")
    for month, rows in enumerate([fleet(5), fleet(6), edit(fleet(6), "ALFA", Name="ZULU")], 1):
        project.load(rows, f"2025-0{month}-01")


def changes(project):
    return [(change["change_type"], change["name"]) for change in project.json("changes")]


def test_history_becomes_that_of_the_mended_parse(project):
    load_three(project)
    ids = [vessel["vessel_id"] for vessel in project.vessels()]
    parsing(project, "")
    assert "read 3 files again" in project.cli("reread").stdout
    assert changes(project) == [("NEW", "FOXTROT"), ("UPDATED", "ZULU")]
    assert [vessel["vessel_id"] for vessel in project.vessels()][:5] == ids
    project.cli("verify")


def test_one_refused_file_changes_nothing(project):
    load_three(project)
    before = changes(project)
    parsing(project, "if b'ZULU' in file.data: raise Refused('no')")
    assert "of batch 3, is now refused" in project.cli("reread", exit_code=1).stdout
    assert changes(project) == before


def test_pruned_files_are_counted(lite):
    load_three(lite)
    lite.cli("prune", "--keep-days", 0)
    assert "2 pruned files could not be" in lite.cli("reread").stdout
