"""HTML, XML and gzip are tables like any other, or are refused whole."""

import gzip
import io
import json
import tarfile

import pytest

from ebisu_core import Refused, limits, read_table
from ebisu_core.intake.tables import read_sheets
from ebisu_core.text import ROW

HEADERS = ["Id", "Name", "Flag"]
VESSELS = [("R1", "DOÑA & CO", "ESP"), ("R2", "BRAVO", None)]
HEAD = "<tr><th>Id<th>Name<th>Flag"
ROWS = "<tr><td>R1<td>DO&Ntilde;A &amp; CO<td>ESP<tr><td>R2<td>BRAVO"
TABLE = f"<table>{HEAD}{ROWS}</table>"
RECORDS = (
    '<vessel Id="R1"><Name>DOÑA &amp; CO</Name><Flag>ESP</Flag></vessel>'
    '<vessel Id="R2"><Name><![CDATA[BRAVO]]></Name></vessel>'
)
CSV = "Id,Name,Flag\nR1,DOÑA & CO,ESP\nR2,BRAVO,\n".encode()


def page(body, title="Register"):
    return f"<!DOCTYPE html><html><head><title>{title}</title></head><body>{body}</body></html>"


def cell(text, kind="String", more=""):
    return f'<Cell {more}><Data ss:Type="{kind}">{text}</Data></Cell>'


def workbook(**sheets):
    space = "urn:schemas-microsoft-com:office:spreadsheet"
    body = "".join(
        f'<Worksheet ss:Name="{name}"><Table>{rows}</Table></Worksheet>'
        for name, rows in sheets.items()
    )
    return f'<?xml version="1.0"?><Workbook xmlns="{space}" xmlns:ss="{space}">{body}</Workbook>'


def sheet(*rows):
    cells = ("".join(cell(text.replace("&", "&amp;")) for text in row if text) for row in rows)
    return "".join(f"<Row>{row}</Row>" for row in cells)


def rows(data, **options):
    data = data.encode() if isinstance(data, str) else data
    return read_table(data, **options).drop(ROW).rows()


