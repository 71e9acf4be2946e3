"""Sets aside the hulls against which nothing can be held, without reading their reports."""

from collections.abc import Collection

from sqlalchemy import Connection

from ebisu_analysis import companies, leads, parties
from ebisu_analysis.archive import Archive
from ebisu_analysis.matcher import Listed
from ebisu_analysis.versions import Versions


class Sieve:
    def __init__(self, connection: Connection, versions: Versions) -> None:
        self._connection, self._versions = connection, versions
        self._listed = Listed(connection, versions)
        self._listed_parties = parties.by_key(connection, self._listed.marks)

    def held(self, hull_ids: Collection[str]) -> set[str]:
        """Those that were ever listed, or have any lead, of their own or through a party."""
        bearers = parties.by_key(self._connection, hull_ids)
        keys = {*self._listed_parties, *companies.called(self._connection, self._versions, bearers)}
        alike = leads.of_hulls(Archive(self._connection, self._versions), hull_ids, self._listed)
        return {
            *self._listed.marks.keys() & hull_ids,
            *(hull_id for hull_id, found in alike.items() if found),
            *(hull_id for key in keys for hull_id in bearers.get(key, ())),
        }
