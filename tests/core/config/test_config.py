import re
from pathlib import Path

import pytest

from ebisu_core import ConfigError, Ebisu, limits
from ebisu_core.config import load_config
from ebisu_core.config.schema import SECTIONS
from support import ROOT, TABLE, fleet

DOCS = ROOT / "docs"
NAFO = "sources:\n  nafo:\n    plugin: rfmo_nafo\n"
HARBOUR = "sources:\n  harbour:\n    plugin: table\n    category: COUNTRY\n"


def load(text):
    Path("sources.yaml").write_text(text, encoding="utf-8")
    return load_config()


def mistake(text):
    with pytest.raises(ConfigError) as caught:
        load(text)
    return str(caught.value).replace(f"{Path('sources.yaml').absolute()}:", "")


@pytest.mark.parametrize(
    ("line", "place", "fix"),
    [
        ("shedule: 0 6 * * 1", "shedule", "unknown key. Did you mean 'schedule'?"),
        ("shedule:", "shedule", "unknown key. Did you mean 'schedule'?"),
        ("retries: 3", "retries", "It belongs under sources.NAME.download."),
        ("data_dir: lists", "data_dir", "It belongs at the top level."),
        ("guards: {max_remove: 1}", "guards.max_remove", "Did you mean 'max_removed'?"),
        ("guards: {max_removed: 25%}", "guards.max_removed", "from 0 to 1, such as 0.25"),
        ("plugin: rfmo_neafc", "plugin", "given twice"),
        ("enabled: nope", "enabled", "should be true or false"),
        ("mode: delta", "mode", "should be 'full' or 'partial', not 'delta'"),
        ("schedule: weekly", "schedule", '"0 6 * * 1" is Mondays'),
        ("schedule: 0 6 30 2 *", "schedule", "bad day-of-month"),
        ("timezone: europe/oslo", "timezone", "Did you mean 'Europe/Oslo'?"),
        ("max_age: 30", "max_age", "such as 90s, 30m, 12h, 45d or 6w"),
        ("url: lists/nafo.csv", "url", "A local file goes in the inbox"),
        ("headers: {X-Api-Key: }", "headers.X-Api-Key", "give it a value"),
        ("encoding: cyrilic", "encoding", "such as utf-8 or cp1251"),
        ("constants: {flg: ISL}", "constants.flg", "Did you mean 'flag'?"),
    ],
)
def test_a_mistake_in_a_source_is_reported_with_its_place_and_fix(line, place, fix):
    said = mistake(f"{NAFO}    {line}")
    assert said.startswith(f"4: sources.nafo.{place}: ")
    assert fix in said


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("source: {}", "1: source: unknown key. Did you mean 'sources'?"),
        ("- nafo", "1: expected `key: value` lines here"),
        ("sources:\n  nafo:", "2: sources.nafo.plugin: this key is required"),
        ("sources:\n\tnafo: {}", "2: not valid YAML"),
        (f"{NAFO}    schedule: */5 * * * *", "quote values that hold"),
        (f"{NAFO}  NAFO: {{plugin: table}}", "4: sources.NAFO: a `table` source needs"),
        (f"{NAFO}  NAFO: {{plugin: rfmo_nafo}}", "would share an inbox"),
        (f"{NAFO}  ../up: {{plugin: rfmo_nafo}}", "use letters, digits, _ and -"),
        (f"{HARBOUR}    columns: {{flag: F}}\n    constants: {{flag: ISL}}", "keep one"),
        ("risk: {rename: 1}", "1: risk.rename: 'rename' is not a risk rule. Did you mean"),
        ("alerts: {url: x}", "1: alerts.url: unknown key. Did you mean 'urls'?"),
        ("data_dir: ${NOT_SET}", "1: data_dir: the environment variable NOT_SET is not set"),
    ],
)
def test_a_mistake_in_the_shape_of_the_file_is_explained(text, said):
    assert said in mistake(text)


def test_every_mistake_is_reported_at_once_with_exit_code_2(lite):
    lite.config.write_text(f"{NAFO}    mode: delta\n    shedule: x\n")
    said = lite.cli("run-all", exit_code=2).stderr
    assert re.findall(r"sources\.yaml:(\d+):", said) == ["4", "5"]


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ({"lookups": {"flg": {"Spane": "ESP"}}}, "sources.a.lookups: 'flg' is not a field"),
        ({"options": {"year": 2025}}, "sources.a.options: plugin table has no option 'year'"),
        ({"extras": {"name": "Name"}}, "sources.a: 'name' is a canonical field"),
        ({"key": ["imoo"]}, "Did you mean 'imo'?"),
    ],
)
def test_what_only_the_plugin_can_judge_is_reported_when_the_source_runs(lite, entry, said):
    lite.configure({"a": TABLE | entry})
    ran = lite.cli("run", "--source", "a", "--file", lite.write(fleet()), exit_code=2)
    assert said in ran.stderr


