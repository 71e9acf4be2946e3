"""The tables that several of the analysis commands print."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING, TypedDict

from ebisu_core.cli.output import Columns, Shown, print_table, say
from ebisu_core.cli.tables import what_changed
from ebisu_core.text import count

if TYPE_CHECKING:
    from ebisu_analysis.conflicts import Described, Side
    from ebisu_analysis.leads import Matched
    from ebisu_analysis.parties import Named
    from ebisu_analysis.party_leads import PartyLead
    from ebisu_analysis.reports import Evidence
    from ebisu_analysis.versions import Checked, Versions
    from ebisu_analysis.vessels import Brief
    from ebisu_core.queries.changes import Change


class _Named(TypedDict):
    name: str | None
    flag: str | None


def what_changed_briefly(change: Change) -> str:
    from ebisu_analysis.change_pages import TELLING

    fields = change["changed_fields"]
    telling = {name: values for name, values in fields.items() if name in TELLING}
    rest = len(fields) - len(telling)
    if not telling or not rest:
        return what_changed(change)
    shorter: Change = {**change, "changed_fields": telling}
    return f"{what_changed(shorter)}\nand {count(rest, 'other field')}"


def evidence(row: Evidence) -> str:
    return f"{row['data_date']} {row['file_name']} row {row['row']}"


def standing(vessel: Brief) -> str:
    """A licence's caveats about age are left out, since its state and its evidence show that."""
    from ebisu_analysis.versions import is_baddie
    from ebisu_analysis.vessels import in_words

    is_licence = vessel["in_force"] and not is_baddie(vessel)
    return "\n".join([in_words(vessel), *(() if is_licence else vessel["caveats"])])


def _dated_evidence(vessel: Brief) -> str:
    from ebisu_analysis.vessels import dated

    return f"{dated(vessel)}, {vessel['file_name']} row {vessel['row']}"


def likeness(vessel: Matched) -> str:
    return "\n".join(vessel["reasons"])


def role(named: Named) -> str:
    return (
        named["role"] if named["is_current"] else f"{named['role']}, last on {named['last_seen']}"
    )


def _party_evidence(lead: PartyLead) -> Iterator[str]:
    for company in lead["companies"]:
        yield f"{company['name']}: {company['source']} {evidence(company)}"
    for hull in lead["hulls"]:
        named = hull["named"]
        yield f"{named['role']} of {hull['hull_id']}: {named['source']} {evidence(named)}"


def checked_against(versions: Iterable[Checked]) -> str:
    from ebisu_analysis.vessels import lists_in_words

    return "; ".join(lists_in_words(versions))


def say_checked(versions: Versions, *, err: bool = False) -> None:
    if lists := checked_against(versions.parties_checked_against):
        say(f"Checked{f' for {versions.day}' if versions.day else ''} against {lists}.", err=err)


def who(row: _Named) -> str:
    return f"{row['name'] or '(no name)'} ({row['flag'] or 'no flag'})"


def heading(text: str) -> None:
    say(f"\n{text}", bold=True)


def section(title: str, rows: Sequence[Shown], columns: Columns[Shown]) -> None:
    if rows:
        heading(title)
        print_table(rows, columns)


def warn(caveats: Iterable[str]) -> None:
    """On stderr, so that they are seen beside --json too."""
    for caveat in caveats:
        say(f"Note: {caveat}", err=True, bold=True)


def print_groups(
    groups: Iterable[Iterable[Shown]], columns: Columns[Shown], empty: str = ""
) -> None:
    """One table, with a blank line between its groups of rows."""
    lines: list[Mapping[str, object]] = []
    for group in groups:
        lines += [*(cells(row, columns) for row in group), dict.fromkeys(columns)]
    print_table(lines[:-1], {name: name for name in columns}, empty=empty)


def cells(row: Shown, columns: Columns[Shown]) -> dict[str, object]:
    return {name: row[get] if isinstance(get, str) else get(row) for name, get in columns.items()}


def print_conflicts(found: Iterable[Described]) -> None:
    """A table for each kind, with a line for each vessel."""
    for description, conflicts in groupby(found, itemgetter("description")):
        heading(description[0].upper() + description[1:])
        columns: Columns[Side] = {
            "vessel": "vessel_id",
            **_WHO,
            "source": "source",
            "evidence": evidence,
        }
        print_groups((conflict["entries"] for conflict in conflicts), columns)


_WHO = {"IMO": "imo", "name": "name", "flag": "flag", "call sign": "call_sign"}

VESSELS: Columns[Brief] = {
    "source": "source",
    **_WHO,
    "state": standing,
    "evidence": _dated_evidence,
}
LEADS: Columns[Matched] = {"match": likeness, **VESSELS}
PARTY_LEADS: Columns[PartyLead] = {
    "party": "party",
    "role": lambda lead: [*lead["roles"], *([] if lead["is_current"] else ["no longer"])],
    "named by": "sources",
    "why": "reason",
    "evidence": lambda lead: "\n".join(_party_evidence(lead)),
}
