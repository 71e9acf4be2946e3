"""How plugins are found, what keeps one from loading, and how its hooks meet the defaults."""

import sys

import pytest

from ebisu_core import __version__
from support import TABLE, fleet

PLUGIN = """
from ebisu_core import *

declaration = Declaration(
    category="RFMO",
    publisher="Test",
    layouts=[Layout({"registry_id": "Id", "name": "Name", "flag": "Flag"})],
)
"""


@pytest.fixture
def install(lite):
    def install(code="", **options):
        lite.install("subject", PLUGIN + code, **options)
        lite.configure({"a": {"plugin": "subject"}, "b": TABLE})

    return install


def listed(project):
    return next(row for row in project.json("plugins") if row["name"] == "subject")


def test_a_plugin_is_found_by_its_entry_point(lite, install):
    install("@hookimpl\ndef key(): return ['name']", version="2.5")
    row = listed(lite)
    assert (row["status"], row["version"], row["hooks"]) == ("ok", "2.5", ["key"])


def test_a_misspelt_plugin_gets_a_suggestion(lite, install):
    install()
    lite.configure({"a": {"plugin": "subjekt"}})
    assert "Did you mean 'subject'?" in lite.load(fleet(), None)["message"]


@pytest.mark.parametrize(
    ("code", "fault"),
    [
        ("import absent", "failed in its import: ModuleNotFoundError"),
        ("def (", "failed in its import: SyntaxError"),
        ("raise SystemExit(3)", "failed in its import: SystemExit"),
        ("del declaration", "needs `declaration = Declaration(...)`"),
        (
            "Declaration(category='RFMO', publisher='', layouts=[Layout({'lenght_m': 'L'})])",
            "Did you mean 'length_m'?",
        ),
        ("Layout(raw='Phone')", "`raw` takes a list, as in raw=['Phone']"),
        ("Layout(volatile='Printed')", "`volatile` takes a list"),
        ("Layout(required='Name')", "`required` takes a list"),
        ("Layout(date_order='DMY')", "not a date order. Did you mean 'dmy'?"),
        ("Column('Crew', kind='numbr')", "not a kind. Did you mean 'number'?"),
        ("Declaration(category='RFMO', publisher='', key='imo')", "as in key=['imo']"),
        ("Declaration(category='RFMO', publisher='', layouts=Layout())", "layouts=[layout]"),
        ("Declaration(category='RFMO', publisher='', layouts='A')", "`layouts` takes a list"),
        ("@hookimpl\ndef normalise(rows): ...", "Did you mean 'normalize'?"),
        ("@hookimpl\ndef parse(files): ...", "parse has no argument 'files'. Did you mean 'file'?"),
        ("@hookimpl\ndef parse(file, source=None): ...", "'source' of parse has a default"),
        ("def parse(file): ...", "parse needs `@hookimpl`"),
    ],
)
def test_a_broken_plugin_is_named_with_its_fault_and_harms_no_other(lite, install, code, fault):
    install(code)
    result = lite.load(fleet(), None)
    assert result["status"] == "failed"
    assert result["message"].startswith("plugin subject")
    assert fault in result["message"]
    assert listed(lite)["error"] == result["message"]
    assert lite.load(fleet(), None, source="b")["status"] == "imported"


def test_a_function_that_only_shares_a_hooks_name_is_left_alone(lite, install):
    install("def normalize(text): return text.upper()")
    assert listed(lite)["status"] == "ok"


@pytest.mark.parametrize("requirement", ["ebisu-core>=99", "Ebisu_Core[web] (<0.0.1)"])
def test_a_plugin_for_another_core_is_refused_before_its_import(lite, install, requirement):
    install(requires=["httpx", requirement])
    said = listed(lite)["error"]
    assert "is built for ebisu-core" in said
    assert f"and this is {__version__}" in said
    assert "subject" not in sys.modules


@pytest.mark.parametrize(
    "requirement",
    [f"ebisu-core=={__version__}", "ebisu-core", "ebisu-corex>=9", "ebisu-core>=9; extra == 'x'"],
)
def test_a_requirement_that_is_met_or_does_not_apply_is_no_obstacle(lite, install, requirement):
    install(requires=[requirement])
    assert listed(lite)["status"] == "ok"


