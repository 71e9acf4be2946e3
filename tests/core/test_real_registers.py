"""GFCM, Mexico, Brazil and Panama, and the archives of IOTC and SPRFMO, against their cells."""

import csv
import re
from collections import Counter, defaultdict
from datetime import date
from time import strptime

import pytest

from ebisu_core import Ebisu, File, read_table
from ebisu_core.intake import steps
from support import Project
from support.bundled import SOURCES, also_in_samples

#: Each source's file, its data date, its rows and its vessels.
FILES = {
    "gfcm": ("gfcm/GFCM_excerpt_2026-06.csv", "2026-06-08", 63, 63),
    "mx_conapesca": ("mx_conapesca/Rep_Emb_may_2025.xlsx", "2025-05-01", 2390, 2390),
    "br_rgp": ("br_rgp/br_registry_2025-08.csv", "2025-08-01", 28_468, 28_176),
    "pa_arap": ("pa_arap/scraped_international_2025-07.csv", "2025-07-01", 173, 171),
    "pa_arap_industrial": ("pa_arap/industrial_2025-07.csv", "2025-07-01", 249, 226),
    "iotc": ("older/IOTC_positive_list_2017-04-08.csv", "2017-04-08", 5000, 5000),
    "sprfmo": ("older/SPRFMO_vessels_2016-04-26.csv", "2016-04-26", 746, 746),
}
#: These are imported first, so that the archives are backfills.
CURRENT = {
    "iotc": "iotc/IOTC_vessels_2025-08-26.csv",
    "sprfmo": "sprfmo/SPRFMO_vessels_2025-08-26.csv",
}


class Real:
    def __init__(self, registries, folder):
        self.registries, self.project = registries, Project(folder)
        self.project.configure({name: SOURCES[name] for name in FILES})
        for source, file in CURRENT.items():
            self.project.load(registries / file, None, source=source)
        self.before_backfill = self.project.vessels()
        self.results, self.vessels = {}, {}
        for source, (file, day, *_) in FILES.items():
            self.results[source] = self.project.load(registries / file, day, source=source)
            self.vessels[source] = self.project.vessels("--source", source, "--as-of", day)

    def rows(self, source, encoding="utf-8"):
        with (self.registries / FILES[source][0]).open(encoding=encoding, newline="") as file:
            return list(csv.DictReader(file))

    def by(self, field, source):
        return {vessel[field]: vessel for vessel in self.vessels[source]}

    def problems(self, source):
        found = self.project.json("problems", "--batch", str(self.results[source]["batch_id"]))
        return Counter(problem["field"] for problem in found)

    def updates(self, source):
        """Those of the current version, against the archive."""
        changes = self.project.json("changes", "--source", source)
        return [change for change in changes if change["change_type"] == "UPDATED"]


