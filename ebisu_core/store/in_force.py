"""When a report is in force, as SQL. Views, exports and screening all ask this."""

from ebisu_core.store.dialects import Dialect
from ebisu_core.vessels.fields import PERIOD_FIELDS


def in_force(sql: Dialect, fields: str, day: str) -> str:
    """SQL for: not withdrawn, and some period, if the report has any, covers the ISO `day`."""
    covered = (_covers(sql, fields, name, day) for name in PERIOD_FIELDS)
    timeless = " AND ".join(f"{fields}.{name} IS NULL" for name in PERIOD_FIELDS)
    return f"({_not_withdrawn(fields)} AND (({timeless}) OR {' OR '.join(covered)}))"


def in_force_before(sql: Dialect, fields: str, day: str) -> str:
    """The same for a `day` before the report's version, of which only stated dates can speak.

    A period must say when it began. A listing that also says when it ended counts even if the
    vessel has since been withdrawn from the list.
    """
    begun = (_covers(sql, fields, name, day, stated=("from",)) for name in PERIOD_FIELDS)
    ended = _covers(sql, fields, "listings", day, stated=("from", "to"))
    return f"({ended} OR {_not_withdrawn(fields)} AND ({' OR '.join(begun)}))"


def _not_withdrawn(fields: str) -> str:
    return f"coalesce({fields}.status, '') <> 'withdrawn'"


def _covers(sql: Dialect, fields: str, name: str, day: str, stated: tuple[str, ...] = ()) -> str:
    def bound(part: str, open_ended: str) -> str:
        value = sql.json_member.format("period.value", part)
        return value if part in stated else f"coalesce({value}, '{open_ended}')"

    # Whole dates, since beside a DATE column SQLite would read '9999' as a number.
    first, last = bound("from", "0001-01-01"), bound("to", "9999-12-31")
    return (
        f"EXISTS (SELECT 1 FROM {sql.json_items.format(f'{fields}.{name}')} period"
        f" WHERE {day} BETWEEN {first} AND {last})"
    )
