import json
import re
import subprocess
import sys

import pytest

from support import TABLE, edit, fleet, imo, vessel

pytest_plugins = ["support.waters"]


def entities(project, *options):
    found = list(
        map(json.loads, project.cli("export", "--format", "ftm", *options).stdout.splitlines())
    )
    by_id = {entity["id"]: {"schema": entity["schema"], **entity["properties"]} for entity in found}
    assert len(by_id) == len(found)
    return by_id


def of(found, schema, **having):
    return [
        entity
        for entity in found.values()
        if entity["schema"] == schema and all(entity[k] == [v] for k, v in having.items())
    ]


def test_an_export_gives_each_hull_the_verdict_and_risk_of_its_dossier(waters):
    lines = waters.vessels("--with", "verdicts", "--source", "a")
    assert {"listed", "formerly listed", "unconfirmed lead", "not listed"} <= {
        line["listed"] for line in lines
    }
    for line in lines:
        hull = waters.json("vessel", line["hull_id"])["vessel"]
        assert (line["listed"], line["risk_score"]) == (hull["listed"], hull["risk_score"])
        assert (line["risk_reasons"] or "") == "; ".join(hull["risk_reasons"])


def test_an_export_of_a_past_day_has_that_days_verdicts(waters):
    lines = waters.vessels("--with", "verdicts", "--as-of", "2024-06-01")
    verdicts = {line["hull_id"]: line["listed"] for line in lines}
    assert (verdicts[imo(2)], verdicts[imo(3)]) == ("on a later list", "listed")
    then = entities(waters, "--as-of", "2024-06-01")
    assert then[f"ebisu-imo-{imo(1)}"]["name"] == ["BRAVO"]
    assert of(then, "Sanction", entity=f"ebisu-imo-{imo(2)}") == []


def test_without_a_list_to_check_an_export_clears_nothing(lite):
    lite.load(fleet(1), "2025-01-01")
    assert lite.vessels("--with", "verdicts")[0]["listed"] == "unknown"
    assert "No BADDIE list" in lite.cli("export", "--format", "ftm").stderr


def test_ftm_has_one_vessel_for_a_hull_and_no_loose_ends(waters):
    found = entities(waters)
    assert len(of(found, "Vessel")) == len({line["hull_id"] for line in waters.vessels()})
    for entity in found.values():
        for end in ("entity", "owner", "asset", "subject", "object"):
            assert found.keys() >= set(entity.get(end, ()))
    ghost, delisted = (f"ebisu-imo-{imo(number)}" for number in (2, 3))
    assert (found[ghost]["name"], found[ghost]["flag"]) == (["CHARLIE", "GHOST"], ["es"])
    assert (found[ghost]["topics"], found[delisted].get("topics")) == (["sanction"], None)
    [listing], [ended] = (of(found, "Sanction", entity=key) for key in (ghost, delisted))
    assert (listing["status"], listing["startDate"]) == (["in force"], ["2024-09-01"])
    assert (ended["status"], ended["endDate"]) == (["ended"], ["2024-08-31"])


def test_ftm_of_one_source_holds_only_its_word_but_the_whole_verdict(waters):
    found = entities(waters, "--source", "a")
    ghost = found[f"ebisu-imo-{imo(2)}"]
    assert (ghost["name"], ghost["topics"], of(found, "Sanction")) == (
        ["CHARLIE"],
        ["sanction"],
        [],
    )


def test_ftm_ids_outlast_a_sale(lite):
    lite.load(fleet(), "2025-01-01")
    before = entities(lite)
    lite.load(edit(fleet(), "ALFA", Name="ZULU", Flag="PAN", Owner="Zulu Marine SA"), "2025-02-01")
    after, key = entities(lite), f"ebisu-imo-{imo(0)}"
    assert before.keys() < after.keys()
    assert (after[key]["previousName"], after[key]["pastFlags"]) == (["ALFA"], ["es"])
    owners = {
        after[o["owner"][0]]["name"][0]: o["status"] for o in of(after, "Ownership", asset=key)
    }
    assert owners == {"Zulu Marine SA": ["current"], "Example Fishing": ["former"]}


def test_ftm_gives_only_country_codes_that_its_schema_has(lite):
    lite.load([vessel(n, Flag=flag) for n, flag in enumerate(["SUN", "ANT", "NAM"])], "2025-01-01")
    assert [hull.get("flag") for hull in of(entities(lite), "Vessel")] == [["suhh"], None, ["na"]]


def test_ftm_joins_a_companys_hulls_but_not_those_of_namesakes(lite):
    lite.configure({"a": TABLE | {"columns": TABLE["columns"] | {"operator": "Operator"}}})
    lite.load([vessel(n, Owner="Li Wei", Operator="Zulu Marine SA") for n in (0, 1)], "2025-01-01")
    found = entities(lite)
    assert len(of(found, "LegalEntity", name="Li Wei")) == len(of(found, "Ownership")) == 2
    assert len({link["subject"][0] for link in of(found, "UnknownLink", role="operator")}) == 1


def test_a_dossier_is_one_file_that_loads_nothing(waters, tmp_path):
    waters.cli("vessel", imo(17), "-o", tmp_path / "dossier.html")
    page = (tmp_path / "dossier.html").read_text("utf-8")
    assert "<style>" in page
    assert "&lt;img src=x" in page
    assert not re.search(r'<(img|link|script|form)|href="/|<details>', page)


def test_a_dossier_names_no_master_past_or_present(lite):
    lite.configure({"a": TABLE | {"extras": {"master": "Master", "yard": "Yard"}}})
    for master, day in (("Ana Silva", "2025-01-01"), ("Li Wei", "2025-02-01")):
        lite.load([vessel(0, Master=master, Yard="Vigo Docks")], day)
    lite.cli("vessel", imo(0), "-o", "dossier.html")
    page = (lite.folder / "dossier.html").read_text("utf-8")
    assert "Vigo Docks" in page
    assert not re.search("Silva|Li Wei", page)


def test_a_dossier_needs_no_server_library(waters_on_sqlite, tmp_path):
    absent = "import sys; sys.modules.update(fastapi=None, starlette=None, uvicorn=None)"
    program = f"{absent}; from ebisu_core.cli import main; main()"
    arguments = ["--config", waters_on_sqlite.config, "vessel", imo(2), "-o", "dossier.html"]
    subprocess.run([sys.executable, "-c", program, *arguments], check=True)
    assert "GHOST" in (tmp_path / "dossier.html").read_text("utf-8")


@pytest.mark.parametrize("query", ["nobody at all", "Example Fishing"])
def test_a_dossier_is_written_for_one_hull_only(waters_on_sqlite, tmp_path, query):
    failed = waters_on_sqlite.cli("vessel", query, "-o", "dossier.html", exit_code=2)
    assert "was not written" in failed.stderr
    assert not (tmp_path / "dossier.html").exists()
