"""What is read from each kind of file, and what is refused."""

import io
import json
import zipfile
from datetime import date, datetime
from decimal import Decimal
from itertools import zip_longest
from typing import Any
from unittest.mock import patch

import polars as pl
import pytest
import xlsxwriter  # type: ignore[import-untyped]
from hypothesis import given, settings
from hypothesis import strategies as st

from ebisu_core.errors import PluginError, Refused
from ebisu_core.intake.tables import delimited, read_sheets, read_table, to_cells
from ebisu_core.text import ROW

HEADERS = ["Name", "IMO", "Flag"]
VESSELS = [("ALFA", "9074729", "ESP"), ("SØRKAPP", None, "NOR")]
GRID: list[list[Any]] = [HEADERS, ["ALFA", 9074729, "ESP"], ["SØRKAPP", None, "NOR"]]
CSV = "Name,IMO,Flag\nALFA,9074729,ESP\nSØRKAPP,,NOR\n"
OBJECTS = [dict(zip(HEADERS, row, strict=True)) for row in GRID[1:]]


def xlsx(hidden: str = "", **sheets: list[Any]) -> bytes:
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "dd/mm/yyyy"}) as book:
        book.set_properties({"created": datetime.fromisoformat("2025-01-01")})
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
            if name == hidden:
                sheet.hide()
    return file.getvalue()


def zipped(files: dict[str, bytes | str], method: int = zipfile.ZIP_DEFLATED) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, method)
    return file.getvalue()


def ods(rows: list[Any]) -> bytes:
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    cells = ("".join(cell.format(value or "") for value in row) for row in rows)
    table = "".join(f"<table:table-row>{row}</table:table-row>" for row in cells)
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f'<office:body><table:table table:name="List">{table}</table:table>'
            "</office:body>",
        }
    )


def read(data: bytes | str, **options: Any) -> pl.DataFrame:
    return read_table(data.encode() if isinstance(data, str) else data, **options)


SAME_TABLE: dict[str, bytes | str] = {
    "commas": CSV,
    "semicolons": CSV.replace(",", ";"),
    "pipes": CSV.replace(",", "|"),
    "tabs in cp1252": CSV.replace(",", "\t").encode("cp1252"),
    "utf-8 mark": CSV.encode("utf-8-sig"),
    "utf-16": CSV.encode("utf-16"),
    "crlf": CSV.replace("\n", "\r\n"),
    "cr": CSV.replace("\n", "\r"),
    "mixed line ends": CSV.replace("\n", "\r\n", 1),
    "doubled cr": CSV.replace("\n", "\r\r\n"),
    "no last line end": CSV.rstrip(),
    "ctrl-z": CSV + "\x1a",
    "sep line": "sep=;\n" + CSV.replace(",", ";"),
    "space after separator": CSV.replace(",", ", ").replace("ESP", '"ESP"'),
    "trailing separator": CSV.replace("\n", ",\n"),
    "trailing separator in the header only": CSV.replace("\n", ",\n", 1),
    "trailing separator in the rows only": CSV.replace("P\n", "P,\n").replace("R\n", "R,,\n"),
    "blank rows": CSV.replace("\n", "\n\n   \n,,\n , ,\n"),
    "title": "Vessels, by name\n\n" + CSV,
    "metadata": "# Exported: 2025-01-01\n# By: a; b; c; d\n" + CSV,
    "group row": "Identity,,State\n" + CSV,
    "footnotes": CSV + "\n* Provisional\nSource: a harbour, 2025\n",
    "padded footnote": CSV + "Note: provisional,,\n",
    "code fence": f"```csv\n{CSV}```",
    "json": json.dumps(OBJECTS),
    "wrapped json": json.dumps({"errors": [], "result": {"total": 2, "data": OBJECTS}}),
    "json lines": "\n".join(map(json.dumps, OBJECTS)),
    "json in utf-16": json.dumps(OBJECTS).encode("utf-16"),
    "xlsx": xlsx(List=GRID),
    "xlsx with notes": xlsx(Notes=[["Read me"]], Empty=[], List=[["Title"], [], *GRID]),
    "xlsx with a hidden blank form": xlsx(List=GRID, Form=GRID[:1], hidden="Form"),
    "xlsx with a margin": xlsx(List=[[None, *row] for row in GRID]),
    "ods": ods(GRID),
    "zip": zipped({"a/": "", "a/b.csv": CSV, "__MACOSX/a/._b.csv": "x", "README.txt": "x"}),
    "zipped xlsx": zipped({"list.xlsx": xlsx(List=GRID)}),
}


