"""The `screen` command: the IUU and sanctions lists against the other lists, or against a file."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ebisu_analysis.cli import tables
from ebisu_analysis.cli.pages import page_option, paging, say_place
from ebisu_core.cli.context import App, Day, json_option, pass_app
from ebisu_core.cli.output import Columns, print_json, print_table, say
from ebisu_core.cli.tables import risk
from ebisu_core.errors import ConfigError, suggest
from ebisu_core.text import count

if TYPE_CHECKING:
    import polars as pl

    from ebisu_core.queries.paging import Paging
    from ebisu_core.queries.rows import Row
    from ebisu_core.queries.versions import Versions

#: Below the hits, this many leads are shown. `--leads` pages through them all.
_FIRST_LEADS = 10

#: A row that cannot be identified is shown with this many of the ships that it may be.
_GUESSES = 3

_ENTRIES: Columns = {
    "source": "source",
    **tables.WHO,
    "entry": tables.standing,
    "evidence": tables.evidence,
}
_SIDES: Columns = {"": "side", **_ENTRIES}
_ANSWERS: Columns = {
    "row": "row",
    "you gave": lambda row: " ".join(filter(None, row["given"].values())),
    "found as": lambda row: tables.who(row) if row["reference"] else row["match"],
    "listed": "listed",
    "authorised": lambda row: _authorised(row) if row["reference"] else None,
    "confirmed by": lambda row: row["confirmation_count"] if row["reference"] else None,
    "risk": risk,
    "remarks": lambda row: "\n".join([*row["risk_reasons"], *row["problems"], *_guesses(row)]),
}


@click.command()
@click.argument(
    "file", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option("--on", "day", type=Day(), help="Answer for this day, not for the current versions.")
@click.option("--leads", is_flag=True, help="Without FILE: the unconfirmed leads, not the hits.")
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="FIELD=HEADER",
    help="Where FILE has imo, name, flag, call_sign or mmsi.  [default: by common spellings]",
)
@click.option("--sheet", metavar="NAME", help="The sheet of FILE to read.")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the whole answer to a .csv or .xlsx file.",
)
@page_option
@json_option
@pass_app
def screen(
    app: App,
    file: Path | None,
    day: date | None,
    leads: bool,
    columns: tuple[str, ...],
    sheet: str | None,
    output: Path | None,
    page: int | None,
    as_json: bool,
) -> None:
    """Check vessels against the IUU and sanctions lists.

    Without FILE, it finds the hulls that are on such a list and also on another. With FILE, your
    own fleet or supplier list as CSV or Excel, it answers for each row.
    """
    from ebisu_analysis import fleet_check, fleet_file, screening, sheets
    from ebisu_core.queries.versions import Versions

    if (columns or sheet) if file is None else leads:
        raise ConfigError("--column and --sheet go with a FILE, and --leads goes without one")
    if output and output.suffix.lower() not in (".csv", ".xlsx"):
        raise ConfigError("-o takes a name that ends in .csv or .xlsx")
    if output and file and output.exists() and output.samefile(file):
        raise ConfigError(f"-o would overwrite {file}: name another file")
    if output:
        app.check_output(output)
    fleet = fleet_file.read(file.read_bytes(), _named(columns), sheet) if file else None
    wanted = paging(page, as_json=as_json)
    with app.reading() as connection:
        versions = Versions.on(connection, day)
        if fleet:
            found = fleet_check.check(connection, versions, fleet.rows, app.ebisu.config.risk)
            read = (f"{field} from {header!r}" for field, header in fleet.columns.items())
            say(f"Read {', '.join(read)}.", err=True)
        else:
            found = (screening.unconfirmed if leads else screening.hits)(connection, versions)

        if output:
            _save((sheets.fleet if fleet else sheets.hits)(found), output)
        if as_json:
            print_json(wanted.cut(found))
        elif fleet:
            _print_answers(found, None if output else wanted)
        elif leads and not output:
            _print_leads(found, wanted)
        elif versions.baddies and not output:
            _print_hits(found, wanted)
            _print_first_leads(screening.unconfirmed(connection, versions))
    if not as_json:
        _say_versions(versions)
    tables.warn(versions.caveats())


def _named(columns: Sequence[str]) -> dict[str, str]:
    from ebisu_analysis.fleet_file import SPELLINGS

    named = {field: header for field, _, header in (given.partition("=") for given in columns)}
    for field, header in named.items():
        if field not in SPELLINGS:
            raise ConfigError(f"--column has no field {field!r}. {suggest(field, SPELLINGS)}")
        if not header:
            raise ConfigError(f"--column needs a header, as in {field}=HEADER")
    return named


def _save(table: pl.DataFrame, output: Path) -> None:
    from ebisu_core.queries import formats

    format = formats.XLSX if output.suffix.lower() == ".xlsx" else formats.CSV
    written = formats.save([table], format, output)
    say(f"Wrote {count(written, 'row')} to {output}", err=True)


def _print_hits(hits: Sequence[Row], wanted: Paging) -> None:
    both = sum(hit["listing_in_force"] and hit["other_in_force"] for hit in hits)
    say(
        f"Hits by IMO number: {count(len(hits), 'hull')}, {both:,} in force on both sides",
        bold=True,
    )
    _print_sides(hits, wanted)


def _print_leads(leads: Sequence[Row], wanted: Paging) -> None:
    say(f"Unconfirmed leads: {count(len(leads), 'listed vessel')}", bold=True)
    _print_sides(leads, wanted)


def _print_first_leads(leads: Sequence[Row]) -> None:
    tables.heading(f"Unconfirmed leads: {count(len(leads), 'listed vessel')}")
    print_table(list(_lines(leads[:_FIRST_LEADS]))[:-1], tables.spaced(_SIDES), empty="None.")
    if leads[_FIRST_LEADS:]:
        say(f"These are the first {_FIRST_LEADS}. `ebisu screen --leads` has them all.")


def _print_sides(found: Sequence[Row], wanted: Paging) -> None:
    page = wanted.through(found)
    print_table(list(_lines(page.items))[:-1], tables.spaced(_SIDES), empty="None.")
    say_place(page)


def _lines(found: Sequence[Row]) -> Iterator[Row]:
    for hit in found:
        yield from (
            entry | {"side": "LISTED" if entry["in_force"] else "listing"}
            for entry in hit["listed_on"]
        )
        yield from (entry | {"side": tables.likeness(entry)} for entry in hit["also_on"])
        yield {}


def _print_answers(answers: Sequence[Row], wanted: Paging | None) -> None:
    """The rows of one page, if any is wanted; then what the whole file comes to."""
    if wanted:
        page = wanted.through(answers)
        print_table(page.items, _ANSWERS, empty="No rows.")
        say_place(page)
        _print_cited("Authorisations", page.items, "authorised", _ENTRIES)
    # Listings and leads are of the whole file: nobody should have to page to find one.
    _print_cited("Listings", answers, "listed_on", _ENTRIES)
    _print_cited("Unconfirmed leads", answers, "leads", tables.LEADS)
    tables.heading(f"{count(len(answers), 'row')}: {_tally(answers, 'match')}")
    say(f"IUU and sanctions lists: {_tally(answers, 'listed')}")


def _print_cited(title: str, answers: Sequence[Row], key: str, columns: Columns) -> None:
    if cited := [entry | {"of_row": answer["row"]} for answer in answers for entry in answer[key]]:
        tables.heading(title)
        print_table(cited, {"row": "of_row", **columns})


def _tally(answers: Sequence[Row], key: str) -> str:
    counted = Counter(answer[key] for answer in answers).most_common()
    return ", ".join(f"{number:,} {word}" for word, number in counted) or "none"


def _authorised(answer: Mapping[str, Any]) -> str:
    """Each list once, with the last of its ends."""
    ends: dict[str, list[str | None]] = {}
    for entry in answer["authorised"]:
        ends.setdefault(entry["source"], []).append(entry["in_force_until"])
    lines = (
        f"{source}, no end date" if None in days else f"{source} until {max(filter(None, days))}"
        for source, days in ends.items()
    )
    return "\n".join(lines) or "nowhere"


def _guesses(answer: Mapping[str, Any]) -> Iterator[str]:
    ships = {entry["imo"] or tables.who(entry).upper(): entry for entry in answer["candidates"]}
    for entry in list(ships.values())[:_GUESSES]:
        number = f"IMO {entry['imo']}" if entry["imo"] else f"id {entry['vessel_id']}"
        yield f"may be {tables.who(entry)}, {number}"
    if len(ships) > _GUESSES:
        yield f"or one of {len(ships) - _GUESSES:,} more"


def _say_versions(versions: Versions) -> None:
    if lists := tables.checked_against(versions.checked_against):
        day = f" for {versions.day}" if versions.day else ""
        say(f"Checked{day} against {lists}.")
