"""Screening a user's own list through the web view's form."""

import html
import re

import pytest

from support import imo
from support.browsing import served, shown

pytest_plugins = ["support.waters"]

MB = 2**20


@pytest.fixture(scope="module")
def temporary(tmp_path_factory):
    return tmp_path_factory.mktemp("temporary")


@pytest.fixture(scope="module")
def site(waters, temporary):
    with served(waters, "--no-edit", env={"TMPDIR": str(temporary)}) as client:
        yield client


def send(site, content=b"", **fields):
    return site.post("/list", data=fields, files={"file": ("mine.csv" if content else "", content)})


def again(site, page, /, **changed):
    """Sends the page's own form, as it stands but for what is `changed`."""
    hidden = re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', page.text)
    fields = {name: html.unescape(value) for name, value in hidden}
    fields["header"] = [html.unescape(value) for name, value in hidden if name == "header"]
    lists = re.findall('<select name="field">(.*?)</select>', page.text, re.DOTALL)
    fields["field"] = ["".join(re.findall(r'value="(\w+)" selected', one)) for one in lists]
    return send(site, **fields | changed)


def test_pasted_cells_are_answered_worst_first(site):
    pasted = f"Vessel\tIMO\r\nALFA\t{imo(0)}\r\nNOBODY\t\r\nDELTA\t{imo(3)}\r\nCHARLIE\t{imo(2)}"
    verdicts = re.findall("pill nowrap.*?>(.*?)<", send(site, pasted=pasted).text)
    assert verdicts == ["listed", "formerly listed", "unknown", "not listed"]


def test_a_list_is_answered_for_a_past_day(site):
    page = send(site, pasted=f"{imo(3)}\n{imo(0)}", on="2024-07-01")
    assert "2 rows for 2024-07-01" in shown(page)
    assert f"{imo(3)} listed" in shown(again(site, page, on="2024-07-01"))


def test_names_with_no_header_are_all_screened_once_the_user_says_so(site):
    page = send(site, pasted="GHOST\nPHANTOM\nALFA")
    assert "Say which column" in shown(page)
    page = again(site, page, has_no_header="true")
    assert "3 rows" in shown(again(site, page, has_no_header="true", field=["name"]))


def test_a_long_list_is_paged_and_its_counts_lead_to_their_pages(site):
    page = send(site, pasted="\n".join(imo(n) for n in (2, *[3] * 200, 0)))
    assert "Page 1 of 2" in shown(page)
    [number] = re.findall(r'value="(\d)" formaction="/list#not-listed"', page.text)
    assert 'id="not-listed"' in again(site, page, page=number).text
    assert "Page 2 of 2" in shown(again(site, page, page="999"))


def test_no_part_of_a_list_is_stored_or_touches_a_temporary_file(site, waters, temporary):
    def stored():
        return [
            waters.sql(f"SELECT count(*) FROM {table}")
            for table in ("source_files", "run_attempts")
        ]

    before = stored(), temporary.stat().st_mtime_ns
    # Past 1 MB, an upload would by default be spooled to disk.
    page = send(site, "IMO,Remark\n" + f"{imo(2)},{'x' * 20_000}\n" * 100)
    assert "100 rows" in shown(page)
    assert again(site, page, download="true").content.startswith(b"PK")
    assert page.headers["cache-control"] == "no-store"
    assert (stored(), temporary.stat().st_mtime_ns) == before


def test_markup_in_a_list_stays_text(site):
    page = send(site, f'IMO,<b>"x\n{imo(0)},<i>y\n', name="<u>")
    assert not re.search('<b>"x|<i>y', page.text)
    assert "<i>y" in shown(page)


@pytest.mark.parametrize(
    ("content", "fields", "status", "said"),
    [
        ("", {}, 400, "Choose a file"),
        ("IMO\n1", {"pasted": "IMO\n2"}, 400, "one at a time"),
        ("%PDF-1.7\n", {}, 400, "cannot be read"),
        ("IMO\n1", {"on": "20255-01-01"}, 422, "a date like"),
        ("IMO\n1", {"encoding": "klingon"}, 400, "klingon"),
        pytest.param("IMO\n" + "1\n" * 20_001, {}, 400, "over 20,000 rows", id="rows"),
        pytest.param("x" * (5 * MB + 1), {}, 413, "5 MB at most", id="file"),
        pytest.param("x" * (11 * MB), {}, 413, "5 MB at most", id="request"),
    ],
)
def test_a_list_that_cannot_be_screened_is_explained(site, content, fields, status, said):
    page = send(site, content, **fields)
    assert (page.status_code, said in shown(page)) == (status, True), shown(page)