@pytest.mark.parametrize("expected", [(), ("NAME", "IMO #", "Port"), ("Port",)])
@pytest.mark.parametrize("form", SAME_TABLE)
def test_every_ordinary_form_gives_the_same_table(form: str, expected: tuple[str, ...]) -> None:
    frame = read(SAME_TABLE[form], expected=expected)
    assert frame.schema == {ROW: pl.Int64, **dict.fromkeys(HEADERS, pl.String)}
    assert frame.drop(ROW).rows() == VESSELS
    assert to_cells(frame).equals(frame)


REFUSED: list[tuple[bytes | str, str]] = [
    (b"", "the file is empty"),
    (b"\xef\xbb\xbf \r\n\x1a", "the file is empty"),
    ("\n<!DOCTYPE html><title>404 Not Found</title>", "HTML page.*404 Not Found"),
    ('<?xml version="1.0"?><a/>', "XML page with no records"),
    ("<table border=1><tr>", "HTML page"),
    (b"%PDF-1.4\n", "is a PDF"),
    (bytes(range(128)), "binary"),
    (bytes(range(256)), "binary"),
    (CSV.encode("utf-16-le"), "set `encoding`"),
    (CSV + "BRAVO,91", "line 4 has 2 cells where the header has 3; is the file cut off"),
    (CSV + "BRA", "line 4 has 1 cell where"),
    (CSV + "\nBRA\n", "line 5 has 1 cell where"),
    (CSV + "#1 BRAVO,9", "line 4 has 2 cells"),
    (CSV + "* BRAVO,9\nCHARLIE,1,ESP\n", "line 4 has 2 cells"),
    (CSV + '"A\nB",1,ESP\nBRAVO,ESP\nC,1,ESP\n', "line 6 has 2 cells"),
    (CSV + "BRAVO, II,1,ESP\n", "line 4 has 4 cells where the header has 3"),
    (CSV + 'BRAVO,1,"ES', "line 4 opens a quote that is never closed"),
    (CSV + '"BRAVO,1,ESP\n"CHARLIE",2,ESP\n', "line 4 opens a quote that is never closed"),
    ('Name,"IMO\nALFA,1\n', "line 1 opens a quote"),
    ('[{"a": 1},\n{"a": ', "JSON is damaged or cut off at line 2"),
    ('{"a": 1}\n{"a": 2}\n{"a', "JSON is damaged or cut off at line 3"),
    ('[{"a": 1}, 2]', "item 2 of the JSON is not an object"),
    (zipped({"a.csv": CSV})[:-30], "damaged or cut off"),
    (zipped({"a.csv": CSV, "b.csv": CSV}), "holds 2 files .'a.csv', 'b.csv'"),
    (zipped({}), "holds no table"),
    (zipped({"a.zip": zipped({"a.csv": CSV})}), "another zip"),
    (zipped({"a.csv": CSV}, zipfile.ZIP_BZIP2), "compression method"),
    (zipped({"[Content_Types].xml": "", "word/document.xml": ""}), "not a workbook"),
    (zipped({"xl/workbook.xml": "<"}), "workbook is damaged"),
    (b"\xd0\xcf\x11\xe0" + bytes(600), "workbook is damaged"),
    (xlsx(List=[]), "workbook is empty"),
]