@pytest.mark.parametrize(
    "text",
    [
        f"{NAFO}    url: ftp://me:hunter2@example.org",
        f"{NAFO}    headers: Bearer hunter2",
        f"{NAFO}    headers: {{X-Api-Key: [hunter2]}}",
        "alerts: json://example.org/hunter2",
    ],
)
def test_a_mistake_does_not_repeat_a_secret(text):
    assert "hunter2" not in mistake(text)


def test_a_database_password_that_would_be_misread_is_not_shown(lite):
    said = lite.cli("--db", "postgresql://me:a@hunter2@/name?host=.", "status", exit_code=2).stderr
    assert "%40" in said
    assert "hunter2" not in said


def test_norway_and_zero_led_numbers_stay_as_they_are_written():
    harbour = load(
        f"{HARBOUR}"
        "    columns: {registry_id: No, name: 2025-01-01, port: on}\n"
        "    constants: {flag: NO, registration: 007}\n"
        "    lookups: {owner: {010: 1:30, 1.10: ~}}\n"
        "    sheet: 01\n"
        "    enabled: no\n"
    ).sources["harbour"]
    assert [c.column for c in harbour.columns.values()] == [["No"], ["2025-01-01"], ["on"]]
    assert harbour.constants == {"flag": "NO", "registration": "007"}
    assert harbour.lookups == {"owner": {"010": "1:30", "1.10": None}}
    assert (harbour.sheet, harbour.enabled) == ("01", False)


def test_a_source_may_merge_another_and_an_empty_key_means_its_default():
    sources = load(
        "sources:\n"
        "  a: &weekly {plugin: rfmo_nafo, schedule: 0 6 * * 1, timezone: Europe/Oslo}\n"
        "  b: {<<: *weekly, plugin: rfmo_iotc, timezone: }\n"
    ).sources
    merged = sources["b"]
    assert (merged.plugin, merged.schedule, merged.timezone) == ("rfmo_iotc", "0 6 * * 1", "UTC")


@pytest.mark.parametrize("text", ["a: " + "[" * 60 + "]" * 60, "a: " + "[" * 5000, "a: &a [*a]"])
def test_nesting_is_limited(text):
    assert f"nested more than {limits.NESTING} deep" in mistake(text)


def test_aliases_cannot_unfold_without_end():
    levels = (f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 10)}]\n" for n in range(1, 12))
    assert "more than 100,000 values" in mistake("l0: &l0 x\n" + "".join(levels))


def test_a_tag_runs_no_code():
    assert "unknown key" in mistake("a: !!python/object/apply:os.mkdir [made]")
    assert not Path("made").exists()


def test_paths_are_relative_to_the_file_and_may_hold_variables(lite, monkeypatch):
    monkeypatch.setenv("STAGE", "trial")
    lite.configure({"a": TABLE}, database="sqlite:///${STAGE}.db", data_dir="lists/${STAGE}")
    monkeypatch.chdir(lite.site)
    with Ebisu(lite.config) as ebisu:
        assert ebisu.database.file == lite.folder / "trial.db"
        assert ebisu.bind("a").source.inbox == lite.folder / "lists/trial/RFMO/A/raw"


def test_a_variable_is_needed_only_by_what_uses_it(lite):
    private = TABLE | {"url": "http://127.0.0.1/${NOT_SET}"}
    lite.configure({"a": TABLE, "b": private}, database="${NO_DATABASE}")
    said = lite.cli("status", exit_code=2).stderr
    assert "sources.yaml: database: the environment variable NO_DATABASE is not set" in said
    lite.cli("--db", lite.database, "run", "--source", "a", "--file", lite.write(fleet()))


def test_every_setting_is_in_the_reference():
    page = (DOCS / "configuration.md").read_text(encoding="utf-8")
    first_cells = " ".join(re.findall(r"^\|([^|]*)\|", page, re.MULTILINE))
    keys = {key for section in SECTIONS.values() for key in section.key_names()}
    assert keys - set(re.findall(r"`(\w+)`", first_cells)) == set()
