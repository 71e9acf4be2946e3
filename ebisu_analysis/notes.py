"""The analyst's notes, tags and watch list. Each stays with its IMO number or its vessel.

It shows on whichever hull that belongs to, so it follows every link and every ruling.
"""

from collections.abc import Collection, Iterable
from typing import TypedDict

from sqlalchemy import Connection, delete, insert, text

from ebisu_analysis import parties, search
from ebisu_core.errors import ConfigError
from ebisu_core.queries import hulls
from ebisu_core.queries.typed import Time, distinct, rows
from ebisu_core.queries.watched import About, Attached, by_hull
from ebisu_core.store.analyst_tables import Note, Tag, Watch
from ebisu_core.store.bulk import Model
from ebisu_core.store.columns import now, table_of
from ebisu_core.store.party_tables import PartyWatch
from ebisu_core.text import count
from ebisu_core.vessels.parties import share_a_party


class StoredNote(Attached):
    note_id: int
    text: str
    created_at: Time


class StoredTag(Attached):
    tag_id: int
    tag: str


class StoredWatch(Attached):
    watch_id: int
    reason: str | None
    created_at: Time


class WatchedParty(TypedDict):
    watch_id: int
    party: str
    reason: str | None
    created_at: Time


def notes_by_hull(connection: Connection) -> dict[str, list[StoredNote]]:
    return _stored(connection, Note, StoredNote)


def tags_by_hull(connection: Connection) -> dict[str, list[StoredTag]]:
    return _stored(connection, Tag, StoredTag)


def watches_by_hull(connection: Connection) -> dict[str, list[StoredWatch]]:
    return _stored(connection, Watch, StoredWatch)


def subject(connection: Connection, query: str) -> str:
    """The IMO number or vessel id to write about. A valid IMO number needs no list to have it."""
    found = search.search(connection, query)
    if found.imo:
        return found.imo
    if len(found.exact) == 1:
        hull_id = str(found.exact[0]["reference"])
        # What is written about a vessel that only evidence put in its hull leaves with it.
        return query.strip() if _has_no_imo(connection, query.strip()) else hull_id
    if not found.candidates:
        raise ConfigError(found.problem or f"no vessel matches {query!r}")
    raise ConfigError(
        f"{query!r} is not exactly one vessel ({count(len(found.candidates), 'candidate')}). "
        "`ebisu vessel` lists them: give an IMO number or a vessel id."
    )


def write(
    connection: Connection,
    about: str,
    note: str | None = None,
    tags: Iterable[str] = (),
    untags: Collection[str] = (),
) -> None:
    if note and note.strip():
        _attach(connection, Note, about, text=note.strip())
    held = tags_by_hull(connection).get(hulls.hull_of(connection, about), [])
    for tag in sorted(set(map(as_tag, tags)) - {row["tag"] for row in held}):
        _attach(connection, Tag, about, tag=tag)
    _detach(connection, Tag, [row["tag_id"] for row in held if row["tag"] in map(as_tag, untags)])


def remove(connection: Connection, note_id: int) -> None:
    if not _detach(connection, Note, [note_id]):
        raise ConfigError(f"there is no note {note_id}. See `ebisu note`.")


def watch(connection: Connection, about: str, reason: str | None = None) -> None:
    """Watching the same vessel or IMO number again changes at most its reason."""
    held = [
        row["watch_id"]
        for row in _watches_of_hull(connection, about)
        if about in (row["imo"], str(row["vessel_id"]))
    ]
    if reason or not held:
        _detach(connection, Watch, held)
        _attach(connection, Watch, about, reason=reason)


def unwatch(connection: Connection, about: str) -> None:
    held = [row["watch_id"] for row in _watches_of_hull(connection, about)]
    if not _detach(connection, Watch, held):
        raise ConfigError(f"{about} is not on the watch list. See `ebisu watch`.")


def watched_parties(connection: Connection, name: str | None = None) -> list[WatchedParty]:
    """All of them, or the one of this name, however it was spelt."""
    query = "SELECT * FROM analyst_party_watches ORDER BY watch_id"
    found = rows(connection, WatchedParty, query)
    return [row for row in found if name is None or share_a_party(name, row["party"])]


def watch_party(connection: Connection, name: str, reason: str | None = None) -> None:
    """It needs no list to name the party yet. Watching it again changes at most its reason."""
    for party in distinct(party.name for party in parties.sought(name)):
        held = [row["watch_id"] for row in watched_parties(connection, party)]
        if reason or not held:
            _detach(connection, PartyWatch, held)
            values = {"party": party, "reason": reason, "created_at": now()}
            connection.execute(insert(table_of(PartyWatch)).values(values))


def unwatch_party(connection: Connection, name: str) -> None:
    held = [row["watch_id"] for row in watched_parties(connection, name)]
    if not _detach(connection, PartyWatch, held):
        raise ConfigError(f"{name!r} is not on the watch list. See `ebisu watch --owner`.")


def as_tag(given: str) -> str:
    if not given.strip():
        raise ConfigError("a tag cannot be empty")
    return " ".join(given.lower().split())


def _stored(connection: Connection, model: Model, shape: type[About]) -> dict[str, list[About]]:
    table = table_of(model)
    query = f"SELECT {', '.join(shape.__annotations__)} FROM {table} ORDER BY {table.c[0].name}"
    return by_hull(connection, rows(connection, shape, query))


def _watches_of_hull(connection: Connection, about: str) -> list[StoredWatch]:
    return watches_by_hull(connection).get(hulls.hull_of(connection, about), [])


def _has_no_imo(connection: Connection, given: str) -> bool:
    query = text("SELECT max(imo) FROM hull_members WHERE vessel_id = :id")
    return hulls.is_vessel_id(given) and connection.scalar(query, {"id": int(given)}) == ""


def _attach(connection: Connection, model: Model, about: str, **values: str | None) -> None:
    key = {"imo": about} if hulls.is_imo(about) else {"vessel_id": int(about)}
    connection.execute(insert(table_of(model)).values(**key, **values, created_at=now()))


def _detach(connection: Connection, model: Model, ids: Collection[int]) -> int:
    """Deletes the rows with these keys. Gives how many there were."""
    table = table_of(model)
    [key] = table.primary_key
    return connection.execute(delete(table).where(key.in_(ids))).rowcount