@pytest.fixture(scope="module")
def real(registries, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("EBISU_DATABASE_URL", raising=False)
        return Real(registries, tmp_path_factory.mktemp("real"))


def values(vessel, fields):
    return [vessel[field] for field in fields.split()]


def text(cell):
    return " ".join(cell.split()) or None


def number(cell, most=float("inf")):
    return float(cell) if cell and 0 < float(cell) <= most else None


def day(cell, form):
    return date(*strptime(cell.split()[0], form)[:3]).isoformat() if cell else None


@pytest.mark.parametrize("source", FILES)
def test_every_row_is_imported_and_every_column_is_known(real, source):
    file, _, rows, vessels = FILES[source]
    result = real.results[source]
    assert values(result, "status rows rejected not_vessels") == ["imported", rows, 0, 0]
    assert len(real.vessels[source]) == vessels
    with Ebisu(real.project.config, real.project.database) as ebisu:
        assert steps.parse(ebisu.bind(source), File.at(real.registries / file)).layout.unused == []


def test_gfcm_says_what_its_cells_do(real):
    vessels = real.by("registry_id", "gfcm")
    for row in real.rows("gfcm"):
        vessel = vessels[row["Vessel registration number"]]
        assert values(vessel, "name flag imo call_sign mmsi length_m gross_tonnage in_force") == [
            row["Vessel name"],
            {"Spain": "ESP", "France": "FRA"}[row["Country"]],
            row["IMO number (if applicable)"] or None,
            row["IRCS (if applicable)"],
            row["MMSI (if applicable)"].removesuffix(".0") or None,
            number(row["LOA"]),
            number(row["GT"]),
            True,
        ]
        gears = {row["Fishing gear 1"], row["Fishing gear 2 (if any)"]} - {"NK"}
        assert set(vessel["gear"].split("; ")) == gears
    assert real.problems("gfcm") == {}


def test_mexico_says_what_its_cells_do_but_for_measures_in_the_wrong_unit(real):
    vessels = real.by("registry_id", "mx_conapesca")
    for row in read_table((real.registries / FILES["mx_conapesca"][0]).read_bytes()).to_dicts():
        vessel, length = vessels[row["RNPA"]], number(row["ESLORA"], 100)
        assert values(vessel, "name flag length_m in_force") == [
            text(row["ACTIVO"]),
            "MEX",
            length if length and length > 2 else None,
            True,
        ]
        assert vessel["extras"].get("net_tonnage") == number(row["ARQUEO"], 30_000)
        given, stored = (
            re.sub("^0+|-", "", n or "") for n in (row["MATRICULA"], vessel["registration"])
        )
        assert stored == given
    assert real.problems("mx_conapesca") == {
        "length_m": 7,
        "beam_m": 9,
        "depth_m": 7,
        "draught_m": 10,
        "net_tonnage": 4,
        "hold_capacity": 7,
        "carrying_capacity_t": 10,
    }


def test_brazil_says_what_the_granted_row_of_each_number_does(real):
    vessels, rows = real.by("registry_id", "br_rgp"), defaultdict(list)
    for row in real.rows("br_rgp"):
        rows[text(row["Número de Inscrição no RGP (PPP ou RAEP)"])].append(row)
    for rgp, found in rows.items():
        row = max(found, key=lambda row: row["Status"] == "Deferida")
        assert values(vessels[rgp], "registration length_m gross_tonnage in_force") == [
            row["Número de Inscrição na Marinha do Brasil"] or None,
            number(row["Comprimento"], 500),
            number(row["AB"]),
            row["Status"] == "Deferida",
        ]
        name = text(row["Nome da Embarcação"])
        assert vessels[rgp]["name"] == (None if name in ("SEM NOME", "BLANK") else name)
    gears = {vessel["gear"] for vessel in vessels.values()}
    assert gears == {"FIX", "GN", "LX", "PS", "TX", "6. Diversificada"}
    assert sum(not vessel["in_force"] for vessel in vessels.values()) == 2025
    assert real.problems("br_rgp") == {"length_m": 14}


def test_panamas_international_list_says_what_its_cells_do(real):
    vessels = real.by("imo", "pa_arap")
    for status, name, owner, *_, imo, call_sign, patent, length, tonnage, _, end, _ in map(
        dict.values, real.rows("pa_arap")
    ):
        vessel = vessels[imo]
        assert values(vessel, "name owner flag call_sign registration length_m gross_tonnage") == [
            *(text(name), text(owner), "PAN", re.sub(r"\W", "", call_sign), text(patent)),
            *(number(length), number(tonnage)),
        ]
        ends = [period["to"] for period in vessel["authorizations"]]
        assert end in ends
        assert vessel["in_force"] == (status == "VIGENTE" and max(ends) >= "2025-07-01")
    assert real.problems("pa_arap") == {}


def test_panamas_industrial_list_says_what_its_cells_do(real):
    vessels, licensed = real.by("registry_id", "pa_arap_industrial"), set()
    for row in real.rows("pa_arap_industrial"):
        vessel, end = vessels[row["embnur"]], row["fecha_expiracion"]
        assert values(vessel, "name registration length_m") == [
            text(row["embnom"]),
            text(row["patente_amp"]),
            number(row["embesloraamp"]),
        ]
        period = {"scope": row["Descripcin"], "from": row["fecha_expedicion"], "to": end}
        assert period in vessel["authorizations"]
        if row["estado"] == "ACTIVA" and end >= "2025-07-01":
            licensed.add(row["embnur"])
    assert {number for number, vessel in vessels.items() if vessel["in_force"]} == licensed
    assert real.problems("pa_arap_industrial") == {}


def test_iotc_of_2017_says_what_its_cells_do(real):
    vessels = real.by("registry_id", "iotc")
    for row in real.rows("iotc", "mac_roman"):
        vessel, name = vessels[row["IOTC_no"]], text(row["SHIP_NAME/NOM_BATEAU"])
        assert (vessel["name"] or "UNNAMED") == name or not name.isascii()
        assert vessel["length_m"] == number(row["LOA/LHT"])
        [period] = vessel["authorizations"] or [{"from": None, "to": None}]
        assert values(period, "from to") == [
            day(row[header], "%m/%d/%y") for header in ("AutFrom/AutDes", "AutTo/AutJusq")
        ]
    accented = {c for v in vessels.values() for c in v["name"] or "" if not c.isascii()}
    assert accented == set("ÁÃÉÑÔ")
    assert all(vessel["flag"] for vessel in vessels.values())
    assert real.problems("iotc") == {"registration": 910, "imo": 3, "call_sign": 1}


def test_sprfmo_of_2016_says_what_its_cells_do(real):
    vessels = {(v["name"], v["registration"]): v for v in real.vessels["sprfmo"]}
    for row in real.rows("sprfmo", "cp1252"):
        vessel = vessels[text(row["Vessel Name"]), text(row["Registration"])]
        assert values(vessel, "flag imo") == [row["Vessel Flag"], text(row["IMO Number"])]
        [period] = vessel["authorizations"]
        assert period["from"] == day(row["Authorised Start Date"], "%d/%m/%Y")
        assert (period["to"] or "2999-12-31") == day(row["Authorised End Date"], "%d/%m/%Y")
    assert real.problems("sprfmo") == {}


def test_a_backfill_changes_no_current_vessel_and_no_id(real):
    now = [v for source in CURRENT for v in real.project.vessels("--source", source)]
    # An archive may link a vessel to an earlier one, whose id its hull then takes.
    hull = {"hull_id": None}
    assert [v | hull for v in now] == [v | hull for v in real.before_backfill]


@pytest.mark.parametrize(
    ("source", "lasting", "renamed", "reflagged"), [("iotc", 2875, 61, 31), ("sprfmo", 745, 63, 32)]
)
def test_most_vessels_of_an_archive_last_under_their_names_and_flags(
    real, source, lasting, renamed, reflagged
):
    then = real.by("vessel_id", source)
    assert sum(vessel["vessel_id"] in then for vessel in real.before_backfill) == lasting
    fields = Counter(field for change in real.updates(source) for field in change["changed_fields"])
    assert (fields["name"], fields["flag"]) == (renamed, reflagged)


def test_no_sample_has_a_real_vessels_name_or_number(real):
    assert also_in_samples([vessel for found in real.vessels.values() for vessel in found]) == set()
