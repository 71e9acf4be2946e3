"""Faults that users report of other loaders. Ebisu has none of them."""

import io
import json
import random

import pytest
import xlsxwriter

from support import HEADERS, TABLE, as_csv, edit, fleet, imo, vessel, without

A = fleet()
JAN, FEB, MAR, APR = (f"2025-0{month}-01" for month in (1, 2, 3, 4))


def log(project, *fields):
    fields = fields or ("as_of", "change_type", "name")
    return [tuple(change[field] for field in fields) for change in project.json("changes")]


def named(project, name):
    [found] = [v for v in project.vessels("--source", "a") if v["name"] == name]
    return found


def test_a_vessel_that_returns_keeps_its_id(project):
    project.load(A, JAN)
    first = named(project, "BRAVO")["vessel_id"]
    project.load(without(A, "BRAVO"), FEB)
    project.load(random.Random(1).sample(A, len(A)), MAR)
    assert log(project, "change_type", "vessel_id", "is_returning") == [
        ("REMOVED", first, False),
        ("NEW", first, True),
    ]
    assert project.sql("SELECT count(*) FROM intelligence_reports") == [(20,)]


def test_older_bytes_under_a_later_date_are_a_real_return(project):
    project.load(A, JAN)
    project.load(edit(A, "ALFA", Flag="TGO"), FEB)
    assert project.load(A, MAR)["status"] == "imported"
    assert project.load(A, MAR)["status"] == "unchanged"
    assert log(project, "changed_fields") == [
        ({"flag": ["ESP", "TGO"]},),
        ({"flag": ["TGO", "ESP"]},),
    ]
    assert named(project, "ALFA")["flag"] == "ESP"


def test_a_removal_is_logged_once_with_the_last_known_identity(project):
    project.load(A, JAN)
    for day, owner in ((FEB, "One"), (MAR, "Two"), (APR, "Three")):
        project.load(edit(without(A, "BRAVO"), "ALFA", Owner=owner), day)
    removed = [c for c in log(project, "change_type", "name", "imo", "flag") if c[0] == "REMOVED"]
    assert removed == [("REMOVED", "BRAVO", imo(1), "ESP")]


def test_each_failed_download_is_refused_with_its_own_cause(project):
    project.load(A, JAN)
    before = project.vessels()
    for content, cause in [
        (b"", "empty"),
        (as_csv([]), "no rows"),
        ("<!DOCTYPE html><html><body>503 Service Unavailable</body></html>", "HTML"),
        (A[:2], "18 of 20 vessels would be removed"),
    ]:
        result = project.load(content, FEB)
        assert (result["status"], cause in result["message"]) == ("refused", True), result
    assert project.vessels() == before
    assert project.sql("SELECT count(*) FROM data_lineage") == [(1,)]
    assert project.sql("SELECT count(*) FROM run_attempts WHERE status = 'refused'") == [(4,)]


def test_a_source_with_nothing_new_never_looks_fresh(project):
    project.install(
        "silent",
        """
        from ebisu_core import Declaration, Layout, hookimpl
        layouts = [Layout({"imo": "IMO"})]
        declaration = Declaration(category="RFMO", publisher="Nobody", layouts=layouts)

        @hookimpl
        def fetch():
            yield from ()
        """,
    )
    project.configure({"a": TABLE, "quiet": {"plugin": "silent"}})
    for day in (JAN, FEB, MAR):
        project.load(A, day)
    assert [r["status"] for r in project.json("run", "--source", "quiet")] == ["skipped"]

    a, quiet = project.json("status")["sources"]
    assert (a["data_date"], quiet["data_date"]) == (JAN, None)
    assert min(a["last_checked_at"], quiet["last_checked_at"]) > MAR


