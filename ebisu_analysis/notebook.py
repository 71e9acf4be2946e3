"""All that the analyst has written, hull by hull."""

from collections.abc import Iterable
from typing import TypedDict

from sqlalchemy import Connection

from ebisu_analysis import notes, reports, vessels
from ebisu_analysis.paging import ALL, Page, Paging
from ebisu_analysis.versions import Versions
from ebisu_core.queries import hulls
from ebisu_core.queries.typed import distinct


class Note(TypedDict):
    note_id: int
    created_at: str
    text: str


class Written(TypedDict):
    is_watched: bool
    watched_at: str | None
    watch_reason: str | None
    tags: list[str]
    notes: list[Note]


class NotedHull(Written):
    hull_id: str
    #: The same.
    reference: str
    imo: str | None
    name: str | None
    flag: str | None
    is_known: bool
    #: Those that have it now.
    sources: list[str]


BLANK = Written(is_watched=False, watched_at=None, watch_reason=None, tags=[], notes=[])


def written(connection: Connection, hull_id: str | None = None) -> dict[str, Written]:
    """The watch, tags and notes of each hull that has any, or of one."""
    watches = notes.watches_by_hull(connection)
    tags, texts = notes.tags_by_hull(connection), notes.notes_by_hull(connection)
    return {
        hull: Written(
            is_watched=hull in watches,
            watched_at=max((w["created_at"] for w in watches.get(hull, ())), default=None),
            watch_reason="; ".join(distinct(w["reason"] for w in watches.get(hull, ()))) or None,
            tags=sorted({row["tag"] for row in tags.get(hull, ())}),
            notes=[
                Note(note_id=note["note_id"], created_at=note["created_at"], text=note["text"])
                for note in texts.get(hull, ())
            ],
        )
        for hull in sorted({*watches, *tags, *texts})
        if hull_id in (None, hull)
    }


def page(
    connection: Connection,
    about: str | None = None,
    *,
    tags: Iterable[str] = (),
    watched: bool = False,
    paging: Paging = ALL,
) -> Page[NotedHull]:
    """What is `written`, with each hull's name. `about` is an IMO number or a vessel id."""
    wanted = set(map(notes.as_tag, tags))
    chosen = {
        hull_id: said
        for hull_id, said in written(connection, about and hulls.hull_of(connection, about)).items()
        if (said["is_watched"] or not watched) and wanted <= set(said["tags"])
    }
    shown = paging.cut(list(chosen))
    histories = reports.of_hulls(connection, Versions.on(connection), shown)

    def describe(hull_id: str) -> NotedHull:
        history = histories[hull_id]
        label = vessels.label(history) if history else None
        return NotedHull(
            hull_id=hull_id,
            reference=hull_id,
            imo=hull_id if hulls.is_imo(hull_id) else None,
            name=label["name"] if label else None,
            flag=label["flag"] if label else None,
            is_known=bool(history),
            sources=sorted({report["source"] for report in history if report["stands"]}),
            **chosen[hull_id],
        )

    return paging.of(list(map(describe, shown)), len(chosen))
