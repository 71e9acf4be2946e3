import csv
import os
import re
from collections import defaultdict
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ebisu_core.vessels.flags import flag
from ebisu_core.vessels.names import name_key, plain, tidy

quick = settings(derandomize=True, max_examples=60, deadline=None, database=None)


def column(*values: str | None) -> pl.Series:
    return pl.Series("name", values, dtype=pl.String)


def keys(*names: str) -> list[str]:
    return name_key(tidy(column(*names))).to_list()


@pytest.mark.parametrize(
    ("cell", "shown"),
    [
        ("  Sea \t Fox\r\n2\u00a0", "Sea Fox 2"),
        ("PEÃ‘A ALTA", "PEÑA ALTA"),
        ("PEÃ\x91A ALTA", "PEÑA ALTA"),
        ("PEÑA".encode().decode("cp1252").encode().decode("cp1252"), "PEÑA"),
        ("Pen\u0303a", "Peña"),
        ("ＡＬＦＡ\u3000（１）", "ALFA (1)"),
        ("Jo’s “Pride”", 'Jo\'s "Pride"'),
        ("\x1b[31mRED\x1b[0m\x00 \x1b]0;title\x07FIN\u202e\ufeff", "RED FIN"),
        ("A \u200b B", "A B"),
        ("", None),
        (" \x1a ", None),
    ],
)
def test_tidy_removes_the_accidents_of_encoding_and_spacing(cell: str, shown: str | None) -> None:
    assert tidy(column("AS IT WAS", cell, None)).to_list() == ["AS IT WAS", shown, None]


@pytest.mark.parametrize("cell", ["SÃO JOÃO", "Nº 5", "<b>R&amp;R</b>", "海洋 1", "Чайка", "12 m²"])
def test_tidy_leaves_what_was_meant(cell: str) -> None:
    assert tidy(column(cell)).to_list() == [cell]


def test_plain_is_upper_case_ascii_with_its_punctuation() -> None:
    names = column("Sørøy-2", "Чайка", "o'neil", None)
    assert plain(names).to_list() == ["SOROY-2", "CHAYKA", "O'NEIL", None]


@pytest.mark.parametrize("values", [[], [None], [" f/v  Ñu II ", None]])
def test_a_column_keeps_its_name_type_and_nulls_and_is_not_edited(values: list[str | None]) -> None:
    before = column(*values)
    for function in (tidy, plain, name_key):
        after = function(before)
        assert (after.name, after.dtype) == ("name", pl.String())
        assert after.is_null().to_list() == [value is None for value in values]
        assert before.to_list() == values


@pytest.mark.parametrize(
    ("key", "names"),
    [
        ("ALFA", ["F/V ALFA", "m/v Alfa", "FV ALFA", "M.V. ALFA", "MFV ALFA", "F/B ALFA"]),
        ("ALFA", ["F / V ALFA", "F/VALFA", "M/FV ALFA", "FV-ALFA", "R/V ALFA", "AL FA"]),
        ("ALFA", ["KM. ALFA", "KM ALFA"]),
        ("SEAFOX2", ["NO.2 SEA FOX", "Sea Fox No. 2", "SEAFOX2", "2 SEA FOX", "F/V No 2 Sea-Fox"]),
        ("SEAFOX2", ["SEA FOX Nº 2", "SEA FOX N°2", "SEA FOX№2", "SEA FOX #2", "SEA FOX NRO. 2"]),
        ("ALFA14", ["ALFA XIV", "Alfa - xiv", "ALFA NO.XIV", "ALFA XIV.", "ALFA 14"]),
        ("SOROY", ["SØRØY", "søroy", "SOROY"]),
        ("ALFA1x2x3", ["ALFA 1-2-3", "ALFA 1/2/3", "ALFA1 - 2 - 3.", "1-2-3 ALFA"]),
        ("HAWAII", ["HAWAI'I", "HAWAII"]),
        ("HAIYANG1", ["海洋1", "海洋 1"]),
    ],
)
def test_spellings_of_one_name_share_a_key(key: str, names: list[str]) -> None:
    assert keys(*names) == [key] * len(names)


@pytest.mark.parametrize(
    "names",
    [
        ["ALFA", "ALFA 1", "ALFA 11", "ALFA 01", "ALFA II", "ALFA 1-1", "ALFA 1A"],
        ["ALFA 12", "ALFA 1-2", "ALFA 21", "2 ALFA 1"],
        ["ALFA 12", "ALFA 1 II"],
        ["ALFA 12", "ALFA 1 NO.2"],
        ["FV 12", "MV 12"],
        ["MT ALFA", "ALFA", "MVALFA"],
    ],
)
def test_different_names_keep_different_keys(names: list[str]) -> None:
    assert len(set(keys(*names))) == len(names)


def test_no_is_cut_only_as_a_word_before_a_number() -> None:
    assert keys("NINO 6", "NORD 6", "NO LIMIT", "OCEANO II") == [
        "NINO6",
        "NORD6",
        "NOLIMIT",
        "OCEANO2",
    ]


def test_a_name_that_is_only_a_prefix_a_numeral_or_signs_keeps_a_key() -> None:
    assert keys("F/V", "MV", "VII", "F/V X", "***") == ["FV", "MV", "VII", "X", "***"]


@quick
@given(st.lists(st.text(), max_size=20))
def test_any_tidy_text_is_printable_trimmed_and_has_a_key(cells: list[str]) -> None:
    shown = tidy(column(*cells)).drop_nulls()
    assert not shown.str.contains(r"\p{Cc}|^\s|\s$|\s\s|^$").any()
    assert all(name_key(shown))


@quick
@given(st.lists(st.from_regex(r"(F/V |NO\.|[ 0-9AN#O.-]){1,12}", fullmatch=True), max_size=20))
def test_no_digit_is_ever_dropped(names: list[str]) -> None:
    for name, key in zip(names, keys(*names), strict=True):
        assert sorted(re.findall(r"\d", key or "")) == sorted(re.findall(r"\d", name))


@quick
@given(st.lists(st.text("ABCø012-. ", min_size=1).map("{}A".format), min_size=1, max_size=20))
def test_spacing_and_case_never_change_a_key(names: list[str]) -> None:
    assert keys(*names) == keys(*(name.replace(" ", "").swapcase() for name in names))


TEN_LISTS = {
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


def is_imo(text: str) -> bool:
    if not re.fullmatch(r"\d{7}", text) or len(set(text)) == 1:
        return False
    return sum(int(digit) * (7 - at) for at, digit in enumerate(text[:6])) % 10 == int(text[6])


@pytest.mark.skipif("EBISU_REGISTRIES" not in os.environ, reason="needs the real registry files")
def test_ten_real_lists_confirm_at_least_2719_identities() -> None:
    sources = defaultdict(set)
    for source, (imo, name, state) in TEN_LISTS.items():
        latest = max(Path(os.environ["EBISU_REGISTRIES"], source).glob("*.csv"))
        with latest.open(encoding="utf-8-sig", newline="") as file:
            rows = [row for row in csv.DictReader(file) if row[state] != "XXX"]
        for row, key in zip(rows, keys(*(row[name] for row in rows)), strict=True):
            if is_imo(number := re.sub(r"\.0$|\D", "", row[imo])):
                sources[number, key, flag(row[state])].add(source)
    assert sum(len(confirming) > 1 for confirming in sources.values()) >= 2719