FORMS = {
    "a page": page(TABLE),
    "a bare table": TABLE,
    "a page in UTF-16": page(TABLE).encode("utf-16"),
    "a page that misstates its encoding": '<meta charset="iso-8859-1">'
    + TABLE.replace("&Ntilde;", "Ñ"),
    "a table in a layout": page(f"<table><tr><td>Menu<td>{TABLE}<tr><td>a<td>b</table>"),
    "a table that is never closed": page(TABLE.removesuffix("</table>")),
    "a table with a template": page(
        TABLE.replace("<tr><td>R2", "</tr><template><tr><td>{id}</td></tr></template><tr><td>R2")
    ),
    "XHTML": '<?xml version="1.0"?>\n' + page(TABLE),
    "records": f"<list><made>today</made><vessels>{RECORDS}</vessels></list>",
    "records in a namespace": f'<x:list xmlns:x="urn:x" xmlns="urn:y">{RECORDS}</x:list>',
    "records under <table>": f"<table>{RECORDS}</table>",
    "records in Mac Roman": f'<?xml version="1.0" encoding="macintosh"?><a>{RECORDS}</a>'.encode(
        "mac_roman"
    ),
    "records with a DTD elsewhere": f'<!DOCTYPE list SYSTEM "list.dtd"><list>{RECORDS}</list>',
    "a database's dump": "<dump>"
    + "".join(
        "<row>"
        + "".join(
            f'<field name="{name}">{(text or "").replace("&", "&amp;")}</field>'
            for name, text in zip(HEADERS, vessel, strict=True)
        )
        + "</row>"
        for vessel in VESSELS
    )
    + "</dump>",
    "a workbook in XML": workbook(Notes="", List=sheet(["A title"], HEADERS, *VESSELS)),
    "gzip": gzip.compress(CSV),
    "gzip in two members": gzip.compress(CSV[:20]) + gzip.compress(CSV[20:]),
    "a page in gzip": gzip.compress(page(TABLE).encode()),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("expected", [HEADERS, ()], ids=["known", "unknown"])
def test_every_form_gives_the_same_cells(form, expected):
    assert rows(FORMS[form], expected=expected) == VESSELS


@pytest.mark.parametrize("form", ["a page", "a bare table", "records", "a workbook in XML", "gzip"])
def test_a_file_that_is_cut_off_anywhere_is_never_read_in_part(form):
    data = FORMS[form] if form == "gzip" else FORMS[form].encode()
    for size in range(16, len(data)):
        try:
            found = rows(data[:size], expected=HEADERS)
        except Refused:
            continue
        assert found == VESSELS
        assert b"</body>" in data[:size]


@pytest.mark.parametrize("opening", ["<!--", "<script>", "<textarea>", '<a href="'])
def test_a_tag_that_swallows_the_rest_of_a_page_is_refused(opening):
    with pytest.raises(Refused, match="never closed"):
        rows(page(TABLE.replace("ESP", opening)), expected=HEADERS)


@pytest.mark.parametrize("left_open", ["<font>", "<div>", "<div hidden>", "<b><div><i>"])
def test_tags_left_open_in_every_cell_lose_no_row(left_open):
    body = "".join(f"<tr><td>R{n}{left_open}<td>A{left_open}<td>ESP" for n in range(400))
    found = rows(page(f"<table>{HEAD}{body}</table>"), expected=HEADERS)
    assert found == [(f"R{n}", "A", "ESP") for n in range(400)]


ERRORS = [
    page("<table><tr><td>Code<td>Meaning<tr><td>503<td>Try later</table>", "Service Unavailable"),
    page("<h1>Error</h1><table><tr><td>Name<td>Value<tr><td>Ray<td>81f2</table>"),
    page("<table><tr><th>Module<td>Core<tr><th>Handler<td>Static</table>"),
    page("<table><tr><td><img src=logo.png><td>We will be back soon</table>"),
    page("<p>Nothing here"),
]


@pytest.mark.parametrize("text", ERRORS, ids=range(len(ERRORS)))
@pytest.mark.parametrize("known", [{}, {"expected": HEADERS}, {"header": ["Id", "Name"]}])
def test_an_error_page_is_refused_as_one(text, known):
    with pytest.raises(Refused, match=r"is an HTML page, not a table \(its title is"):
        rows(text, **known)


def test_a_long_table_is_a_list_whatever_its_title():
    assert len(rows(page(f"<table>{HEAD}{ROWS * 11}</table>", "Expired licences"))) == 22


def test_merged_cells_are_laid_out_as_in_a_workbook():
    table = """<table><thead>
        <tr><th rowspan=2>Id<th colspan=2>Valid<th rowspan=9>Flag <tr><th>From<th>To</thead>
        <tfoot><tr><td>Total<td>3</tfoot>
        <tbody><tr><td rowspan="2">R1<td>2020<td>2021<td rowspan=0>ESP
        <tr><td colspan=2>2022 <tr><td>R2</tbody></table>"""
    assert rows(table, expected=["Id", "From", "To"]) == [
        ("R1", "2020", "2021", "ESP"),
        ("R1", "2022", None, "ESP"),
        ("R2", None, None, "ESP"),
        ("Total", "3", None, None),
    ]


def test_a_cell_has_the_text_that_a_browser_shows():
    shown = """<td><span style="display: none">0<b>1</b></span>R<b>1</b><script>x</script>
        <td> ALFA\n  II <br> ex BRAVO<!-- no --><td><table><tr><td>ESP<tr><td>PER<td>2</table>"""
    found = rows(f"<table>{HEAD}<tr>{shown}</table>", expected=HEADERS)
    assert found == [("R1", "ALFA II\nex BRAVO", "ESP\nPER 2")]


def test_several_tables_are_chosen_as_sheets_are():
    former = f"<table><caption>Former</caption>{HEAD}<tr><td>R9<td>OLD<td>PER</table>"
    text = page(TABLE + former + TABLE.replace("<table>", "<table id=new>"))
    assert [each.name for each in read_sheets(text.encode())] == ["table 1", "Former", "new"]
    with pytest.raises(Refused, match="could each be the list"):
        rows(text, expected=HEADERS)
    assert rows(text, expected=HEADERS, sheet="former") == [("R9", "OLD", "PER")]


def test_two_lists_of_records_are_chosen_as_sheets_are():
    text = f"<a><active>{RECORDS}</active><gone><vessel Id='R9' Name='OLD'/></gone></a>"
    with pytest.raises(Refused, match="could each be the list"):
        rows(text, expected=HEADERS)
    assert rows(text, expected=HEADERS, sheet="gone.vessel") == [("R9", "OLD")]


def test_a_record_keeps_its_attributes_and_nested_records():
    owner = "<owner><Id>7</Id><Name>Alfa</Name></owner>"
    text = f"""<a xmlns:i="http://www.w3.org/2001/XMLSchema-instance">
        <v><Id>R1</Id><Name i:nil="true"/><loa unit="ft">98</loa><gear>PS</gear><gear>LL</gear>
          <owners>{owner * 3}</owners><note>Seen <b>twice</b> here</note></v>
        <v><Id>R2</Id><loa unit="m"/></v></a>"""
    first, second = read_table(text.encode(), expected=["Id", "Name"]).to_dicts()
    assert json.loads(first.pop("owners")) == {"owner": [{"Id": "7", "Name": "Alfa"}] * 3}
    cells = {"Id": "R1", "Name": None, "loa": "98", "loa.unit": "ft", "gear": '["PS", "LL"]'}
    assert first == {ROW: 1, **cells, "note": "Seen twice here"}
    assert (second["loa"], second["loa.unit"]) == (None, "m")


def test_records_are_found_in_groups_and_alone():
    assert rows(f"<a>{f'<port>{RECORDS}</port>' * 2}</a>", expected=HEADERS) == VESSELS * 2
    assert rows("<a><v><Id>R1</Id><Name>A</Name></v></a>", expected=HEADERS) == [("R1", "A")]
    assert read_table(b"<a><vessels/></a>", expected=HEADERS).is_empty()


def test_a_workbook_in_xml_has_gaps_merges_and_types():
    first = cell("R1", more='ss:MergeDown="1"') + cell("2025-01-31T00:00:00.000", "DateTime")
    second = cell("1", "Boolean", 'ss:Index="3"')
    text = workbook(List=f'{sheet(HEADERS)}<Row ss:Index="4">{first}</Row><Row>{second}</Row>')
    assert read_table(text.encode()).rows() == [
        (4, "R1", "2025-01-31", None),
        (5, "R1", None, "True"),
    ]


def tarred():
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("list.csv"))
    return packed.getvalue()


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
REFUSED = {
    "declares entities": f'<!DOCTYPE a [<!ENTITY e0 "ha">{LAUGHS}]><a><v Id="&e9;"/></a>',
    "Entity 'x' not defined": f'<!DOCTYPE a SYSTEM "a.dtd"><a>{RECORDS}<vessel>&x;</vessel></a>',
    "its <Error> has 'Id', 'Why'": "<Error><Id>7</Id><Why>Access denied</Why></Error>",
    "damaged or cut off.*line 2": f"<a>{RECORDS}\n<vessel>A & B</vessel></a>",
    "XML is nested more than 50": "<v>" * 60 + "</v>" * 60,
    "more than 10,000 names": "<v>" + "".join(f"<n{n}/>" for n in range(10_001)) + "</v>",
    "tables are nested more than 50": "<table><tr><td>" * 60,
    "more than 1,000 columns": TABLE.replace("<td>R2", "<td colspan=999999999>"),
    "more than 10,000,000 rows": workbook(List='<Row ss:Index="999999999"/>'),
    "B2 of sheet 'List' has a formula": workbook(
        List=f'{sheet(HEADERS)}<Row>{cell("R1")}<Cell ss:Formula="=A1"/></Row>'
    ),
    "gzip file is damaged": gzip.compress(CSV)[:-8] + bytes(8),
    "another gzip": gzip.compress(gzip.compress(CSV)),
    "a tar archive": tarred(),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_its_cause(cause):
    with pytest.raises(Refused, match=cause):
        rows(REFUSED[cause], expected=HEADERS)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_xml_never_reads_another_file(tmp_path, encoding):
    (secret := tmp_path / "secret").write_text("SECRET")
    (dtd := tmp_path / "a.dtd").write_text('<!ENTITY x "SECRET">')
    for doctype in (f'[<!ENTITY x SYSTEM "{secret.as_uri()}">]', f'SYSTEM "{dtd.as_uri()}"'):
        text = f"<!DOCTYPE a {doctype}><a>{RECORDS.replace('ESP', '&x;')}</a>"
        with pytest.raises(Refused, match=r"(?i)entit"):
            rows(text.encode(encoding))


@pytest.mark.parametrize(
    "data",
    [gzip.compress(CSV * 50_000), f"<table><tr><td rowspan=0>{'x' * 9000}{'<tr>' * 200}</table>"],
    ids=["gzip", "rowspan"],
)
def test_a_small_file_cannot_swell_past_the_limit(monkeypatch, data):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", limits.MB)
    with pytest.raises(Refused, match="more than 1 MB"):
        rows(data)


def test_a_list_that_changes_its_form_logs_no_change(lite):
    columns = {"registry_id": "Id", "name": "Name", "flag": "Flag"}
    lite.configure({"a": {"plugin": "table", "category": "COUNTRY", "columns": columns}})
    assert lite.load(CSV, "2025-01-01")["new"] == 2
    for month, form in enumerate(["a page", "records", "a workbook in XML", "gzip"], 2):
        result = lite.load(lite.write(FORMS[form], "list.xls"), f"2025-0{month}-01")
        assert result["status"] in ("imported", "unchanged")
        assert (result["new"], result["updated"], result["removed"]) == (0, 0, 0)
