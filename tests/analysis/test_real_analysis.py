"""The analyst's questions on the real registry files, whose answers were counted without Ebisu."""

from collections import Counter

import pytest
import yaml

from support import ROOT, Project

SOURCES = yaml.safe_load((ROOT / "sources.yaml").read_text())["sources"]

#: Each source's files, oldest first.
FILES = {
    **dict.fromkeys(["ccsbt", "ffa", "iattc", "iotc", "nafo", "neafc", "npfc"], "*.csv"),
    **dict.fromkeys(["pna_tuna", "sprfmo", "wcpfc"], "*.csv"),
    "iuu_combined": "IUUList-*",
    "ofac_sdn": "sdn_2024-04-0[24].csv",
}


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def real(request, registries, tmp_path_factory):
    def filled(database=None):
        project = Project(tmp_path_factory.mktemp("real"), database)
        project.configure({name: SOURCES[name] for name in FILES})
        with pytest.MonkeyPatch.context() as patch:
            patch.delenv("EBISU_DATABASE_URL", raising=False)
            for source, pattern in FILES.items():
                for file in sorted((registries / source).glob(pattern)):
                    # WCPFC removed two in five of its vessels between its two files.
                    result = project.load(file, None, "--force", source=source)
                    assert result["status"] == "imported"
        return project

    if request.param == "sqlite":
        yield filled()
    else:
        with request.getfixturevalue("postgres_server").database() as url:
            yield filled(url)


@pytest.fixture(scope="module")
def hits(real):
    return {hit["hull_id"]: hit for hit in real.json("screen")}


@pytest.fixture(scope="module")
def numbered(hits):
    """The hits that an IMO number alone would find."""
    return [hit for hit in hits.values() if any("IMO" in v["matched_on"] for v in hit["also_on"])]


def test_screen_finds_the_sanctioned_and_the_iuu_hulls(numbered):
    lists = (name for hit in numbered for name in {e["source"] for e in hit["listed_on"]})
    assert Counter(lists) == {"ofac_sdn": 107, "iuu_combined": 26}


def test_listed_vessels_with_no_imo_number_are_hits_by_their_registration(hits):
    [seyara] = [hit for hit in hits.values() if hit["name"] == "SEYARA"]
    assert (seyara["imo"], seyara["also_on"][0]["name"]) == (None, "IMULA0168PTM")


def test_those_in_force_on_both_sides_come_first(hits):
    both = [hit["listing_in_force"] and hit["other_in_force"] for hit in hits.values()]
    assert (both[0], both[-1]) == (True, False)
    assert both == sorted(both, reverse=True)


def test_five_iuu_hulls_with_an_imo_are_still_listed_and_one_is_in_force_elsewhere(numbered):
    listed = [
        hit
        for hit in numbered
        if any(e["source"] == "iuu_combined" and e["in_force"] for e in hit["listed_on"])
    ]
    assert len(listed) == 5
    assert [hit["imo"] for hit in listed if hit["other_in_force"]] == ["8430550"]


def test_a_hull_under_another_name_is_a_hit(hits):
    hit = hits["8537097"]
    assert (hit["name"], hit["also_on"][0]["name"]) == ("FU YUAN YU 7876", "FUYUANYU7704")


def test_genta_maru_went_from_liberia_to_japan_and_pna_still_says_panama(real):
    hull = real.json("vessel", "9620384")["vessel"]
    assert (hull["name"], hull["flag"], hull["listed"]) == ("GENTA MARU", "JPN", "not listed")
    stretches = [(s["source"], s["flag"], s["from"], s["to"]) for s in hull["timeline"]]
    assert [stretch for stretch in stretches if stretch[0] in ("wcpfc", "pna_tuna")] == [
        ("wcpfc", "LBR", "2018-09-02", "2025-08-26"),
        ("wcpfc", "JPN", "2025-08-26", None),
        ("pna_tuna", "PAN", "2025-09-08", None),
    ]
    [conflict] = hull["conflicts"]
    assert [e["source"] for e in conflict["entries"] if e["flag"] == "PAN"] == ["pna_tuna"]
    assert "flag: LBR -> JPN" in real.cli("vessel", "genta maru").stdout


