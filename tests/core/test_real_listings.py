"""The sanctions lists and the bodies' own IUU lists, on their real files."""

import csv
import re
import time
from io import BytesIO
from zipfile import ZipFile

import pytest
from pypdf import PdfReader, PdfWriter
from python_calamine import CalamineWorkbook

from ebisu_core import Ebisu, File
from ebisu_core.intake import steps
from support import Project
from support.bundled import also_in_samples

#: Each source's file, its rows, those that are not vessels, and its vessels.
FILES = {
    "au_dfat": ("AU_DFAT_consolidated_2026-04-27.xlsx", 10_976, 10_715, 261),
    "eu_designated": ("EU_designated_vessels_DMA_2025-10-23.csv", 557, 0, 556),
    "iattc_iuu": ("IATTC_IUUMasterList_202212050154.xlsx", 179, 4, 175),
    "iccat_iuu": ("IUU_ICCAT_2022.xlsx", 138, 0, 138),
    "un_1718": ("UN_1718_vessels_2020-06-05.pdf", 59, 0, 59),
    "wcpfc_iuu": ("WCPFC_IUU_2026-06.csv", 4, 0, 4),
}
SOURCES = {name: {"plugin": f"baddie_{name}"} for name in [*FILES, "ofac_sdn"]}


class Real:
    def __init__(self, registries, folder):
        self.project = Project(folder)
        self.project.configure(SOURCES)
        self.files = {name: registries / name / file for name, (file, *_) in FILES.items()}
        self.results = {
            name: self.project.load(file, "2026-06-30", source=name)
            for name, file in self.files.items()
        }
        self.vessels = {name: [] for name in FILES}
        for vessel in self.project.vessels():
            self.vessels[vessel["source"]].append(vessel)

    def sheet(self, source, index):
        """A sheet's rows, read without Ebisu."""
        book = CalamineWorkbook.from_path(self.files[source])
        return [
            [str(int(cell)) if isinstance(cell, float) else str(cell).strip() for cell in row]
            for row in book.get_sheet_by_index(index, load_merged_cells=False).to_python()
        ]

    def by(self, source, field):
        return {vessel[field]: vessel for vessel in self.vessels[source]}


