"""Finds plugins, and runs one source's hooks so that a fault harms that source alone."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from importlib import metadata
from pathlib import Path
from types import ModuleType
from typing import NoReturn, get_args

import pluggy

from ebisu_core import fingerprint, hookspecs
from ebisu_core.config import Config
from ebisu_core.declaration import Category, Declaration
from ebisu_core.errors import ConfigError, EbisuError, PluginError, suggest
from ebisu_core.files import File
from ebisu_core.intake import defaults
from ebisu_core.plugin_checks import ARGUMENTS, check_core_version, check_module
from ebisu_core.source import Source

HOOKS = tuple(ARGUMENTS)


def installed() -> dict[str, metadata.EntryPoint]:
    """The installed plugins by name. None is imported."""
    found: dict[str, metadata.EntryPoint] = {}
    for entry in sorted(metadata.entry_points(group="ebisu"), key=str):
        if (rival := found.setdefault(entry.name, entry)).value != entry.value:
            found[entry.name] = _Contested(
                entry.name, f"{rival.module}:{entry.module}", entry.group
            )
    return found


class _Contested(metadata.EntryPoint):
    """A name that two packages claim. To choose one would read a source with the wrong rules."""

    def load(self) -> NoReturn:
        claimants = self.value.replace(":", " and ")
        raise PluginError(f"both {claimants} have this name; uninstall one")


@contextmanager
def blame(plugin: str, doing: str) -> Iterator[None]:
    """Turns whatever a plugin's code raises into an error that names the plugin."""
    try:
        yield
    except EbisuError:
        raise
    except (Exception, SystemExit) as error:
        raise PluginError(
            f"plugin {plugin} failed in {doing}: {type(error).__name__}: {error}"
        ) from error


@dataclass(frozen=True)
class Plugin:
    name: str
    version: str
    requirements: list[str]
    module: ModuleType
    #: Only this plugin's hooks and the defaults.
    manager: pluggy.PluginManager

    @classmethod
    def load(cls, name: str, entries: dict[str, metadata.EntryPoint] | None = None) -> Plugin:
        entries = entries or installed()
        if name not in entries:
            raise PluginError(f"plugin {name!r} is not installed. {suggest(name, entries)}")
        entry = entries[name]
        manager = pluggy.PluginManager("ebisu")
        with blame(name, "its import"):
            # Parsed once: each of a distribution's attributes would parse it again.
            facts = entry.dist.metadata if entry.dist else None
            requirements = facts.get_all("Requires-Dist", []) if facts else []
            check_core_version(name, requirements)
            try:
                module = entry.load()
            except EbisuError as error:
                raise PluginError(f"plugin {name}: {error}") from error
            manager.register(module, name)
            check_module(name, module, manager)
            manager.add_hookspecs(hookspecs.Hooks)
        manager.register(defaults)
        return cls(name, facts["Version"] if facts else "", requirements, module, manager)

    @property
    def hooks(self) -> list[str]:
        return [caller.name for caller in self.manager.get_hookcallers(self.module) or ()]

    @property
    def declaration(self) -> Declaration | None:
        """None for a plugin whose facts depend on the source's settings."""
        declared = self.module.declaration
        return declared if isinstance(declared, Declaration) else None

    @property
    def source_name(self) -> str:
        """What `init` and `demo` call its source: `nafo` for `rfmo_nafo`."""
        prefixes = (f"{category.lower()}_" for category in get_args(Category))
        return next(
            (self.name.removeprefix(p) for p in prefixes if self.name.startswith(p)), self.name
        )

    @property
    def code(self) -> Path:
        """Its package's folder, or its module's file if it stands alone."""
        path = Path(self.module.__file__ or "")
        package = self.module.__package__
        return path.parent if package and not package.startswith("ebisu_core.") else path

    @property
    def samples(self) -> list[Path]:
        return sorted(self.code.glob("samples/*.*"))


class Binding:
    """A source, bound to its plugin."""

    def __init__(self, config: Config, name: str, plugin: Plugin) -> None:
        settings = config.settings(name)
        try:
            with blame(plugin.name, "its declaration"):
                declaration = plugin.declaration or plugin.module.declaration(settings)
        except EbisuError as error:
            raise ConfigError(f"{config.path}: sources.{name}: {error}") from error
        for option in settings.options.keys() - declaration.options.keys():
            raise ConfigError(
                f"{config.path}: sources.{name}.options: plugin {plugin.name} has no option "
                f"{option!r}. {suggest(option, declaration.options)}"
            )
        self.plugin = plugin
        self.hook = plugin.manager.hook
        self.weights = config.risk
        self.source = Source(name, settings, declaration, config.path.parent / config.data_dir)

    def fetch(self) -> Iterator[File]:
        with blame(self.plugin.name, "fetch"):
            for file in self.hook.fetch(source=self.source) or ():
                if not isinstance(file, File):
                    raise TypeError(f"expected File objects, got {type(file).__name__}")
                yield file

    @cached_property
    def rules_hash(self) -> str:
        """Changes whenever the same cells might give other vessels, so that a run rebuilds."""
        return fingerprint.of_source(self.plugin, self.source.settings, self.weights)
