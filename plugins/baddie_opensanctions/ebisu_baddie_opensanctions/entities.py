"""FollowTheMoney has an entity on each line. A vessel's owners are entities that point to it."""

import json
from collections import defaultdict
from collections.abc import Iterator
from io import BytesIO
from typing import Any, NamedTuple

from ebisu_core import Refused

#: The properties of a Vessel that are stored. The kept file has the rest.
_PROPERTIES = (
    *("name", "alias", "previousName", "weakAlias", "imoNumber", "callSign", "mmsi"),
    *("registrationNumber", "registrationPort", "flag", "pastFlags", "type", "buildDate"),
    *("grossRegisteredTonnage", "topics", "programId"),
)


class _Entity(NamedTuple):
    line: int
    id: str
    schema: str
    caption: str
    datasets: list[str]
    properties: dict[str, list[str]]

    def values(self, name: str) -> list[str]:
        return self.properties.get(name, [])


def read_vessels(data: bytes) -> list[dict[str, object]]:
    """Reads a line at a time, since most of a file of some hundred MB is not about vessels."""
    vessels: list[_Entity] = []
    captions: dict[str, str] = {}
    parties: dict[tuple[str, str], list[str]] = defaultdict(list)
    for entity in _entities(data):
        captions[entity.id] = entity.caption
        if entity.schema == "Vessel":
            vessels.append(entity)
            for role in ("owner", "operator"):
                parties[entity.id, role] += entity.values(role)
        elif entity.schema == "Ownership":
            role = "previousOwner" if entity.values("endDate") else "owner"
            for asset in entity.values("asset"):
                parties[asset, role] += entity.values("owner")
    if not vessels:
        raise Refused("the file has no entity whose schema is Vessel")

    def named(vessel: _Entity, role: str) -> list[str] | None:
        return _cell([captions.get(party, "") for party in parties[vessel.id, role]])

    return [
        {"_row": vessel.line, "id": vessel.id, "caption": vessel.caption}
        | {"datasets": _cell(vessel.datasets)}
        | {name: _cell(vessel.values(name)) for name in _PROPERTIES}
        | {role: named(vessel, role) for role in ("owner", "previousOwner", "operator")}
        for vessel in vessels
    ]


def _entities(data: bytes) -> Iterator[_Entity]:
    for number, line in enumerate(BytesIO(data), 1):
        if not line.strip():
            continue
        try:
            given = json.loads(line)
        except (ValueError, RecursionError):
            raise Refused(f"line {number} is damaged or cut off: it is not JSON") from None
        match given:
            case {"id": str(id_), "schema": str(schema), "properties": dict(properties)} if all(
                map(_is_texts, [*properties.values(), given.get("datasets", [])])
            ):
                caption = given.get("caption") or next(iter(properties.get("name", [])), "")
                yield _Entity(number, id_, schema, caption, given.get("datasets", []), properties)
            case _:
                raise Refused(
                    f"line {number} is not an entity with an id, a schema and lists of texts as "
                    "its properties. Use the file entities.ftm.json"
                )


def _is_texts(values: Any) -> bool:
    return isinstance(values, list) and all(isinstance(value, str) for value in values)


def _cell(values: list[str]) -> list[str] | None:
    """Their order means nothing, and may differ between two exports."""
    return sorted(set(values) - {""}) or None
