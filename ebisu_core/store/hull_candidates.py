"""Finds the pairs of vessels that are worth weighing, through the indexes, and weighs them."""

from collections import defaultdict

import polars as pl
from sqlalchemy import Connection

from ebisu_core.hulls import evidence
from ebisu_core.store import bulk, hull_facts
from ebisu_core.store.hull_tables import HullEvidence
from ebisu_core.store.tables import BLOCK
from ebisu_core.vessels.distinct import to_json

#: Two vessels are weighed if they have had the same value in one of these. A former name counts.
COLUMNS = ("name_key", "call_sign", "mmsi", "registration")
#: A value that more vessels of one source have says nothing, and pairs nobody.
MOST_BEARERS = 8
#: For more reports than this, reading a whole index is quicker than looking each one up.
_MOST_LOOKUPS = 50_000

#: Conditions on the reports that have a value, without which it can pair nobody.
ONE_LACKS_AN_IMO = "count(imo) < count(*)"
IMOS_DIFFER = "min(imo) <> max(imo)"

PAIR = ["vessel_id", "other_vessel_id"]
_VALUE = ["column", "value"]
_BORNE = pl.Schema(
    dict.fromkeys([*_VALUE, "imo"], pl.String)
    | dict.fromkeys(["vessel_id", "since", "until"], pl.Int64)
)
_NEVER = 2**62


def shared_values(
    connection: Connection, report_ids: pl.Series | None, having: str
) -> pl.DataFrame:
    """Who has borne the values of these reports, or of all, that another report has too.

    A row per value and vessel, with when it bore it, and the most `bearers` in any one source.
    """
    ids, values = None, {}
    if report_ids is not None and len(report_ids) <= _MOST_LOOKUPS:
        ids, values = bulk.holds(connection, report_ids.alias("report_id"))
    parts = []
    for column in COLUMNS:
        tables = ["report_fields", *(["report_former_names"] if column == "name_key" else [])]

        def each(select: str, tables: list[str] = tables) -> str:
            return " UNION ALL ".join(select.format(table) for table in tables)

        own = f"IN ({each(f'SELECT {column} FROM {{}} WHERE {ids}')})" if ids else "IS NOT NULL"
        parts.append(
            bulk.query(
                connection,
                f"""
                WITH repeated AS MATERIALIZED (
                    SELECT {column} FROM ({
                    each(f"SELECT {column} FROM {{}} WHERE {column} {own}")
                }) x
                    GROUP BY {column} HAVING count(*) > 1
                ), borne AS MATERIALIZED (
                    {
                    each(f'''SELECT t.{column} AS value, t.report_id,
                        (SELECT imo FROM report_fields f WHERE f.report_id = t.report_id) AS imo
                    FROM {{}} t WHERE t.{column} IN (SELECT {column} FROM repeated)''')
                })
                SELECT '{column}', b.value, b.imo, p.vessel_id, p.since, p.until
                FROM borne b CROSS JOIN report_spans p WHERE p.report_id = b.report_id
                    AND b.value IN (SELECT value FROM borne GROUP BY value HAVING {having})""",
                _BORNE,
                **values,
            )
        )
    hull = pl.coalesce("imo", pl.col("vessel_id").cast(pl.String))
    return (
        pl.concat(parts)
        .lazy()
        .drop_nulls("vessel_id")
        .group_by(*_VALUE, "vessel_id")
        .agg(pl.max("imo"), pl.min("since"), pl.col("until").fill_null(_NEVER).max())
        .with_columns(source=pl.col("vessel_id") // BLOCK)
        .with_columns(bearers=hull.n_unique().over(*_VALUE, "source"))
        .with_columns(pl.max("bearers").over(_VALUE))
        .collect()
    )


def pairs(shared: pl.DataFrame, *, numbered: bool = False) -> pl.DataFrame:
    """The pairs that share a rare value: with two IMO numbers if `numbered`, or else with fewer.

    A source that gives two vessels a value at the same time says that they are two.
    """
    rare = shared.lazy().filter(pl.col("bearers") <= MOST_BEARERS)
    differ = pl.col("imo") != pl.col("imo_right")
    return (
        rare.join(rare, on=_VALUE)
        .filter(
            pl.col("vessel_id") < pl.col("vessel_id_right"),
            differ if numbered else differ.is_null(),
            (pl.col("source") != pl.col("source_right"))
            | (pl.col("until") <= pl.col("since_right"))
            | (pl.col("until_right") <= pl.col("since")),
        )
        .select("vessel_id", other_vessel_id="vessel_id_right")
        .unique()
        .collect()
    )


def weighed(connection: Connection, chosen: pl.DataFrame, shared: pl.DataFrame) -> pl.DataFrame:
    """The `chosen` pairs that are at least likely, as rows of `hull_evidence`."""
    vessel_ids = ends(chosen)
    known = hull_facts.read(connection, vessel_ids)
    borne: dict[int, set[tuple[int, str, str]]] = defaultdict(set)
    theirs = shared.filter(pl.col("vessel_id").is_in(vessel_ids.implode()))
    for vessel_id, *value in theirs.select("vessel_id", "bearers", *_VALUE).rows():
        borne[vessel_id].add(tuple(value))
    rows = []
    for one, other in chosen.select(PAIR).rows():
        rarest_last = sorted(borne[one] & borne[other], reverse=True)
        bearers = {column: count for count, column, _ in rarest_last}
        score, reasons = evidence.weigh(known[one], known[other], bearers)
        if score >= evidence.LIKELY:
            rows.append((one, other, score, to_json(reasons)))
    return pl.DataFrame(rows, bulk.schema_of(HullEvidence), orient="row")


def ends(some_pairs: pl.DataFrame) -> pl.Series:
    return pl.concat([some_pairs[side] for side in PAIR]).unique()
