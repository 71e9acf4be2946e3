"""The web view in Chromium: on a desk, on a phone, on paper and by keyboard."""

import csv
import shutil
from importlib.util import find_spec
from io import BytesIO

import httpx
import pytest

from support import TABLE, imo, vessel
from support.browsing import PAGES, served, sheets
from support.web import reply, serving

pytest_plugins = ["support.waters"]

QUIET = """--disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync"""
#: What an A4 sheet leaves between its margins.
PAPER = 703

#: The text of whatever reaches past the window, unless it is in a box that shows that it scrolls.
CUT_OFF = """paper => [...document.querySelectorAll("a, td, th, text, rect, button, select")]
    .filter(one => one.getBoundingClientRect().right > innerWidth)
    .filter(one => paper || !one.closest(".scroll"))
    .map(one => one.textContent)"""


@pytest.fixture(scope="module")
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program or not find_spec("playwright"):
        pytest.skip("Chromium or Playwright is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program,
            args=QUIET.split(),
            # Playwright turns off the cache that shows a page as it was left.
            ignore_default_args=["--disable-back-forward-cache"],
        )


@pytest.fixture(scope="module")
def browsed(waters_on_sqlite):
    """How a page looks does not depend on the database."""
    with served(waters_on_sqlite) as client:
        yield client


@pytest.fixture
def page(chromium, browsed):
    """A browser tab. It must meet no error, and ask for nothing outside the site."""
    origin = str(browsed.base_url).rstrip("/")
    strays, errors = [], []

    def admit(route):
        if route.request.url.startswith(f"{origin}/"):
            return route.continue_()
        strays.append(route.request.url)
        return route.abort()

    with chromium.new_context(base_url=origin) as context:
        context.route("**/*", admit)
        tab = context.new_page()
        # What the content security policy blocks is never requested, but is logged here.
        tab.on("console", lambda message: errors.append(message.text))
        yield tab
    assert (strays, errors) == ([], [])


def test_markup_in_a_name_an_owner_or_a_note_stays_text(page, waters_on_sqlite):
    markup = waters_on_sqlite.markup
    paths = ("/", "/changes", "/screening", "/notebook", f"/vessels/{imo(17)}")
    for path in (*paths, f"/search?{httpx.QueryParams(q='nothing ' + markup)}"):
        page.goto(path)
        assert markup in page.inner_text("main"), path
        assert page.locator("img[src=x], b:text-is('BOLD'), i:text-is('odd')").count() == 0
        assert page.title().endswith(" · Ebisu")


def test_the_search_box_opens_one_hull_and_lists_several(page):
    page.goto("/")
    for query, title in (("old alfa", "ALFA · Ebisu"), ("golf", "Search · Ebisu")):
        with page.expect_navigation():
            page.get_by_role("searchbox").fill(query)
            page.keyboard.press("Enter")
        assert page.title() == title
    page.get_by_role("link", name="GOLF").last.click()
    assert f"IMO {imo(66)}" in page.inner_text(".title")


def test_the_timeline_draws_each_identity_in_its_place_and_colour(page):
    page.goto(f"/vessels/{imo(1)}")
    bars = page.locator(".timeline .stretch").all()
    old, new, other = (bar.bounding_box() for bar in bars)
    assert old["x"] < other["x"] < new["x"]
    gap = page.locator(".timeline .gap").bounding_box()
    assert gap["x"] + gap["width"] == pytest.approx(new["x"], abs=2)
    bravo, zulu, bravo_too = (bar.evaluate("bar => getComputedStyle(bar).fill") for bar in bars)
    assert bravo == bravo_too != zulu


def test_the_heat_map_and_the_chart_show_what_the_api_counts(page, browsed):
    page.goto("/")
    for pair in browsed.get("/api/overlaps").json():
        cell = page.locator('.heat [href$="={source_2}&other={source_1}"]'.format(**pair))
        assert cell.inner_text() == str(pair["shared_vessels"])
    [period] = browsed.get("/api/changes/over-time").json()
    page.locator(".chart .alarm").click()
    assert page.inner_text(".title p").startswith(f"{period['high_risk']} changes")


def test_changes_are_filtered_with_the_form_and_downloaded_alike(page, waters_on_sqlite):
    page.goto("/changes")
    page.get_by_label("Source").select_option("a")
    page.get_by_label("Change").select_option("NEW")
    page.get_by_role("button", name="Filter").click()
    names = page.locator("tbody .name").all_inner_texts()
    assert sorted(names) == ["+1+2", waters_on_sqlite.markup, "PAPA"]
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert download.value.suggested_filename == "changes.csv"
    lines = csv.DictReader(download.value.path().read_text(encoding="utf-8").splitlines())
    assert [line["name"] for line in lines] == [name.replace("+1+2", "'+1+2") for name in names]


def test_next_leads_through_every_item_once_and_keeps_the_filter(page):
    page.goto("/changes?source=iuu")
    whole = page.locator("tbody tr").all_inner_texts()
    page.goto("/changes?source=iuu&size=3")
    assert "Page 1 of 2" in page.inner_text(".pager")
    first = page.locator("tbody .name").all_inner_texts()
    page.get_by_role("link", name="Next").last.click()
    paged = first + page.locator("tbody .name").all_inner_texts()
    assert all(name in row for name, row in zip(paged, whole, strict=True))
    assert page.get_by_role("link", name="Next").count() == 0


