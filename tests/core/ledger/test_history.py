"""Records, time travel, rollback, rebuild, verify and prune."""

import os
from datetime import UTC, datetime, timedelta

import pytest

from support import TABLE, as_csv, edit, fleet, vessel, without

A = fleet()
B = [*edit(without(A, "BRAVO"), "ALFA", Flag="TGO"), vessel(50)]
JAN, FEB, MAR = "2025-01-01", "2025-02-01", "2025-03-01"


def ids(project, *options):
    return {v["name"]: v["vessel_id"] for v in project.vessels("--source", "a", *options)}


def state(project):
    return project.vessels(), project.json("changes"), project.json("confirmations")


def test_the_data_date_is_given_or_named_or_the_files_last_change(lite):
    named = lite.write(A, "list_20250301.csv")
    assert lite.load(named, None)["as_of"] == MAR
    assert lite.load(named, JAN, source="b")["as_of"] == JAN
    plain = lite.write(A)
    os.utime(plain, (0, datetime(2025, 2, 1, 23, tzinfo=UTC).timestamp()))
    assert lite.load(plain, None, source="c")["as_of"] == FEB


def test_a_date_more_than_a_day_ahead_is_refused(lite):
    today = datetime.now(UTC).date()
    assert "in the future" in lite.load(A, today + timedelta(3))["message"]
    assert lite.load(A, today + timedelta(1))["status"] == "imported"


def test_the_current_bytes_under_a_later_date_are_recorded_but_are_no_batch(project):
    first = project.load(A, JAN, "--version", "winter")
    later = project.load(A, FEB)
    assert (later["status"], later["batch_id"]) == ("unchanged", first["batch_id"])
    versions = (
        "SELECT version_identifier, is_current FROM source_data_versions ORDER BY version_date"
    )
    assert project.sql(versions) == [("winter", True), (FEB, False)]
    assert len(project.json("batches")) == 1


def test_a_correction_under_the_same_date_is_the_next_version(project):
    first, second = project.load(A, JAN), project.load(B, JAN)
    assert (second["status"], second["updated"]) == ("imported", 1)
    assert project.json("batches")[1]["previous_batch_id"] == first["batch_id"]
    assert project.load(A, JAN)["status"] == "unchanged"

    assert project.load(A, JAN, "--force")["status"] == "imported"
    assert "BRAVO" in ids(project)
    assert len(project.json("batches")) == 2


def test_forcing_a_known_file_logs_nothing_twice(project):
    project.load(A, JAN)
    project.load(B, FEB)
    before = state(project)
    result = project.load(B, FEB, "--force")
    assert (result["status"], result["new"], result["unchanged"]) == ("imported", 0, 20)
    assert state(project) == before


def test_a_report_shows_its_latest_span_and_what_superseded_it(project):
    first = project.load(A, JAN)
    project.load(B, FEB)
    alfa = """SELECT r.report_id, import_batch_id, CAST(valid_from AS text), CAST(valid_to AS text),
            is_archived, superseded_by_report_id
        FROM intelligence_reports r JOIN vessel_intelligence v ON v.report_id = r.report_id
        WHERE name = 'ALFA' ORDER BY 1"""
    old, new = project.sql(alfa)
    assert old[1:] == (first["batch_id"], JAN, FEB, True, new[0])
    project.load(A, MAR)
    assert project.sql(alfa)[0][1:] == (first["batch_id"], MAR, None, False, None)


def test_export_and_diff_travel_in_time(project):
    project.load(A, JAN, "--version", "first")
    project.load(B, FEB)
    last = project.load(edit(A, "ALFA", Name="Alfa", Owner="Other"), MAR)

    assert project.vessels("--as-of", "2024-12-31") == []
    assert set(ids(project, "--as-of", "2025-02-28")) == {row["Name"] for row in B}
    [net] = project.json("diff", "--source", "a", "first", last["batch_id"])
    assert net["changed_fields"] == {"owner": ["Example Fishing", "Other"]}
    backwards = project.json("diff", "--source", "a", FEB, JAN)
    assert [(c["change_type"], c["name"]) for c in backwards] == [
        ("UPDATED", "ALFA"),
        ("NEW", "BRAVO"),
        ("REMOVED", "BOAT 50"),
    ]
    cells = project.json("diff", "--source", "a", JAN, MAR, "--raw")
    assert [(c["column"], c["new"]) for c in cells] == [("Name", "Alfa"), ("Owner", "Other")]


def test_a_rollback_is_as_if_the_batch_had_never_come_and_can_be_undone(project):
    project.load(A, JAN, source="b")
    project.load(A, JAN)
    before = state(project)
    batch = project.load(B, FEB)["batch_id"]
    project.load(B, MAR)
    after = state(project)

    assert project.json("rollback", "--source", "a")["batch_id"] == batch
    assert state(project) == before
    assert project.sql("SELECT count(*) FROM intelligence_reports") == [(42,)]
    assert project.cli("extract", batch, "-o", "-").stdout == as_csv(B)

    project.cli("rollback", "--source", "a", "--undo")
    vessels, changes, confirmed = state(project)
    assert (vessels, confirmed) == (after[0], after[2])
    assert [c | {"change_id": 0} for c in changes] == [c | {"change_id": 0} for c in after[1]]


