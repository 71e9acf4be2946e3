"""Every plugin on its publisher's real files. docs/sources.md quotes these figures."""

import json
from collections import Counter, defaultdict
from itertools import product

import polars as pl
import pytest

from ebisu_core import Ebisu, File, read_table
from ebisu_core.intake import steps
from ebisu_core.vessels.identifiers import COLUMNS, identifiers
from ebisu_core.vessels.names import name_key
from support import Project
from support.bundled import SOURCES, also_in_samples

#: The ten lists, with their headers for IMO, name and flag.
TEN = {
    "ccsbt": ("IMO", "Vessel Name", "Flag"),
    "ffa": ("IMO Number", "Name", "Flag"),
    "iattc": ("IMO number", "Vessel", "Flag"),
    "iotc": ("IMO", "Name", "Flag State Code"),
    "nafo": ("IMO", "name", "countryId"),
    "neafc": ("IMO_NUMBER", "NAME", "FLAG"),
    "npfc": ("imo", "vessel_name", "flag_state"),
    "pna_tuna": ("IMO #", "Vessel Name", "Flag State"),
    "sprfmo": ("IMO Number", "Vessel Name", "Vessel Flag"),
    "wcpfc": ("IMO or LR number", "Name of fishing vessel", "Flag of fishing vessel"),
}

#: Each file's source and number of vessel rows, in the order of import.
FILES = {
    "ccsbt/CCSBT_vessels_2025-08-26.csv": ("ccsbt", 1582),
    "eu_fleet/vesselRegistryListResults_SWE_2024-05-14.csv": ("eu_fleet", 955),
    "ffa/FFA_vessels_2025-08-26.csv": ("ffa", 845),
    "iattc/IATTC_vessels_2025-08-26.csv": ("iattc", 3785),
    "iccat/ICCAT_active_brazil_2025-09-19.csv": ("iccat", 74),
    "iccat/ICCAT_inactive_panama_2025-09-19.csv": ("iccat_inactive", 24),
    "iotc/IOTC_vessels_2025-08-26.csv": ("iotc", 5321),
    "issf_pvr/ISSF_PVR_excerpt_2026-07-15.csv": ("issf_pvr", 15),
    "iuu_combined/IUUList-20210704.xls": ("iuu_combined", 324),
    "iuu_combined/IUUList-20251108.csv": ("iuu_combined", 368),
    "nafo/NAFO_vessels_2025-08-26.csv": ("nafo", 80),
    "neafc/NEAFC_vessels_2025-08-26.csv": ("neafc", 2236),
    "npfc/NPFC_vessels_2025-08-26.csv": ("npfc", 1111),
    "ofac_sdn/sdn_2024-04-02.csv": ("ofac_sdn", 818),
    "ofac_sdn/sdn_2024-04-04.csv": ("ofac_sdn", 831),
    "pna_tuna/PNA_TUNA_2025-09-08.csv": ("pna_tuna", 671),
    "seafo/SEAFO_vessels_2025-08-26.pdf": ("seafo", 6),
    "sprfmo/SPRFMO_vessels_2025-08-26.csv": ("sprfmo", 2765),
    "uk_mmo/Jul_2018_Over_10m_vessel_list.xls": ("uk_mmo", 1279),
    "wcpfc/WCPFC_vessels_2018-09-02.csv": ("wcpfc", 3987),
    "wcpfc/WCPFC_vessels_2025-08-26.csv": ("wcpfc", 3109),
}
*_, WCPFC_2018, WCPFC_2025 = FILES
LATEST = {source: file for file, (source, _) in FILES.items()}


