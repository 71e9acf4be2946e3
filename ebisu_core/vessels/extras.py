"""Which extras hold further identifiers of a vessel. The end of an extra's name says so."""

import re
from collections.abc import Iterator, Mapping
from functools import cache

_ENDING = re.compile(r"(?:^|_)(imo|call_sign|mmsi|registration|external_marking|id)s?$")


def identifiers(extras: Mapping[str, object] | None) -> Iterator[tuple[str, str]]:
    """A field and a value for each: `other_call_signs` gives `call_sign`s.

    An extra like `wcpfc_id` is the vessel's number in another register, so a `registry_id`.
    """
    for name, given in (extras or {}).items():
        if field := _field(name):
            yield from ((field, str(v)) for v in (given if isinstance(given, list) else [given]))


@cache
def _field(name: str) -> str | None:
    ending = _ENDING.search(name)
    return ending and ("registry_id" if ending[1] == "id" else ending[1])
