"""How old each source's data is, and whether that makes it stale. Every answer asks here."""

from datetime import date
from typing import TypedDict

from sqlalchemy import Connection

from ebisu_core.config import Config
from ebisu_core.queries.typed import Day, rows
from ebisu_core.store.tables import end_of
from ebisu_core.text import count


class Freshness(TypedDict):
    #: The data date of the last version in which a vessel came, changed or left.
    changed_on: Day | None
    age_days: int | None
    #: `max_age` in sources.yaml, or else what the plugin declares.
    max_age_days: int | None
    #: Why it is stale, if it is.
    staleness: str | None


class _Stored(TypedDict):
    source: str
    changed_on: Day | None
    max_age_days: int | None


def of_sources(connection: Connection, config: Config | None, today: date) -> dict[str, Freshness]:
    """Each stored or configured source, as it stood on a day.

    A frozen export goes on arriving, with a new print date or countdown in it. So only a
    version that changes a tracked field makes a source fresh.
    """
    stored = rows(
        connection,
        _Stored,
        """
        SELECT s.name AS source, s.max_age_days,
            coalesce(max(CASE WHEN r.moment <= :latest THEN r.data_date END), min(r.data_date))
                AS changed_on
        FROM original_sources_vessels s
        LEFT JOIN batch_summaries b ON b.source_id = s.source_id
            AND (b.previous_batch_id IS NULL OR b.new + b.updated + b.removed > 0)
        LEFT JOIN source_records r ON r.record_id = b.batch_id
        GROUP BY s.name, s.max_age_days""",
        latest=end_of(today),
    )
    changed = {row["source"]: row["changed_on"] for row in stored}
    # A plugin's limit is for a list in use. Only sources.yaml can say that one is expected.
    limits = {row["source"]: row["max_age_days"] if row["changed_on"] else None for row in stored}
    for name, settings in config.sources.items() if config else ():
        limits[name] = settings.max_age.days if settings.max_age else limits.get(name)
    return {name: _judged(changed.get(name), limit, today) for name, limit in limits.items()}


def age_in_words(changed_on: str, age_days: int) -> str:
    return f"its data is of {changed_on}, {count(age_days, 'day')} ago"


def _judged(changed_on: str | None, limit: int | None, today: date) -> Freshness:
    age = staleness = None
    if changed_on:
        # A data date has no time of day, so age goes by whole days.
        age = max((today - date.fromisoformat(changed_on)).days, 0)
        if limit is not None and age > limit:
            within = count(limit, "day")
            staleness = f"{age_in_words(changed_on, age)}, and it should change within {within}"
    elif limit is not None:
        staleness = "nothing has been imported"
    return Freshness(changed_on=changed_on, age_days=age, max_age_days=limit, staleness=staleness)
