"""Calls the extensions' hooks, so that a fault in one costs only what that one would have done."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from ebisu_core.contract.formats import Format, FurtherColumns
from ebisu_core.errors import EbisuError, PluginError
from ebisu_core.hookspecs import ExtensionHooks
from ebisu_core.intake.loading import Loaded, blame

log = logging.getLogger("ebisu")


class Extension(Loaded):
    kind, group, specification = "extension", "ebisu_extensions", ExtensionHooks

    @contextmanager
    def contained(self, hook: str) -> Iterator[None]:
        """Logs what goes wrong inside, and goes on."""
        try:
            with blame(self, hook):
                yield
        except EbisuError as error:
            is_named = str(error).startswith(str(self))
            _warn(error if is_named else f"{self} failed in {hook}: {error}")


def with_hook(hook: str) -> list[Extension]:
    """The extensions that implement a hook. Ebisu's own come first, and so keep their names."""
    found = []
    for extension in Extension.load_all().values():
        if isinstance(extension, EbisuError):
            _warn(extension)
        elif hook in extension.hooks:
            found.append(extension)
    return sorted(found, key=lambda extension: extension.distribution != "ebisu-core")


def formats(**export: object) -> dict[str, Format]:
    """Every format for `export`, by its name. `export` holds the hook's arguments."""
    offered: dict[str, Format] = {}
    for extension in with_hook("register_formats"):
        with extension.contained("register_formats"):
            for format in extension.manager.hook.register_formats(**export) or ():
                if not isinstance(format, Format):
                    raise TypeError(f"expected Format objects, got {type(format).__name__}")
                if offered.setdefault(format.name.lower(), format) is not format:
                    raise PluginError(f"there is a format {format.name!r} already")
    return offered


def columns(**export: object) -> dict[str, FurtherColumns]:
    """What `export --with` can add, by its name."""
    offered: dict[str, FurtherColumns] = {}
    for extension in with_hook("register_columns"):
        with extension.contained("register_columns"):
            for name, function in dict(
                extension.manager.hook.register_columns(**export) or {}
            ).items():
                if offered.setdefault(name, function) is not function:
                    raise PluginError(f"there are columns {name!r} already")
    return offered


def _warn(fault: object) -> None:
    from ebisu_core.config import redact

    log.warning("%s", redact(str(fault)), exc_info=log.isEnabledFor(logging.DEBUG))
