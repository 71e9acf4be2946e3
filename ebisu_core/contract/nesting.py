"""The values inside a cell that holds records: JSON's or XML's nested ones, or a joined part's."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import Any

from ebisu_core.contract.cells import CellReader, with_reader
from ebisu_core.contract.conditions import Condition, Conditions
from ebisu_core.contract.declaration import Column, Header
from ebisu_core.errors import PluginError
from ebisu_core.text import fold

#: XML's text, beside the attributes of its element.
TEXT = "#text"


class Values(list[str]):
    """Texts that are a list for a field that takes one, and else one text with semicolons."""


class Nested(Column):
    """A Column that reads inside a cell of records, so that their order and other keys are free.

    `pick` is the key to read, with dots between levels; or a dict of such keys, which gives a dict
    for each record, as `authorizations` and `listings` take. `where` keeps some of the records.
    `convert` gets each text or dict that is picked. Other arguments are those of a Column.
    """

    def __init__(
        self,
        header: Header,
        pick: str | Mapping[str, str] = "",
        *,
        where: Conditions | None = None,
        convert: Callable[..., object] | None = None,
        **column: Any,
    ) -> None:
        super().__init__(header, convert=self._read, **column)
        self._gives_dicts = isinstance(pick, Mapping)
        picks = pick if isinstance(pick, Mapping) else {"": pick}
        if not picks:
            raise PluginError("`pick` needs a key, as in pick='name'")
        self._picked = list(picks.values())
        paths = {name: _path(key) for name, key in picks.items()}
        levels = zip(*(path[:-1] for path in paths.values()), strict=False)
        #: The keys that lead to the records, and from each record to its values.
        self._route = [keys[0] for keys in takewhile(lambda keys: len(set(keys)) == 1, levels)]
        self._paths = {name: path[len(self._route) :] for name, path in paths.items()}
        self._where = Condition(where) if where else None
        self._each = convert

    def picks(self, key: str) -> bool:
        return _path(key) in map(_path, self._picked)

    def unseen(self, cells: Iterable[str]) -> list[str]:
        """The keys that it picks, if no record in these cells has any of them."""
        paths = list(map(_path, self._picked))
        seen = (True for cell in cells for path in paths for _ in _found(_loaded(cell), path))
        return [] if any(seen) else self._picked

    def without(self, cell: str) -> str | None:
        """The cell, less the keys that this picks. One that is no JSON is all withheld."""
        document = _loaded(cell)
        if isinstance(document, str) or not all(self._paths.values()):
            return None
        for record in self._records(document):
            for path in self._paths.values():
                for holder in _found(record, path[:-1]):
                    for key in _keys(holder, path[-1]):
                        del holder[key]
        return json.dumps(document, ensure_ascii=False)

    def _records(self, document: object) -> list[object]:
        records, where = _found(document, self._route), self._where
        if not where:
            return list(records)
        paths = [_path(spellings[0]) for spellings in where.headers]
        return [each for each in records if where.holds(*(_text(each, path) for path in paths))]

    def _read(self, cell: str, *, read: CellReader) -> object:
        records = self._records(_loaded(cell))
        picked: list[Any]
        if self._gives_dicts:
            picked = [{k: _text(each, path) for k, path in self._paths.items()} for each in records]
            picked = [record for record in picked if any(record.values())]
            for date in filter(None, (each.get(end) for each in picked for end in ("from", "to"))):
                # Reading them is what lets them prove the file's date order.
                with suppress(ValueError):
                    read.date(date)
        else:
            picked = [text for record in records for text in _texts(record, self._paths[""])]
        if self._each:
            picked = [*map(with_reader(self._each, read), picked)]
        distinct = {str(value): value for value in picked if value is not None}
        values = [distinct[text] for text in sorted(distinct)]
        if all(isinstance(value, str) for value in values):
            return Values(values)
        return values if len(values) > 1 or isinstance(values[0], Mapping) else values[0]


def _path(key: str) -> list[str]:
    return [fold(level) for level in key.split(".")] if key else []


def _loaded(cell: str) -> object:
    """Numbers stay as they were spelt. A cell that is no JSON is a value like any other."""
    if cell.lstrip().startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            return json.loads(cell, parse_int=str, parse_float=str, strict=False)
    return cell


def _keys(record: object, folded: str) -> list[str]:
    return [key for key in record if fold(key) == folded] if isinstance(record, dict) else []


def _found(value: Any, path: Sequence[str]) -> Iterator[Any]:
    """All that these keys lead to. A list stands for each of its items."""
    if isinstance(value, list):
        for item in value:
            yield from _found(item, path)
    elif not path:
        yield value
    else:
        for key in _keys(value, path[0]):
            yield from _found(value[key], path[1:])


def _texts(record: object, path: Sequence[str]) -> Iterator[str]:
    if path and isinstance(record, str) and path != [fold(TEXT)]:
        raise ValueError("it holds a plain value, not records")
    for value in [record] if isinstance(record, str) else _found(record, path):
        value = value.get(TEXT, value) if isinstance(value, dict) else value
        if isinstance(value, dict):
            raise ValueError(f"it holds records: pick one of {', '.join(map(repr, value))}")
        text = json.dumps(value) if isinstance(value, bool) else (value or "").strip()
        if text:
            yield text.encode(errors="replace").decode()


def _text(record: object, path: Sequence[str]) -> str | None:
    return "; ".join(sorted(set(_texts(record, path)))) or None
