"""`ebisu new-plugin` writes a package that works untouched."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from ebisu_core.testing import conformance, import_files
from support import as_csv, fleet


@pytest.fixture
def generate(lite, monkeypatch):
    """Runs the command, and makes its package a plugin of this process without waiting for pip."""

    def generate(*options):
        report = lite.json("new-plugin", "rfmo_fresh", *options)
        lite.install("rfmo_fresh", "")
        entry_points = lite.site / "rfmo_fresh-1.dist-info/entry_points.txt"
        entry_points.write_text("[ebisu]\nrfmo_fresh = ebisu_rfmo_fresh\n")
        monkeypatch.syspath_prepend(report["folder"])
        return report

    yield generate
    sys.modules.pop("ebisu_rfmo_fresh", None)


def python(*arguments, **environment):
    command = [sys.executable, "-m", *arguments]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def conforms(plugin):
    """Runs every check but the one that starts a process."""
    suite = conformance(plugin)()
    for name in dir(suite):
        if name.startswith("test_") and "deterministic" not in name:
            getattr(suite, name)()
    imported = import_files(plugin)
    return len(imported.vessels) == 3 and not imported.problems


def test_a_new_plugin_builds_installs_and_passes_its_tests(lite):
    assert len(lite.json("new-plugin", "country_fresh")["files"]) == 5

    python("build", "--wheel", "--no-isolation", "--outdir", "wheels", "country_fresh")
    [wheel] = Path("wheels").glob("ebisu_country_fresh-0.1.0-*.whl")
    assert any("/samples/" in name for name in zipfile.ZipFile(wheel).namelist())
    python("pip", "install", "--no-deps", "--no-index", "--target", "installed", wheel)

    passed = python("pytest", "country_fresh", PYTHONPATH=str(Path("installed").absolute()))
    assert " passed" in passed


def test_a_plugin_made_from_a_file_imports_that_file(lite, generate):
    rows = [
        row | {"Length unit": ["m", "ft"][n % 2], "Hull": "oak"} for n, row in enumerate(fleet())
    ]
    path = lite.write(rows)
    generate("--from", path)

    assert conforms("rfmo_fresh")
    lengths = {v["name"]: v["length_m"] for v in import_files("rfmo_fresh", path).vessels}
    assert (len(lengths), lengths["ALFA"], lengths["BRAVO"]) == (20, 20.5, 6.553)


def test_no_cell_of_the_users_file_lands_in_the_package(lite, generate):
    rows = [row | {"Owner": "Private Person", "Home": "9 Secret Lane"} for row in fleet(9)]
    report = generate("--from", lite.write(rows, "confidential.csv"))
    written = "".join(Path(file).read_text("utf-8") for file in report["files"])
    private = {row[header] for row in rows for header in ("Name", "Call sign", "Owner", "Home")}
    assert [text for text in {*private, "confidential"} if text in written] == []


def test_headers_stay_text_in_the_generated_code(lite, generate):
    headers = [
        'Port"+open("ran","w").name+"',
        "'''\"\"\"\nimport os",
        "$name ${x} {y} \\",
        "a\u2028\x1b;b",
    ]
    path = lite.write([row | dict.fromkeys(headers, "Vigo") for row in fleet()])
    generate("--from", path)

    assert conforms("rfmo_fresh")
    assert sys.modules["ebisu_rfmo_fresh"].layout.raw == headers[1:]
    assert import_files("rfmo_fresh", path).vessels[0]["port"] == "Vigo"
    assert not Path("ran").exists()


def test_an_encoding_is_declared_and_the_sample_is_in_it(lite, generate):
    path = lite.write(as_csv([row | {"Владелец": "Чайка"} for row in fleet()]).encode("cp1251"))
    generate("--from", path, "--encoding", "cp1251")
    assert conforms("rfmo_fresh")
    assert import_files("rfmo_fresh", path).results[0].new == 20


@pytest.mark.parametrize(("options", "category"), [([], "RFMO"), (["--category=baddie"], "BADDIE")])
def test_the_category_is_the_start_of_the_name_unless_given(lite, generate, options, category):
    generate(*options)
    assert {p["name"]: p["category"] for p in lite.json("plugins")}["rfmo_fresh"] == category


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("My-Plugin", "use lower-case letters"),
        ("../up", "use lower-case letters"),
        ("site", "exists already"),
        ("table", "is taken"),
        ("core", "is taken"),
        ("bundled", "is taken"),
    ],
)
def test_a_name_that_cannot_be_used_writes_nothing(lite, name, said):
    before = set(lite.folder.rglob("*"))
    assert said in lite.cli("new-plugin", name, exit_code=2).stderr
    assert set(lite.folder.rglob("*")) == before


def test_a_plugin_made_from_nested_records_of_several_kinds_conforms(lite, generate):
    owners = [{"id": "01019912345", "name": "Ada Berg"}]
    rows = [
        {"Name": row["Name"], "IMO": row["IMO"], "Kind": kind, "owners": owners}
        for row, kind in zip(fleet(3), ["Ship", "Ship", "Person"], strict=True)
    ]
    path = lite.write(json.dumps(rows))
    generate("--from", path)
    assert conforms("rfmo_fresh")
    assert [each["owner"] for each in import_files("rfmo_fresh", path).vessels] == ["Ada Berg"] * 2


def test_a_file_with_no_header_row_writes_nothing(lite):
    path = lite.write(as_csv(fleet()).partition("\n")[2])
    assert "Leave out --from" in lite.cli("new-plugin", "x", "--from", path, exit_code=1).stderr
    assert not Path("x").exists()


@pytest.mark.parametrize(
    ("file", "rows"),
    [("ffa/*", 845), ("iuu_combined/*.xls", 324), ("uk_mmo/*", 1279), ("wcpfc/*2025*", 3109)],
)
def test_a_plugin_made_from_a_real_registry_imports_it(registries, generate, file, rows):
    [path] = registries.glob(file)
    generate("--from", path)
    assert conforms("rfmo_fresh")
    [result] = import_files("rfmo_fresh", path).results
    assert (result.status, result.rows) == ("imported", rows)
