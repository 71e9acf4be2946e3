import json

import pytest

from ebisu_core.intake.tables import read_table
from support import TABLE, vessel


@pytest.fixture
def logged(project):
    project.configure({"a": TABLE | {"extras": {"master": "Master"}}})
    steady = [vessel(number, Master="Ana Silva") for number in range(3, 12)]
    versions = {
        "2025-01-01": [vessel(0, Master="Ana Silva"), vessel(1, Master="")],
        "2025-02-01": [vessel(0, Master="Li Wei", Flag="PAN"), vessel(1, Master="")],
        "2025-03-01": [
            vessel(0, Master="Li Wei", Flag="PAN"),
            vessel(2, Master="", Name="+1+2", Flag="NOR"),
        ],
    }
    for day, rows in versions.items():
        assert project.load([*rows, *steady], day)["status"] == "imported"
    return project


def test_changes_are_filtered_by_type_flag_and_end_date(logged):
    def types(*options):
        return [change["change_type"] for change in logged.json("changes", *options)]

    assert types("--type", "removed") == ["REMOVED"]
    assert types("--until", "2025-02-01") == ["UPDATED"]
    assert types("--flag", "Norway") == ["NEW"]
    assert types("--flag", "pan") == ["UPDATED"]
    assert types("--flag", "ESP") == ["UPDATED", "REMOVED"]


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_saved_changes_cite_their_rows_and_name_no_master(logged, suffix):
    output = logged.folder / f"changes.{suffix}"
    logged.cli("changes", "-o", output)
    updated, _, new = read_table(output.read_bytes()).to_dicts()
    assert json.loads(updated["changed_fields"]) == {
        "flag": ["ESP", "PAN"],
        "master": ["withheld", "withheld"],
    }
    assert (new["name"], new["row"]) == ("'" * (suffix == "csv") + "+1+2", "3")
    assert "Wrote 0 changes" in logged.cli("changes", "--flag", "FJI", "-o", output).stderr


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--flag", "Atlantis"], "'Atlantis': unknown flag"),
        (["--since", "2025-02-01", "--until", "2025-01-01"], "is before --since"),
        (["-o", "changes.pdf"], "ends in .csv or .xlsx"),
        (["-o", "changes.csv", "--json"], "give one of them"),
    ],
)
def test_a_mistaken_question_about_changes_is_refused(lite, options, said):
    assert said in lite.cli("changes", *options, exit_code=2).stderr
