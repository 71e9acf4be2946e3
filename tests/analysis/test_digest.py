import re

import pytest

from support import TABLE, edit, fleet, imo, vessel
from support.sieving import assert_sieve_holds_every_suspect

pytest_plugins = ["support.waters"]

LISTED = {
    "plugin": "table",
    "category": "BADDIE",
    "columns": {"registry_id": "Id", "name": "Name", "imo": "IMO", "flag": "Flag"},
}


def sections(digest):
    return {part["title"]: [h["hull_id"] for h in part["hulls"]] for part in digest["sections"]}


def test_a_digest_goes_by_hull_and_the_gravest_come_first(waters):
    digest = waters.json("digest", "--since", "2025-01-01")
    found = sections(digest)
    assert found["Listed, yet authorised"] == [imo(17), imo(18), imo(2)]
    assert list(found)[1:] == [
        "Formerly listed, or listing in doubt",
        "New identities and other high risk",
    ]
    [renamed] = digest["sections"][-1]["hulls"]
    [event] = renamed["events"]
    assert event["what"] == "name BRAVO → ZULU; flag ESP → PAN; owner changed"
    assert event["file_name"] == "a_2025-06-01.csv"


def test_a_digest_accounts_for_every_change_and_names_the_lists(waters):
    digest = waters.json("digest", "--since", "2025-01-01")
    assert digest["change_count"] == len(waters.json("changes", "--since", "2025-01-01"))
    text = waters.cli("digest", "--since", "2025-01-01").stdout
    assert "2 lesser changes (1 added, 1 removed)" in text
    assert "counts as no change: b, c, pledge" in text
    assert "a from 2024-06-01 to 2025-06-01" in text
    assert "lists checked: iuu of 2025-06-01" in text


def test_a_quiet_period_does_not_pass_for_a_clean_one(waters):
    text = waters.cli("digest", "--since", "2025-07-01").stdout
    assert "no new version in this period: a, b, c, iuu, pledge" in text
    assert re.search(r"imported since 2025-07-01, but dated before it: a \(\d+\), iuu", text)
    assert waters.json("digest", "--since", "2024-01-01", "--until", "2025-05-31")["sections"] == []


def test_registry_text_is_no_markup_in_a_digest(waters, tmp_path):
    for name in ("digest.html", "digest.md"):
        waters.cli("digest", "--since", "2025-01-01", "-o", tmp_path / name)
    page, text = ((tmp_path / f"digest.{end}").read_text("utf-8") for end in ("html", "md"))
    assert "&lt;img src=x" in page
    assert "<img" not in page
    assert r"\<img src=x" in text
    assert not re.search(r"(?<!\\)<", text)


def test_a_digest_quotes_no_person_even_of_a_watched_hull(lite):
    lite.configure({"a": TABLE | {"extras": {"master": "Master"}}})
    rows = [row | {"Master": "Ana Silva"} for row in fleet()]
    lite.load(rows, "2025-01-01")
    lite.cli("watch", imo(0), "--reason", "a tip")
    cells = {"Master": "Li Wei", "Owner": "Jon Berg, 01018012345", "Name": "www.x.org @all [a](b)"}
    lite.load(edit(rows, "ALFA", **cells), "2025-02-01")
    text, data = (lite.cli("digest", "--since", "2025-02-01", *o).stdout for o in ([], ["--json"]))
    assert "## On the watch list: 1 hull" in text
    assert r"www\.x.org \@all \[a\](b)" in text
    assert not re.search("(?i)Silva|Li Wei|Berg|01018012345|a tip", text + data)


def test_a_lead_through_an_owner_is_told_without_the_owners_cell(lite):
    lite.configure({"a": TABLE, "iuu": TABLE | {"category": "BADDIE"}})
    owner = "Jon Bergstrom, Storgata 12"
    lite.load([vessel(100, Owner=owner)], "2025-01-01", source="iuu")
    lite.load(fleet(), "2025-01-01")
    lite.load([*fleet(), vessel(50, Name="ZULU", Owner=owner)], "2025-02-01")
    digest = lite.json("digest", "--since", "2025-02-01")
    assert digest["sections"][0]["hulls"][0]["lead"].startswith("a party (owner) is named for BOAT")
    assert not re.search("Bergstrom|Storgata", str(digest))


def test_a_long_digest_is_cut_but_names_every_new_listing(lite):
    lite.configure({"a": TABLE, "iuu": LISTED})
    lite.load(fleet(60), "2025-01-01")
    sold = [vessel(n, Name=f"MARLIN {n}", Flag="PAN") for n in range(10)]
    lite.load(sold + fleet(60)[10:], "2025-02-01", "--force")
    for size, day in ((1, "2025-01-01"), (13, "2025-02-01")):
        lite.load([vessel(100 + n) for n in range(size)], day, "--force", source="iuu")
    text = lite.cli("digest", "--since", "2025-02-01", "--most", "1").stdout
    assert all(imo(100 + n) in text for n in range(1, 13))
    assert "and 4 not named here" in text
    whole = lite.cli("digest", "--since", "2025-02-01", "--most", "0").stdout
    assert whole.count("- **") == 22


def test_a_listed_hull_is_told_when_its_vessel_takes_another_imo_number(lite):
    lite.configure({"a": TABLE, "iuu": LISTED})
    lite.load([vessel(0)], "2025-01-01", source="iuu")
    lite.load(fleet(), "2025-01-01")
    lite.load(edit(fleet(), "ALFA", IMO=imo(500)), "2025-02-01")
    digest = lite.json("digest", "--since", "2025-02-01")
    assert list(sections(digest).values()) == [[imo(0)], [imo(500)]]
    assert digest["change_count"] == 1


@pytest.mark.parametrize(
    ("options", "said"),
    [(["-o", "digest.pdf"], ".html or .md"), (["--until", "2024-01-01"], "is before --since")],
)
def test_a_mistaken_digest_is_refused(lite, options, said):
    assert said in lite.cli("digest", "--since", "2025-01-01", *options, exit_code=2).stderr


def test_no_hull_with_a_listing_or_a_lead_is_set_aside(waters):
    assert_sieve_holds_every_suspect(waters)
