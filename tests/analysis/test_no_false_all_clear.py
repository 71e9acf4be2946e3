"""A supplier's row about a listed hull is never cleared, however it is disguised or mistyped."""

import csv
import io
import random

import pytest
import xlsxwriter

from support import Project, imo

HERRING, CLEAN, NARWHAL, UNKNOWN = imo(300_001), imo(300_002), imo(300_003), imo(999)

COLUMNS = {
    "registry_id": "Id",
    "name": "Name",
    "imo": "IMO",
    "flag": "Flag",
    "call_sign": "Call sign",
    "mmsi": "MMSI",
    "registration": "Registration",
    "owner": "Owner",
}
SOURCES = {
    "register": {"plugin": "table", "category": "RFMO", "columns": COLUMNS},
    "iuu": {
        "plugin": "table",
        "category": "BADDIE",
        "columns": COLUMNS,
        "extras": {"other_call_signs": "Other sign"},
    },
}
REGISTER = f"""{",".join(COLUMNS.values())}
70011,RED HERRING 7,{HERRING},CHN,BZZZ1,412000001,,Kipper Holdings Ltd
70012,CLEAN ONE,{CLEAN},CHN,BZZZ2,,,Honest Fish
70013,RED HERRING 8,{imo(13)},CHN,BZZZ3,,,
70014,AURORA,{imo(14)},NOR,LZZZ4,,,
70015,MARIA,{imo(15)},ESP,EZZZ5,,,
70016,MARIA,{imo(16)},ESP,EZZZ6,,,
70018,KESTREL,{imo(18)},PER,OZZZ8,,,
"""
IUU = f"""{",".join(COLUMNS.values())},Other sign
1,OLD SPRAT 08,{HERRING},CHN,,,,,
2,NARWHAL,{NARWHAL},RUS,UZZZ1,,,,UZZZ9
3,SEA LARK,,LKA,,,IMUL‐A‐0999‐ZZZ,,
4,AURORA,{imo(4)},PAN,,,,,
5,ЩУКА ХРАБРАЯ,,RUS,,,,,
6,顺昌9号,,CHN,,,,,
7,PRIMO VI,,BLZ,,,,,
8,KESTREL,,,,,,,
"""
HEADER = "Vessel,Flag,Call sign,IMO,MMSI,Registration no,Register ID,Owner"


