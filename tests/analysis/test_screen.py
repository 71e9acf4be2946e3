import csv
import io

import pytest
from xlsxwriter import Workbook

from ebisu_analysis import sheets
from ebisu_core import read_table
from support import edit, fleet, imo, without

pytest_plugins = ["support.waters"]

HEADER = "Supplier,Vessel name,IMO No.,Flag,Call sign"


@pytest.fixture
def screen(tmp_path):
    def answers(project, *lines, on=None):
        file = tmp_path / "fleet.csv"
        file.write_text("\n".join([HEADER, *(f"Acme,{line}" for line in lines)]) + "\n")
        return project.json("screen", file, *(["--on", on] if on else []))

    return answers


def authorised(answer):
    return {entry["source"]: entry["in_force_until"] for entry in answer["authorised"]}


def test_hits_say_which_side_is_in_force_and_both_come_first(waters):
    found = [(h["imo"], h["listing_in_force"], h["other_in_force"]) for h in waters.json("screen")]
    both = [(imo(number), True, True) for number in (2, 17, 18)]
    assert found == [*both, (imo(4), True, False), (imo(3), False, True)]


def test_a_hit_goes_by_imo_whatever_the_name_and_names_its_evidence(waters):
    hit = waters.json("screen")[0]
    sides = hit["listed_on"] + hit["also_on"]
    assert [(e["source"], e["name"], e["data_date"], e["file_name"], e["row"]) for e in sides] == [
        ("iuu", "GHOST", "2025-06-01", "iuu_2025-06-01.csv", 7),
        ("a", "CHARLIE", "2025-06-01", "a_2024-06-01.csv", 3),
        ("pledge", "CHARLIE", "2025-04-01", "pledge_2025-04-01.csv", 2),
    ]


def test_leads_are_apart_and_a_name_on_two_hulls_is_none(waters):
    leads = waters.json("screen", "--leads")
    assert [(lead["name"], lead["also_on"][0]["shared"]) for lead in leads] == [
        ("SPECTRE", {"call sign": "EA012"}),
        ("KILO", {"name": "KILO"}),
        ("PHANTOM", {"former name": "LIMA"}),
    ]
    hits, _, rest = waters.cli("screen").stdout.partition("Unconfirmed leads: 3 listed hulls")
    assert "5 hulls, 3 in force on both sides" in hits
    assert ("SPECTRE" in hits, "SPECTRE" in rest) == (False, True)


def test_hits_on_a_day_are_those_of_that_day(waters):
    def listed(day):
        return {h["imo"] for h in waters.json("screen", "--on", day) if h["listing_in_force"]}

    published_later = {imo(17), imo(18)}  # Their listings say that they began in January 2024.
    assert listed("2024-07-01") == {imo(3), imo(4), *published_later}
    assert listed("2024-11-01") == {imo(2), imo(4), *published_later}


def test_each_row_of_a_file_gets_a_plain_answer(waters, screen):
    expected = {
        f"Alfa,{imo(0)},,": ("found", "not listed"),
        f"Charlie,IMO {imo(2)},,": ("found", "listed"),
        f",{imo(3)}.0,,": ("found", "formerly listed"),
        f"Kilo,{imo(10)},,": ("found", "unconfirmed lead"),
        "F/V Charlie,,Spain,EA 002": ("found", "listed"),
        "Tango,,ES,EA019": ("found", "not listed"),
        f"Stranger,{imo(999)},,": ("not found", "not listed"),
        "Stranger,,Spain,EA999": ("not found", "unknown"),
        "Stranger,1234568,,": ("cannot be identified", "unknown"),
        "Golf,,Spain,EA006": ("cannot be identified", "unknown"),
        "Ghost,,,": ("cannot be identified", "unconfirmed lead"),
        ",,,": ("cannot be identified", "unknown"),
    }
    answers = screen(waters, *expected)
    assert [(answer["match"], answer["listed"]) for answer in answers] == list(expected.values())
    assert [answer["row"] for answer in answers] == list(range(2, len(expected) + 2))


def test_a_row_says_where_it_is_authorised_and_until_when(waters, screen):
    alfa, charlie, echo = screen(waters, *(f",{imo(number)},," for number in (0, 2, 4)))
    assert authorised(alfa) == {"a": "2026-12-31", "b": "2026-12-31", "c": None}
    assert (alfa["confirmation_count"], alfa["risk_score"]) == (3, 0)
    assert (list(authorised(charlie)), charlie["also_on"][0]["source"]) == (["a"], "pledge")
    assert (authorised(echo), echo["risk_score"]) == ({}, 0.8)