@pytest.mark.parametrize("march", [edit(A, "ALFA", Name="ZULU"), A], ids=["other", "same"])
def test_a_late_file_gives_the_history_of_an_import_in_order(project, march):
    files = {JAN: A, FEB: edit(without(A, "BRAVO"), "ALFA", Flag="TGO"), MAR: march}
    for source, days in (("a", (JAN, FEB, MAR)), ("b", (JAN, MAR, FEB))):
        for day in days:
            project.load(files[day], day, source=source)

    def history(source):
        changes = project.json("changes", "--source", source)
        return sorted(
            (c["as_of"], c["change_type"], c["name"], str(c["changed_fields"])) for c in changes
        )

    assert len(history("a")) == 4
    assert history("b") == history("a")
    assert [b["data_date"] for b in project.json("batches") if b["is_current"]] == [MAR, MAR]


def test_two_rows_of_one_id_are_both_kept_in_either_order(project):
    twins = [vessel(50, Owner="One"), vessel(50, Owner="Two")]
    assert project.load(A + twins, JAN)["new"] == 21
    before = project.vessels()
    project.load(A + twins[::-1], FEB)
    assert log(project) == []
    assert [v["owner"] for v in project.vessels()] == [v["owner"] for v in before]
    assert project.sql("SELECT count(*) FROM current_intelligence_reports") == [(22,)]


def test_gaining_an_imo_is_one_update(project):
    for number, day in enumerate((JAN, FEB, MAR)):
        rows = edit(A, "ALFA", Id="", IMO="")
        project.load(rows[number:] + rows[:number], day)
    assert log(project) == []
    project.load(edit(A, "ALFA", Id=""), APR)
    assert log(project, "change_type", "changed_fields") == [("UPDATED", {"imo": [None, imo(0)]})]


def test_a_shared_name_neither_pairs_nor_confirms(project):
    one, other = (vessel(n, Name="STAR", Id="", IMO="") for n in (50, 51))
    assert project.load([one, other], JAN)["new"] == 2
    project.load([one], JAN, source="b")
    project.load([other], FEB, source="b")
    project.load([vessel(52, Name="STAR", IMO="", **{"Call sign": ""})], JAN, source="c")
    assert sorted(log(project, "change_type")) == [("NEW",), ("REMOVED",)]
    assert [c["confirming_source_names"] for c in project.json("confirmations")] == [["a", "b"]]


def test_a_placeholder_is_no_imo_and_its_cell_is_kept(project):
    cells = ["0", "0000000", "PENDING", "NE"] * 2
    rows = [vessel(number, Id="", IMO=cell) for number, cell in enumerate(cells)]
    assert project.load(rows, JAN)["new"] == 8
    assert {v["imo"] for v in project.vessels()} == {None}
    raw = project.sql("SELECT raw_vessel_data FROM intelligence_reports ORDER BY report_id")
    assert [(json.loads(r) if isinstance(r, str) else r)["IMO"] for (r,) in raw] == cells


def test_an_untracked_column_is_stored_with_a_notice_and_changes_no_vessel(project):
    project.load(A, JAN)
    added = project.load([row | {"Downloaded": FEB} for row in A], FEB)
    moved = project.load([row | {"Downloaded": MAR} for row in A], MAR)
    for result in (added, moved):
        [notice] = result["notices"]
        assert "'Downloaded'" in notice
        assert (result["unchanged"], result["raw_changed"]) == (20, 20)
    assert log(project) == []
    assert {cell["column"] for cell in project.json("diff", "--source", "a", "--raw")} == {
        "Downloaded"
    }


def test_a_volatile_column_stores_no_row_again(project):
    project.configure({"a": TABLE | {"volatile": ["Down*"]}})
    for day in (JAN, FEB):
        result = project.load([row | {"Downloaded": day} for row in A], day)
    assert (result["status"], result["raw_changed"], result["notices"]) == ("imported", 0, [])
    assert project.sql("SELECT count(*) FROM intelligence_reports") == [(20,)]


def test_a_renamed_required_column_is_refused_by_name(project):
    result = project.load(as_csv(A).replace("Call sign", "Radio", 1), JAN)
    assert result["status"] == "refused"
    assert "missing: 'Call sign'" in result["message"]
    assert "'Radio'" in result["message"]


