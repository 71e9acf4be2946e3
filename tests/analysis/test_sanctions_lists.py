"""What the bundled IUU and sanctions lists come to together, in a project made by `ebisu init`."""

import pytest

from support import ROOT, Project

SANCTIONS = ["au_dfat", "eu_designated", "opensanctions", "uk_sanctions", "un_1718"]
IUU = ["iattc_iuu", "iccat_iuu", "wcpfc_iuu"]


def sample(source):
    return max((ROOT / "plugins").glob(f"baddie_{source}/ebisu_*/samples/*"))


def initialised(folder, files):
    project = Project(folder)
    project.config.unlink()
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("EBISU_DATABASE_URL", raising=False)
        project.cli("init")
        for source, file in files.items():
            assert project.load(file, None, source=source)["status"] == "imported"
    return project


@pytest.fixture(scope="module")
def invented(tmp_path_factory):
    sources = [*SANCTIONS, *IUU, "iuu_combined", "ofac_sdn"]
    return initialised(tmp_path_factory.mktemp("lists"), {name: sample(name) for name in sources})


@pytest.fixture(scope="module")
def real(registries, tmp_path_factory):
    files = {
        name: max((registries / name).iterdir())
        for name in SANCTIONS
        if (registries / name).exists()
    }
    return initialised(tmp_path_factory.mktemp("real"), files)


def screen(project, *rows):
    return project.json("screen", project.write("\n".join(["IMO,Name", *rows, ""])))


def cited(answer):
    return {(v["source"], each["body"]) for v in answer["listed_on"] for each in v["listings"]}


def test_screen_cites_each_list_that_has_the_hull(invented):
    tanker, cargo, detained = screen(invented, "4020149,", "4021545,", "4020357,")
    assert cited(tanker) == {
        ("au_dfat", "Australia"),
        ("eu_designated", "EU"),
        ("opensanctions", "OpenSanctions"),
        ("uk_sanctions", "UK"),
    }
    assert (cargo["listed"], cited(cargo)) == ("listed", {("un_1718", "UN")})
    assert detained["listed"] == "not listed"


def test_lists_that_repeat_one_another_confirm_an_identity_once(invented):
    query = """
        SELECT confirmation_count, confirming_source_names FROM vessel_identity_confirmations
        WHERE imo = '4020149'
    """
    [(count, sources)] = invented.sql(query)
    assert (count, "opensanctions" in sources, "uk_sanctions" in sources) == (1, True, True)
    assert dict(invented.sql("SELECT name, origin FROM original_sources_vessels")) == {
        **dict.fromkeys([*SANCTIONS, "ofac_sdn"], "sanctions_lists"),
        **dict.fromkeys([*IUU, "iuu_combined"], "iuu_lists"),
    }


def test_an_origin_in_sources_yaml_outranks_the_plugins(lite):
    lite.configure({"uk": {"plugin": "baddie_uk_sanctions", "origin": "london"}})
    lite.load(sample("uk_sanctions"), None, source="uk")
    assert lite.sql("SELECT origin FROM original_sources_vessels") == [("london",)]


def test_a_mistyped_imo_number_on_a_list_leaves_a_lead_by_name(lite):
    lite.configure({"eu": {"plugin": "baddie_eu_designated"}})
    lite.load(
        sample("eu_designated").read_bytes().replace(b"4020149", b"4020194"), None, source="eu"
    )
    for answer in screen(lite, "4020149,Brass Ladle", "4020149,Tin Whisk"):
        assert (answer["listed"], answer["leads"][0]["name"]) == ("unconfirmed lead", "Brass Ladle")


def test_screen_cites_the_real_lists_for_every_one_of_their_imo_numbers(real):
    vessels = [vessel for vessel in real.vessels() if vessel["imo"]]
    answers = screen(real, *(f"{vessel['imo']}," for vessel in vessels))
    bodies = {"au_dfat": "Australia", "eu_designated": "EU", "un_1718": "UN"}
    assert len(answers) == 260 + 556 + 58
    for vessel, answer in zip(vessels, answers, strict=True):
        assert answer["listed"] == "listed"
        assert (vessel["source"], bodies[vessel["source"]]) in cited(answer)


def test_australias_mistyped_vessel_is_found_by_its_name(real):
    [mistyped] = (vessel for vessel in real.vessels("--source", "au_dfat") if not vessel["imo"])
    [answer] = screen(real, f"4020149,{mistyped['name']}")
    assert answer["listed"] == "unconfirmed lead"
    assert (answer["leads"][0]["source"], answer["leads"][0]["name"]) == (
        "au_dfat",
        mistyped["name"],
    )
