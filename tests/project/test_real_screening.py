"""Screening on the real registry files."""

import random

import pytest
import yaml

from support import ROOT, Project

SOURCES = yaml.safe_load((ROOT / "sources.yaml").read_text())["sources"]
BADDIES = {"iuu_combined": "IUUList-20251108.csv", "ofac_sdn": "sdn_2024-04-04.csv"}
FILES = BADDIES | dict.fromkeys(["iotc", "npfc", "sprfmo"], "*.csv")


@pytest.fixture(scope="module")
def real(registries, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("real"))
    project.configure({name: SOURCES[name] for name in FILES})
    for source, pattern in FILES.items():
        [file] = (registries / source).glob(pattern)
        assert project.load(file, None, source=source)["status"] == "imported"
    return project


def screen(project, text):
    return project.json("screen", project.write(text))


def test_imo_numbers_that_ofac_gives_without_the_word_are_listed(real):
    assert [a["listed"] for a in screen(real, "IMO\n9894387\n8606173\n")] == ["listed", "listed"]


def test_a_second_call_sign_and_a_registration_lead_to_their_listed_hulls(real):
    rows = "New name,RUS,UBMQ9,\nNew name,LKA,,IMULA2159CHW\n"
    answers = screen(real, f"Vessel,Flag,Call sign,Registration\n{rows}")
    assert [(a["listed_on"] or a["leads"])[0]["name"] for a in answers] == [
        "NARVAL",
        "SANJANA PUTHA",
    ]


def test_a_listed_hull_with_no_imo_number_that_is_authorised_comes_first(real):
    first = real.json("screen")[0]
    assert (first["name"], first["also_on"][0]["source"]) == ("SEYARA", "iotc")


def test_a_shared_registration_and_owner_outrank_every_namesake(real):
    first = real.json("screen", "--leads")[0]
    assert first["also_on"][0]["matched_on"] == ["registration", "owner"]


def test_misses_and_false_alarms_stay_rare(real, monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    from benchmarks import screening

    def share(outcomes):
        outcomes = list(outcomes)
        return sum(outcomes) / len(outcomes)

    listed, clean = screening.cases(real.vessels(), list(BADDIES), random.Random(1))
    for cases in listed.values():
        answers = screening.screened(real, cases)
        assert share(map(screening.is_warned, cases, answers)) >= 0.98
        assert "not listed" not in {answer["listed"] for answer in answers}
    answers = screening.screened(real, clean)
    outcomes = list(map(screening.identified, clean, answers))
    assert share(outcome is True for outcome in outcomes) >= 0.9
    assert share(outcome is False for outcome in outcomes) <= 0.005
    assert share(map(screening.is_alarm, answers)) <= 0.02
