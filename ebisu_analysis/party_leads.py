"""Party leads: a party that is itself listed, or that a listed hull has too. None is a verdict."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, TypedDict

from sqlalchemy import Connection

from ebisu_analysis import companies, matcher, parties, standing, vessels
from ebisu_analysis.archive import Archive
from ebisu_analysis.companies import Company
from ebisu_analysis.marks import Marks
from ebisu_analysis.parties import Named
from ebisu_analysis.versions import Versions
from ebisu_analysis.vessels import Brief
from ebisu_core.queries.typed import distinct, grouped
from ebisu_core.text import count
from ebisu_core.vessels.parties import Party, named_in
from ebisu_core.vessels.party_rows import is_former

#: A lead cites this many of a party's listed hulls. `ebisu owner` has them all.
MOST = 5


class ListedHull(Brief):
    """A listed hull's vessel on a BADDIE list, and who says that the hull has the party."""

    named: Named


class PartyLead(TypedDict):
    party: str
    #: What the hull in question has it as, and who says so. A user's own row has no source.
    roles: list[str]
    sources: list[str]
    #: No source has named another party since.
    is_current: bool
    #: It is current, and a listing is in force: the hull cannot be `not listed`.
    is_alarm: bool
    companies: list[Company]
    hulls: list[ListedHull]
    hull_count: int
    reason: str


class _Own(NamedTuple):
    forms: Sequence[Party]
    roles: list[str]
    sources: list[str]
    is_current: bool


class Listings:
    """What the BADDIE lists hold against parties. It reads each listed hull at most once."""

    def __init__(self, connection: Connection, versions: Versions) -> None:
        self._archive = Archive(connection, versions)
        self._companies: dict[str, list[Company]] = {}
        self._hulls: dict[str, list[tuple[Party, ListedHull]]] = {}
        self._read: set[str] = set()

    def of_hulls(self, named: Mapping[str, list[Named]]) -> dict[str, list[PartyLead]]:
        """For the parties of each hull, the gravest first."""
        keys = {h: {key for one in own for key in one["party_keys"]} for h, own in named.items()}
        held = self._held(set().union(*keys.values()))
        return {h: self._of_hull(h, own) if keys[h] & held else [] for h, own in named.items()}

    def of_rows(self, rows: Sequence[tuple[Marks, str | None]]) -> list[list[PartyLead]]:
        """For the parties that a user gives in each row, with the row's hull if it has one."""
        held = self._held({key for row, _ in rows if row.owners for key in row.parties})

        def of_row(row: Marks, hull_id: str | None) -> list[PartyLead]:
            if not row.owners or held.isdisjoint(row.parties):
                return []
            given = (form for cell in row.owners for form in named_in(cell))
            by_name = grouped(given, lambda form: form.name).values()
            return self._leads((_Own(forms, ["given"], [], True) for forms in by_name), hull_id)

        return [of_row(*row) for row in rows]

    @cached_property
    def _bearers(self) -> dict[str, list[str]]:
        """From the side of the listed hulls, since a party may have any number of others."""
        connection, versions = self._archive.connection, self._archive.versions
        return parties.by_key(connection, matcher.listed_ids(connection, versions))

    def _held(self, keys: set[str]) -> set[str]:
        """Reads what is held against these parties, and says which of them have anything."""
        connection, versions = self._archive.connection, self._archive.versions
        self._companies |= companies.called(connection, versions, keys)
        new = {hull_id for key in keys for hull_id in self._bearers.get(key, ())} - self._read
        self._read |= new
        for histories in self._archive.in_parts(new):
            standings = standing.of_each(histories, versions)
            for hull_id, own in parties.of_hulls(connection, histories).items():
                listing = vessels.brief(standings[hull_id].listings[0])
                for named in own:
                    hull: ListedHull = {**listing, "named": named}
                    for form in parties.forms(named):
                        self._hulls.setdefault(form.key, []).append((form, hull))
        return {key for key in keys if key in self._hulls or key in self._companies}

    def _of_hull(self, hull_id: str, named: list[Named]) -> list[PartyLead]:
        # The last that was heard of a hull that has left every register still holds.
        is_gone = not any(one["is_current"] for one in named)
        last = max((one["last_seen"] for one in named), default="")

        def holds(one: Named) -> bool:
            is_last = is_gone and one["last_seen"] == last and not is_former(one["role"])
            return one["is_current"] or is_last

        own = (
            _Own(
                [form for one in same for form in parties.forms(one)],
                distinct(one["role"] for one in same),
                sorted({one["source"] for one in same}),
                any(map(holds, same)),
            )
            for same in grouped(named, lambda one: one["party_keys"][0]).values()
        )
        return self._leads(own, hull_id)

    def _leads(self, every: Iterable[_Own], hull_id: str | None) -> list[PartyLead]:
        found = filter(None, (self._lead(own, hull_id) for own in every))
        return sorted(found, key=lambda lead: (not lead["is_alarm"], not lead["companies"]))

    def _lead(self, own: _Own, hull_id: str | None) -> PartyLead | None:
        keys = distinct(form.key for form in own.forms)
        listed = [company for key in keys for company in self._companies.get(key, ())]
        hulls: dict[str, ListedHull] = {}
        for form in distinct(own.forms):
            for other, hull in self._hulls.get(form.key, ()):
                if form.joins(other) and hull["hull_id"] != hull_id:
                    hulls.setdefault(hull["hull_id"], hull)
        if not listed and not hulls:
            return None
        listed.sort(key=lambda company: not company["in_force"])
        ranked = sorted(hulls.values(), key=lambda hull: (not _counts(hull), hull["hull_id"]))
        in_force = any(c["in_force"] for c in listed) or any(map(_counts, ranked))
        return {
            "party": own.forms[0].name,
            "roles": own.roles,
            "sources": own.sources,
            "is_current": own.is_current,
            "is_alarm": own.is_current and in_force,
            "companies": listed,
            "hulls": ranked[:MOST],
            "hull_count": len(ranked),
            "reason": " and ".join(_reasons(listed, ranked)),
        }


def has_alarm(found: Iterable[PartyLead]) -> bool:
    return any(lead["is_alarm"] for lead in found)


def risk_facts(found: Iterable[PartyLead]) -> Iterator[tuple[str, str]]:
    """Each lead's rule in `vessels.risk`, and what meets it."""
    for lead in found:
        is_listed = any(company["in_force"] for company in lead["companies"])
        rule = "party_listed" if is_listed else "party_shared"
        yield rule if lead["is_alarm"] else "party_formerly", in_words(lead)


def in_words(lead: PartyLead) -> str:
    roles = ", ".join([*lead["roles"], *([] if lead["is_current"] else ["no longer"])])
    return f"{lead['party']} ({roles}) {lead['reason']}"


def _counts(hull: Brief) -> bool:
    """A listing that is in doubt may be in force."""
    return hull["state"] in (vessels.IN_FORCE, vessels.UNCERTAIN)


def _reasons(listed: list[Company], hulls: list[ListedHull]) -> Iterator[str]:
    if listed:
        first = listed[0]
        yield f"{'is' if first['in_force'] else 'was'} on {first['source']} as {first['name']}"
    if hulls:
        first_hull, more = hulls[0], len(hulls) - 1
        state = "on" if _counts(first_hull) else f"{first_hull['state']} on"
        others = f" and {count(more, 'other listed hull')}" if more else ""
        name = first_hull["name"] or f"hull {first_hull['hull_id']}"
        yield f"is named for {name} ({state} {first_hull['source']}){others}"
