import csv
import os
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path

import pytest

from ebisu_core.vessels import fao
from ebisu_core.vessels.fao import gear, gears, vessel_type, vessel_types

real = pytest.mark.skipif(
    "EBISU_REGISTRIES" not in os.environ, reason="needs the real registry files"
)


def rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def real_rows(pattern: str) -> list[dict[str, str]]:
    return rows(max(Path(os.environ["EBISU_REGISTRIES"]).glob(pattern)))


@pytest.mark.parametrize(("table", "read"), [("isscfv.csv", vessel_type), ("isscfg.csv", gear)])
def test_every_spelling_in_a_table_gives_its_own_code(
    table: str, read: Callable[[str], str | None]
) -> None:
    for row in rows(Path(fao.__file__).with_name(table)):
        for spelling in filter(None, "|".join(row.values()).split("|")):
            assert read(spelling) == read(spelling.upper()) == row["code"], spelling


@pytest.mark.parametrize(
    ("code", "spellings"),
    [
        ("LL", ["ll", "Long Liner", "LONGLINE", "07.2.0 - Liners - Longliners"]),
        ("SP", ["Purse seiners (SP)", "Purse seiner (PS)", "Senneur (SP)", "Single Purse Seiner"]),
        ("TTF", ["01.2.2 - Trawlers - Stern Trawlers - Freezer", "Freezer stern trawler"]),
        ("LOX", ["Liner nei", "Line vessels (not specified)", "Liners, nei"]),
        ("SB", ["VOB", "BUNKER", "Bunkering Tanker"]),
        ("RT", ["ZO", "FISHERY RESEARCH VESSELS (ZO)", "Fishery research vessel"]),
    ],
)
def test_codes_and_labels_of_one_type_agree(code: str, spellings: list[str]) -> None:
    assert set(map(vessel_type, spellings)) == {code}


@pytest.mark.parametrize(
    ("code", "spellings"),
    [
        ("TX", ["TRAWLS", "Trawls (nei) (TX)", "Trawl unspecified", "03.0.0 - Trawls"]),
        ("OTB", ["03.1.2 - Trawls - Bottom Trawls - Otter Trawls"]),
        ("OTM", ["03.2.1 - Trawls - Midwater Trawls - Otter Trawls"]),
        ("LHP", ["Handlines and pole-lines (hand operated)", "Pole & line", "Hand line"]),
        ("DRM", ["HMD", "Mechanized dredge"]),
    ],
)
def test_codes_and_labels_of_one_gear_agree(code: str, spellings: list[str]) -> None:
    assert set(map(gear, spellings)) == {code}


def test_the_two_lists_are_kept_apart() -> None:
    assert (vessel_type("Bunker"), gear("Beach seine")) == ("SB", "SB")
    assert (vessel_type("Beach seine"), gear("Bunker")) == (None, None)
    assert (vessel_type("Purse seine"), gear("Purse seine")) == ("SP", "PS")


def test_a_label_outranks_a_private_code_beside_it() -> None:
    assert vessel_type("Support vessel (SP)") == "SA"


@pytest.mark.parametrize(
    "text", ["Crude Oil Tanker", "Longlinr", "Vessel", "nei", "", "TO; SP", "Yacht, Seiner (SO)"]
)
def test_a_value_that_names_no_single_type_has_no_code(text: str) -> None:
    assert vessel_type(text) is None


def test_a_cell_gives_sorted_distinct_codes_and_keeps_what_has_none() -> None:
    assert vessel_types("Trawler, Yacht; TO, Unknown,") == ["TO", "Yacht"]
    assert gears("Trolling lines, Drifting longlines") == gears("LTL; LLD") == ["LLD", "LTL"]


def test_a_comma_inside_a_label_separates_nothing() -> None:
    cell = "Pots, Barriers, fences, weirs, etc., Hand implements (Wrenching gear, Clamps) (MHI)"
    assert gears(cell) == ["FPO", "FWR", "MHI"]


@real
@pytest.mark.parametrize(
    ("read", "labels", "codes"),
    [
        (vessel_types, "Vessel Type", "Type of vessel"),
        (gears, "Fishing Methods", "Type of fishing method or methods"),
    ],
)
def test_wcpfc_labels_mean_the_codes_that_replaced_them(
    read: Callable[[str], list[str]], labels: str, codes: str
) -> None:
    later = {row["VID"]: row[codes] for row in real_rows("wcpfc/*2025*")}
    became: dict[str, Counter[str]] = defaultdict(Counter)
    for row in real_rows("wcpfc/*2018*"):
        if row["VID"] in later:
            became[row[labels]][later[row["VID"]]] += 1
    # Some vessels really changed, so a label is judged by what most of its vessels became.
    usual = {label: counts.most_common(1)[0][0] for label, counts in became.items()}
    common = [label for label in became if became[label].total() >= 10]
    assert len(common) > 5
    assert [read(label) for label in common] == [read(usual[label]) for label in common]


@real
@pytest.mark.parametrize(
    ("files", "header", "read", "without_code"),
    [
        ("ccsbt/*", "Vessel Type", vessel_type, set()),
        ("ccsbt/*", "Gear Type", gear, set()),
        ("ffa/*", "Type", vessel_type, set()),
        ("iattc/*", "Gear", gear, {"Multi-purpose"}),
        ("iccat/*brazil*", "IsscfvCode", vessel_type, set()),
        ("iotc/*", "Gears Name", gear, {"Supply Vessel Purse Seiners"}),
        ("iuu_combined/*.csv", "GearType", gear, set()),
        ("neafc/*", "TYPE", vessel_type, set()),
        ("npfc/*", "vessel_type", vessel_type, set()),
        ("npfc/*", "type_of_fishing_method", gear, set()),
        ("pna_tuna/*", "Vessel Type", vessel_type, set()),
        ("sprfmo/*", "Vessel Type", vessel_type, set()),
        ("sprfmo/*", "Fishing Methods", gear, set()),
    ],
)
def test_real_values_have_codes(
    files: str, header: str, read: Callable[[str], str | None], without_code: set[str]
) -> None:
    read_all = gears if read is gear else vessel_types
    cells = {row[header] for row in real_rows(files)}
    assert {part for cell in cells for part in read_all(cell) if not read(part)} == without_code


def test_the_codes_of_the_eu_fleet_register_are_known():
    kept = ["TU", "TSW", "SN", "DB", "DM", "LPA", "PO", "MSN", "MTG", "HSS", "HST", "HSP", "KO"]
    assert [fao.vessel_type(code) for code in [*kept, "TUB", "BOX"]] == [*kept, "BT", "NOX"]
    assert fao.gears("PUK; PUL") == [fao.gear("Pulse beam"), fao.gear("Pulse wing")]


def test_a_path_may_be_written_with_en_dashes():
    assert fao.vessel_type("01.2.2 – Trawlers – Stern Trawlers – Freezer") == "TTF"
