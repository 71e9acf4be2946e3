"""A real `ebisu serve` on loopback, and what its pages show."""

import html
import re
import signal
from contextlib import contextmanager
from io import BytesIO

import httpx
from python_calamine import CalamineWorkbook

from support.fleet import imo

#: Each page of the shared lists, its title, and something that it has to show.
PAGES = {
    "/": ("Overview", "of 5 screening hits"),
    "/changes": ("Changes", "BRAVO → ZULU"),
    "/screening": ("Screening", "GHOST"),
    "/screening?leads=true": ("Screening", "same call sign EA012"),
    "/screening?on=2020-01-01": ("Screening", "as old as 2020-01-01"),
    "/conflicts": ("Conflicts", "QUEBEC STAR"),
    "/sources": ("Sources", "CIVIL_SOCIETY"),
    "/sources/a": ("a", "a_2024-06-01.csv"),
    "/search?q=golf": ("Search", imo(66)),
    f"/vessels/{imo(1)}": ("ZULU", "renamed and reflagged together"),
    f"/vessels/{imo(2)}": ("CHARLIE", "iuu: GHOST, in force"),
    f"/vessels/{imo(10)}": ("KILO", "Unconfirmed leads"),
    f"/vessels/{imo(5)}": ("FOXTROT", "like b's vessel"),
    f"/vessels/{imo(0)}": ("ALFA", "days old"),
    "/notebook": ("Notebook", "watched"),
    "/list": ("Check a list", "at most 5 MB and 20,000 rows"),
    "/owners": ("Owners", "unlisted hull"),
    "/owner?name=shell+co": ("shell co", "1 hull now"),
    "/review": ("Review", "that may be one hull"),
    "/rulings": ("Rulings", "0 rulings"),
    "/confirmations?source=a&other=b": ("Confirmations", "that a and b report alike"),
    "/sources/a/vessels": ("Vessels of a", "ZULU"),
    "/sources/a/problems": ("Problems of a", "0 problem rows"),
    "/sources/a/agreement": ("Agreement of a", "QUEBEC STAR"),
    "/sources/a/runs": ("Runs of a", "2 attempts"),
    "/api": ("API", "/api/feed"),
}


@contextmanager
def served(project, *options, **spawned):
    """A client that sends forms as the site's own pages do. The server must log no error."""
    server = project.spawn("serve", "--port", 0, *options, **spawned)
    try:
        [address] = re.findall(r"http://127\.0\.0\.1:\d+", server.stdout.readline())
        own = {"base_url": address, "headers": {"Origin": address}, "follow_redirects": True}
        with httpx.Client(**own, trust_env=False, timeout=60) as client:
            client.get("/static/ebisu.css").raise_for_status()
            yield client
        server.send_signal(signal.SIGINT)
        logged = server.communicate(timeout=60)[1]
        assert (logged, server.returncode) == ("", 0), logged
    finally:
        server.kill()
        server.communicate()


def shown(response):
    """The text of a page, without its menu."""
    main = response.text.partition("<main")[2].partition(">")[2]
    return " ".join(html.unescape(re.sub("<(td|th|div|p)\\b.*?>|<.*?>", _gap, main)).split())


def links(response):
    """Each link's address and text."""
    found = re.findall(r'<a [^>]*?href="(.*?)".*?>(.*?)</a>', response.text, re.DOTALL)
    return [(html.unescape(href), re.sub("<.*?>", "", text).strip()) for href, text in found]


def sheets(content):
    """The rows of each sheet of a workbook."""
    book = CalamineWorkbook.from_filelike(BytesIO(content))
    return [
        book.get_sheet_by_name(name, load_merged_cells=False).to_python()
        for name in book.sheet_names
    ]


def _gap(tag):
    return " " if tag[1] else ""
