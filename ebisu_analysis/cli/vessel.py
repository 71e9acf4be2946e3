"""The `vessel` command: who is this, who vouches for it, and should I worry?"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ebisu_analysis.cli import tables
from ebisu_analysis.cli.pages import page_option, paging, say_place
from ebisu_core.cli.context import App, json_option, output_option, pass_app
from ebisu_core.cli.output import Columns, print_json, print_table, save_text, say
from ebisu_core.cli.tables import CHANGES, CONFIRMATIONS, risk
from ebisu_core.errors import ConfigError
from ebisu_core.text import count
from ebisu_core.vessels.fields import PERIOD_FIELDS

if TYPE_CHECKING:
    from ebisu_analysis.dossier import CitedPeriod, Dossier, Member
    from ebisu_analysis.parties import Named
    from ebisu_analysis.search import Candidate
    from ebisu_analysis.timeline import Stretch

#: More sources than this do not fit side by side in a terminal.
_ABREAST = 4
#: More than these are not read by eye, and take seconds to lay out.
_MOST_ABREAST = 25 * _ABREAST

_CANDIDATES: Columns[Candidate] = {
    "hull": "reference",
    "name": "name",
    "flag": "flag",
    "call sign": "call_sign",
    "owner": "owner",
    "matched on": lambda hull: hull["matched_on"][0],
    "sources": "sources",
    "last seen": "last_seen",
}
_MEMBERS: Columns[Member] = {
    "source": "source",
    "vessel id": lambda member: str(member["vessel_id"]),
    "name": "name",
    "why": lambda member: "; ".join(member["belongs_by"]),
}
_PARTIES: Columns[Named] = {
    "party": "party",
    "role": tables.role,
    "source": "source",
    "first seen": "first_seen",
    "evidence": tables.evidence,
}
_TIMELINE: Columns[Stretch] = {
    "first seen": "from",
    "last seen": "last_seen",
    "gone by": "to",
    **{name: name for name in ("source", "name", "flag", "owner")},
    "in force": "in_force",
    "evidence": lambda stretch: f"{stretch['file_name']} row {stretch['row']}",
}


@click.command()
@click.argument("query", nargs=-1, required=True)
@output_option("Write the dossier as one .html file, to print or hand on.")
@page_option
@json_option
@pass_app
def vessel(
    app: App, query: tuple[str, ...], output: Path | None, page: int | None, as_json: bool
) -> None:
    """One hull in every source, with its history and risk.

    QUERY is an IMO number, a call sign, an MMSI, a registration, a present or former name, an
    owner, or a vessel id. If several hulls match, they are listed.
    """
    from ebisu_analysis import dossier, search

    if output:
        if output.suffix.lower() != ".html":
            raise ConfigError("-o takes a name that ends in .html")
        app.check_output(output)
    words, most = " ".join(query), None if output else dossier.MOST_CHANGES
    with app.reading() as connection:
        found = search.search(connection, words)
        hull = None
        if found.only:
            hull = dossier.of(connection, found.only, app.ebisu.config, most_changes=most)
    if output and hull:
        from ebisu_analysis.web.templating import dossier_file

        save_text(dossier_file(dossier.without_persons(hull)), output)
    listed = paging(page, as_json=as_json).through(found.candidates)
    if as_json:
        facts = {"query": words, "vessel": hull, "candidates": listed.items}
        print_json(facts | {"is_cut": found.is_cut, "problem": found.problem})
    elif hull:
        _print_summary(hull)
        if not output:
            _print_details(hull)
        if hull["name"] and (found.candidates[1:] or not found.exact):
            others = count(len(found.candidates) - 1, "other hull")
            way = found.candidates[0]["matched_on"][0]
            say(f"\nMatched on {way}; {others} matched less closely.")
    elif found.candidates:
        match = "matches" if listed.total == 1 else "match"
        say(f"{'Over ' * found.is_cut}{count(listed.total, 'hull')} {match} {words!r}.")
        print_table(listed.items, _CANDIDATES)
        say_place(listed)
    else:
        say(f"No vessel matches {words!r}{f': {found.problem}' if found.problem else ''}.")
    if output and not hull:
        raise ConfigError(f"{output} was not written: name one hull, by its IMO number or its id")


def _print_summary(hull: Dossier) -> None:
    from ebisu_analysis.vessels import caveats_of, dated

    number = f"IMO {hull['imo']}" if hull["imo"] else f"no IMO number, hull {hull['hull_id']}"
    say(f"{tables.who(hull)}, {number}", bold=True)
    say(f"First seen {hull['first_seen']}, last seen {hull['last_seen']}")
    say(f"IUU and sanctions lists: {hull['listed']}")
    for version in hull["checked_against"]:
        say(f"  checked against {version['source']} of {dated(version)}")
    say(f"Risk: {risk(hull) or 0}")
    for reason in hull["risk_reasons"]:
        say(f"  {reason}")
    if hull["is_watched"]:
        say(f"Watched: {hull['watch_reason'] or 'yes'}")
    if hull["tags"]:
        say(f"Tags: {', '.join(hull['tags'])}")
    if own := caveats_of(hull["entries"]):
        say("\n  ".join(["Caveats:", *own]))
    tables.warn(caveat for caveat in hull["caveats"] if caveat not in own)


def _print_details(hull: Dossier) -> None:
    members = hull["entries"]
    for start in range(0, min(len(members), _MOST_ABREAST), _ABREAST):
        tables.heading("What each source says" + " (continued)" * bool(start))
        _print_abreast(members[start : start + _ABREAST])
    if more := members[_MOST_ABREAST:]:
        say(f"... and {count(len(more), 'more vessel')}. Use --json, or -o for a file.")
    tables.section("Why these are one hull", members if members[1:] else [], _MEMBERS)
    tables.section(
        "Notes", hull["notes"], {"note": "note_id", "written": "created_at", "text": "text"}
    )
    tables.section("Listings", hull["listings"], _periods("listings"))
    tables.section("Unconfirmed leads on IUU and sanctions lists", hull["leads"], tables.LEADS)
    tables.section("Leads through its parties", hull["party_leads"], tables.PARTY_LEADS)
    tables.section("Parties", hull["parties"], _PARTIES)
    tables.section("Confirmations", hull["confirmations"], CONFIRMATIONS)
    tables.section("Authorisations", hull["authorizations"], _periods("authorizations"))
    tables.section("Timeline", hull["timeline"], _TIMELINE)
    title = f"Changes, newest first ({hull['change_count']} in all)"
    tables.section(title, hull["changes"], {**CHANGES, "what": tables.what_changed_briefly})
    tables.print_conflicts(
        [{**c, "description": f"Conflict: {c['description']}"} for c in hull["conflicts"]]
    )


def _print_abreast(members: list[Member]) -> None:
    from ebisu_analysis.dossier import SIDE_BY_SIDE
    from ebisu_analysis.vessels import dated, in_words
    from ebisu_core.vessels.fao import spelt_out

    def line(label: str, cells: Iterable[object]) -> Mapping[str, object]:
        return {"": label} | {str(place): cell for place, cell in enumerate(cells)}

    labels = SIDE_BY_SIDE | {"vessel_id": "vessel id", "file_name": "file", "row": "row"}
    lines = [
        line("state", map(in_words, members)),
        line("list of", map(dated, members)),
        *(
            line(label, (spelt_out(name, member.get(name)) for member in members))
            for name, label in labels.items()
        ),
    ]
    sources = [member["source"] for member in members]
    # One list can have two vessels of a hull, and each needs a heading of its own.
    headings = {
        f"{source} ({place + 1})" if sources.count(source) > 1 else source: str(place)
        for place, source in enumerate(sources)
    }
    filled = [row for row in lines if any(row[key] is not None for key in headings.values())]
    print_table(filled, {"": "", **headings})


def _periods(name: str) -> Columns[CitedPeriod]:
    return {
        "source": "source",
        **{part: part for part in PERIOD_FIELDS[name]},
        "status": lambda row: (row["status"] or "current") if row["is_current"] else "past version",
        "evidence": tables.evidence,
    }