def test_every_page_shows_its_answer_and_fits_a_desk_a_phone_and_paper(page):
    for path, (title, shown) in PAGES.items():
        assert page.goto(path).status == 200
        assert page.title() == f"{title} · Ebisu"
        for media, width in (("print", PAPER), ("screen", 390), ("screen", 1280)):
            page.emulate_media(media=media)
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate(CUT_OFF, media == "print") == [], (path, width)
            assert page.evaluate("document.documentElement.scrollWidth") == width, path
        assert shown in page.inner_text("main"), path


def test_a_printed_hull_has_every_source_and_what_was_folded(chromium, lite):
    pypdf = pytest.importorskip("pypdf")
    names = [f"list{n}" for n in range(8)]
    lite.configure(dict.fromkeys(names, TABLE | {"extras": {"remark": "Remark"}}))
    for name in names:
        file = lite.write([vessel(0, Id=f"id{name}", Remark=f"folded{name}")], f"in{name}.csv")
        lite.load(file, "2025-01-01", source=name)
    with served(lite) as site, chromium.new_page() as tab:
        tab.goto(f"{site.base_url}/vessels/{imo(0)}")
        printed = pypdf.PdfReader(BytesIO(tab.pdf(format="A4")))
        tab.emulate_media(media="print")
        tab.set_viewport_size({"width": PAPER, "height": 800})
        assert tab.evaluate(CUT_OFF, True) == []
    text = "".join("".join(sheet.extract_text() for sheet in printed.pages).split())
    wanted = (form.format(name) for name in names for form in ("id{}", "folded{}", "in{}.csv"))
    assert [word for word in wanted if word not in text] == []


def test_the_form_says_what_filters_the_rows_even_after_back(chromium, browsed):
    with chromium.new_page() as tab:
        tab.goto(f"{browsed.base_url}/changes?source=a&min_risk=0.8&watched=1")
        assert tab.get_by_label("Least risk").input_value() == "0.8"
        assert tab.get_by_label("Watched only").is_checked()
        tab.get_by_label("Source").select_option("iuu")
        with tab.expect_navigation():
            tab.get_by_role("button", name="Filter").click()
        tab.go_back(wait_until="commit")
        tab.wait_for_load_state(timeout=10_000)
        assert tab.evaluate("document.querySelector('[name=source]').value") == "a"


def test_a_keyboard_reaches_next_before_the_rows(page):
    page.goto("/changes?size=5")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    passed = []
    while "Next" not in passed and len(passed) < 25:
        page.keyboard.press("Tab")
        passed.append(page.evaluate("document.activeElement.textContent"))
    assert passed[-1] == "Next"
    assert not {"Overview", *page.locator("tbody .name").all_inner_texts()} & set(passed)


def test_a_list_is_uploaded_corrected_read_worst_first_and_downloaded(page, tmp_path):
    file = tmp_path / "suppliers.csv"
    file.write_text(
        f"Supplier,Vessel,Ref\nAçme,ALFA,{imo(0)}\nBrine,CHARLIE,{imo(2)}\n", encoding="utf-8"
    )
    page.goto("/list")
    page.get_by_label("Choose a file").set_input_files(file)
    with page.expect_navigation():
        page.get_by_role("button", name="Check").click()
    columns = page.locator(".mapping select")
    assert [column.input_value() for column in columns.all()] == ["owner", "name", ""]
    for column, field in zip(columns.all(), ("", "", "imo"), strict=True):
        column.select_option(field)
    with page.expect_navigation():
        page.get_by_role("button", name="Check again").click()
    rows = [" ".join(row.split()) for row in page.locator("tbody tr").all_inner_texts()]
    assert rows[0].startswith(f"3 {imo(2)} listed CHARLIE")
    assert rows[1].startswith(f"2 {imo(0)} not listed ALFA")
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate(CUT_OFF, False) == []
    with page.expect_download() as download:
        page.get_by_role("button", name="Download for Excel").click()
    header, *lines = sheets(download.value.path().read_bytes())[0]
    answers = [dict(zip(header, line, strict=True)) for line in lines]
    assert [(a["Supplier"], a["listed"]) for a in answers] == [
        ("Brine", "listed"),
        ("Açme", "not listed"),
    ]
    assert answers[0]["checked_against"].startswith("iuu of 2025-06-01")


def test_an_analyst_writes_and_rules_and_another_site_cannot(chromium, lite):
    lite.load([vessel(0)], "2025-01-01")
    lite.load([vessel(0, IMO="", Name="OTHER NAME")], "2025-01-01", source="b")
    with served(lite) as site, serving() as other, chromium.new_page() as tab:

        def press(name):
            with tab.expect_navigation():
                tab.get_by_role("button", name=name, exact=True).click()

        tab.goto(f"{site.base_url}/review")
        assert tab.locator(".differs").all_inner_texts() == ["ALFA", "OTHER NAME"]
        tab.get_by_label("How you know").fill("A photograph")
        press("Same hull")
        assert "Nothing to review" in tab.inner_text("main")
        tab.goto(f"{site.base_url}/vessels/{imo(0)}")
        tab.get_by_label("Note").fill("Seen in Vigo")
        press("Add note")
        assert "UTC\tSeen in Vigo" in tab.inner_text("#notebook")

        form = f"""<form method="post" action="{site.base_url}/notes">
            <input name="about" value="{imo(0)}"><input name="text" value="Forged">
            <button>Send</button></form>"""
        tab.goto(other.serve("/", reply(form, Content_Type="text/html")))
        press("Send")
        assert "Only forms on this site" in tab.inner_text("body")
    assert [note["text"] for note in lite.json("note")[0]["notes"]] == ["Seen in Vigo"]
    assert [(r["is_same"], r["reason"]) for r in lite.json("rulings")] == [(True, "A photograph")]