def test_doubts_about_a_row_are_stated(waters, screen):
    lines = ("Alfa,1234568,,", f"Other,{imo(0)},,", f"Alfa,{imo(999)},ESP,EA000", "Golf,,ESP,EA006")
    mistyped, misnamed, misnumbered, twofold = screen(waters, *lines)
    assert "check digit" in mistyped["problems"][0]
    assert {candidate["imo"] for candidate in mistyped["candidates"]} == {imo(0)}
    assert misnamed["problems"] == ["no list has this name for this IMO number"]
    assert imo(0) in misnumbered["problems"][0]
    assert f"IMO {imo(6)}, IMO {imo(66)}" in twofold["problems"][0]


@pytest.mark.parametrize(
    ("number", "day", "listed"),
    [
        (2, "2024-08-31", "on a later list"),
        (2, "2024-09-01", "listed"),
        (2, "2026-01-01", "formerly listed"),
        (3, "2024-08-31", "listed"),
        (3, "2024-09-01", "formerly listed"),
        (0, "2024-06-01", "not listed"),
        (0, "2024-05-31", "unknown"),
    ],
)
def test_a_listing_counts_on_the_days_that_any_version_states(waters, screen, number, day, listed):
    assert screen(waters, f",{imo(number)},,", on=day)[0]["listed"] == listed


@pytest.mark.parametrize(
    ("number", "day", "where"),
    [
        (4, "2024-12-31", ["a"]),
        (4, "2025-01-01", []),
        (14, "2025-05-31", ["a"]),
        (14, "2025-06-01", []),
        (15, "2024-09-30", []),
        (15, "2024-10-01", ["a"]),
        (0, "2024-01-14", []),
        (0, "2024-01-15", ["a", "b", "c"]),
    ],
)
def test_a_vessel_is_authorised_on_the_day_that_it_fished(waters, screen, number, day, where):
    assert list(authorised(screen(waters, f",{imo(number)},,", on=day)[0])) == where


def test_a_licence_does_not_count_while_its_vessel_was_off_the_list(project, screen):
    project.load(fleet(3), "2025-01-01")
    project.load(without(fleet(3), "ALFA"), "2025-02-01")
    project.load(edit(fleet(3), "BRAVO", To="2025-02-10"), "2025-03-01")
    answers = screen(project, *(f",{imo(number)},," for number in range(3)), on="2025-02-15")
    assert list(map(authorised, answers)) == [{}, {}, {"a": "2026-12-31"}]


def test_a_day_before_the_oldest_version_is_answered_with_a_warning(waters):
    assert "as old as 2020-01-01" in waters.cli("screen", "--on", "2020-01-01").stderr


def workbook(*rows):
    saved = io.BytesIO()
    with Workbook(saved) as book:
        book.add_worksheet("Read me").write(0, 0, "Our suppliers")
        sheet = book.add_worksheet("Fleet")
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    return saved.getvalue()


SAVED = {
    "semicolons": f"Navire;Numéro OMI\r\nÉtoile;{imo(2)}\r\n;\r\n".encode("cp1252"),
    "byte order mark": f"IMO,Name\n{imo(2)},Charlie\n".encode("utf-8-sig"),
    "unicode text": f"Ship\tIMO #\r\nCharlie\t{imo(2)}\r\n".encode("utf-16"),
    "a title": f"Suppliers 2025,,\n,,\nName,Vessel,IMO\nAcme,Charlie,{imo(2)}\n".encode(),
    "header words below": f"LR/IMO,Kind,Note\n{imo(2)},Vessel,Owner\n".encode(),
    "a totals row": f"Vessel,IMO\nCharlie,{imo(2)}\nVessel,IMO\nTotal,1\n".encode(),
    "one column": f"IMO\n{imo(2)}".encode(),
    "bare numbers": f"{imo(2)}\n".encode(),
    "excel": workbook(["Fleet list"], [], ["Vessel Name", "IMO Number"], ["Charlie", int(imo(2))]),
}


@pytest.mark.parametrize("saved", SAVED)
def test_a_file_is_read_as_people_save_it(waters_on_sqlite, tmp_path, saved):
    (tmp_path / "fleet").write_bytes(SAVED[saved])
    [answer] = waters_on_sqlite.json("screen", tmp_path / "fleet")
    assert (answer["imo"], answer["listed"]) == (imo(2), "listed")


def test_an_unknown_header_is_named_with_an_option(waters_on_sqlite, tmp_path):
    file = tmp_path / "fleet.csv"
    file.write_text(f"Hull,Buyer\n{imo(2)},Acme\n")
    assert "--column imo=HEADER" in waters_on_sqlite.cli("screen", file, exit_code=2).stderr
    assert (
        "'Hull'" in waters_on_sqlite.cli("screen", file, "--column", "imo=Hul", exit_code=2).stderr
    )
    assert waters_on_sqlite.json("screen", file, "--column", "imo=Hull")[0]["listed"] == "listed"


