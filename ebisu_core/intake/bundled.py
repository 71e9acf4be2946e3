"""Chooses between a plugin that came with Ebisu and one of that name from another distribution."""

from collections.abc import Collection
from importlib.metadata import EntryPoint

from ebisu_core import __version__

#: setup.py puts a copy of each plugin in this package. The copy shares no file with the plugin's
#: own distribution, so that either can be uninstalled without harm to the other.
_BUNDLED = "ebisu_bundled."


def in_use(entries: Collection[EntryPoint]) -> list[EntryPoint]:
    """A bundled plugin gives way to any other of its name, except an earlier release of itself."""
    bundled = {entry.name: entry for entry in entries if entry.module.startswith(_BUNDLED)}
    others = [
        entry
        for entry in entries
        if not entry.module.startswith(_BUNDLED)
        and not (entry.name in bundled and _is_earlier_release(entry))
    ]
    replaced = {entry.name for entry in others}
    return others + [entry for name, entry in bundled.items() if name not in replaced]


def _is_earlier_release(entry: EntryPoint) -> bool:
    """An upgrade of Ebisu leaves these behind, with the faults that it has mended."""
    from packaging.version import Version

    return (
        entry.module == f"ebisu_{entry.name}"
        and entry.dist is not None
        and Version(entry.dist.version) < Version(__version__)
    )
