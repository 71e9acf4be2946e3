"""The `owner` command: whose are these hulls, and what else is theirs?"""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from ebisu_analysis.cli import tables
from ebisu_analysis.cli.pages import page_option, paging, say_place
from ebisu_core.cli.context import App, json_option, pass_app
from ebisu_core.cli.output import Columns, print_json, print_table, say
from ebisu_core.cli.tables import risk
from ebisu_core.text import count

if TYPE_CHECKING:
    from ebisu_analysis.companies import Company
    from ebisu_analysis.owners import OtherParty, OwnedHull, Owner
    from ebisu_analysis.paging import Paging

_HULLS: Columns[OwnedHull] = {
    "hull": "hull_id",
    "name": "name",
    "flag": "flag",
    "listed": lambda hull: "LISTED" if hull["listed"] == "listed" else hull["listed"],
    "authorised": lambda hull: sorted({v["source"] for v in hull["authorised"]}) or "nowhere",
    "risk": risk,
    "role": lambda hull: "\n".join(map(tables.role, hull["roles"])),
    "evidence": lambda hull: "\n".join(
        f"{one['source']} {tables.evidence(one)}" for one in hull["roles"]
    ),
}
_COMPANIES: Columns[Company] = {
    "source": "source",
    "name": "name",
    "state": lambda company: "LISTED" if company["in_force"] else "no longer listed",
    "programs": "programs",
    "evidence": tables.evidence,
}
_OTHERS: Columns[OtherParty] = {
    "party": "party",
    "roles": "roles",
    "hulls in common": lambda other: len(other["hull_ids"]),
    "listed on": lambda other: sorted({c["source"] for c in other["companies"] if c["in_force"]}),
}


@click.command()
@click.argument("name", nargs=-1, required=True)
@page_option
@json_option
@pass_app
def owner(app: App, name: tuple[str, ...], page: int | None, as_json: bool) -> None:
    """One owner, operator or charterer, with its hulls.

    Case, punctuation and legal form do not matter in NAME.
    """
    from ebisu_analysis import owners

    with app.reading() as connection:
        found = owners.of(connection, " ".join(name), app.ebisu.config)
    wanted = paging(page, as_json=as_json)
    if as_json:
        print_json({**found, "hulls": wanted.cut(found["hulls"])})
    else:
        _print(found, wanted)
    tables.warn(found["caveats"])


def _print(found: Owner, wanted: Paging) -> None:
    hulls = found["hulls"]
    now = sum(hull["is_current"] for hull in hulls)
    listed = sum(hull["listed"] == "listed" for hull in hulls)
    if hulls:
        tally = f"{count(now, 'hull')} now, {len(hulls) - now:,} formerly, {listed:,} listed"
        say(f"{found['query']}: {tally}", bold=True)
    else:
        say(f"No source names {found['query']!r} as a party of a vessel.")
    if found["is_watched"]:
        say("Watched: yes")
    tables.section("Listed companies of this name", found["companies"], _COMPANIES)
    tables.section("Spellings", found["spellings"], {"spelling": "party", "sources": "sources"})
    if hulls:
        tables.heading("Hulls")
        shown = wanted.through(hulls)
        print_table(shown.items, _HULLS)
        say_place(shown)
    tables.section("Other parties of these hulls", found["other_parties"], _OTHERS)
    if found["similar"]:
        tables.heading("Other names that start alike")
        say("\n".join(found["similar"]))
    if lists := tables.checked_against(found["checked_against"]):
        say(f"\nChecked against {lists}.")
