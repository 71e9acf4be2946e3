"""The names that analysts query, as they would query them."""

import json
import re
from hashlib import sha256

import pytest

from ebisu_core.store import views
from ebisu_core.store.dialects import DIALECTS
from ebisu_core.vessels.fields import FIELDS
from support import ROOT, TABLE, edit, fleet, imo, vessel

pytest_plugins = ["support.waters"]

PAGE = (ROOT / "docs/sql.md").read_text(encoding="utf-8")
SECTIONS = dict(re.findall(r"^### `(\w+)`\n(.*?)(?=^#|\Z)", PAGE, re.MULTILINE | re.DOTALL))
EXAMPLES = re.findall(r"```sql\n(.*?)```", PAGE, re.DOTALL)

_REPORTS = """report_id, source_id, import_batch_id, raw_vessel_data, data_hash, vessel_key_hash,
    valid_from, valid_to, is_archived, superseded_by_report_id"""
#: Users' queries depend on these. A name may gain columns, and never lose one.
PROMISED = {
    "original_sources_vessels": "source_id, name, category, publisher",
    "data_lineage": """lineage_id, source_file_hash, file_name, file_size, origin, plugin,
        plugin_version""",
    "source_data_versions": """source_id, version_identifier, version_date, file_hash,
        record_count, is_current""",
    "intelligence_import_batches": """batch_id, rfmo_shortname, import_date, previous_batch_id,
        raw_records_count, intelligence_extracted_count, is_full_refresh, is_incremental,
        is_current""",
    "intelligence_reports": _REPORTS,
    "current_intelligence_reports": _REPORTS,
    "vessel_intelligence": f"report_id, {', '.join(FIELDS)}, data_completeness_score",
    "vessel_identity_confirmations": """vessel_key_hash, imo, vessel_name, flag,
        confirmation_count, in_force_count, confirming_sources, confirming_source_names,
        confidence_score""",
    "intelligence_change_log": """source_id, current_batch_id, previous_batch_id,
        vessel_identifier, change_type, changed_fields, previous_data, current_data, risk_score""",
    "source_overlap_analysis": "source_1, source_2, shared_vessels",
}


def decoded(value):
    return json.loads(value) if isinstance(value, str) else value


def confirmations(project):
    """Each identity's IMO number, count and sources."""
    found = project.sql(
        "SELECT imo, confirmation_count, confirming_source_names FROM vessel_identity_confirmations"
    )
    return sorted((number or "", n, "".join(sorted(decoded(names)))) for number, n, names in found)


def report(project, day="2025-01-01", **rows):
    for source, listed in rows.items():
        assert project.load(listed, day, source=source)["status"] == "imported"


@pytest.mark.parametrize("name", PROMISED)
def test_a_name_has_its_columns_and_rows(waters, name):
    assert waters.sql(f"SELECT {PROMISED[name]} FROM {name}")


def test_the_manual_has_every_view_and_every_column(waters):
    assert SECTIONS.keys() == {*PROMISED, *views.definitions(DIALECTS["sqlite"])}
    documented = {
        name: set(re.findall(r"`(\w+)`", "".join(re.findall(r"^\|[^|]*", text, re.MULTILINE))))
        for name, text in SECTIONS.items()
    }
    documented["current_intelligence_reports"] = documented["intelligence_reports"]
    documented["vessel_history"] |= documented["vessel_intelligence"]
    query = "SELECT column_name FROM information_schema.columns WHERE table_name = :name"
    if waters.database.startswith("sqlite"):
        query = "SELECT name FROM pragma_table_info(:name)"
    assert documented == {name: {c for (c,) in waters.sql(query, name=name)} for name in SECTIONS}


@pytest.mark.parametrize("example", range(len(EXAMPLES)))
def test_an_example_in_the_manual_finds_rows_and_as_many_on_either_database(
    waters_on_sqlite, waters_on_postgresql, example
):
    query = EXAMPLES[example]
    assert len(waters_on_sqlite.sql(query)) == len(waters_on_postgresql.sql(query)) > 0


