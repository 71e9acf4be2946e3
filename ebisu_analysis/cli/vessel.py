"""The `vessel` command: who is this, who vouches for it, and should I worry?"""

from collections.abc import Iterable

import click

from ebisu_analysis.cli import tables
from ebisu_analysis.cli.pages import page_option, paging, say_place
from ebisu_core.cli.context import App, json_option, pass_app
from ebisu_core.cli.output import Columns, Row, print_json, print_table, say
from ebisu_core.cli.tables import CHANGES, CONFIRMATIONS, risk
from ebisu_core.text import count
from ebisu_core.vessels.fields import PERIOD_FIELDS

#: More sources than this do not fit side by side in a terminal.
_ABREAST = 4

_CANDIDATES: Columns = {
    "look up": "reference",
    "name": "name",
    "flag": "flag",
    "call sign": "call_sign",
    "owner": "owner",
    "matched on": lambda row: row["matched_on"][0],
    "sources": "sources",
    "last seen": "last_seen",
}
_CHANGES: Columns = {**CHANGES, "what": tables.what_changed_briefly}
_TIMELINE: Columns = {
    "first seen": "from",
    "last seen": "last_seen",
    "gone by": "to",
    **{name: name for name in ("source", "name", "flag", "owner")},
    "in force": "in_force",
    "evidence": lambda row: f"{row['file_name']} row {row['row']}",
}


@click.command()
@click.argument("query", nargs=-1, required=True)
@page_option
@json_option
@pass_app
def vessel(app: App, query: tuple[str, ...], page: int | None, as_json: bool) -> None:
    """One vessel in every source, with its history and risk.

    QUERY is an IMO number, a call sign, an MMSI, a present or former name, an owner, or a vessel
    id. If several ships match, they are listed.
    """
    from ebisu_analysis import dossier, search

    words = " ".join(query)
    with app.reading() as connection:
        found = search.search(connection, words)
        ship = dossier.of(connection, found.only, app.ebisu.config.risk) if found.only else None
    listed = paging(page, as_json=as_json).through(found.candidates)
    if as_json:
        facts = {"query": words, "vessel": ship, "candidates": listed.items}
        print_json(facts | {"is_cut": found.is_cut, "problem": found.problem})
    elif ship:
        _print_dossier(ship)
        if ship["name"] and (found.candidates[1:] or not found.exact):
            others = count(len(found.candidates) - 1, "other ship")
            way = found.candidates[0]["matched_on"][0]
            say(f"\nMatched on {way}; {others} matched less closely.")
    elif found.candidates:
        say(f"{'Over ' * found.is_cut}{count(listed.total, 'ship')} match {words!r}.")
        print_table(listed.items, _CANDIDATES)
        say_place(listed)
    else:
        say(f"No vessel matches {words!r}{f': {found.problem}' if found.problem else ''}.")


def _print_dossier(ship: Row) -> None:
    number = f"IMO {ship['imo']}" if ship["imo"] else f"no IMO number, id {ship['reference']}"
    say(f"{tables.who(ship)}, {number}", bold=True)
    say(f"First seen {ship['first_seen']}, last seen {ship['last_seen']}")
    lists = tables.checked_against(ship["checked_against"])
    say(
        f"IUU and sanctions lists: {ship['listed']}{f' (checked against {lists})' if lists else ''}"
    )
    say(f"Risk: {risk(ship) or 0}")
    for reason in ship["risk_reasons"]:
        say(f"  {reason}")
    if ship["is_watched"]:
        say(f"Watched: {ship['watch_reason'] or 'yes'}")
    if ship["tags"]:
        say(f"Tags: {', '.join(ship['tags'])}")

    for start in range(0, len(ship["entries"]), _ABREAST):
        tables.heading("What each source says" + " (continued)" * bool(start))
        _print_abreast(ship["entries"][start : start + _ABREAST])
    sections: dict[str, tuple[str, Columns]] = {
        "notes": ("Notes", {"note": "note_id", "written": "created_at", "text": "text"}),
        "listings": ("Listings", _periods("listings")),
        "leads": ("Unconfirmed leads on IUU and sanctions lists", tables.LEADS),
        "confirmations": ("Confirmations", CONFIRMATIONS),
        "authorizations": ("Authorisations", _periods("authorizations")),
        "timeline": ("Timeline", _TIMELINE),
        "changes": (f"Changes, newest first ({ship['change_count']} in all)", _CHANGES),
    }
    for key, (title, columns) in sections.items():
        if ship[key]:
            tables.heading(title)
            print_table(ship[key], columns)
    tables.print_conflicts(
        [c | {"description": f"Conflict: {c['description']}"} for c in ship["conflicts"]]
    )
    tables.warn(ship["caveats"])


def _print_abreast(entries: list[Row]) -> None:
    from ebisu_analysis.dossier import SIDE_BY_SIDE
    from ebisu_core.vessels.fao import spelt_out

    def line(label: str, cells: Iterable[object]) -> Row:
        return {"": label} | {str(place): cell for place, cell in enumerate(cells)}

    evidence = {
        "vessel_id": "vessel id",
        "data_date": "data date",
        "file_name": "file",
        "row": "row",
    }
    lines = [
        line("entry", map(tables.standing, entries)),
        *(
            line(label, (spelt_out(name, entry[name]) for entry in entries))
            for name, label in (SIDE_BY_SIDE | evidence).items()
        ),
    ]
    sources = [entry["source"] for entry in entries]
    # One list can have two vessels under an IMO number, and each needs a heading of its own.
    headings = {
        f"{source} ({place + 1})" if sources.count(source) > 1 else source: str(place)
        for place, source in enumerate(sources)
    }
    filled = [row for row in lines if any(row[key] is not None for key in headings.values())]
    print_table(filled, {"": "", **headings})


def _periods(name: str) -> Columns:
    return {
        "source": "source",
        **{part: part for part in PERIOD_FIELDS[name]},
        "entry": lambda row: (row["status"] or "current") if row["is_current"] else "past version",
        "evidence": tables.evidence,
    }
