"""Which hulls are worth comparing with some marks, at a cost that follows the candidates.

The listed hulls are few and none may be missed, so they are held in memory under every mark. The
others may be millions, and are reached through the database's indexes.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from typing import TypedDict

import polars as pl
from rapidfuzz import process
from rapidfuzz.distance import OSA
from sqlalchemy import Connection

from ebisu_analysis.archive import Archive
from ebisu_analysis.marks import NUMBER, Marks
from ebisu_analysis.versions import Versions
from ebisu_core.hulls import names
from ebisu_core.hulls.names import Form
from ebisu_core.queries.typed import distinct, grouped, rows, rows_for
from ebisu_core.store.hull_tables import member_of
from ebisu_core.store.tables import block_of
from ebisu_core.vessels.names import name_key

#: A value that more hulls than this have singles out none, so the rest are not compared.
_MOST_BEARERS = 10
#: A stored name is tried for a misspelt one if it starts with the same letters, and is near enough.
_START, _MOST_EDITS, _MOST_SIMILAR = 3, 3, 5
#: Match forms are ASCII, and this sorts after all that they hold.
LAST = "~"

_COLUMNS = {
    "IMO": ("imo",),
    "MMSI": ("mmsi",),
    "call sign": ("call_sign",),
    NUMBER: ("registration", "registry_id"),
}


class _Hull(TypedDict):
    hull_id: str


class _Key(TypedDict):
    key: str


class _Bearer(_Hull, _Key):
    flag: str | None


class Listed:
    """The hulls that a BADDIE list has ever had, with what any source has said of them."""

    def __init__(self, connection: Connection, versions: Versions) -> None:
        self.marks = Archive(connection, versions).marks(listed_ids(connection, versions))
        self._names = names.NameIndex(form for own in self.marks.values() for form in own.names)
        self._bearers = self._under(lambda own: (*own.names, *own.codes))
        # A row's name is nearly always its hull's too.
        self._like = lru_cache(2**13)(self._names.like)

    def like(self, sought: Marks, *, is_typed: bool = False) -> list[str]:
        """`is_typed` adds the hulls that only a user's marks lead to: by a slip, or an owner."""
        keys: list[Hashable] = [known for form in sought.names for known, _ in self._like(form)]
        keys += self._bearers.keys() & sought.codes.keys()
        found = set()
        if is_typed:
            keys += (known for form in sought.names for known in self._names.mistyped_as(form))
            if sought.owners:
                found = {hull_id for key in sought.parties for hull_id in self._owned.get(key, ())}
        return sorted(found.union(*map(self._bearers.__getitem__, keys)))

    @cached_property
    def _owned(self) -> dict[Hashable, list[str]]:
        return self._under(lambda own: own.parties)

    def _under(self, keys: Callable[[Marks], Iterable[Hashable]]) -> dict[Hashable, list[str]]:
        found = defaultdict(list)
        for hull_id, own in self.marks.items():
            for key in keys(own):
                found[key].append(hull_id)
        return found


def stored(connection: Connection, sought: Sequence[Marks]) -> list[list[str]]:
    """For each, some hulls that have one of its codes or names: first those under its flag."""
    keys = name_keys(form for own in sought for form in own.names)
    named = _bearers(connection, "name_key", chain(*keys.values()))
    unknown = [form for form, some in keys.items() if named.keys().isdisjoint(some)]
    similar = similar_names(connection, unknown)
    named |= _bearers(connection, "name_key", set(chain(*similar.values())) - named.keys())
    codes = [list(code_keys(own)) for own in sought]
    wanted = grouped(chain(*codes), lambda pair: pair[0])
    coded = {c: _bearers(connection, c, (v for _, v in pairs)) for c, pairs in wanted.items()}

    def hulls(own: Marks, own_codes: list[tuple[str, str]]) -> list[str]:
        found = [coded[column].get(value) for column, value in own_codes]
        found += [
            named.get(key) for form in own.names for key in keys[form] + similar.get(form, [])
        ]
        flags = (*sorted(own.flags), None)
        blocks = [bearers.get(flag, ()) for flag in flags for bearers in found if bearers]
        return list(dict.fromkeys(chain(*blocks)))

    return list(map(hulls, sought, codes))