@pytest.mark.parametrize(("data", "cause"), REFUSED, ids=[cause for _, cause in REFUSED])
def test_a_refusal_names_its_cause(data: bytes | str, cause: str) -> None:
    with pytest.raises(Refused, match=cause) as refusal:
        read(data)
    assert str(refusal.value)[0].islower()


def test_rows_are_numbered_as_a_spreadsheet_shows_them() -> None:
    assert read('sep=,\nTitle\n\na,b\n"x\ny",1\n\nz,2\n')[ROW].to_list() == [4, 6]
    rows = [[], [None, "Title"], [None, "a", "b"], [None, "x", 1], [], [None, "z", 2]]
    assert read(xlsx(List=rows)).rows() == [(4, "x", "1"), (6, "z", "2")]
    assert read('[{"a": 1}, {}, null, {"a": 2}]').rows() == [(1, "1"), (4, "2")]


def test_cells_stay_as_published_but_for_nul_and_line_ends() -> None:
    frame = read('a,b,c\n x ,12" mesh,"say ""hi"""\n"1\r\n2\r3",N\0A,\0\n"",007,null\n')
    assert frame.drop(ROW).rows() == [
        (" x ", '12" mesh', 'say "hi"'),
        ("1\n2\n3", "NA", None),
        (None, "007", "null"),
    ]


def test_every_column_gets_a_name_of_its_own() -> None:
    frame = read(f" Reason ,Reason,,,{ROW},Reason,Reason (3)\n1,2,,4,5,6,7\n")
    names = [ROW, "Reason", "Reason (2)", "column 4", f"{ROW} (2)", "Reason (4)", "Reason (3)"]
    assert frame.columns == names
    assert frame.row(0) == (2, "1", "2", "4", "5", "6", "7")
    assert read(json.dumps([{ROW: 9}])).to_dicts() == [{ROW: 1, f"{ROW} (2)": "9"}]


def test_a_header_is_never_taken_for_a_pattern() -> None:
    frame = to_cells(read('*,^a.*$,ab\n"","x\r",1\n,,\n2,"",3\n'))
    assert frame.columns == [ROW, "*", "^a.*$", "ab"]
    assert frame.rows() == [(2, None, "x\n", "1"), (4, "2", None, "3")]


@pytest.mark.parametrize("data", ["Name,IMO,Flag", "Name,IMO,Flag\n\n", xlsx(List=[HEADERS])])
def test_a_header_alone_gives_no_rows(data: bytes | str) -> None:
    assert read(data).columns == [ROW, *HEADERS]
    assert read(data).is_empty()


@pytest.mark.parametrize("data", ["[]", "{}", "[{}]", '{"total": 0, "vessels": []}'])
def test_json_with_no_values_gives_no_rows(data: str) -> None:
    assert read(data).is_empty()


def test_expected_headers_beat_a_row_that_only_looks_like_a_header() -> None:
    assert read("Harbour,List,2025\n" + CSV, expected=["imo"]).drop(ROW).rows() == VESSELS
    assert read("Harbour,List,2025\n" + CSV, expected="IMO".__eq__).height == 2
    assert read("Name\nA;B\nC;D\n", expected=["name"])["Name"].to_list() == ["A;B", "C;D"]


def test_decimal_commas_do_not_make_the_comma_the_separator() -> None:
    assert read("Name;LOA;GT\nA;1,5;2,5\nB;3,5;4,5\n").row(0) == (2, "A", "1,5", "2,5")


def test_given_names_make_the_first_row_data() -> None:
    frame = read('36,"A; B",-0- \r\n37,"C",-0- \r\n\x1a', header=["id", "name", "type"])
    assert frame.columns == [ROW, "id", "name", "type"]
    assert frame.rows() == [(1, "36", "A; B", "-0- "), (2, "37", "C", "-0- ")]


