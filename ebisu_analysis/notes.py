"""The analyst's notes, tags and watch list. Each is about an IMO number or a `vessel_id`."""

from collections.abc import Collection, Iterable

from sqlalchemy import Connection, delete, insert

from ebisu_analysis import search
from ebisu_core.errors import ConfigError
from ebisu_core.queries import hulls
from ebisu_core.queries.rows import distinct
from ebisu_core.queries.watched import attached
from ebisu_core.store.analyst_tables import Note, Tag, Watch
from ebisu_core.store.bulk import Model, table_of
from ebisu_core.store.columns import now
from ebisu_core.text import count


def subject(connection: Connection, query: str) -> str:
    """The reference to write about. A valid IMO number serves even if no list has it yet."""
    found = search.search(connection, query)
    if found.imo:
        return found.imo
    if len(found.exact) == 1:
        return str(found.exact[0]["reference"])
    if not found.candidates:
        raise ConfigError(found.problem or f"no vessel matches {query!r}")
    raise ConfigError(
        f"{query!r} is not exactly one vessel ({count(len(found.candidates), 'candidate')}). "
        "`ebisu vessel` lists them: give an IMO number or a vessel id."
    )


def attach(connection: Connection, model: Model, reference: str, **values: str | None) -> None:
    about = {"imo": reference} if hulls.is_imo(reference) else {"vessel_id": int(reference)}
    connection.execute(insert(table_of(model)).values(**about, **values, created_at=now()))


def detach(connection: Connection, model: Model, ids: Collection[int]) -> int:
    """Deletes the rows with these keys. Gives how many there were."""
    table = table_of(model)
    [key] = table.primary_key
    return connection.execute(delete(table).where(key.in_(ids))).rowcount


def write(
    connection: Connection,
    reference: str,
    text: str | None = None,
    tags: Iterable[str] = (),
    untags: Collection[str] = (),
) -> None:
    if text and text.strip():
        attach(connection, Note, reference, text=text.strip())
    held = attached(connection, Tag, reference)
    for tag in sorted(set(map(as_tag, tags)) - {row["tag"] for row in held}):
        attach(connection, Tag, reference, tag=tag)
    detach(connection, Tag, [row["tag_id"] for row in held if row["tag"] in map(as_tag, untags)])


def remove(connection: Connection, note_id: int) -> None:
    if not detach(connection, Note, [note_id]):
        raise ConfigError(f"there is no note {note_id}. See `ebisu note`.")


def watch(connection: Connection, reference: str, reason: str | None = None) -> None:
    """Watching a ship again changes at most its reason."""
    held = attached(connection, Watch, reference)
    if reason or not held:
        detach(connection, Watch, distinct(held, "watch_id"))
        attach(connection, Watch, reference, reason=reason)


def unwatch(connection: Connection, reference: str) -> None:
    held = attached(connection, Watch, reference)
    if not detach(connection, Watch, distinct(held, "watch_id")):
        raise ConfigError(f"{reference} is not on the watch list. See `ebisu watch`.")


def as_tag(text: str) -> str:
    if not text.strip():
        raise ConfigError("a tag cannot be empty")
    return " ".join(text.lower().split())