@pytest.fixture(scope="module")
def real(registries, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("EBISU_DATABASE_URL", raising=False)
        return Real(registries, tmp_path_factory.mktemp("listings"))


def names(vessel):
    return [*filter(None, [vessel["name"]]), *(vessel["previous_names"] or [])]


def numbers(vessel, field):
    extras = vessel["extras"] or {}
    further = [*extras.get(f"other_{field}s", []), *extras.get(f"previous_{field}s", [])]
    return {letters(value) for value in [vessel[field], *further] if value}


def letters(text):
    return "".join(filter(str.isalnum, text.upper()))


def starts(vessel):
    return [listing["from"] for listing in vessel["listings"]]


def day(text, form):
    return time.strftime("%Y-%m-%d", time.strptime(text, form))


@pytest.mark.parametrize("source", FILES)
def test_every_row_is_accounted_for_and_every_vessel_is_in_force(real, source):
    result, in_force = real.results[source], sum(v["in_force"] for v in real.vessels[source])
    assert (result["status"], result["rejected"]) == ("imported", 0)
    assert (result["rows"], result["not_vessels"], in_force) == FILES[source][1:]


@pytest.mark.parametrize("source", FILES)
def test_every_column_is_mapped_or_knowingly_left_raw(real, source):
    with Ebisu(real.project.config, real.project.database) as ebisu:
        assert steps.parse(ebisu.bind(source), File.at(real.files[source])).layout.unused == []


def test_the_only_problems_are_the_publishers_slips(real):
    assert sorted((p["source"], p["reason"]) for p in real.project.json("problems")) == [
        ("au_dfat", "the IMO check digit is wrong"),
        ("iattc_iuu", "unknown flag 'Phillipines'"),
        ("iattc_iuu", "unknown flag 'Saint Kitt and Nevis'"),
        ("iccat_iuu", "the IMO check digit is wrong"),
    ]


def test_the_eu_vessels_have_their_cells_values(real):
    vessels = real.by("eu_designated", "imo")
    _, *rows = csv.reader(
        real.files["eu_designated"].read_text("cp1252").splitlines(), delimiter=";"
    )
    for cell, imo, date in rows:
        said = re.split(r"(?i) \(formerly |; ", " ".join(cell.split()).removesuffix(")"))
        assert (vessels[imo]["name"], sorted(names(vessels[imo]))) == (said[0], sorted(said))
        assert day(date, "%d.%m.%Y") in starts(vessels[imo])


def test_the_australian_vessels_have_their_cells_values(real):
    said = {
        row[0]: (row[1], row[11], re.findall("^Previous names includes? (.+)", row[9]))
        for row in real.sheet("au_dfat", 0)
        if row[2] == "Vessel"
    }
    assert "Class" in said.pop("8599")[0]
    name, _mistyped, former = said["8631"]
    assert said | {"8631": (name, None, former)} == {
        reference: (vessel["name"], vessel["imo"], vessel["previous_names"] or [])
        for reference, vessel in real.by("au_dfat", "registry_id").items()
    }


def test_the_un_vessels_have_the_values_that_stand_beside_them_on_the_page(real):
    pages = PdfReader(real.files["un_1718"]).pages
    text = "\n".join(page.extract_text(extraction_mode="layout") for page in pages)
    first_line = r"(?m)^ +1: (.+?)  +(\d{7}|Does not exist) +(\S+) +(na|Yes) +(na|Yes) +(na|Yes)"
    _, *found = re.split(first_line + r" +(na|Yes) +(na|Yes)", text)
    vessels = real.by("un_1718", "imo")
    assert len(found) == 9 * len(vessels)
    for at in range(0, len(found), 9):
        cell, imo, date, *marks, below = found[at : at + 9]
        vessel = vessels[imo if imo.isdigit() else None]
        for name in re.split(r" \d: ", cell):
            assert any(kept.startswith(name) for kept in names(vessel))
        listing = vessel["listings"][0]
        assert listing["from"] == day(date, "%d-%b-%y")
        words = ["1718", "de-flagging", "freeze (resolution 2321", "port ban", "Ocean Maritime"]
        assert [word in listing["reason"] for word in words] == [mark == "Yes" for mark in marks]
        assert numbers(vessel, "mmsi") == set(re.findall(r"\d: ?(\d{9})\b", below))
        signs = "".join(re.findall("Call Sign(.+)", below))
        assert numbers(vessel, "call_sign") == set(re.findall(r"\d: ?(\d?[A-Z]\w+)", signs))


def test_the_iattc_vessels_have_their_cells_values(real):
    rows = [row for row in real.sheet("iattc_iuu", 1) if row[1] not in ("", "Vessel")]
    said = [
        (number, flag, {*re.split(", |/", name), *former.split(", ")} - {"", "Unknown"})
        for number, name, flag, _, former, *_ in rows
    ]
    kept = [
        (v["imo"] or v["mmsi"] or "-", v["flag"] or "UNK", {*names(v), v["registration"]} - {None})
        for v in real.vessels["iattc_iuu"]
    ]
    assert sorted((*key, sorted(named)) for *key, named in kept) == sorted(
        (*key, sorted(named)) for *key, named in said
    )


def test_the_iccat_vessels_have_their_cells_values_and_their_historys(real):
    vessels = real.by("iccat_iuu", "registry_id")
    _, *listed = real.sheet("iccat_iuu", 0)
    # One vessel's number has a wrong check digit.
    no_number = {"Unknown", "4000354"}
    for row in listed:
        vessel = vessels[row[0]]
        assert vessel["imo"] == (None if row[1] in no_number else row[1])
        assert letters(vessel["name"]) == letters(row[2])
        assert bool(vessel["flag"]) == (row[3] != "Unclassified flag")
        assert starts(vessel) == [day(row[17], "%m/%d/%Y")]
    former = [row[1:] for row in real.sheet("iccat_iuu", 1) if row[1] in vessels]
    assert len(former) > 190
    for row in listed + former:
        vessel = vessels[row[0]]
        assert set(map(letters, row[2].split(":"))) <= {*map(letters, names(vessel)), "UNKNOWN"}
        kept = numbers(vessel, "imo") | numbers(vessel, "registration")
        assert row[1] in no_number or letters(row[1]) in kept
        signs = "".join(sorted(numbers(vessel, "call_sign")))
        assert row[9] in ("Unknown", "4SFXXXX") or letters(row[9]) in signs


def test_the_wcpfc_vessels_have_their_cells_values(real):
    vessels = real.by("wcpfc_iuu", "registry_id")
    for row in csv.DictReader(real.files["wcpfc_iuu"].read_text("utf-8-sig").splitlines()):
        vessel = vessels[row["IUU_ID"]]
        assert (vessel["name"], vessel["imo"] or "") == (row["IUU_VESSEL_NAME"], row["IUU_IMO"])
        assert starts(vessel) == [row["IUU_LISTING_EFFECTIVE_FROM"]]
        signs = {letters(row["IUU_IRCS"]), letters(row["IUU_PREV_IRCS"])} - {"", "UNKNOWN"}
        assert numbers(vessel, "call_sign") == signs
        assert row["IUU_REG_NUMBER"].removeprefix("Registry No. ") == (vessel["registration"] or "")


@pytest.mark.parametrize("source", FILES)
@pytest.mark.parametrize("share", [0.5, 0.9])
def test_a_download_that_broke_off_within_a_row_is_refused_even_as_the_first(
    real, lite, source, share
):
    lite.configure(SOURCES)
    data = real.files[source].read_bytes()
    result = lite.load(data[: int(len(data) * share)], "2026-06-30", source=source)
    assert result["status"] == "refused"


def test_a_list_that_lacks_its_last_lines_or_page_is_refused(real):
    lines = real.files["eu_designated"].read_bytes().splitlines(keepends=True)
    writer, shorter = PdfWriter(), BytesIO()
    writer.append(real.files["un_1718"], pages=(0, 17))
    writer.write(shorter)
    for source, data in {
        "eu_designated": b"".join(lines[:-3]),
        "un_1718": shorter.getvalue(),
    }.items():
        result = real.project.load(data, "2026-07-31", "--dry-run", source=source)
        assert (result["status"], "cut off" in result["message"]) == ("refused", True)


def test_no_sample_has_a_real_vessels_name_or_number(real):
    assert also_in_samples(real.project.vessels()) == set()


@pytest.mark.parametrize("way", ["inbox", "zip", "files"])
def test_ofacs_aliases_give_134_further_names_for_79_vessels(registries, lite, way):
    sdn, alt = (registries / "ofac_sdn" / n for n in ("sdn_2024-04-04.csv", "alt_2024-01.csv"))
    lite.configure({"ofac_sdn": SOURCES["ofac_sdn"]})
    lite.load(sdn, None, source="ofac_sdn")
    before = {vessel["registry_id"]: set(names(vessel)) for vessel in lite.vessels()}
    if way == "inbox":
        for file in (sdn, alt):
            lite.write(file.read_bytes(), f"vessel_data/BADDIE/OFAC_SDN/raw/{file.name}")
        lite.cli("run-all")
    elif way == "zip":
        with ZipFile(both := lite.folder / "2024-04-05.zip", "w") as archive:
            archive.write(sdn, "SDN.CSV")
            archive.write(alt, "ALT.CSV")
        lite.load(both, None, source="ofac_sdn")
    else:
        lite.load(alt, None, "--file", sdn, source="ofac_sdn")

    rows = csv.reader(alt.read_text("cp1252").splitlines())
    aliases = {(row[0], row[3]) for row in rows if row[0] in before}
    added = {
        (vessel["registry_id"], name)
        for vessel in lite.vessels()
        for name in set(names(vessel)) - before[vessel["registry_id"]]
    }
    assert (added, len(added), len(dict(added))) == (aliases, 134, 79)