def test_a_name_that_two_packages_claim_loads_neither(lite, install):
    install()
    lite.install("rival", PLUGIN)
    (lite.site / "rival-1.dist-info/entry_points.txt").write_text("[ebisu]\nsubject = rival\n")
    assert "both rival and subject have this name" in listed(lite)["error"]


def test_a_hook_replaces_the_default_for_its_own_source_only(lite, install):
    install("@hookimpl\ndef key(): return ['name']")
    rows = [row | {"Id": "R1", "IMO": ""} for row in fleet()]
    assert lite.load(rows, None)["new"] == 20
    assert lite.load(rows, None, source="b")["new"] == 1


def test_a_hook_that_gives_none_leaves_the_answer_to_the_default(lite, install):
    install("@hookimpl\ndef parse(file): return None")
    assert lite.load(fleet(), None)["new"] == 20


def test_a_wrapper_adds_to_what_the_default_gives(lite, install):
    install("""
@hookimpl(wrapper=True)
def normalize(rows):
    mapped = yield
    return mapped.with_columns(port=rows["Name"] + " HARBOUR")
""")
    lite.load(fleet(1), None)
    [vessel] = lite.vessels()
    assert (vessel["name"], vessel["port"]) == ("ALFA", "ALFA HARBOUR")


def test_hooks_may_yield_dicts_and_their_values_are_still_validated(lite, install):
    install("""
@hookimpl
def parse(file):
    for line in file.data.decode().splitlines():
        yield dict(zip(["Id", "Name", "Flag"], line.split("~")))

@hookimpl
def normalize(rows):
    for row in rows.iter_rows(named=True):
        yield {"registry_id": row["Id"], "flag": row["Flag"], "imo": 1234568, "length_m": 12.5}
""")
    assert lite.load("7~ALFA~Norway", None)["problems"] == 1
    [vessel] = lite.vessels()
    assert (vessel["flag"], vessel["length_m"], vessel["imo"]) == ("NOR", 12.5, None)


@pytest.mark.parametrize(
    ("code", "status", "said"),
    [
        ("def parse(): yield 1 / 0", "failed", "subject failed in parse: ZeroDivisionError"),
        ("def normalize(): return [{'name': 'A'}]", "failed", "gave 1 row for 20 in normalize"),
        ("def parse(): raise Refused('a draft')", "refused", "a draft"),
    ],
)
def test_a_hook_that_goes_wrong_stores_nothing(lite, install, code, status, said):
    install(f"@hookimpl\n{code}")
    result = lite.load(fleet(), None)
    assert (result["status"], lite.vessels()) == (status, [])
    assert said in result["message"]


def test_a_period_with_unknown_keys_is_a_problem_that_names_the_right_ones(lite, install):
    install("""
licence = Column("Name", convert=lambda _: {"start": "2025-01-01", "end": "2025-12-31"})
layout = Layout({"registry_id": "Id", "authorizations": licence})
declaration = Declaration(category="RFMO", publisher="Test", layouts=[layout])
""")
    lite.load(fleet(1), None)
    [problem] = lite.json("problems")
    assert problem["reason"] == "a period has no key 'start': its keys are scope, from, to"


def test_a_data_date_may_come_with_a_time(lite, install):
    install("""
from dataclasses import replace
from datetime import datetime

declaration = replace(declaration, data_date=lambda _: datetime(2025, 3, 14, 9, 30))
""")
    assert lite.load(fleet(1), None)["as_of"] == "2025-03-14"


def test_a_file_that_lacks_a_column_is_not_read_with_a_smaller_layout(lite, install):
    install("""
small = Layout({"registry_id": "Id", "status": Constant("withdrawn")})
large = Layout({"registry_id": "Id", "name": "Name", "status": "Status"})
declaration = Declaration(category="RFMO", publisher="Test", layouts=[small, large])
""")
    assert "missing: 'Status'" in lite.load("Id,Name,State\nR1,ALFA,active\n", None)["message"]
    assert lite.load("Id,Remark\nR1,sold\n", None)["status"] == "imported"