def name_keys(forms: Iterable[Form]) -> dict[Form, list[str]]:
    """The `name_key`s under which each name may be stored, however its number is padded."""
    every = distinct(forms)
    keys = name_key(pl.Series([form.name for form in every], dtype=pl.String))
    return {
        form: distinct([key, *(form.letters + n.zfill(w) for n in form.numbers for w in (1, 2, 3))])
        if len(form.numbers) == 1
        else distinct([key, None if form.numbers else form.letters])
        for form, key in zip(every, keys, strict=True)
    }


def code_keys(sought: Marks) -> Iterator[tuple[str, str]]:
    """The columns and the values under which its codes may be stored."""
    for code, mark in sought.codes.items():
        values = [code.form]
        if code.kind == NUMBER:
            # A number is stored as its list writes it.
            written = mark.value.upper()
            values = distinct([code.form, mark.value, written, re.sub(r"\W", "", written)])
        yield from ((column, value) for value in values for column in _COLUMNS[code.kind])


def similar_names(connection: Connection, forms: Iterable[Form]) -> dict[Form, list[str]]:
    """For each name, the nearest `name_key`s that start as it does and have its numbers."""
    found = {}
    long_enough = (form for form in forms if len(form.letters) > _START)
    for start, some in grouped(long_enough, lambda form: form.letters[:_START]).items():
        query = """SELECT DISTINCT name_key AS key FROM report_fields
            WHERE name_key > :start AND name_key < :end ORDER BY 1"""
        known = (row["key"] for row in rows(connection, _Key, query, start=start, end=start + LAST))
        by_numbers = grouped(known, lambda key: tuple(re.findall("[1-9][0-9]*", key)))
        for form in some:
            nearest = process.extract(
                form.letters + "".join(form.numbers),
                by_numbers.get(form.numbers, []),
                scorer=OSA.distance,
                score_cutoff=_MOST_EDITS,
                limit=_MOST_SIMILAR,
            )
            found[form] = [key for key, _, _ in nearest]
    return found


def _bearers(
    connection: Connection, column: str, keys: Iterable[str]
) -> dict[str, dict[str | None, list[str]]]:
    """The first hulls to have each value: under each flag, and under None for any flag."""
    query = f"""SELECT DISTINCT {column} AS key, flag, hull_id FROM vessel_history
        WHERE {column} IN :keys"""
    wanted = set(keys)
    found = rows_for(connection, _Bearer, query, wanted)
    if column == "name_key":
        # Joined with `vessel_history`, it would make PostgreSQL read all of that view.
        query = f"""SELECT DISTINCT n.name_key AS key, f.flag, m.hull_id FROM report_former_names n
            JOIN report_fields f ON f.report_id = n.report_id
            JOIN report_spans p ON p.report_id = f.report_id {member_of("m", "p", "f")}
            WHERE n.name_key IN :keys"""
        found += rows_for(connection, _Bearer, query, wanted)
    blocks: dict[str, dict[str | None, list[str]]] = {}
    for row in sorted(found, key=lambda row: row["hull_id"]):
        for flag in (row["flag"], None):
            block = blocks.setdefault(row["key"], {}).setdefault(flag, [])
            if len(block) < _MOST_BEARERS and row["hull_id"] not in block:
                block.append(row["hull_id"])
    return blocks


def listed_ids(connection: Connection, versions: Versions) -> Iterator[str]:
    query = "SELECT DISTINCT hull_id FROM vessel_history WHERE report_id BETWEEN :first AND :last"
    for version in versions.baddies:
        block = block_of(version["source_id"])
        found = rows(connection, _Hull, query, first=block[0], last=block[-1])
        yield from (row["hull_id"] for row in found)
