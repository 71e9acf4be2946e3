"""Long answers, a page at a time."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from ebisu_core.cli.output import say

if TYPE_CHECKING:
    from ebisu_analysis.paging import Item, Page, Paging

PAGE_SIZE = 50

page_option = click.option(
    "--page",
    type=click.IntRange(1),
    metavar="N",
    help=f"Show this page of {PAGE_SIZE}.  [default: 1; with --json, everything]",
)


def paging(page: int | None, *, as_json: bool) -> Paging:
    """A program gets the whole answer unless it asks for a page."""
    from ebisu_analysis.paging import ALL, Paging

    return ALL if as_json and not page else Paging(page or 1, PAGE_SIZE)


def say_place(page: Page[Item]) -> None:
    if page.pages > 1 or page.page > 1:
        onward = f" Next: --page {page.page + 1}" if page.page < page.pages else ""
        say(f"Page {page.page} of {page.pages:,}; {page.total:,} in all.{onward}")