def test_the_evidence_is_the_row_that_a_spreadsheet_shows(real, registries):
    entries = real.json("vessel", "9620384")["vessel"]["entries"]
    [cited] = [vessel for vessel in entries if vessel["source"] == "pna_tuna"]
    lines = (registries / "pna_tuna" / cited["file_name"]).read_text(encoding="utf-8").splitlines()
    assert "9620384" in lines[cited["row"] - 1]


def test_sunflower_8_has_two_imos_and_shares_one_with_gardenia_888(real):
    several = real.json("conflicts", "--kind", "several_imos")
    assert all(len(conflict["imos"]) == 2 and conflict["reasons"] for conflict in several)
    [conflict] = [c for c in several if c["entries"][0]["name"] == "SUNFLOWER 8"]
    assert [(side["imo"], side["source"]) for side in conflict["entries"]] == [
        ("8648004", "ffa"),
        ("8648004", "wcpfc"),
        ("8648028", "pna_tuna"),
    ]
    [shared] = real.json("conflicts", "--kind", "shared_imo", "--source", "pna_tuna")
    assert {side["name"] for side in shared["entries"]} == {"SUNFLOWER 8", "GARDENIA 888"}


def test_a_supplier_list_is_answered_for_now_and_for_a_day_in_2018(real):
    file = real.write("Vessel,IMO\nGenta Maru,9620384\nShun Chang 3,8430550\nSunflower 8,\n")
    assert [(answer["match"], answer["listed"]) for answer in real.json("screen", file)] == [
        ("found", "not listed"),
        ("found", "listed"),
        ("cannot be identified", "unknown"),
    ]
    then = real.json("screen", file, "--on", "2018-10-01")[0]["authorised"]
    assert [(e["source"], e["flag"], e["in_force_until"]) for e in then] == [
        ("wcpfc", "LBR", "2018-11-04")
    ]


def test_shun_hang_was_listed_and_authorised_at_once_in_2022(real):
    [answer] = real.json("screen", real.write("IMO\n8214645\n"), "--on", "2022-10-01")
    assert answer["listed"] == "listed"
    assert [(e["source"], e["in_force_until"]) for e in answer["authorised"]] == [
        ("sprfmo", "2022-12-15")
    ]


def test_el_shaddai_is_delisted_though_six_of_its_listings_have_no_end(real):
    hull = real.json("vessel", "8025082")["vessel"]
    assert hull["listed"] == "formerly listed"
    assert "but has 6 listings with no end" in hull["caveats"][0]


def test_altar_45_left_one_list_and_came_to_another_renamed_and_reflagged(real):
    hull = real.json("vessel", "8717128")["vessel"]
    [reason] = hull["risk_reasons"]
    assert hull["risk_score"] == 0.5
    assert reason.startswith("renamed and reflagged together: left wcpfc")


def test_a_hull_with_a_high_risk_change_is_of_high_risk_and_only_a_listed_one_ranks_first(real):
    imos = {change["imo"] for change in real.json("changes", "--min-risk", 0.5)} - {None}
    answers = real.json("screen", real.write("\n".join(["IMO", *imos])))
    assert min(answer["risk_score"] for answer in answers) >= 0.5
    assert {(answer["listed"] == "listed", answer["risk_score"] >= 0.8) for answer in answers} == {
        (True, True),
        (False, False),
    }


def test_the_owners_of_vessels_on_the_iuu_list_lead_to_their_authorised_hulls(real):
    tied = [
        hit
        for hit in real.json("screen", "--owners")
        if hit["authorised"] and hit["party_leads"][0]["hulls"][0]["source"] == "iuu_combined"
    ]
    # Whole owner cells alone lead to 37.
    assert 37 <= len(tied) < 100


def test_ofac_names_a_party_for_nearly_every_vessel(real):
    query = "SELECT count(DISTINCT vessel_id) FROM {} WHERE source = 'ofac_sdn' AND is_current"
    [(tied,)], [(every,)] = (
        real.sql(query.format(v)) for v in ("vessel_parties", "vessel_history")
    )
    assert round(tied / every, 2) == 0.97
