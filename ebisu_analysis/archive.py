"""Reads what the sources have said of hulls, at a cost that follows what is new in it."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain

from sqlalchemy import Connection

from ebisu_analysis import marks, reports, spans
from ebisu_analysis.marks import Marks
from ebisu_analysis.reports import Report
from ebisu_analysis.spans import Span
from ebisu_analysis.versions import Versions
from ebisu_core.queries.typed import distinct, grouped

#: About so many spans are worked on at a time, however long the histories.
_PART = 4000

_Hull = tuple[str, list[Span]]


class Archive:
    """It keeps the spans of each hull that it is asked about, so make one for each job.

    To read a hull only once, ask for its marks before its reports.
    """

    def __init__(self, connection: Connection, versions: Versions) -> None:
        self.connection, self.versions = connection, versions
        #: Without the repeats.
        self._spans: dict[str, list[Span]] = {}

    def marks(self, hull_ids: Iterable[str]) -> dict[str, Marks]:
        """What any source has ever said of each of these hulls. Unknown ones are left out."""
        found: dict[str, Marks] = {}
        for part in _in_parts(self._read(hull_ids), 3 * _PART):
            found |= marks.of_each(part, self.versions)
        return found

    def reports(self, hull_ids: Iterable[str]) -> dict[str, list[Report]]:
        """Those that a hull's standing, risk and parties rest on. `reports.of_hulls` has all."""
        return {key: own for part in self.in_parts(hull_ids) for key, own in part.items()}

    def in_parts(self, hull_ids: Iterable[str]) -> Iterator[dict[str, list[Report]]]:
        """The same, for some of the hulls at a time."""
        wanted = distinct(hull_ids)
        deque(self._read(key for key in wanted if key not in self._spans), maxlen=0)
        for part in _in_parts(((key, self._spans.get(key, [])) for key in wanted), _PART):
            found = reports.of_spans(self.connection, self.versions, chain(*part.values()))
            by_hull = grouped(found, lambda report: report["hull_id"])
            yield {hull_id: by_hull.get(hull_id, []) for hull_id in part}

    def _read(self, hull_ids: Iterable[str]) -> Iterator[_Hull]:
        for hull_id, own in spans.of_hulls(self.connection, self.versions, hull_ids):
            self._spans[hull_id] = [span for span in own if not span.is_repeat]
            yield hull_id, own


def _in_parts(hulls: Iterable[_Hull], most: int) -> Iterator[dict[str, list[Span]]]:
    part, size = {}, 0
    for hull_id, own in hulls:
        part[hull_id] = own
        size += len(own)
        if size >= most:
            yield part
            part, size = {}, 0
    if part:
        yield part