@pytest.mark.parametrize("encoding", ["cp1251", "UTF-8-sig", "utf-16-le", "shift_jis", "koi8-r"])
def test_a_stated_encoding_is_obeyed(encoding: str) -> None:
    assert read("Name\nВОЛГА\n".encode(encoding), encoding=encoding).row(0) == (2, "ВОЛГА")


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("顺昌3号", "gbk"),
        ("鲁荣远渔101", "gbk"),
        ("SHUN CHANG 3 (顺昌3号)", "gbk"),
        ("新浙华", "gbk"),
        ("金春12號", "big5"),
        ("第八福丸", "shift_jis"),
        ("오양 77", "euc_kr"),
        ("ВОЛГА", "cp1251"),
        ("Мир 2", "cp1251"),
        ("Волга", "koi8-r"),
        ("ΑΓΙΟΣ ΝΙΚΟΛΑΟΣ", "cp1253"),
        ("البحر", "cp1256"),
    ],
)
def test_one_name_in_another_script_is_refused_until_its_encoding_is_set(
    name: str, encoding: str
) -> None:
    data = f"Name,IMO\nALFA,1\n{name},2\nBRAVO,3\n".encode(encoding)
    with pytest.raises(Refused, match="set `encoding`"):
        read(data)
    assert read(data, encoding=encoding)["Name"][1] == name


@pytest.mark.parametrize(
    "name", ["SÆÞÓR", "CONCEIÇÃO", "Nº 3 «ÎLE»", "JÄÄ", "Å", "12 m³", "L’ÉTÉ – Ö", "“ÉÉ”", "???"]
)
def test_western_text_is_not_taken_for_another_script(name: str) -> None:
    assert read(f"Name,IMO\n{name},1\n".encode("cp1252"))["Name"][0] == name


def test_a_stray_byte_does_not_make_utf8_text_pass_for_another_script() -> None:
    assert read("Name\nPEÑA\nMUÑOZ\n".encode() + b"S\xd8R\n").height == 3


def test_a_wrong_or_unknown_encoding_is_refused() -> None:
    with pytest.raises(Refused, match="is not in utf-8"):
        read(CSV.encode("cp1252"), encoding="utf-8")
    with pytest.raises(Refused, match="'utf-9' is not known"):
        read(CSV, encoding="utf-9")


@settings(derandomize=True, deadline=None, database=None, max_examples=100)
@given(st.text(st.characters(codec="utf-8", min_codepoint=0x80), min_size=1))
def test_valid_utf8_is_read_as_utf8_however_odd(text: str) -> None:
    assert read(f"É{text},b\nMENDUIÃ‘A,{text}\n").row(0) == (2, "MENDUIÃ‘A", text)


def test_excel_values_are_spelt_plainly() -> None:
    noon = datetime.fromisoformat("2025-01-31T12:30:00")
    frame = read(
        xlsx(List=[list("abcdef"), [9074729.0, 12.48, date(2025, 1, 31), noon, True, "07"]])
    )
    assert frame.row(0) == (2, "9074729", "12.48", "2025-01-31", noon.isoformat(), "True", "07")


def test_two_sheets_that_could_be_the_list_need_a_choice() -> None:
    book = xlsx(Active=GRID, Inactive=GRID[:2])
    with pytest.raises(Refused, match="'Active' and 'Inactive' could each be the list; set `sheet"):
        read(book, expected=HEADERS)
    assert read(book, expected=HEADERS, sheet="inactive").height == 1
    with pytest.raises(Refused, match="Did you mean 'Active'"):
        read(book, sheet="Activ")


def test_every_sheet_can_be_listed() -> None:
    sheets = read_sheets(xlsx(Empty=[], List=[["Title"], *GRID]))
    found = [(sheet.name, sheet.header_row, sheet.frame.height) for sheet in sheets]
    assert found == [("Empty", None, 0), ("List", 2, 2)]


