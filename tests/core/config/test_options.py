"""A plugin's options keep the types that it declares, and may be secrets."""

import json

import pytest

PLUGIN = """
    import json, pathlib
    from ebisu_core import Declaration, Layout, hookimpl

    defaults = {"deep": True, "size": 10, "flags": ["NOR"], "years": [2020], "token": None}
    declaration = Declaration(
        category="RFMO", publisher="X", layouts=[Layout({"imo": "IMO"})], options=defaults
    )

    @hookimpl
    def fetch(source):
        pathlib.Path("seen.json").write_text(json.dumps(source.options))
        raise ValueError(f"the server refused {source.options['token']}")
"""


def run(project, exit_code, **options):
    project.install("typed", PLUGIN)
    project.configure({"a": {"plugin": "typed", "options": options}})
    return project.cli("run", "--source", "a", exit_code=exit_code).output


def test_each_option_takes_the_type_of_its_default_and_no_secret_is_shown(lite, monkeypatch):
    monkeypatch.setenv("TOKEN", "very-secret")
    said = run(lite, 1, deep=False, size=25, flags="NO", years=[2024, 2025], token="${TOKEN}")
    assert json.loads((lite.folder / "seen.json").read_text()) == {
        "deep": False,
        "size": 25,
        "flags": ["NO"],
        "years": [2024, 2025],
        "token": "very-secret",
    }
    assert "the server refused ${TOKEN}" in said


@pytest.mark.parametrize("options", [{"deep": "perhaps"}, {"size": "2.5"}, {"years": ["soon"]}])
def test_a_value_of_another_type_is_a_mistake_in_the_settings(lite, options):
    assert f"the option {next(iter(options))} should be" in run(lite, 2, **options)
