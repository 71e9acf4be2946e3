"""When a report is in force, as SQL. Views, exports and the analysis all ask this.

Each function takes the alias of a row of `report_fields`, and SQL for an ISO day.
"""

from ebisu_core.store.dialects import Dialect
from ebisu_core.store.tables import BLOCK
from ebisu_core.vessels.fields import PERIOD_FIELDS

#: Whole dates, since beside a DATE column SQLite would read '9999' as a number.
NO_START, NO_END = "0001-01-01", "9999-12-31"


def in_force(sql: Dialect, fields: str, day: str) -> str:
    """With a status that allows it, and with a period, if it has any, that counts on the day."""
    periods = _Periods(sql, fields, day)
    return f"({_status_allows(fields)} AND {periods.none_or_any(periods.counting)})"


def in_force_until(sql: Dialect, fields: str, day: str) -> str:
    """The last day of the periods that count on the day, which may be NO_END."""
    periods = _Periods(sql, fields, day)
    return periods.latest(periods.last_day, periods.counting)


def may_cover(sql: Dialect, fields: str, day: str) -> str:
    """No date that could be read rules the day out, whatever the report's status."""
    periods = _Periods(sql, fields, day)
    return periods.none_or_any(dict.fromkeys(PERIOD_FIELDS, periods.covers))


def proven_since(sql: Dialect, fields: str, day: str, reported_on: str) -> str:
    """The start of a period whose dates prove that an earlier day was covered, or else null.

    A withdrawal may have cut a period short, unless the period was over when it was reported.
    """
    periods = _Periods(sql, fields, day)
    whole = (
        f"{periods.covers} AND ({_status_allows(fields)} OR {periods.last_day} <= {reported_on})"
    )
    proving = {name: f"{counts} AND {whole}" for name, counts in periods.counting.items()}
    return periods.latest(periods.part("from"), proving)


def unread_status(fields: str) -> str:
    """The text of a status that could not be read, or else null."""
    return f"""(
        SELECT unread.value FROM report_problems unread
        WHERE unread.report_id = {fields}.report_id AND unread.field = 'status')"""


def _status_allows(fields: str) -> str:
    """A status that could not be read may be a withdrawal, but it ends no listing."""
    category = f"""(
        SELECT own.category FROM original_sources_vessels own
        WHERE own.source_id = {fields}.report_id / {BLOCK})"""
    return f"""CASE WHEN {fields}.status IS NOT NULL THEN {fields}.status <> 'withdrawn'
        WHEN {unread_status(fields)} IS NULL THEN true ELSE {category} = 'BADDIE' END"""


class _Periods:
    """SQL about a report's periods. A `conditions` has one for each field of periods."""

    def __init__(self, sql: Dialect, fields: str, day: str) -> None:
        self._sql, self._fields = sql, fields
        self.last_day = f"coalesce({self.part('to')}, '{NO_END}')"
        first_day = f"coalesce({self.part('from')}, '{NO_START}')"
        self.covers = f"{day} BETWEEN {first_day} AND {self.last_day}"
        # Doubt never helps a vessel: an authorisation needs dates that could be read, and a
        # listing counts from when a list has it, even if it is to begin later.
        self.counting = {
            "authorizations": f"{self.covers} AND {self.part('doubt')} IS NULL",
            "listings": f"{day} <= {self.last_day}",
        }

    def part(self, name: str) -> str:
        return self._sql.json_member.format("period.value", name)

    def none_or_any(self, conditions: dict[str, str]) -> str:
        none = " AND ".join(f"{self._fields}.{name} IS NULL" for name in conditions)
        return f"(({none}) OR EXISTS {' OR EXISTS '.join(self._select('1', conditions))})"

    def latest(self, day: str, conditions: dict[str, str]) -> str:
        return f"coalesce({', '.join(self._select(f'max({day})', conditions))})"

    def _select(self, what: str, conditions: dict[str, str]) -> list[str]:
        return [
            f"(SELECT {what} FROM {self._sql.json_items.format(f'{self._fields}.{name}')} period"
            f" WHERE {condition})"
            for name, condition in conditions.items()
        ]