def test_json_values_keep_their_spelling() -> None:
    frame = read(
        '[{"a": 1.50, "b": {"c": [1e3, "Ø", null]}, "d": true}, {"e": "\\ud800", "a": ""}]'
    )
    assert frame.rows() == [
        (1, "1.50", '{"c": [1e3, "Ø", null]}', "true", None),
        (2, None, None, None, "\ufffd"),
    ]


def test_one_json_line_is_a_row_even_with_an_array_of_its_own() -> None:
    line = '{"Name": "ALFA", "IMO": 1, "licences": [{"id": 1}, {"id": 2}]}'
    assert read(line, expected=HEADERS).rows() == [(1, "ALFA", "1", '[{"id": 1}, {"id": 2}]')]


def test_dicts_with_differing_keys_become_numbered_text() -> None:
    late: dict[str, Any] = {
        "b": date(2025, 1, 31),
        "c": Decimal("1.50"),
        "d": ["x"],
        "a": "x\0\r\ny",
    }
    early: list[dict[str, Any]] = [{"a": 1.0}] * 25_000 + [{"a": ""}]
    frame = to_cells(iter([*early, late]))
    assert frame.columns == [ROW, "a", "b", "c", "d"]
    assert frame.row(0) == (1, "1", None, None, None)
    assert frame.row(-1) == (25_002, "x\ny", "2025-01-31", "1.50", '["x"]')
    assert frame.height == 25_001


def test_a_frame_and_its_dicts_give_the_same_cells() -> None:
    frame = pl.DataFrame(
        {"a": [1.0, float("nan")], "b": [True, None], "c": [date(2025, 1, 31), None], ROW: [7, 9]}
    ).with_columns(d=pl.Series(["", "x"]), e=pl.lit(3))
    rows = [(7, "1", "True", "2025-01-31", None, "3"), (9, None, None, None, "x", "3")]
    assert to_cells(frame).rows() == to_cells(frame.to_dicts()).rows() == rows


def test_empty_dicts_are_counted_in_row_numbers() -> None:
    rows: list[dict[str, int]] = [{}] * 10_000
    assert to_cells([*rows, {"a": 1}]).rows() == [(10_001, "1")]


def test_no_rows_give_an_empty_frame() -> None:
    assert to_cells([]).schema == {ROW: pl.Int64}
    assert to_cells([]).is_empty()


def test_rows_that_are_not_dicts_are_the_plugins_fault() -> None:
    with pytest.raises(PluginError, match="must be a dict, not list"):
        to_cells([["ALFA"]])  # type: ignore[list-item]


def outcome(data: bytes) -> object:
    try:
        frame = read_table(data, expected="abc")
    except Refused as refusal:
        return str(refusal)
    return frame.schema, frame.rows()


ANY_TEXT = st.text('x ,"\n\r\0\x1aé#\ufeff', max_size=4)
CELL = st.one_of(
    st.text("x é#\ufeff\x1a", max_size=3),
    st.text('x ,"\n', max_size=4).map(lambda text: '"' + text.replace('"', '""') + '"'),
)
WHOLE_ROW = st.lists(CELL, min_size=3, max_size=3).map(",".join)
ODD_ROW = st.lists(CELL | ANY_TEXT, max_size=5).map(",".join)
LINE_END = st.sampled_from(["\n", "\n", "\n", "\r\n", "\r\n", ",\n", "\r", ""])


@settings(derandomize=True, deadline=None, database=None, max_examples=400)
@given(
    st.lists(st.tuples(WHOLE_ROW, LINE_END), max_size=5)
    | st.lists(st.tuples(WHOLE_ROW | ODD_ROW, LINE_END), max_size=5),
    st.sampled_from([1, 12, 1000]),
)
def test_the_fast_reader_agrees_with_the_csv_module(rows: list[tuple[str, str]], size: int) -> None:
    data = ("a,b,c\n" + "".join(row + end for row, end in rows)).encode()
    with patch.object(delimited, "_read_regular", return_value=None):
        slow = outcome(data)
    with patch.object(delimited, "BLOCK_BYTES", size):
        assert outcome(data) == slow