def filled(project):
    project.configure(SOURCES)
    for source, text in (("register", REGISTER), ("iuu", IUU)):
        assert project.load(text, "2025-06-01", source=source)["status"] == "imported"
    return project


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def lists(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lists")
    if request.param == "sqlite":
        yield filled(Project(folder))
    else:
        with request.getfixturevalue("postgres_server").database() as url:
            yield filled(Project(folder, url))


def screen(project, *lines, header=HEADER):
    text = io.StringIO()
    width = header.count(",") + 1
    rows = ([*row, *[""] * width][:width] for row in csv.reader(lines))
    csv.writer(text).writerows([header.split(","), *rows])
    return project.json("screen", project.write(text.getvalue()))


def warned_of(answer):
    """The listing that the answer's verdict rests on."""
    assert answer["listed"] in ("listed", "unconfirmed lead"), answer
    return (answer["listed_on"] or answer["leads"])[0]["name"]


DISGUISES = {
    "a letter dropped": ("RED HERING 7,CHN,BZZZ1", "OLD SPRAT 08"),
    "a letter dropped, and no call sign": ("RED HERING 7,CHN", "OLD SPRAT 08"),
    "a borrowed IMO number": (f"RED HERRING 7,CHN,BZZZ1,{CLEAN}", "OLD SPRAT 08"),
    "a borrowed IMO number and a slip": (f"RED HERING 7,CHN,,{CLEAN}", "OLD SPRAT 08"),
    "a borrowed IMO number and a new flag": (f"NARWHAL,TGO,,{CLEAN}", "NARWHAL"),
    "an IMO number that no list has": (f"RED HERRING 7,CHN,,{UNKNOWN}", "OLD SPRAT 08"),
    "the register's name": ("RED HERRING 7,CHN", "OLD SPRAT 08"),
    "another flag": ("RED HERRING 7,PAN", "OLD SPRAT 08"),
    "flag and call sign alone": (",CHN,BZZZ1", "OLD SPRAT 08"),
    "a clean name and number, and its call sign": (f"CLEAN ONE,CHN,BZZZ1,{CLEAN}", "OLD SPRAT 08"),
    "no zero padding": ("OLD SPRAT 8,CHN,BZZZ9", "OLD SPRAT 08"),
    "a former name in the cell": ("NEW NAME (ex OLD SPRAT 08)", "OLD SPRAT 08"),
    "a clean name first in the cell": (f"CLEAN ONE / OLD SPRAT 08,CHN,,{CLEAN}", "OLD SPRAT 08"),
    "a word more": ("OLD GREY SPRAT 8,CHN", "OLD SPRAT 08"),
    "look-alike letters": ("0LD SРRАТ O8,CHN", "OLD SPRAT 08"),
    "another transliteration": ("SCHUKA HRABRAJA,RUS", "ЩУКА ХРАБРАЯ"),
    "Latin letters for Chinese": ("SHUN CHANG 9,CHN", "顺昌9号"),
    "a slip in a numeral": ("PRIMO VL,BLZ", "PRIMO VI"),
    "a call sign from an extra": ("NEW NAME,RUS,UZZZ9", "NARWHAL"),
    "two call signs in the cell": ("NEW NAME,TGO,5VZZ / UZZZ1", "NARWHAL"),
    "its MMSI": (f"NEW NAME,TGO,,{UNKNOWN},412000001", "OLD SPRAT 08"),
    "its registration, respelt": ("NEW NAME,,,,,IMULA0999ZZZ", "SEA LARK"),
    "its number in a register": (f"NEW NAME,,,{UNKNOWN},,,70011", "OLD SPRAT 08"),
    "its owner": (f"CLEAN ONE,CHN,,{CLEAN},,,,KIPPER HOLDINGS LIMITED", "OLD SPRAT 08"),
    "its IMO number beside another": (f",,,{CLEAN} / {NARWHAL}", "NARWHAL"),
    "a wrapped IMO number": (f',,,"=""{NARWHAL}"""', "NARWHAL"),
    "padded values": (f"  ,  ,  , {NARWHAL}\u00a0", "NARWHAL"),
}


@pytest.mark.parametrize("disguise", DISGUISES)
def test_any_one_identifier_leads_to_the_listed_hull(lists, disguise):
    row, listing = DISGUISES[disguise]
    assert warned_of(*screen(lists, row)) == listing


def test_no_slip_of_one_letter_hides_a_listed_name(lists):
    chance, rows = random.Random(1), []
    for name, flag in (("RED HERRING 7", "CHN"), ("NARWHAL", "RUS"), ("PRIMO VI", "BLZ")):
        for at in (at for at, letter in enumerate(name) if letter.isalpha()):
            typed = ("", chance.choice("ABCDEFGHIJKLMNOPQRSTUVWXYZ"), name[at] * 2)
            rows += [f"{name[:at]}{letter}{name[at + 1 :]},{flag}" for letter in typed]
    assert set(map(warned_of, screen(lists, *rows))) == {"OLD SPRAT 08", "NARWHAL", "PRIMO VI"}


def test_a_name_and_flag_that_one_hull_has_make_it_likely(lists):
    clean, listed = screen(lists, "CLEAN ONE,CHN", "RED HERRING 7,CHN")
    assert (clean["match"], clean["imo"], clean["listed"]) == ("likely", CLEAN, "not listed")
    assert [vessel["source"] for vessel in clean["authorised"]] == ["register"]
    assert (listed["match"], listed["imo"], listed["listed"]) == ("likely", HERRING, "listed")


def test_a_borrowed_imo_number_does_not_bring_its_authorisation(lists):
    [answer] = screen(lists, f"RED HERRING 7,CHN,BZZZ1,{CLEAN}")
    assert (answer["listed"], answer["authorised"]) == ("unconfirmed lead", [])
    assert f"its other facts are those of IMO {HERRING}" in answer["problems"]
    assert answer["leads"][0]["reasons"] == [
        "same call sign BZZZ1 (in register)",
        "same name RED HERRING 7 (in register)",
        "same flag CHN",
        "another IMO number",
    ]


def test_a_number_under_another_name_and_flag_does_not_bring_its_authorisation(lists):
    sold, renamed = screen(lists, f"NEW NAME,TGO,,{CLEAN}", f"NEW NAME,CHN,,{CLEAN}")
    assert (sold["authorised"], sold["also_on"][0]["source"]) == ([], "register")
    assert renamed["authorised"]


@pytest.mark.parametrize(
    "row",
    [
        "RED HERRING 8,CHN",
        f"RED HERRING 9,CHN,,{UNKNOWN}",
        "AURORA,NOR",
        f"AURORA,,,{imo(14)}",
        f"AURORA,GRC,,{UNKNOWN}",
    ],
)
def test_a_sister_or_a_namesake_that_other_facts_rule_out_is_no_lead(lists, row):
    assert screen(lists, row)[0]["listed"] == "not listed"


@pytest.mark.parametrize(
    "row",
    [
        "NEW NAME,TGO,5VZZ",
        "NEW NAME,TGO,5VZZ,40000l0",
        "CLEAN ONE,CHN,BZZZ2,4.00001E+06",
        f"CLEAN ONE,CHN,B?,{CLEAN}",
        f"\ufffd\ufffd\ufffd\ufffd,CHN,,{CLEAN}",
        "CLEAN OEN,CHN",
        "CLEAN ONE,CHN,BZZZ9",
        "CLEAN ONE",
        "MARIA,ESP",
    ],
)
def test_a_row_that_is_not_identified_or_not_read_whole_is_unknown(lists, row):
    [answer] = screen(lists, row)
    assert (answer["listed"], bool(answer["problems"])) == ("unknown", True)


def test_a_row_that_is_not_identified_names_the_hulls_that_it_may_be(lists):
    misspelt, twofold = screen(lists, "CLEAN OEN,CHN", "MARIA,ESP")
    assert [hull["imo"] for hull in misspelt["candidates"]] == [CLEAN]
    assert [hull["imo"] for hull in twofold["candidates"]] == [imo(15), imo(16)]


@pytest.mark.parametrize("header", ["LR/IMO", "IMO/Lloyd's No", "IMONUMBER", "I.M.O.", "Nº OMI"])
def test_an_imo_column_is_known_by_any_usual_header(lists, header):
    [answer] = screen(lists, f"NEW NAME,TGO,5VZZ,{HERRING}", header=f"Ship,Flag,IRCS,{header}")
    assert (answer["match"], answer["listed"]) == ("found", "listed")


def test_a_column_left_unread_is_named_and_its_imo_numbers_are_still_leads(lists):
    file = lists.write(f"Vessel,Flag,Hull,Country\nCLEAN ONE,CHN,{NARWHAL},Chile\n")
    [answer] = lists.json("screen", file)
    assert warned_of(answer) == "NARWHAL"
    assert "Columns not read: 'Hull', 'Country'" in answer["caveats"][-1]
    assert "Columns not read: 'Hull', 'Country'" in lists.cli("screen", file).stderr


@pytest.mark.parametrize(
    ("header", "cell"), [("Previous names", "X RAY; NARWHAL"), ("Previous call sign", "UZZZ1")]
)
def test_what_a_row_was_once_known_by_is_checked_too(lists, header, cell):
    [answer] = screen(lists, f"{UNKNOWN},5VZZ,{cell}", header=f"IMO,Call sign,{header}")
    assert warned_of(answer) == "NARWHAL"


@pytest.mark.parametrize(("name", "encoding"), [("顺昌9号", "gbk"), ("ЩУКА ХРАБРАЯ", "cp1251")])
def test_a_file_in_another_encoding_is_refused_until_that_is_named(lists, name, encoding):
    file = lists.write(f"Vessel,IMO\nCLEAN ONE,{CLEAN}\n{name},{UNKNOWN}\n".encode(encoding))
    assert "--encoding" in lists.cli("screen", file, exit_code=1).stderr
    assert warned_of(lists.json("screen", file, "--encoding", encoding)[1]) == name


def test_a_second_sheet_of_vessels_is_not_passed_over_for_its_few_columns(lists):
    path = lists.folder / "fleet.xlsx"
    sheets = {
        "fleet": [["Vessel", "IMO", "Flag"], ["CLEAN ONE", CLEAN, "CHN"]],
        "carriers": [["Vessel"], ["NARWHAL"]],
        "choices": [["Flag"], ["CHN"]],
    }
    with xlsxwriter.Workbook(path) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for place, row in enumerate(rows):
                sheet.write_row(place, 0, row)
    assert "'fleet' and 'carriers' could" in lists.cli("screen", path, exit_code=1).stderr
    assert warned_of(*lists.json("screen", path, "--sheet", "carriers")) == "NARWHAL"


def test_every_answer_says_that_a_list_of_listings_is_failing_until_a_good_file_comes(lite):
    filled(lite).configure(SOURCES | {"sanctions": SOURCES["iuu"]})
    for source in ("register", "sanctions"):
        assert lite.load("Not found", "2025-07-01", source=source)["status"] == "refused"
    [caveat] = screen(lite, "CLEAN ONE,CHN")[0]["caveats"]
    assert caveat.startswith("The last run of sanctions failed")
    lite.load(IUU, "2025-07-01", source="sanctions")
    assert screen(lite, "CLEAN ONE,CHN")[0]["caveats"] == []


def test_a_listed_vessel_that_has_nothing_but_a_name_is_a_lead(lite):
    filled(lite).load(f"{IUU},GHOST RUNNER 12,,,,,,,\n", "2025-07-01", source="iuu")
    assert warned_of(*screen(lite, f"GHOST RUNNER 12,TGO,,{UNKNOWN}")) == "GHOST RUNNER 12"


def test_a_ruling_ends_a_lead_between_two_hulls(project):
    filled(project)
    [lead] = project.json("screen", "--leads")
    assert (lead["name"], lead["also_on"][0]["imo"]) == ("KESTREL", imo(18))
    assert warned_of(*screen(project, f"KESTREL,PER,,{imo(18)}")) == "KESTREL"

    sides = (lead[side][0]["vessel_id"] for side in ("listed_on", "also_on"))
    project.cli("unlink", *sides, "--reason", "Inspected")
    assert project.json("screen", "--leads") == []
    assert screen(project, f"KESTREL,PER,,{imo(18)}")[0]["listed"] == "not listed"
    assert warned_of(*screen(project, "KESTREL,TGO")) == "KESTREL"


def test_a_flag_that_a_listed_hull_has_since_lost_rules_out_no_namesake(lite):
    filled(lite)
    lite.load(IUU.replace(",PAN,", ",,"), "2025-07-01", source="iuu")
    assert warned_of(*screen(lite, f"AURORA,GRC,,{UNKNOWN}")) == "AURORA"


def test_a_row_is_answered_for_the_hull_that_a_ruling_gave_its_imo_number(lite):
    [vessel] = screen(filled(lite), f",,,{imo(14)}")[0]["authorised"]
    lite.cli("link", vessel["vessel_id"], imo(4), "--reason", "The register has the wrong number")
    assert [a["listed"] for a in screen(lite, f",,,{imo(14)}", f",,,{imo(4)}")] == ["listed"] * 2


def test_leads_are_capped_with_the_likeliest_first(lite):
    lite.configure(SOURCES)
    namesakes = "".join(f"{n},MARIA,,,,,,,\n" for n in range(1, 9))
    lite.load(f"{IUU.splitlines()[0]}\n{namesakes}9,MARIA,,PRT,,,,,\n", "2025-06-01", source="iuu")
    [answer] = screen(lite, "MARIA,PRT")
    assert [lead["flag"] for lead in answer["leads"]] == ["PRT", None, None, None, None]


@pytest.mark.parametrize(
    ("query", "hull", "way"),
    [
        ("UZZZ9", NARWHAL, "call sign"),
        ("old sprat 8", HERRING, "name"),
        ("70012", CLEAN, "register's number"),
        ("clean oen", CLEAN, "similar name"),
        ("marwhal", NARWHAL, "similar name"),
        ("lean on", CLEAN, "part of name"),
    ],
)
def test_search_matches_as_screening_does(lists, query, hull, way):
    [found] = lists.json("vessel", query)["candidates"]
    assert (found["hull_id"], found["matched_on"][0]) == (hull, way)


def test_the_worst_rows_are_printed_first_and_named_last(lists):
    file = lists.write(f"Vessel,IMO\nCLEAN ONE,{CLEAN}\nNARWHAL,\nNEW NAME,{HERRING}\n")
    printed = lists.cli("screen", file).stdout
    assert printed.index("NEW NAME") < printed.index("NARWHAL") < printed.index("CLEAN ONE")
    assert "  LISTED: 1 (row 4)\n  UNCONFIRMED LEAD: 1 (row 3)\n  not listed: 1\n" in printed