class Real:
    """All the files, imported once. The ten lists have a database of their own."""

    def __init__(self, registries, folder):
        self.ten, self.others = Project(folder / "ten"), Project(folder / "others")
        for project in (self.ten, self.others):
            project.configure(SOURCES)
        self.results = {}
        for file, (source, _) in FILES.items():
            project = self.project(source)
            with Ebisu(project.config, project.database) as ebisu:
                [self.results[file]] = ebisu.run(
                    source, registries / file, force=file == WCPFC_2025
                )
        self.vessels = defaultdict(list)
        for project in (self.ten, self.others):
            for vessel in project.vessels():
                self.vessels[vessel["source"]].append(vessel)
        self.hulls = defaultdict(list)
        for vessel in (v for source in TEN for v in self.vessels[source] if v["imo"]):
            self.hulls[vessel["imo"]].append(vessel)

    def project(self, source):
        return self.ten if source in TEN else self.others

    def updates(self, source):
        changes = self.project(source).json("changes", "--source", source)
        return [change for change in changes if change["change_type"] == "UPDATED"]


@pytest.fixture(scope="module")
def real(registries, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("EBISU_DATABASE_URL", raising=False)
        return Real(registries, tmp_path_factory.mktemp("real"))


@pytest.fixture(scope="module")
def wcpfc(real, registries):
    """For each vessel in both years: its cells of 2018 and of 2025, and its logged changes."""
    old, new = (
        {row["VID"]: row for row in read_table((registries / file).read_bytes()).to_dicts()}
        for file in (WCPFC_2018, WCPFC_2025)
    )
    vids = {vessel["vessel_id"]: vessel["registry_id"] for vessel in real.vessels["wcpfc"]}
    query = """
        SELECT vessel_id, changed_fields FROM intelligence_change_log WHERE change_type = 'UPDATED'
    """
    changed = {vids[vessel_id]: json.loads(fields) for vessel_id, fields in real.ten.sql(query)}
    return [(old[vid], new[vid], changed.get(vid, {})) for vid in old.keys() & new.keys()]


def counts(result):
    return result.new, result.updated, result.removed


@pytest.mark.parametrize("file", FILES)
def test_every_vessel_row_is_imported(real, file):
    result = real.results[file]
    assert (result.status, result.rejected) == ("imported", 0)
    assert result.rows - result.not_vessels == FILES[file][1]


@pytest.mark.parametrize("file", FILES)
def test_every_column_is_mapped_or_knowingly_left_raw(real, registries, file):
    project = real.project(source := FILES[file][0])
    with Ebisu(project.config, project.database) as ebisu:
        table = steps.parse(ebisu.bind(source), File.at(registries / file))
    assert table.layout.unused == []


def test_rows_of_one_vessel_are_joined(real):
    found = {name: len(real.vessels[name]) for name in ("ccsbt", "neafc", "sprfmo", "uk_mmo")}
    assert found == {"ccsbt": 1581, "neafc": 698, "sprfmo": 2762, "uk_mmo": 1166}


def test_no_flag_is_a_problem_and_only_true_unknowns_lack_one(real):
    flagless = Counter(
        v["source"] for found in real.vessels.values() for v in found if not v["flag"]
    )
    assert flagless == {"iuu_combined": 183, "ofac_sdn": 36, "sprfmo": 1}
    problems = real.ten.json("problems") + real.others.json("problems")
    assert Counter(problem["field"] for problem in problems) == {
        "call_sign": 7,
        "imo": 15,
        # TCHING YE NO. 6 is given as 2,450 m long.
        "length_m": 1,
        "listings": 1,
        "mmsi": 17,
        "previous_flags": 13,
    }


def test_what_a_source_calls_lapsed_is_not_in_force(real):
    lapsed = Counter(
        v["source"] for found in real.vessels.values() for v in found if not v["in_force"]
    )
    assert lapsed == {
        # Their Licence Indicator is N.
        "eu_fleet": 36,
        "ffa": 5,
        "iattc": 14,
        "iccat_inactive": 24,
        "iotc": 1909,
        "iuu_combined": 155,
        "neafc": 21,
        "pna_tuna": 2,
        "sprfmo": 1353,
        "wcpfc": 425,
    }


def test_the_ten_lists_share_2777_of_their_8945_hulls(real):
    assert sum(real.results[LATEST[source]].rows for source in TEN) == 21_505
    assert len(real.hulls) == 8945
    assert sum(len({v["source"] for v in hull}) > 1 for hull in real.hulls.values()) == 2777


def test_the_ten_lists_confirm_at_least_2700_imo_numbers(real):
    query = """
        SELECT imo FROM vessel_identity_confirmations
        WHERE confirmation_count > 1 AND imo IS NOT NULL
    """
    confirmed = real.ten.sql(query)
    assert (len(confirmed), len(set(confirmed))) == (2812, 2810)


def test_rows_with_an_imo_number_alone_confirm_2719_identities(real):
    hulls = [v for hull in real.hulls.values() for v in hull if v["name"] and v["flag"]]
    names = name_key(pl.Series([v["name"] for v in hulls]))
    said = {(v["source"], v["imo"], name, v["flag"]) for v, name in zip(hulls, names, strict=True)}
    sources = Counter(report[1:] for report in said)
    assert sum(n > 1 for n in sources.values()) == 2719


def test_cells_as_published_would_confirm_only_698_identities(real, registries):
    sources = Counter(
        identity
        for source, headers in TEN.items()
        for identity in set(
            read_table((registries / LATEST[source]).read_bytes()).select(headers).rows()
        )
    )
    assert sum(n > 1 for (imo, *_), n in sources.items() if imo in real.hulls) == 698


def test_six_identities_have_different_imos_in_different_lists(real):
    vessels = pl.DataFrame(
        [
            (v["name"], v["flag"], v["call_sign"], v["imo"])
            for hull in real.hulls.values()
            for v in hull
        ],
        ["name", "flag", "call_sign", "imo"],
        orient="row",
    ).drop_nulls()
    imos = vessels.group_by(name_key(vessels["name"]), "flag", "call_sign").agg(
        pl.col("imo").n_unique()
    )
    disputed = imos.filter(pl.col("imo") > 1)["name"]
    assert len(disputed) == 6
    assert "SUNFLOWER8" in disputed


def test_the_2025_iuu_list_has_213_in_force_with_bodies_dates_and_reasons(real):
    listed = [vessel["listings"] for vessel in real.vessels["iuu_combined"] if vessel["in_force"]]
    assert len(listed) == 213
    assert all(each["body"] for listings in listed for each in listings)
    assert all(any(each["reason"] for each in listings) for listings in listed)
    # One start is published as 2020-22-60.
    assert sum(each["from"] is None for listings in listed for each in listings) == 1
    assert counts(real.results[LATEST["iuu_combined"]]) == (44, 232, 0)


def test_ofac_adds_13_vessels_and_renames_and_reflags_one(real):
    assert counts(real.results[LATEST["ofac_sdn"]]) == (13, 1, 0)
    [change] = real.updates("ofac_sdn")
    assert change["imo"] == "9194127"
    assert {"name", "flag"} <= change["changed_fields"].keys()
    assert change["risk_score"] >= 0.5


def test_ofac_gives_two_imo_numbers_without_the_word(real):
    assert {"9894387", "8606173"} <= {vessel["imo"] for vessel in real.vessels["ofac_sdn"]}


def stored_identifiers(project):
    rows = project.sql(f"SELECT {', '.join(COLUMNS)} FROM report_fields")
    return identifiers(pl.DataFrame(rows, COLUMNS, orient="row", infer_schema_length=None))


def test_a_listed_vessels_other_call_sign_and_its_registration_can_be_found(real):
    found = set(stored_identifiers(real.others).select("field", "form").rows())
    assert {("call_sign", "UBMQ9"), ("registration", "IMULA2159CHW")} <= found


def test_lists_cite_each_others_numbers(real):
    numbers = stored_identifiers(real.ten).filter(field="registry_id", register="WCPFC")
    own, cited = (set(numbers.filter(main=main)["form"]) for main in (True, False))
    assert (len(cited), len(cited & own)) == (840, 840)


def test_ofacs_empty_download_is_refused(real, registries):
    result = real.others.load(registries / "ofac_sdn/sdn_2024-05-04.csv", None, source="ofac_sdn")
    assert result["status"] == "refused"
    assert len(real.others.vessels("--source", "ofac_sdn")) == 831


def test_listed_hulls_are_found_in_the_ten_lists(real):
    ofac, iuu = (
        {v["imo"]: v for v in real.vessels[source] if v["imo"] in real.hulls}
        for source in ("ofac_sdn", "iuu_combined")
    )
    listed = [imo for imo, vessel in iuu.items() if vessel["in_force"]]
    assert (len(ofac), len(iuu), len(listed)) == (107, 26, 5)
    assert [imo for imo in listed if any(v["in_force"] for v in real.hulls[imo])] == ["8430550"]
    for vessel in (ofac["8537097"], iuu["8444264"]):
        assert vessel["name"] not in {other["name"] for other in real.hulls[vessel["imo"]]}


def test_wcpfc_in_seven_years_renames_337_vessels_and_reflags_99(real, wcpfc):
    assert counts(real.results[WCPFC_2025]) == (699, 2376, 1577)
    fields = Counter(field for *_, changed in wcpfc for field in changed)
    assert (fields["name"], fields["flag"], fields["port"], fields["status"]) == (337, 99, 0, 0)


@pytest.mark.parametrize(
    ("field", "label", "code"),
    [
        ("flag", "Flag", "Flag of fishing vessel"),
        ("submitted_by", "Submitted by CCM", "Submitted by CCM"),
        ("built_in", "Built in Country", "Where the vessel was built"),
        ("master_nationality", "Master Nationality", "Nationality of the master"),
        ("vessel_type", "Vessel Type", "Type of vessel"),
        ("gear", "Fishing Methods", "Type of fishing method or methods"),
    ],
)
def test_a_wcpfc_label_that_became_its_code_is_no_change(wcpfc, field, label, code):
    """A label's code is the one that over half of its vessels got, if at least five did."""
    became = Counter((old[label], new[code]) for old, new, _ in wcpfc if old[label] and new[code])
    vessels = Counter(old for old, _ in became.elements())
    codes = {old: new for (old, new), n in became.items() if n >= 5 and n > vessels[old] / 2}
    recoded = [c for old, new, c in wcpfc if old[label] in codes and codes[old[label]] == new[code]]
    assert len(recoded) > 1500
    assert [c[field] for c in recoded if field in c] == []


def test_a_wcpfc_power_that_was_converted_or_given_its_decimals_is_no_change(wcpfc):
    kilowatts = {"kw": [1], "ps": [0.7355], "hp": [0.7457, 0.7355]}
    converted = []
    for old, new, changed in wcpfc:
        cells = (
            (old["Engine Power"], old["Power Units"]),
            (
                new["Power of main engine or engines"],
                new["Unit of power of main engine or engines"],
            ),
        )
        if all(number and unit for number, unit in cells):
            before, after = (
                [float(number.replace(",", "")) * factor for factor in kilowatts[unit.lower()]]
                for number, unit in cells
            )
            same_unit = len({unit.lower() for _, unit in cells}) == 1
            pairs = [(before[0], after[0])] if same_unit else product(before, after)
            if any(abs(first - second) < 0.7 for first, second in pairs):
                converted.append(changed.get("engine_power_kw"))
    assert len(converted) > 1900
    assert list(filter(None, converted)) == []


@pytest.mark.parametrize(
    ("field", "old_header", "new_header", "step"),
    [
        ("length_m", "Length", "Length", 0.005),
        ("beam_m", "Beam", "Beam", 0.005),
        ("depth_m", "Moulded Depth", "Moulded depth", 0.005),
        ("gross_tonnage", "Tonnage", "Gross registered tonnage (GRT) or gross tonnage (GT)", 0.005),
        ("hold_capacity", "FishHold Capacity", "Fish hold capacity", 1),
    ],
)
def test_a_wcpfc_number_in_another_format_is_no_change(wcpfc, field, old_header, new_header, step):
    def number(cell):
        return float(cell.replace(",", "")) if cell else 0

    same = [
        changed.get(field)
        for old, new, changed in wcpfc
        if number(old[old_header]) and abs(number(old[old_header]) - number(new[new_header])) < step
    ]
    assert len(same) > 1000
    assert list(filter(None, same)) == []


def test_no_sample_has_a_real_vessels_name_or_number(real):
    assert also_in_samples([vessel for found in real.vessels.values() for vessel in found]) == set()