def test_a_regular_file_never_needs_the_slow_reader() -> None:
    with (
        patch.object(delimited, "_read_any", side_effect=AssertionError),
        patch.object(delimited, "BLOCK_BYTES", 100),
    ):
        frame = read("a,b\r\n" + '"x,\n""y""",é\r\n' * 100)
    assert frame.rows() == [(number, 'x,\n"y"', "é") for number in range(2, 102)]


EDITS = st.lists(
    st.tuples(
        st.integers(0, 10_000),
        st.sampled_from([0, 1, 1, 4, 10_000]),
        st.binary(max_size=4) | st.sampled_from([b'"', b",", b"\n", b"[", b"{", b"\xff\xff", b"9"]),
    ),
    min_size=1,
    max_size=3,
)


def mutate(data: bytes, edits: list[tuple[int, int, bytes]]) -> bytes:
    for place, length, new in edits:
        at = place % (len(data) + 1)
        data = data[:at] + new + data[at + length :]
    return data


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(
    st.sampled_from(["commas", "utf-16", "footnotes", "wrapped json", "json lines", "zip", "xlsx"]),
    EDITS,
)
def test_damaged_bytes_give_a_frame_or_a_refusal(form: str, edits: list[Any]) -> None:
    data = SAME_TABLE[form]
    outcome(mutate(data.encode() if isinstance(data, str) else data, edits))


@settings(derandomize=True, deadline=None, database=None, max_examples=25)
@given(st.sampled_from(["xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"]), EDITS)
def test_a_damaged_sheet_gives_a_frame_or_a_refusal(part: str, edits: list[Any]) -> None:
    book = zipfile.ZipFile(io.BytesIO(xlsx(List=GRID)))
    parts: dict[str, bytes | str] = {name: book.read(name) for name in book.namelist()}
    outcome(zipped(parts | {part: mutate(book.read(part), edits)}))


@pytest.mark.parametrize("gap", [[], [None]])
@pytest.mark.parametrize("lower_by", [0, 1, 80, -1, -5])
@pytest.mark.parametrize("title", [[], [["Struck off"]]])
def test_a_second_table_beside_the_first_is_refused(gap, lower_by, title):
    first = [[None] * len(HEADERS)] * (len(title) - lower_by) + GRID
    second = [[]] * lower_by + [*title, HEADERS, ["BRAVO", 4001375, "PRT"]]
    both = zip_longest(first, second, fillvalue=[None] * len(HEADERS))
    rows = [[*left, *gap, *right] for left, right in both]
    with pytest.raises(Refused, match="'Name', 'IMO', 'Flag' come again in other columns"):
        read_table(xlsx(Vessels=rows), expected=HEADERS)


def test_a_smaller_table_whose_header_is_higher_is_refused_too():
    headers = [*HEADERS, "Port"]
    rows = [[None] * 5 + HEADERS, [*headers, None, "BRAVO", 4001375, "PRT"], [*GRID[1], "Vigo"]]
    with pytest.raises(Refused, match="a second table seems to stand beside the first"):
        read_table(xlsx(Vessels=rows), expected=headers)


def test_remarks_without_a_header_and_a_title_that_names_columns_are_no_second_table():
    rows = [["Sorted by", "Flag", None, "Name"], HEADERS, [*GRID[1], "IMO", "to be checked"]]
    assert len(read_table(xlsx(Vessels=rows), expected=HEADERS)) == 1


@pytest.mark.parametrize(
    ("repeated", "expected"),
    [(["Name", "Flag"], HEADERS), (HEADERS, [*HEADERS, *(f"{h} (2)" for h in HEADERS)])],
)
def test_headers_may_recur_if_they_are_few_or_are_read(repeated, expected):
    text = f"{','.join(HEADERS + repeated)}\nALFA,9074729,ESP{',x' * len(repeated)}\n"
    assert read_table(text.encode(), expected=expected)["Name (2)"].to_list() == ["x"]
