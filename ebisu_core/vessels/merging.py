"""One vessel from its reports within one source."""

import json

import polars as pl

from ebisu_core.vessels.fields import PERIOD_FIELDS
from ebisu_core.vessels.periods import unite
from ebisu_core.vessels.validation import SCHEMA


def merge_reports(reports: pl.DataFrame) -> pl.DataFrame:
    """One row per `vessel_id`. Periods are united, and all else comes from the leading report.

    That is the one in force (if the frame has `in_force`), then the latest. A withdrawal is the
    latest if it begins on or after the day on which the other reports end. Content breaks ties,
    so that the order of rows never matters.
    """
    shared = reports["vessel_id"].is_duplicated()
    if not shared.any():
        return reports
    several = reports.filter(shared)
    periods = pl.concat_str(*PERIOD_FIELDS, ignore_nulls=True)
    open_ended = periods.str.replace_all('"to":null', '"to":"9999"', literal=True)
    began, ends = _latest(periods, "from"), _latest(open_ended, "to")
    withdrawn = pl.col("status").eq_missing("withdrawn")
    precedence = [
        *([pl.col("in_force")] if "in_force" in reports else []),
        pl.when(withdrawn).then(began).otherwise(ends.fill_null("0000")),
        withdrawn,
        ends,
        began,
        pl.concat_str(pl.col(SCHEMA.names()).cast(pl.String).fill_null(""), separator="|")
        .str.to_uppercase()
        .str.replace_all(" ", "", literal=True),
        *SCHEMA.names(),
    ]
    merged = (
        several.sort(precedence, descending=True, nulls_last=True)
        .group_by("vessel_id")
        .agg(pl.exclude(*PERIOD_FIELDS).first(), pl.col(*PERIOD_FIELDS).drop_nulls().unique())
    )
    united = (
        pl.Series(name, [_united(lists) for lists in merged[name].to_list()], pl.String)
        for name in PERIOD_FIELDS
    )
    return pl.concat([reports.filter(~shared), merged.with_columns(united).select(reports.columns)])


def _latest(periods: pl.Expr, part: str) -> pl.Expr:
    return periods.str.extract_all(f'"{part}":"[0-9-]+"').list.max().str.extract("([0-9-]+)")


def _united(lists: list[str]) -> str | None:
    if len(lists) == 1:
        return lists[0]
    return unite([period for periods in lists for period in json.loads(periods)])
