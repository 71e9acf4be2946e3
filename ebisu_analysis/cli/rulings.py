"""The commands with which an analyst decides which vessels are one hull."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from ebisu_analysis.cli.pages import page_option, paging, say_place
from ebisu_core.cli.context import App, any_source, json_option, pass_app
from ebisu_core.cli.output import Columns, print_json, print_table, say, show
from ebisu_core.text import count

if TYPE_CHECKING:
    from ebisu_analysis.rulings import Ruled, ToReview
    from ebisu_analysis.vessels import Brief


def _described(row: Ruled | ToReview) -> str:
    return "\n".join(map(_in_a_line, row["vessels"]))


def _in_a_line(vessel: Brief) -> str:
    marks = ", ".join(filter(None, (vessel["flag"], vessel["call_sign"], vessel["imo"])))
    source = f"{vessel['source']}{' (BADDIE)' if vessel['category'] == 'BADDIE' else ''}"
    return f"{vessel['vessel_id']} {vessel['name'] or '(no name)'} ({marks}) in {source}"


_TO_REVIEW: Columns[ToReview] = {
    "points": "score",
    "vessels": _described,
    "evidence": lambda pair: "; ".join(pair["reasons"]),
}
_RULINGS: Columns[Ruled] = {
    "ruling": "ruling_id",
    "made": lambda ruling: ruling["created_at"][:10],
    "says": lambda r: f"{r['one']} is {'' if r['is_same'] else 'not '}{r['other']}",
    "vessels": _described,
    "hulls": lambda ruling: "\n".join(ruling["hull_ids"]),
    "reason": "reason",
}


@click.command()
@click.argument("query", required=False)
@any_source
@page_option
@json_option
@pass_app
def review(
    app: App, query: str | None, source: str | None, page: int | None, as_json: bool
) -> None:
    """Vessels that are likely to be one hull, best first.

    Decide each pair with `link` or `unlink`. QUERY, as for `note`, narrows it to one hull.
    """
    from ebisu_analysis import notes, rulings

    with app.reading(source) as connection:
        about = query and notes.subject(connection, query)
        found = rulings.to_review(connection, about, source, paging(page, as_json=as_json))
    if as_json:
        return print_json(found.items)
    if not found.total:
        return say("Nothing to review.")
    say(
        f"{count(found.total, 'pair')} to decide with `ebisu link A B` or `ebisu unlink A B`",
        bold=True,
    )
    print_table(found.items, _TO_REVIEW)
    return say_place(found)


def _ruling_command(function: Callable[..., None]) -> click.Command:
    reason = click.option("--reason", metavar="TEXT", help="How you know.")
    one, other = click.argument("one", metavar="A"), click.argument("other", metavar="B")
    return click.command()(one(other(reason(json_option(pass_app(function))))))


@_ruling_command
def link(app: App, one: str, other: str, reason: str | None, as_json: bool) -> None:
    """Rule that two vessels are one hull.

    A and B are vessel ids, or one is an IMO number. A ruling outranks IMO numbers and evidence,
    and no import, rollback or rebuild touches it.
    """
    _rule(app, one, other, reason, is_same=True, as_json=as_json)


@_ruling_command
def unlink(app: App, one: str, other: str, reason: str | None, as_json: bool) -> None:
    """Rule that two vessels are different hulls.

    A and B are as for `link`. If they share an IMO number, the one that is more like the
    number's other vessels keeps it, or else A.
    """
    _rule(app, one, other, reason, is_same=False, as_json=as_json)


@click.command("rulings")
@click.option(
    "--remove",
    type=click.IntRange(1, 2**31 - 1),
    metavar="RULING",
    help="Take back the ruling with this number.",
)
@json_option
@pass_app
def list_rulings(app: App, remove: int | None, as_json: bool) -> None:
    """List your rulings, or take one back."""
    from ebisu_analysis import rulings
    from ebisu_core.store.membership import LOCK

    with app.reading() as connection:
        found = rulings.made(connection)
    if remove:
        with app.ebisu.database.editing(LOCK) as connection:
            rulings.withdraw(connection, remove)
            found = rulings.made(connection)
        say(f"Took back ruling {remove}.", err=True)
    show(found, _RULINGS, as_json=as_json, empty="No rulings.")


def _rule(
    app: App, one: str, other: str, reason: str | None, *, is_same: bool, as_json: bool
) -> None:
    from ebisu_analysis import rulings
    from ebisu_core.queries import hulls
    from ebisu_core.store.membership import LOCK

    with app.reading() as connection:
        before = set(hulls.hulls_of(connection, [one, other]).values())
    with app.ebisu.database.editing(LOCK) as connection:
        ruled = rulings.rule(connection, one, other, reason, is_same=is_same)
    if as_json:
        print_json(ruled)
    else:
        print_table([ruled], _RULINGS)
        say(f"To take it back: ebisu rulings --remove {ruled['ruling_id']}")
    if is_same and len(imos := sorted(filter(hulls.is_imo, before))) > 1:
        say(
            f"Note: all the vessels of IMO numbers {' and '.join(imos)} are now one hull. If a "
            "vessel only has another hull's number, say so with `ebisu unlink VESSEL IMO`.",
            err=True,
            bold=True,
        )
