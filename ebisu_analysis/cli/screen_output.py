"""What `screen` prints. The worst news comes first in a table, and last on the screen."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from ebisu_analysis.cli import tables
from ebisu_analysis.cli.pages import say_place
from ebisu_core.cli.output import MOST_ROWS, Columns, print_table, say
from ebisu_core.cli.tables import risk
from ebisu_core.slicing import in_parts
from ebisu_core.text import count

if TYPE_CHECKING:
    from ebisu_analysis.fleet_check import Answer
    from ebisu_analysis.long_lists import Packed
    from ebisu_analysis.paging import Paging
    from ebisu_analysis.screening import Hit, PartyHit
    from ebisu_analysis.vessels import Brief

#: Below the hits, this many leads are shown. `--leads` pages through them all.
_FIRST_LEADS = 10
#: A row with no hull of its own is shown with this many of the hulls that it may be.
_GUESSES = 3
#: The summary names this many rows of each verdict.
_NAMED_ROWS = 20
#: A lead or a listing names this many of the rows that cite it.
_CITING_ROWS = 5

_ANSWERS: Columns[Answer] = {
    "row": "row",
    "you gave": lambda row: " ".join(filter(None, row["given"].values())),
    "listed": lambda row: "LISTED" if row["listed"] == "listed" else row["listed"],
    "found as": lambda row: _found_as(row),
    "authorised": lambda row: _authorised(row) if row["hull_id"] else None,
    "confirmed by": lambda row: row["confirmation_count"] if row["hull_id"] else None,
    "risk": risk,
    "remarks": lambda row: "\n".join([*row["problems"], *row["risk_reasons"], *_guesses(row)]),
}
_PARTY_HITS: Columns[PartyHit] = {
    "hull": "hull_id",
    "name": "name",
    "flag": "flag",
    "authorised": lambda hit: sorted({v["source"] for v in hit["authorised"]}) or "nowhere",
    "why": lambda hit: _party_reasons(hit),
}


def print_hits(hits: Sequence[Hit], wanted: Paging) -> None:
    both = sum(hit["listing_in_force"] and hit["other_in_force"] for hit in hits)
    say(f"Hits: {count(len(hits), 'hull')}, {both:,} in force on both sides", bold=True)
    _print_page(hits, wanted)


def print_leads(leads: Sequence[Hit], wanted: Paging) -> None:
    say(_leads_title(leads), bold=True)
    _print_page(leads, wanted)


def print_first_leads(leads: Sequence[Hit]) -> None:
    tables.heading(_leads_title(leads))
    _print_sides(leads[:_FIRST_LEADS])
    if leads[_FIRST_LEADS:]:
        say(f"These are the first {_FIRST_LEADS}. `ebisu screen --leads` has them all.")


def print_party_hits(hits: Sequence[PartyHit], wanted: Paging) -> None:
    say(_party_title(hits), bold=True)
    page = wanted.through(hits)
    print_table(page.items, _PARTY_HITS, empty="None.")
    say_place(page)


def print_first_party_hits(hits: Sequence[PartyHit]) -> None:
    tables.section(_party_title(hits), hits[:_FIRST_LEADS], _PARTY_HITS)
    if hits[_FIRST_LEADS:]:
        say(f"These are the first {_FIRST_LEADS}. `ebisu screen --owners` has them all.")


def print_packed(answers: Sequence[Packed]) -> None:
    """As `print_json` would print the answers."""
    sys.stdout.write("[")
    sys.stdout.writelines(f"{',' if n else ''}\n{one.text}" for n, one in enumerate(answers))
    sys.stdout.write("\n]\n")


def print_answers(answers: Sequence[Packed], wanted: Paging | None) -> None:
    """The rows of one page, if any is wanted; then what the whole file comes to."""
    from ebisu_analysis.verdicts import WORST_FIRST

    ranked = sorted(answers, key=lambda one: WORST_FIRST.index(one.listed))
    if wanted:
        page = wanted.through(ranked)
        shown = [one.answer for one in page.items]
        print_table(shown, _ANSWERS, empty="No rows.")
        say_place(page)
        licences = (
            (a["row"], tables.cells(v, tables.VESSELS)) for a in shown for v in a["authorised"]
        )
        _print_cited("Authorisations", licences)

    # Leads and listings are of the whole file: nobody should have to page to find one.
    findings = [one for one in ranked if one.has_findings]
    unlisted = [one.answer for one in findings if one.listed != "listed"]
    leads = ((a["row"], _line(v, tables.likeness(v))) for a in unlisted for v in a["leads"])
    _print_cited("Unconfirmed leads", leads)
    ties = ((a["row"], lead) for a in unlisted for lead in a["party_leads"])
    by_party = ((row, tables.cells(lead, tables.PARTY_LEADS)) for row, lead in ties)
    _print_cited("Leads through parties", by_party)
    listings = ((a.row, _line(v, a.match)) for a in findings for v in a.answer["listed_on"])
    _print_cited("Listings", listings, is_whole=True)

    matches = Counter(one.match for one in answers).most_common()
    tally = ", ".join(f"{number:,} {match}" for match, number in matches)
    tables.heading(f"{count(len(answers), 'row')}: {tally or 'none'}")
    for verdict in WORST_FIRST:
        if rows := [str(one.row) for one in answers if one.listed == verdict]:
            _say_verdict(verdict, rows, is_alarm=verdict in WORST_FIRST[:2])


def _say_verdict(verdict: str, rows: list[str], *, is_alarm: bool) -> None:
    which = _some(rows, _NAMED_ROWS)
    named = "" if verdict == "not listed" else f" (row{'s' * (len(rows) > 1)} {which})"
    say(f"  {verdict.upper() if is_alarm else verdict}: {len(rows):,}{named}", bold=is_alarm)


def _leads_title(leads: Sequence[Hit]) -> str:
    return f"Unconfirmed leads: {count(len(leads), 'listed hull')}"


def _party_title(hits: Sequence[PartyHit]) -> str:
    authorised = sum(bool(hit["authorised"]) for hit in hits)
    return f"Leads through parties: {count(len(hits), 'hull')}, {authorised:,} authorised"


def _party_reasons(hit: PartyHit) -> str:
    from ebisu_analysis.party_leads import in_words

    return "\n".join(map(in_words, hit["party_leads"]))


def _print_page(found: Sequence[Hit], wanted: Paging) -> None:
    page = wanted.through(found)
    _print_sides(page.items)
    say_place(page)


def _print_sides(found: Sequence[Hit]) -> None:
    def lines(hit: Hit) -> list[dict[str, object]]:
        listings = [_line(v, "LISTED" if v["in_force"] else "listing") for v in hit["listed_on"]]
        return listings + [_line(other, tables.likeness(other)) for other in hit["also_on"]]

    columns = {name: name for name in ("match", *tables.VESSELS)}
    tables.print_groups(map(lines, found), columns, empty="None.")


def _print_cited(
    title: str, cited: Iterable[tuple[int, Mapping[str, object]]], *, is_whole: bool = False
) -> None:
    """Each line once, with the rows that cite it. Unless `is_whole`, a long table is cut."""
    same: dict[str, tuple[Mapping[str, object], list[str]]] = {}
    for row, line in cited:
        same.setdefault(repr(line), (line, []))[1].append(str(row))
    lines = [{"row": _some(rows, _CITING_ROWS), **line} for line, rows in same.values()]
    if lines:
        tables.heading(title)
        for part in in_parts(lines, MOST_ROWS if is_whole else len(lines)):
            print_table(part, {name: name for name in lines[0]})


def _some(rows: list[str], most: int) -> str:
    return f"{', '.join(rows[:most])}{' and more' * (len(rows) > most)}"


def _line(vessel: Brief, how: str) -> dict[str, object]:
    return {"match": how} | tables.cells(vessel, tables.VESSELS)


def _found_as(answer: Answer) -> str:
    if not answer["hull_id"]:
        return answer["match"]
    return f"{'likely ' * (answer['match'] == 'likely')}{tables.who(answer)}"


def _authorised(answer: Answer) -> str:
    """Each list once, with the last of its ends."""
    last_ends = sorted(answer["authorised"], key=lambda vessel: vessel["in_force_until"] or "open")
    lines = {vessel["source"]: _term(vessel) for vessel in last_ends}
    return "\n".join(f"{source}{term}" for source, term in sorted(lines.items())) or "nowhere"


def _term(vessel: Brief) -> str:
    if vessel["has_ended"]:
        return f", ended on {vessel['in_force_until']} unless renewed"
    term = f" until {vessel['in_force_until']}" if vessel["in_force_until"] else ", no end date"
    return f"{term} (list of {vessel['data_date']})" if vessel["caveats"] else term


def _guesses(answer: Answer) -> Iterator[str]:
    for guess in answer["candidates"][:_GUESSES]:
        yield f"may be {tables.who(guess)}, hull {guess['hull_id']}"
