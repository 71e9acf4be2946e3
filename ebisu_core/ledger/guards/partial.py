"""Guards against a file that is only a part of the list."""

from collections.abc import Iterator

import polars as pl

from ebisu_core.config.schema import Guards
from ebisu_core.contract.parts import files_in
from ebisu_core.intake.endings import Ending, has_end_mark
from ebisu_core.ledger import lineage
from ebisu_core.ledger.guards.difference import Difference
from ebisu_core.text import count

#: One owner's fleet may leave from the middle of a register together. This many are like a page.
_PAGE = 50
#: One or two vessels may well give way to others.
_FEWEST_REPLACED = 3


def cut_in_last_cell(ending: Ending) -> Iterator[str]:
    if ending.cut_line:
        yield (
            f"the file looks cut off in the last cell of {ending.cut_line}. "
            "If it is whole, use --force"
        )


def too_many_removed(difference: Difference) -> Iterator[str]:
    removed, levels = difference.batch.removed, difference.levels
    if removed >= levels.min_removed and removed > levels.max_removed * difference.vessels:
        yield (
            f"{_removals(difference)}, which is over {levels.max_removed:.0%}: "
            "the file may be incomplete. If it is right, use --force"
        )


def second_part(difference: Difference) -> Iterator[str]:
    """A correction repeats most of the file that it replaces. Another part repeats little."""
    batch, accepted, incoming = difference.batch, difference.accepted, difference.incoming
    is_rival = accepted.data_date == incoming.data_date and not incoming.is_partial
    if is_rival and _is_apart(difference) and batch.removed > 1:
        yield (
            f"{_removals(difference)}: this file has the date of batch {accepted.record_id}, but "
            f"other {difference.entity.plural}, so the two seem to be parts of one version. "
            "Name them under `parts` in sources.yaml, and import them together. "
            "If this file replaces that one, withdraw that first with `ebisu rollback`"
        )


def another_list(difference: Difference) -> Iterator[str]:
    """A small list has too few vessels for their removal alone to tell."""
    batch, levels = difference.batch, difference.levels
    is_many = batch.removed > levels.max_removed * difference.vessels
    is_telling = max(batch.removed, batch.new) >= _FEWEST_REPLACED
    if is_many and is_telling and _is_apart(difference) and not difference.incoming.is_partial:
        yield (
            f"{_removals(difference)}, and {batch.new:,} of the file's {batch.vessels:,} are new: "
            "it seems to be another list. If it is right, use --force"
        )


def missing_rows(difference: Difference) -> Iterator[str]:
    """Vessels leave a list from all over it. A broken download loses one unbroken stretch."""
    levels = difference.levels
    # A source with a higher `max_removed` expects whole parts of its list to come and go.
    if difference.old.is_empty() or levels.max_removed > Guards().max_removed:
        return
    fewest = dict.fromkeys(("first", "middle", "last"), levels.min_removed)
    if difference.ledger.row.category == "BADDIE":
        # A wrong delisting costs most, and the last rows are the newest listings, which seldom end.
        # But a file that goes on to a new listing is less likely cut, and must not wait needlessly.
        fewest["last"] = _FEWEST_REPLACED if difference.ends_in_a_newcomer() else 1
    else:
        fewest["middle"] = max(levels.min_removed, _PAGE)
    for place, rows, vessels, part in _stretches(difference):
        if vessels >= fewest[place]:
            lost = count(rows, "row")
            which = f"{lost} on end" if place == "middle" else f"the {place} {lost}"
            whole = f"the previous version's part {part!r}" if part else "the previous version"
            cause = "is cut off" if place == "last" else "lacks a page"
            yield (
                f"{_removals(difference)}, and the file lacks {which} of {whole}: "
                f"it is incomplete if it {cause}. If it is whole, use --force"
            )


def missing_end_mark(difference: Difference, ending: Ending) -> Iterator[str]:
    ledger = difference.ledger
    # Only these are worth unpacking the previous file for: a cut also hides the newest listings.
    if ending.has_end_mark or ledger.row.category != "BADDIE":
        return
    kept = lineage.kept_file(ledger, difference.accepted)
    previous = files_in(kept)[0].data if kept else b""
    # A program that saves a file again drops the mark too, but it also quotes the cells anew.
    if has_end_mark(previous) and previous.startswith(ending.opening):
        yield (
            "the previous version ended with an end mark (0x1A), and this file does not: "
            "it seems to be cut off. If it is whole, use --force"
        )


def start_of_a_later_version(difference: Difference) -> Iterator[str]:
    """The oldest version has only the next to be judged by, and a list may have grown since."""
    for place, rows, vessels, _ in _stretches(difference):
        if place == "last" and vessels >= max(
            difference.levels.min_removed, difference.vessels / 2
        ):
            yield (
                f"it lacks the last {rows:,} rows of the next version, which are most of that "
                "list: the file seems to be cut off. If it is whole, use --force"
            )


def _stretches(difference: Difference) -> list[tuple[str, int, int, str]]:
    """Each unbroken stretch of missing rows: its place, its rows, its vessels in force, its part.

    Those whose periods have ended do not count, since a list in order of date drops them together.
    """
    # A delta is not meant to have the other file's rows.
    if difference.accepted.is_partial or difference.incoming.is_partial:
        return []
    rows = difference.missing_in_order().with_row_index()
    index = pl.col("index")
    # Each part is a download of its own, and may be cut off by itself.
    rows = rows.with_columns(start=index.min().over("part"), end=index.max().over("part"))
    place = (
        pl.when((index == pl.col("end")).any())
        .then(pl.lit("last"))
        .when((index == pl.col("start")).any())
        .then(pl.lit("first"))
        .otherwise(pl.lit("middle"))
    )
    stretches = (
        rows.filter("is_missing")
        .group_by(stretch=index - pl.int_range(pl.len()))
        .agg(
            place=place,
            rows=pl.len(),
            vessels=pl.col("vessel_id").filter("in_force").n_unique(),
            part=pl.col("part").first(),
        )
    )
    return stretches.sort("vessels", "stretch", descending=True).drop("stretch").rows()


def _is_apart(difference: Difference) -> bool:
    """Most of each version is not in the other."""
    batch = difference.batch
    return 2 * batch.removed > difference.vessels and 2 * batch.new > batch.vessels


def _removals(difference: Difference) -> str:
    accepted = difference.entity.count(difference.vessels)
    return f"{difference.batch.removed:,} of {accepted} would be removed"