def test_a_batch_leads_to_its_version_its_file_and_the_batch_before(project):
    first = project.load(fleet(2), "2025-01-01")["batch_id"]
    file = project.write([*fleet(3), vessel(3, Id="", IMO="", Flag=""), *fleet(12)[4:]])
    second = project.load(file, "2025-02-01", "--version", "spring")["batch_id"]
    assert project.sql(
        """SELECT batch_id, previous_batch_id, rfmo_shortname, raw_records_count,
            intelligence_extracted_count, is_full_refresh, is_incremental, is_current
        FROM intelligence_import_batches ORDER BY batch_id"""
    ) == [
        (first, None, "a", 2, 2, True, False, False),
        (second, first, "a", 12, 11, True, False, True),
    ]
    data = file.read_bytes()
    assert project.sql(
        """SELECT v.version_identifier, CAST(v.version_date AS text), v.record_count, v.file_hash,
            l.file_name, l.file_size, l.plugin
        FROM source_data_versions v JOIN data_lineage l ON l.source_file_hash = v.file_hash
        WHERE v.is_current"""
    ) == [("spring", "2025-02-01", 12, sha256(data).hexdigest(), file.name, len(data), "table")]
    counted = ("intelligence_reports", "vessel_intelligence")
    assert [project.sql(f"SELECT count(*) FROM {name}") for name in counted] == [[(12,)], [(11,)]]


def test_a_changed_row_is_archived_superseded_and_logged_with_its_cells(project):
    first = project.load(fleet(2), "2025-01-01")["batch_id"]
    second = project.load(edit(fleet(2), "ALFA", Flag="Panama"), "2025-02-01")["batch_id"]
    stored = project.sql(
        """SELECT raw_vessel_data ->> 'Flag', import_batch_id, CAST(valid_from AS text),
            CAST(valid_to AS text), is_archived, superseded_by_report_id, report_id
        FROM intelligence_reports WHERE raw_vessel_data ->> 'Name' = 'ALFA' ORDER BY report_id"""
    )
    assert [row[:-1] for row in stored] == [
        ("ESP", first, "2025-01-01", "2025-02-01", True, stored[1][-1]),
        ("Panama", second, "2025-02-01", None, False, None),
    ]
    assert project.sql(
        """SELECT name, flag, import_batch_id FROM current_intelligence_reports
        JOIN vessel_intelligence USING (report_id) ORDER BY name"""
    ) == [("ALFA", "PAN", second), ("BRAVO", "ESP", first)]
    [(*facts, changed, before, after)] = project.sql(
        """SELECT previous_batch_id, current_batch_id, change_type, risk_score, changed_fields,
            previous_data, current_data FROM intelligence_change_log"""
    )
    assert facts == [first, second, "UPDATED", 0.3]
    assert decoded(changed) == {"flag": ["ESP", "PAN"]}
    assert (decoded(before), decoded(after)) == (vessel(0), vessel(0, Flag="Panama"))


def test_three_spellings_are_three_reports_and_one_confirmation(project):
    report(
        project,
        a=[vessel(0, Name="NO.2 KYUNG YANG", Flag="KOR")],
        b=[vessel(0, Name="Kyung Yang No. 2", Flag="KR", IMO=f"IMO {imo(0)}")],
        c=[vessel(0, Name="F/V KYUNGYANG 2", Flag="Republic of Korea", IMO=f"{imo(0)}.0")],
    )
    assert project.sql(
        """SELECT count(*), count(DISTINCT raw_vessel_data ->> 'Name'),
            count(DISTINCT vessel_key_hash) FROM intelligence_reports"""
    ) == [(3, 3, 1)]
    [(*facts, ids)] = project.sql(
        """SELECT imo, flag, confirmation_count, confidence_score, confirming_sources
        FROM vessel_identity_confirmations"""
    )
    assert facts == [imo(0), "KOR", 3, 0.3]
    sources = project.sql("SELECT source_id FROM original_sources_vessels")
    assert sorted(decoded(ids)) == sorted(source_id for (source_id,) in sources)
    assert [row["confidence"] for row in project.json("confirmations")] == ["high"]
    assert sorted(project.sql("SELECT * FROM source_overlap_analysis")) == [
        ("a", "b", 1),
        ("a", "c", 1),
        ("b", "c", 1),
    ]