def test_the_inbox_does_not_bring_a_withdrawn_file_back(project):
    project.load(A, JAN)
    inbox = f"vessel_data/RFMO/A/raw/A_{FEB}.csv"
    project.write(B, inbox)
    project.cli("run", "--source", "a")
    newcomer = ids(project)["BOAT 50"]
    project.cli("rollback", "--source", "a")

    [result] = project.json("run", "--source", "a")
    assert (result["status"], "--undo" in result["message"]) == ("skipped", True)
    assert "BRAVO" in ids(project)
    project.load([*A, vessel(50, Owner="Corrected")], FEB)
    assert ids(project)["BOAT 50"] == newcomer


def test_a_batch_that_is_not_there_cannot_be_rolled_back(lite):
    lite.load(A, JAN)
    other = lite.load(A, JAN, source="b")["batch_id"]
    assert (
        "no standing batch"
        in lite.cli("rollback", "--source", "a", "--batch", other, exit_code=2).stderr
    )
    assert (
        "no withdrawn batch" in lite.cli("rollback", "--source", "a", "--undo", exit_code=1).stderr
    )


# Nothing links the first row to the third but the second.
STAGES = [
    vessel(0, Id="", IMO=""),
    vessel(0, Id=""),
    vessel(0, Id="", Flag="TGO", **{"Call sign": "5VAA"}),
]


@pytest.mark.parametrize("order", [(0, 2), (2, 0)])
def test_when_a_backfill_joins_two_vessels_the_older_id_wins(project, order):
    days = (JAN, FEB, MAR)
    for stage in order:
        project.load([STAGES[stage]], days[stage])
    older, younger = (ids(project, "--as-of", days[stage])["ALFA"] for stage in order)

    project.load([STAGES[1]], FEB)
    assert {ids(project, "--as-of", day)["ALFA"] for day in days} == {older}
    assert project.sql("SELECT vessel_id, alias_of FROM retired_vessel_ids") == [(younger, older)]
    assert [c["change_type"] for c in project.json("changes")] == ["UPDATED", "UPDATED"]
    project.cli("verify")


def test_when_a_rollback_splits_a_vessel_the_earlier_part_keeps_the_id(project):
    batches = [project.load([row], day) for row, day in zip(STAGES, (JAN, FEB, MAR), strict=True)]
    original = ids(project)["ALFA"]
    project.cli("rollback", "--source", "a", "--batch", batches[1]["batch_id"])
    assert ids(project, "--as-of", JAN)["ALFA"] == original
    assert ids(project)["ALFA"] > original


def test_a_new_column_map_rebuilds_by_itself_and_logs_no_false_change(project):
    fewer = {name: column for name, column in TABLE["columns"].items() if name != "length_m"}
    project.configure({"a": TABLE | {"columns": fewer}})
    project.load(edit(A, "ECHO", Flag="Atlantis"), JAN)
    project.load(edit(B, "ECHO", Flag="Atlantis"), FEB)
    before, logged = ids(project), project.json("changes")

    project.configure({"a": TABLE | {"key": ["imo"], "lookups": {"flag": {"Atlantis": "GRC"}}}})
    result = project.load(edit(B, "ECHO", Flag="Greece"), MAR)
    assert (result["updated"], result["unchanged"]) == (0, 20)
    assert (ids(project), project.json("changes")) == (before, logged)
    assert project.vessels("--as-of", JAN)[4]["flag"] == "GRC"
    assert project.vessels("--as-of", JAN)[4]["length_m"] == 24.5


def test_a_column_map_that_follows_a_renamed_header_still_reads_the_stored_files(project):
    project.load(A, JAN)
    before = ids(project)
    renamed = TABLE["columns"] | {"registry_id": "Number", "name": "Vessel"}
    project.configure({"a": TABLE | {"columns": renamed}})
    result = project.load(as_csv(A).replace("Id,Name", "Number,Vessel"), FEB)
    assert (result["status"], result["unchanged"]) == ("imported", 20)
    assert ids(project) == ids(project, "--as-of", JAN) == before
    project.cli("verify")


def test_an_edit_to_a_plugins_code_rebuilds_even_with_no_new_file(project):
    code = """
        from ebisu_core import Column, Declaration, Layout
        columns = {{"imo": "IMO", "name": Column("Name", convert=lambda name: name + "{}")}}
        declaration = Declaration(category="RFMO", publisher="X", layouts=[Layout(columns)])
    """
    project.configure({"a": {"plugin": "edited"}})
    project.install("edited", code.format(""))
    project.load(A, JAN)
    before = ids(project)["ALFA"]
    project.install("edited", code.format(" STAR"))
    assert "changed since its last run" in project.cli("verify", exit_code=1).stdout
    project.cli("run", "--source", "a")
    assert ids(project)["ALFA STAR"] == before
    assert project.json("changes") == []