def test_a_listing_is_shown_whichever_page_its_row_is_on(waters_on_sqlite, tmp_path):
    file = tmp_path / "fleet.csv"
    file.write_text("\n".join(["IMO", imo(0), *map(imo, range(200, 260)), imo(2)]))
    printed = waters_on_sqlite.cli("screen", file).stdout
    for part in ("c, no end date", "Page 1 of 2", "GHOST", "62 rows: 60 not found, 2 found"):
        assert part in printed


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_the_answers_are_saved_with_their_evidence(waters, tmp_path, suffix):
    file, output = tmp_path / "fleet.csv", tmp_path / f"answers.{suffix}"
    file.write_text(f"IMO,Name\n{imo(2)},Charlie\n,Nobody\n")
    waters.cli("screen", file, "-o", output)
    listed, unknown = read_table(output.read_bytes()).to_dicts()
    assert listed["listed_on"].startswith("iuu: GHOST, in force until 2025-12-31 (2025-06-01, ")
    assert listed["listed_on"].endswith(" days old, iuu_2025-06-01.csv row 7)")
    assert (unknown["given_name"], unknown["match"]) == ("Nobody", "cannot be identified")


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_the_answers_keep_the_users_columns_and_say_what_was_checked(waters, tmp_path, suffix):
    file, output = tmp_path / "fleet.csv", tmp_path / f"answers.{suffix}"
    file.write_text(f"Order,IMO,listed,your_listed,row,=A1\n007,{imo(2)},no,a,b,=1+1\n")
    waters.cli("screen", file, "--on", "2025-07-01", "-o", output)
    [line] = (
        read_table(output.read_bytes(), sheet="answers" if suffix == "xlsx" else None)
        .drop("_row")
        .to_dicts()
    )
    defused = "'" * (suffix == "csv")
    assert list(line.items())[:8] == [
        *[("row", "2"), ("Order", "007"), ("IMO", imo(2)), ("your_your_listed", "no")],
        *[("your_listed", "a"), ("your_row", "b"), (f"{defused}=A1", f"{defused}=1+1")],
        ("listed", "listed"),
    ]
    assert line["checked_for"] == "2025-07-01" < line["checked_on"]
    assert line["checked_against"] == "iuu of 2025-06-01, 30 days old"


def test_a_file_without_rows_gives_a_sheet_without_rows(waters, tmp_path):
    (tmp_path / "fleet.csv").write_text("Order,IMO\n")
    waters.cli("screen", tmp_path / "fleet.csv", "-o", tmp_path / "answers.csv")
    [header] = (tmp_path / "answers.csv").read_text().splitlines()
    assert header.startswith("row,Order,IMO,listed,")


def test_a_workbook_without_hits_still_says_what_was_checked(lite):
    lite.cli("screen", "-o", "hits.xlsx")
    checked = read_table((lite.folder / "hits.xlsx").read_bytes(), sheet="checked")
    facts = dict(checked.select("about", "value").rows())
    assert facts["checked_against"] == "no IUU or sanctions list"
    assert facts["checked_caveats"].startswith("No BADDIE list")


def test_hits_are_saved_a_line_for_each_pair(waters, tmp_path):
    waters.cli("screen", "-o", tmp_path / "hits.csv")
    lines = list(csv.DictReader((tmp_path / "hits.csv").read_text().splitlines()))
    assert [(line["listed_name"], line["source"]) for line in lines[:2]] == [
        ("GHOST", "a"),
        ("GHOST", "pledge"),
    ]


def test_the_answers_never_overwrite_the_question(lite):
    file = lite.write(fleet(1))
    assert "overwrite" in lite.cli("screen", file, "-o", file, exit_code=2).stderr


def test_without_a_baddie_list_nothing_is_cleared(lite, screen):
    assert screen(lite, f",{imo(0)},,")[0]["listed"] == "unknown"
    assert "No BADDIE list" in lite.cli("screen").stderr


def test_a_row_that_says_too_little_is_told_what_would_identify_it(waters, screen):
    [answer] = screen(waters, "NOBODY KNOWS,,,")
    assert "IMO number, or name, flag and call sign" in answer["problems"][0]


def test_sentences_in_one_cell_follow_each_other_as_prose():
    lines = [{"caveats": ["It is old.", "It failed."], "reasons": ["renamed", "reflagged"]}]
    table = sheets.frame(lines, ["caveats", "reasons"])
    assert table.row(0) == ("It is old. It failed.", "renamed; reflagged")