ACCENTED = edit(A, "ALFA", Name="SØRKAPP", Owner="Peña Pesca")


def saved_by_excel(rows):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"strings_to_numbers": True}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([["Fleet list"], [], HEADERS, *map(dict.values, rows)]):
            sheet.write_row(number, 0, row)
    return file.getvalue()


def continental(rows):
    local = {"From": "15.01.2024", "To": "31.12.2026"}
    return as_csv(
        [r | local | {"Length": r["Length"].replace(".", ",")} for r in rows], delimiter=";"
    )


SAVES = {
    "reversed": as_csv([dict(reversed(row.items())) for row in reversed(ACCENTED)]),
    "crlf": as_csv(ACCENTED, lineterminator="\r\n"),
    "utf-16": as_csv(ACCENTED, delimiter="\t").encode("utf-16"),
    "cp1252": as_csv(ACCENTED).encode("cp1252"),
    "excel": saved_by_excel(ACCENTED),
    "continental": continental(ACCENTED),
    "american": as_csv([row | {"From": "1/15/24", "To": "12/31/26"} for row in ACCENTED]),
    "upper case": as_csv(ACCENTED).upper(),
    "blank lines": as_csv(ACCENTED) + "\n\n",
    "totals": as_csv(ACCENTED) + "Total,,20001800,,,600,,,\n",
    "units": as_csv([dict.fromkeys(HEADERS, "") | {"Length": "m"}, *ACCENTED]),
}


@pytest.mark.parametrize("save", SAVES)
def test_another_way_of_saving_changes_no_vessel(lite, save):
    lite.load(ACCENTED, JAN)
    result = lite.load(SAVES[save], FEB)
    assert (result["status"], result["unchanged"], result["problems"]) == ("imported", 20, 0), (
        result
    )
    assert log(lite) == []


@pytest.mark.parametrize(
    ("content", "line"),
    [
        (as_csv(A)[:-30], "line 21"),
        (as_csv(A)[:-4], "line 21"),
        (as_csv(A).replace("R4,ECHO", 'R4,"ECHO'), "line 6"),
    ],
    ids=["between cells", "inside the last cell", "open quote"],
)
def test_a_cut_off_file_is_refused_by_line(lite, content, line):
    result = lite.load(content, JAN)
    assert result["status"] == "refused"
    assert line in result["message"]


def test_broken_plugins_cost_only_their_own_sources(project):
    declared = """
        from ebisu_core import Declaration, Layout, hookimpl
        declaration = Declaration(category="RFMO", publisher="X", layouts=[Layout({"imo": "IMO"})])
    """
    project.install("on_import", "raise RuntimeError('no luck')")
    project.install(
        "halfway",
        f"""{declared}
        @hookimpl
        def parse(file):
            yield {{"IMO": "{imo(1)}"}}
            raise KeyError("page 2")
        """,
    )
    project.install("misspelt", f"{declared}\n        prase = hookimpl(lambda file: [])")
    broken = {name: {"plugin": name} for name in ("on_import", "halfway", "misspelt")}
    project.configure(broken | {"a": TABLE})
    for folder in ("A", "HALFWAY"):
        project.write(A, f"vessel_data/RFMO/{folder}/raw/{folder}_{JAN}.csv")

    assert "run-all" in project.cli("--help").output
    faults = {plugin["name"]: plugin["error"] for plugin in project.json("plugins")}
    assert "no luck" in faults["on_import"]
    assert "Did you mean 'parse'?" in faults["misspelt"]

    process = project.spawn("run-all", "--json")
    results = json.loads(process.communicate()[0])
    assert process.returncode == 1
    statuses = {result["source"]: result["status"] for result in results}
    assert statuses == dict.fromkeys(broken, "failed") | {"a": "imported"}
    assert [batch["source"] for batch in project.json("batches")] == ["a"]
    assert project.sql("SELECT count(*) FROM intelligence_reports") == [(20,)]
