import csv
import os
import subprocess
import sys
from pathlib import Path

import pycountry
import pytest

from ebisu_core.vessels import flags
from ebisu_core.vessels.flags import flag


def test_every_iso_code_and_name_gives_its_own_country() -> None:
    for country in pycountry.countries:
        for field in ("alpha_2", "alpha_3", "name", "official_name", "common_name"):
            if name := getattr(country, field, None):
                assert flag(name) == flag(name.swapcase()) == country.alpha_3, name


def test_every_listed_spelling_gives_its_own_iso_code() -> None:
    iso = {country.alpha_3 for country in [*pycountry.countries, *pycountry.historic_countries]}
    with Path(flags.__file__).with_name("flags.csv").open(encoding="utf-8", newline="") as file:
        for row in filter(lambda row: row["code"], csv.DictReader(file)):
            assert row["code"] in iso
            assert set(map(flag, row["spellings"].split("|"))) == {row["code"]}


@pytest.mark.parametrize(
    ("code", "spellings"),
    [
        ("TWN", ["Chinese Taipei", "Fishing Entity of Taiwan", "CHINESE TAIPEI (TAIWAN)"]),
        ("ESP", ["EU (Spain)", "Spain (EU)", "EU-ESP", "EU.España", "Spain (ESP)"]),
        ("KOR", ["Korea", "Korea (Republic of)", "Rep. of KOREA", "South Korea"]),
        ("PRK", ["Korea, North", "Democratic People's Republic of Korea", "D.P.R.K."]),
        ("KNA", ["St. Kitts & Nevis", "SAINT KITTS AND NEVIS"]),
        ("CIV", ["Cote d'Ivoire", "CÔTE D’IVOIRE", "Ivory Coast"]),
        ("MHL", ["MARSHALL ISLAND", "Republic of Marshall Islands", "Marshall Is."]),
        ("USA", ["U.S.A.", "U.S.", "United State of America"]),
        ("NAM", ["NA", "Namibia"]),
        ("TWN", ["TAI", "Taiwán"]),
        ("SHN", ["UK-SHN", "UK.Saint Helena"]),
        ("GBR", ["GB-ENG", "GB-SCT", "Reino Unido"]),
        ("CUW", ["CUR", "NL-CW"]),
        ("NLD", ["Netherlands (Kingdom of the)", "Pays-Bas", "Países Baixos"]),
        ("PRK", ["N. Korea", "Korea (North)"]),
        ("HKG", ["HKSAR", "CN-HK"]),
        ("NOR", ["Norway (NIS)", "Norway - NIS"]),
        ("PRT", ["Portugal (MAR)", "Madeira"]),
        ("FRA", ["France (RIF)"]),
        ("DNK", ["Denmark (DIS)"]),
    ],
)
def test_registry_forms_of_one_flag_give_one_code(code: str, spellings: list[str]) -> None:
    assert set(map(flag, spellings)) == {code}


def test_territories_stay_distinct_from_their_states() -> None:
    names = ["FRA (French Polynesia)", "Faroe Islands (Denmark)", "Hong Kong (China)", "Curacao"]
    assert list(map(flag, names)) == ["PYF", "FRO", "HKG", "CUW"]


def test_former_states_have_their_iso_3166_3_codes() -> None:
    names = ["U.S.S.R.", "Netherlands Antilles", "AN", "East Germany"]
    assert list(map(flag, names)) == ["SUN", "ANT", "ANT", "DDR"]


@pytest.mark.parametrize(
    "text", ["XXX", "Panamma", "N/A", "n.a.", "", "?", "Panama (Japan)", "EU (Atlantis)", "PA, JP"]
)
def test_an_unknown_spelling_is_never_guessed(text: str) -> None:
    with pytest.raises(ValueError, match="unknown flag"):
        flag(text)


@pytest.mark.parametrize("text", ["Virgin Islands", "EU", "Korea (Democratic Republic of)"])
def test_an_ambiguous_name_is_refused(text: str) -> None:
    with pytest.raises(ValueError, match="more than one flag"):
        flag(text)


def test_pycountry_is_not_loaded_until_a_flag_is_read() -> None:
    script = f"import sys, {flags.__name__}; sys.exit('pycountry' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@pytest.mark.skipif("EBISU_REGISTRIES" not in os.environ, reason="needs the real registry files")
@pytest.mark.parametrize(
    ("files", "header"),
    [
        ("ccsbt/*.csv", "Owner Country"),
        ("ffa/*.csv", "Built in Country"),
        ("ffa/*.csv", "Previous Flag"),
        ("iotc/*.csv", "Flag State Name"),
        ("iuu_combined/*.csv", "Flag"),
        ("sprfmo/*.csv", "Previous Flag"),
        ("wcpfc/*2018*.csv", "Flag"),
        ("wcpfc/*2018*.csv", "Built in Country"),
    ],
)
def test_real_spellings_are_known(files: str, header: str) -> None:
    (path,) = Path(os.environ["EBISU_REGISTRIES"]).glob(files)
    with path.open(encoding="utf-8-sig", newline="") as file:
        cells = {row[header].strip() for row in csv.DictReader(file)}
    for cell in cells - {"", "Unknown", "XXX", "Cameroon, Mongolia"}:
        assert len(flag(cell)) == 3
