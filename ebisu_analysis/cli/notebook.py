"""The commands that keep the analyst's notes, tags and watch list."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from ebisu_analysis.cli import tables
from ebisu_core.cli.context import App, json_option, pass_app
from ebisu_core.cli.output import Columns, say, show
from ebisu_core.errors import ConfigError

if TYPE_CHECKING:
    from ebisu_analysis.notebook import NotedHull
    from ebisu_analysis.notes import WatchedParty

_HULL: Columns[NotedHull] = {
    "hull": "hull_id",
    "name": lambda row: row["name"] if row["is_known"] else "(on no list)",
    "flag": "flag",
}
_PARTY: Columns[WatchedParty] = {"party": "party", "reason": "reason"}


@click.command()
@click.argument("query", required=False)
@click.argument("text", required=False)
@click.option("--tag", "tags", multiple=True, help="Add a tag. Without QUERY, list its vessels.")
@click.option("--untag", "untags", multiple=True, metavar="TAG", help="Take a tag off.")
@click.option(
    "--remove",
    type=click.IntRange(1, 2**31 - 1),
    metavar="NOTE",
    help="Delete the note with this number.",
)
@json_option
@pass_app
def note(
    app: App,
    query: str | None,
    text: str | None,
    tags: tuple[str, ...],
    untags: tuple[str, ...],
    remove: int | None,
    as_json: bool,
) -> None:
    """Write or list your notes and tags on vessels.

    QUERY is as for `vessel`, and must be exactly one hull, or an IMO number. No import, rollback
    or rebuild touches what you write.
    """
    from ebisu_analysis import notebook, notes

    if untags and not query:
        raise ConfigError("--untag needs the vessel, as in `ebisu note IMO --untag TAG`")
    about = _subject(app, query)
    if remove is not None:
        with app.ebisu.database.editing("the notebook") as connection:
            notes.remove(connection, remove)
        say(f"Removed note {remove}.", err=True)
    if about and (text or tags or untags):
        with app.ebisu.database.editing("the notebook") as connection:
            notes.write(connection, about, text, tags, untags)
    with app.reading() as connection:
        found = notebook.page(connection, about, tags=() if about else tags).items
    noted = [hull for hull in found if hull["notes"] or hull["tags"]]
    show(noted, {**_HULL, "tags": "tags", "notes": _notes}, as_json=as_json, empty="No notes.")


@click.command()
@click.argument("query", required=False)
@click.option("--owner", is_flag=True, help="QUERY is an owner or another party, not a vessel.")
@click.option("--reason", metavar="TEXT", help="Why it is watched.")
@click.option("--remove", is_flag=True, help="Stop watching it.")
@json_option
@pass_app
def watch(
    app: App, query: str | None, owner: bool, reason: str | None, remove: bool, as_json: bool
) -> None:
    """Watch a vessel or an owner, or show the watch list.

    Any change to a watched vessel alerts, whatever its risk. QUERY is as for `note`: an IMO
    number can be watched before any list has it, and so can an owner.
    """
    from ebisu_analysis import notebook, notes

    if (remove or reason) and not query:
        raise ConfigError("name it, as in `ebisu watch IMO` or `ebisu watch --owner NAME`")
    if owner:
        _watch_party(app, query, reason, remove=remove, as_json=as_json)
        return
    if about := _subject(app, query):
        with app.ebisu.database.editing("the notebook") as connection:
            if remove:
                notes.unwatch(connection, about)
            else:
                notes.watch(connection, about, reason)
    with app.reading() as connection:
        found = notebook.page(connection, about, watched=True).items
        parties = [] if about or as_json else notes.watched_parties(connection)
    columns: Columns[NotedHull] = {
        **_HULL,
        "now in": "sources",
        "reason": "watch_reason",
        "tags": "tags",
    }
    empty = f"No longer watching {about}." if remove else "The watch list is empty."
    if found or not parties:
        show(found, columns, as_json=as_json, empty=empty)
    tables.section("Watched parties", parties, _PARTY)


def _watch_party(
    app: App, name: str | None, reason: str | None, *, remove: bool, as_json: bool
) -> None:
    from ebisu_analysis import notes

    if name is not None:
        with app.ebisu.database.editing("the notebook") as connection:
            if remove:
                notes.unwatch_party(connection, name)
            else:
                notes.watch_party(connection, name, reason)
    with app.reading() as connection:
        found = notes.watched_parties(connection, name)
    empty = f"No longer watching {name}." if remove else "No party is watched."
    show(found, _PARTY, as_json=as_json, empty=empty)


def _subject(app: App, query: str | None) -> str | None:
    from ebisu_analysis import notes

    with app.reading() as connection:
        return None if query is None else notes.subject(connection, query)


def _notes(hull: NotedHull) -> str:
    return "\n".join(f"{n['note_id']}. {n['created_at'][:10]} {n['text']}" for n in hull["notes"])