DAMAGE = {
    "report fields": "UPDATE report_fields SET owner = 'Forged' WHERE name = 'ECHO'",
    "spans": "DELETE FROM report_spans WHERE until IS NOT NULL",
    "changes": "DELETE FROM vessel_changes WHERE change_type = 'UPDATED'",
    "batch counts": "UPDATE batch_summaries SET removed = 7",
}


@pytest.mark.parametrize("what", DAMAGE)
def test_verify_finds_damage_to_what_is_derived_and_rebuild_mends_it(project, what):
    project.load(A, JAN)
    project.load(B, FEB)
    before = project.vessels()
    project.cli("verify")
    project.sql(DAMAGE[what])
    for _ in range(2):
        assert f"{what}: " in project.cli("verify", exit_code=1).stdout
    project.cli("rebuild")
    project.cli("verify")
    assert project.vessels() == before
    assert len(project.json("changes")) == 3


@pytest.mark.parametrize(
    ("statement", "fault"),
    [
        ("UPDATE source_files SET content = 'abc'", "is damaged"),
        ("DELETE FROM source_files", "is missing"),
        ("UPDATE reports SET cells = replace(cells, 'ECHO', 'ECCO')", "no longer match their hash"),
        ("DELETE FROM reports WHERE row_number = 5", "missing"),
    ],
)
def test_verify_finds_damage_to_the_evidence(project, statement, fault):
    project.load(A, JAN)
    project.sql(statement)
    assert fault in project.cli("verify", exit_code=1).stdout


def test_prune_drops_only_the_bytes_of_old_files(project):
    old, current = project.load(A, JAN), project.load(B, FEB)
    before = state(project)
    assert "every file stays" in project.cli("prune").stdout
    assert "would drop 1 file" in project.cli("prune", "--keep-days", 0, "--dry-run").stdout
    project.cli("extract", old["batch_id"], "-o", "old.csv")
    assert (project.folder / "old.csv").read_text() == as_csv(A)

    project.configure({"a": TABLE | {"keep_files_days": 30}})
    project.cli("prune")
    assert "pruned" in project.cli("extract", old["batch_id"], "-o", "-", exit_code=1).stderr
    assert project.cli("extract", current["batch_id"], "-o", "-").stdout == as_csv(B)
    project.cli("rebuild")
    project.cli("verify")
    assert state(project) == before

    project.cli("rollback", "--source", "a")
    project.cli("verify")


def test_a_dry_run_previews_and_writes_nothing(project):
    assert project.load(A, JAN, "--dry-run")["new"] == 20
    assert not (project.folder / "ebisu.db").exists()
    project.load(A, JAN)
    before = state(project), project.sql("SELECT count(*) FROM run_attempts")

    preview = project.load(
        [r | {"Colour": "red"} for r in edit(B, "ECHO", IMO="1")], FEB, "--dry-run"
    )["preview"]
    assert preview["vessels"][0]["flag"] == "TGO"
    assert [problem["value"] for problem in preview["problems"]] == ["1"]
    assert preview["unused_columns"] == ["Colour"]
    assert len(preview["changes"]) == 4
    refused = project.load(A[:2], FEB, "--dry-run")
    assert (refused["status"], len(refused["preview"]["changes"])) == ("refused", 18)
    assert (state(project), project.sql("SELECT count(*) FROM run_attempts")) == before


@pytest.mark.parametrize("mistyped", ["2024-02-01", "2026-02-01"])
def test_a_file_imported_again_under_a_mistyped_date_is_withdrawn_alone(project, mistyped):
    good = project.load(A, FEB)["batch_id"]
    before = state(project)
    again = project.load(A, mistyped)
    assert again["batch_id"] == good + 1 or again["message"].endswith(f"under id {good + 1}")
    assert project.json("diff", "--source", "a", good, good + 1) == []

    done = project.json("rollback", "--source", "a", "--batch", good + 1)
    assert (done["current_batch_id"], done["as_of"]) == (good, FEB)
    assert state(project) == before
    project.cli("verify")


def test_a_rollback_names_a_later_backfill_that_it_leaves(lite):
    lite.load(B, FEB)
    backfill = lite.load(A, JAN)["batch_id"]
    assert f"`--batch {backfill}` withdraws that" in lite.cli("rollback", "--source", "a").stdout


def test_the_slips_of_several_files_do_not_outweigh_a_setting_in_a_rebuild(lite):
    lite.configure({"a": TABLE | {"date_order": "dmy"}})
    steady = edit(A, "ALFA", From="01/03/2024")
    for day, slip in zip((JAN, FEB, MAR), (25, 26, 27), strict=True):
        lite.load(edit(steady, "BRAVO", To=f"12/{slip}/2025"), day)
    lite.cli("verify")
    assert lite.vessels()[0]["authorizations"][0]["from"] == "2024-03-01"
