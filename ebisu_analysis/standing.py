"""How a hull stands on the lists that have it: its verdict, its authorisations and its caveats."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Final, Literal, TypeVar

from ebisu_analysis import vessels
from ebisu_analysis.reports import Report
from ebisu_analysis.versions import Versions, is_baddie
from ebisu_analysis.vessels import Brief, State, Vessel

Key = TypeVar("Key", bound=Hashable)

Verdict = Literal[
    "listed", "formerly listed", "on a later list", "unconfirmed lead", "not listed", "unknown"
]
LISTED: Final = "listed"
LEAD: Final = "unconfirmed lead"
NOT_LISTED: Final = "not listed"
UNKNOWN: Final = "unknown"

_VERDICTS: dict[State, Verdict] = {
    vessels.IN_FORCE: LISTED,
    vessels.UNCERTAIN: UNKNOWN,
    vessels.NOT_IN_FORCE: "formerly listed",
    vessels.REMOVED: "formerly listed",
    vessels.LATER: "on a later list",
}

#: A CIVIL_SOCIETY list vouches for a vessel, but cannot authorise it.
_AUTHORITIES = ("RFMO", "INTERGOV", "COUNTRY")


@dataclass(frozen=True)
class Standing:
    #: Those in force first. Each is also in one of `listings`, `authorised` and `others`.
    vessels: list[Vessel]
    versions: Versions

    @property
    def listings(self) -> list[Vessel]:
        """Its vessels on BADDIE lists, in force or not."""
        return list(filter(is_baddie, self.vessels))

    @property
    def authorised(self) -> list[Vessel]:
        return list(filter(_authorises, self.vessels))

    @property
    def others(self) -> list[Vessel]:
        return [v for v in self.vessels if not is_baddie(v) and not _authorises(v)]

    @property
    def caveats(self) -> list[str]:
        """What is in doubt about this hull. `versions.caveats()` holds for every hull."""
        return vessels.caveats_of(self.vessels)

    def verdict(self, leads: Sequence[Brief] = (), *, is_tied: bool = False) -> Verdict:
        return verdict(self.listings, leads, is_tied=is_tied, is_checked=self.versions.can_clear)


def verdict(
    listings: Sequence[Brief], leads: Sequence[Brief], *, is_tied: bool, is_checked: bool
) -> Verdict:
    """Whether a hull is listed. It `is_tied` if a party links it to a listing in force.

    `not listed` is said only when it has really been checked.
    """
    own = _VERDICTS[listings[0]["state"]] if listings else None
    # A listing that has ended must not hide a lead to one in force.
    if own != LISTED and (is_tied or any(lead["in_force"] or not own for lead in leads)):
        return LEAD
    if own:
        return own
    return NOT_LISTED if is_checked else UNKNOWN


def of_each(hulls: Mapping[Key, list[Report]], versions: Versions) -> dict[Key, Standing]:
    """Each hull's standing, from all its reports. Many at once are far quicker than one by one."""
    histories = {key: vessels.histories(reports) for key, reports in hulls.items()}
    found = iter(vessels.each([one for own in histories.values() for one in own], versions))
    return {
        key: Standing(vessels.ordered(islice(found, len(own))), versions)
        for key, own in histories.items()
    }


def of(reports: list[Report], versions: Versions) -> Standing:
    return of_each({0: reports}, versions)[0]


def _authorises(vessel: Vessel) -> bool:
    return vessel["in_force"] and vessel["category"] in _AUTHORITIES
