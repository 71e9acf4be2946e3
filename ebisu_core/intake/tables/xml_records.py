"""XML: the elements at one path are the rows, and their attributes and children the cells."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import partial

import polars as pl

from ebisu_core import limits
from ebisu_core.contract.nesting import TEXT
from ebisu_core.errors import Refused
from ebisu_core.intake.tables.cells import as_row, to_cells
from ebisu_core.intake.tables.elements import Element, Path, local, walk
from ebisu_core.intake.tables.headers import Table, Wanted

#: Databases dump a cell as `<field name="IMO">`.
_NAMED_BY_ATTRIBUTE = {"field", "column", "col", "property"}
#: `xsi:nil` and `xml:lang` are about the document, not about a vessel.
_ABOUT_XML = "{http://www.w3.org/"
#: An element that occurs once and has more than this inside it wraps records, and is not one.
_LARGEST_LONE_RECORD = 10_000


@dataclass
class _Kind:
    """What all the elements at one path have."""

    count: int = 0
    #: They, and all the elements inside them.
    size: int = 0
    attributes: dict[str, None] = field(default_factory=dict)
    #: Each child's key, and the number of the last element that had it.
    children: dict[str, int] = field(default_factory=dict)
    #: The keys that one element has twice.
    repeated: set[str] = field(default_factory=set)
    has_text: bool = False


def find_tables(data: bytes, wanted: Wanted) -> list[Table]:
    """A table for each kind of element that could be a record, named by the path to it."""
    kinds = _survey(data)
    tables = [
        Table(
            ".".join(path[1:] or path),
            None,
            _headers(kinds, path),
            kind.size if kind.count > 1 else 0,
            partial(_read, data, path, _plain_children(kinds, path)),
            omits_empty=True,
            path=path,
        )
        for path, kind in kinds.items()
        if (kind.children or kind.attributes) and not kind.has_text
        if kind.count > 1 or kind.size <= _LARGEST_LONE_RECORD
    ]
    repeated = [table for table in tables if table.size]
    if wanted.expected:
        # An error document may have one of the expected names, such as `Status`, by chance.
        fitting = [each for each in tables if wanted.fit(each.headers) > (not each.size)]
        found = fitting or repeated
    else:
        found = repeated or [table for table in tables if len(table.path) > 1]
    if found:
        return sorted(found, key=lambda table: len(table.path))
    if wanted.expected and not any(kind.has_text or kind.attributes for kind in kinds.values()):
        return [Table("", None, [], 0, partial(to_cells, []), omits_empty=True)]
    root = min(kinds, key=len)
    holds = ", ".join(map(repr, _headers(kinds, root)[:5])) or "nothing"
    raise Refused(f"the file is an XML page with no records: its <{root[0]}> has {holds}")


def _survey(data: bytes) -> dict[Path, _Kind]:
    kinds: defaultdict[Path, _Kind] = defaultdict(_Kind)
    for path, element in walk(data):
        kind, parent = kinds[path], kinds[path[:-1]]
        key, attributes = _key_and_attributes(element)
        kind.count += 1
        kind.has_text = kind.has_text or bool(element.text and element.text.strip())
        if attributes:
            kind.attributes |= dict.fromkeys(attributes)
        # The parent's count has not moved on while it is still the same element.
        if parent.children.get(key) == parent.count:
            parent.repeated.add(key)
        parent.children[key] = parent.count
        if max(len(kinds), len(parent.children), len(kind.attributes)) > limits.XML_NAMES:
            raise Refused(f"the XML has more than {limits.XML_NAMES:,} names, which is the limit")
    del kinds[()]
    for path, kind in kinds.items():
        for depth in range(len(path)):
            kinds[path[: depth + 1]].size += kind.count
    return dict(kinds)


def _plain_children(kinds: dict[Path, _Kind], path: Path) -> dict[str, _Kind]:
    """Those like `<loa unit="m">23</loa>`, which give the cells `loa` and `loa.unit`."""
    record = kinds[path]
    children = ((key, kinds.get((*path, key))) for key in record.children)
    return {
        key: kind
        for key, kind in children
        if kind and kind.has_text and kind.attributes and key not in record.repeated
    }


def _headers(kinds: dict[Path, _Kind], path: Path) -> list[str]:
    plain = _plain_children(kinds, path).items()
    of_children = (f"{key}.{name}" for key, kind in plain for name in kind.attributes)
    return [*kinds[path].attributes, *kinds[path].children, *of_children]


def _read(data: bytes, path: Path, plain: Collection[str]) -> pl.DataFrame:
    def row(element: Element) -> dict[str, object]:
        cells = _record(element)
        for key in plain:
            if isinstance(parts := cells.get(key), dict):
                cells[key] = parts.pop(TEXT, None)
                cells |= {f"{key}.{name}": value for name, value in parts.items()}
        return as_row(cells)

    return to_cells(row(element) for at, element in walk(data, path) if at == path)


def _record(element: Element) -> dict[str, object]:
    """A key that occurs more than once has a list."""
    _, own = _key_and_attributes(element)
    values: dict[str, list[object]] = {name: [text] for name, text in own.items()}
    for child in element.iterchildren("*"):
        key, attributes = _key_and_attributes(child)
        values.setdefault(key, []).append(_value(child, attributes))
    return {key: items[0] if len(items) == 1 else items for key, items in values.items()}


def _value(element: Element, attributes: dict[str, str]) -> object:
    if not len(element):
        text = (element.text or "").strip()
    elif any(part and part.strip() for part in (element.text, *(each.tail for each in element))):
        # Words beside elements are text with markup in it.
        text = "".join(element.itertext()).strip()
    else:
        return _record(element)
    return {**attributes, TEXT: text or None} if attributes else text or None


def _key_and_attributes(element: Element) -> tuple[str, dict[str, str]]:
    key, pairs = local(element.tag), element.items()
    if not pairs:
        return key, {}
    attributes = {local(name): text for name, text in pairs if not name.startswith(_ABOUT_XML)}
    if key.lower() in _NAMED_BY_ATTRIBUTE and "name" in attributes:
        return attributes["name"], {}
    return key, attributes
