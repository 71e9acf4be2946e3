"""The tables that several of the analysis commands print."""

from collections.abc import Callable, Iterable
from itertools import groupby
from operator import itemgetter

from ebisu_core.cli.output import Columns, Row, print_table, say
from ebisu_core.cli.tables import what_changed
from ebisu_core.text import count


def what_changed_briefly(row: Row) -> str:
    from ebisu_core.queries.changes import TELLING

    telling = {name: values for name, values in row["changed_fields"].items() if name in TELLING}
    rest = len(row["changed_fields"]) - len(telling)
    if not telling or not rest:
        return what_changed(row)
    return f"{what_changed({**row, 'changed_fields': telling})}\nand {count(rest, 'other field')}"


def evidence(row: Row) -> str:
    return f"{row['data_date']} {row['file_name']} row {row['row']}"


def standing(entry: Row) -> str:
    until = entry["in_force_until"]
    return f"{entry['state']} until {until}" if until else str(entry["state"])


def likeness(entry: Row) -> str:
    shared = (f"same {what} {value}" for what, value in entry.get("shared", {}).items())
    return ", ".join(shared) or "same IMO"


def checked_against(versions: Iterable[Row]) -> str:
    return ", ".join(f"{version['source']} of {version['data_date']}" for version in versions)


def who(row: Row) -> str:
    return f"{row['name'] or '(no name)'} ({row['flag'] or 'no flag'})"


def heading(text: str) -> None:
    say(f"\n{text}", bold=True)


def warn(caveats: Iterable[str]) -> None:
    """On stderr, so that they are seen beside --json too."""
    for caveat in caveats:
        say(f"Note: {caveat}", err=True, bold=True)


_BLANK: Row = {}


def print_conflicts(found: Iterable[Row]) -> None:
    """A table for each kind, with a line for each entry and a blank one between conflicts."""
    for description, conflicts in groupby(found, itemgetter("description")):
        heading(description[0].upper() + description[1:])
        lines = [line for conflict in conflicts for line in (*conflict["entries"], _BLANK)]
        print_table(lines[:-1], spaced(_CONFLICTS))


def spaced(columns: Columns[Row]) -> Columns[Row]:
    """The same columns, in which an empty row is a blank line."""

    def cell(get: str | Callable[[Row], object]) -> Callable[[Row], object]:
        return lambda row: (row[get] if isinstance(get, str) else get(row)) if row else None

    return {name: cell(get) for name, get in columns.items()}


WHO: Columns[Row] = {"IMO": "imo", "name": "name", "flag": "flag", "call sign": "call_sign"}

_CONFLICTS: Columns[Row] = {**WHO, "source": "source", "evidence": evidence}

LEADS: Columns[Row] = {
    "match": likeness,
    "source": "source",
    **WHO,
    "entry": standing,
    "evidence": evidence,
}