def test_more_rows_and_more_batches_confirm_nothing(project):
    report(project, a=[vessel(0), vessel(0, Id="again"), vessel(0, To="2027-12-31")])
    report(project, "2025-02-01", a=[vessel(0), vessel(0, Id="again")])
    assert confirmations(project) == [(imo(0), 1, "a")]


def test_sources_of_one_origin_count_once(project):
    project.configure({"a": TABLE, "b": TABLE | {"origin": "a"}, "c": TABLE})
    report(project, a=fleet(1), b=fleet(1), c=fleet(1))
    assert confirmations(project) == [(imo(0), 2, "abc")]


def test_an_expired_entry_confirms_but_is_not_in_force(project):
    report(project, a=fleet(1), b=[vessel(0, To="2024-12-31")], c=[vessel(0, To="2025-01-01")])
    query = "SELECT confirmation_count, in_force_count FROM vessel_identity_confirmations"
    assert project.sql(query) == [(3, 2)]


def test_confidence_is_at_most_one(project):
    project.configure(dict.fromkeys("abcdefghijk", TABLE))
    report(project, **dict.fromkeys("abcdefghijk", fleet(1)))
    query = "SELECT confirmation_count, confidence_score FROM vessel_identity_confirmations"
    assert project.sql(query) == [(11, 1)]


def test_another_name_or_flag_under_one_imo_is_another_identity(project):
    report(project, a=fleet(1), b=[vessel(0, Name="ZULU")], c=[vessel(0, Flag="PAN")])
    assert confirmations(project) == [(imo(0), 1, source) for source in "abc"]


def test_an_entry_without_an_imo_joins_only_while_exactly_one_imo_fits(project):
    report(project, a=[vessel(0, IMO="")], b=[vessel(0, IMO="", Name="Alfa")])
    assert confirmations(project) == [("", 2, "ab")]
    report(project, c=fleet(1))
    assert confirmations(project) == [(imo(0), 3, "abc")]
    report(project, "2025-02-01", c=[vessel(0), vessel(0, Id="twin", IMO=imo(50))])
    assert confirmations(project) == [("", 2, "ab"), (imo(0), 1, "c"), (imo(50), 1, "c")]


def test_without_an_imo_or_a_call_sign_nothing_is_confirmed(project):
    unmarked = [vessel(0, IMO="") | {"Call sign": ""}]
    report(project, a=unmarked, b=unmarked, c=fleet(1))
    assert confirmations(project) == [(imo(0), 1, "c")]


def test_confirmations_follow_the_current_versions_and_equal_a_rebuild(project):
    report(project, a=fleet(2), b=fleet(2))
    report(project, "2025-03-01", b=fleet(1))
    report(project, "2025-02-01", b=fleet(3))
    assert confirmations(project) == [(imo(0), 2, "ab"), (imo(1), 1, "a")]
    project.cli("rollback", "--source", "b", "--batch", 3)
    expected = [(imo(0), 2, "ab"), (imo(1), 2, "ab"), (imo(2), 1, "b")]
    assert confirmations(project) == expected
    project.cli("rebuild")
    assert confirmations(project) == expected


def test_the_commands_count_as_the_views_do(waters):
    status = waters.json("status")
    overlaps = waters.sql("SELECT source_1, source_2, shared_vessels FROM source_overlap_analysis")
    assert sorted(tuple(pair.values()) for pair in status["overlaps"]) == sorted(overlaps)
    assert [tuple(row.values()) for row in status["confirmations"]] == waters.sql(
        """SELECT confirmation_count, count(*) FROM vessel_identity_confirmations
        GROUP BY confirmation_count ORDER BY confirmation_count"""
    )
    shown = sorted((row["imo"], row["confirmation_count"]) for row in waters.json("confirmations"))
    assert shown == [(number, n) for number, n, _ in confirmations(waters) if n > 1]
