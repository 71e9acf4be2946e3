"""All that the analyst has written, ship by ship."""

from collections.abc import Iterable

from sqlalchemy import Connection

from ebisu_analysis import notes
from ebisu_core.queries import hulls
from ebisu_core.queries.paging import ALL, Page, Paging
from ebisu_core.queries.rows import Row, distinct, grouped, pick
from ebisu_core.queries.versions import Versions
from ebisu_core.queries.watched import attached
from ebisu_core.store.analyst_tables import Note, Tag, Watch

BLANK: Row = {"is_watched": False, "watch_reason": None, "tags": [], "notes": []}


def written(connection: Connection, reference: str | None = None) -> dict[str, Row]:
    """The watch, tags and notes of each reference that has any."""
    watches, tags, texts = (
        grouped(attached(connection, model, reference), "reference") for model in (Watch, Tag, Note)
    )
    return {
        name: {
            "is_watched": name in watches,
            "watch_reason": "; ".join(distinct(watches.get(name, ()), "reason")) or None,
            "tags": sorted(distinct(tags.get(name, ()), "tag")),
            "notes": [pick(note, "note_id", "created_at", "text") for note in texts.get(name, ())],
        }
        for name in sorted({*watches, *tags, *texts})
    }


def ships(
    connection: Connection,
    reference: str | None = None,
    *,
    tags: Iterable[str] = (),
    watched: bool = False,
    paging: Paging = ALL,
) -> Page:
    """What is `written`, with each ship's name, and the sources that have it now."""
    wanted = set(map(notes.as_tag, tags))
    chosen = {
        name: about
        for name, about in written(connection, reference).items()
        if (about["is_watched"] or not watched) and wanted <= set(about["tags"])
    }
    shown = hulls.gather(connection, Versions.on(connection), paging.cut(list(chosen)))
    labelled = [
        {
            "reference": name,
            "imo": name if hulls.is_imo(name) else None,
            **(pick(hulls.label(found), "name", "flag") if found else {"name": None, "flag": None}),
            "is_known": bool(found),
            "sources": sorted({report["source"] for report in found if report["stands"]}),
            **chosen[name],
        }
        for name, found in shown.items()
    ]
    return paging.of(labelled, len(chosen))
