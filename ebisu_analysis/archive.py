"""Reads what the sources have said of hulls, at a cost that follows what is new in it."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain

import polars as pl
from sqlalchemy import Connection

from ebisu_analysis import marks, reports, spans
from ebisu_analysis.marks import Marks
from ebisu_analysis.reports import Extent, Report
from ebisu_analysis.versions import Versions
from ebisu_core.queries.typed import distinct, grouped
from ebisu_core.slicing import by_weight

#: About so many reports are worked on at a time, however long the histories.
_PART = 4000


class Archive:
    """It keeps the spans of each hull that it is asked about, so make one for each job.

    To read a hull only once, ask for its marks before its reports.
    """

    def __init__(self, connection: Connection, versions: Versions) -> None:
        self.connection, self.versions = connection, versions
        #: Without the repeats.
        self._spans: dict[str, list[Extent]] = {}

    def marks(self, hull_ids: Iterable[str]) -> dict[str, Marks]:
        """What any source has ever said of each of these hulls. Unknown ones are left out."""
        found: dict[str, Marks] = {}
        for part in self._read(hull_ids):
            found |= marks.of_each(part, self.versions)
        return found

    def reports(self, hull_ids: Iterable[str]) -> dict[str, list[Report]]:
        """Those that a hull's standing, risk and parties rest on. `reports.of_hulls` has all."""
        return {key: own for part in self.in_parts(hull_ids) for key, own in part.items()}

    def in_parts(self, hull_ids: Iterable[str]) -> Iterator[dict[str, list[Report]]]:
        """The same, for some of the hulls at a time."""
        wanted = distinct(hull_ids)
        deque(self._read(key for key in wanted if key not in self._spans), maxlen=0)
        extents = {hull_id: self._spans.get(hull_id, []) for hull_id in wanted}
        for part in by_weight(wanted, lambda hull_id: len(extents[hull_id]), _PART):
            found = reports.of_spans(
                self.connection, self.versions, chain(*map(extents.__getitem__, part))
            )
            by_hull = grouped(found, lambda report: report["hull_id"])
            yield {hull_id: by_hull.get(hull_id, []) for hull_id in part}

    def _read(self, hull_ids: Iterable[str]) -> Iterator[pl.DataFrame]:
        for part in spans.of_hulls(self.connection, self.versions, hull_ids):
            kept = part.filter(is_repeat=False).select("hull_id", *Extent._fields)
            for hull_id, own in kept.rows_by_key("hull_id").items():
                self._spans[hull_id] = list(map(Extent._make, own))
            yield part
