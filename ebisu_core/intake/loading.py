"""Loads a plugin or an extension, and names the mistakes that pip and pluggy would let pass."""

import inspect
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from email.message import Message
from importlib import metadata
from types import ModuleType
from typing import ClassVar, NoReturn, Self

import pluggy

from ebisu_core import __version__
from ebisu_core.errors import EbisuError, PluginError, suggest
from ebisu_core.intake import bundled

EntryPoints = Mapping[str, metadata.EntryPoint]


@contextmanager
def blame(who: object, doing: str) -> Iterator[None]:
    """Turns whatever a plugin's or an extension's code raises into an error that names it."""
    try:
        yield
    except EbisuError:
        raise
    except (Exception, SystemExit) as error:
        raise PluginError(f"{who} failed in {doing}: {type(error).__name__}: {error}") from error


@dataclass(frozen=True)
class Loaded:
    """A module that an entry point names, with its hooks registered apart from any other's."""

    #: What messages call it, its entry-point group, and the specification of its hooks.
    kind: ClassVar[str]
    group: ClassVar[str]
    specification: ClassVar[type]

    name: str
    #: The name, version and requirements of the package that it came in.
    distribution: str
    version: str
    requirements: list[str]
    module: ModuleType
    manager: pluggy.PluginManager

    def __str__(self) -> str:
        return f"{self.kind} {self.name}"

    @property
    def hooks(self) -> list[str]:
        return [caller.name for caller in self.manager.get_hookcallers(self.module) or ()]

    @classmethod
    def installed(cls) -> EntryPoints:
        """By name. None is imported."""
        found: dict[str, metadata.EntryPoint] = {}
        for entry in sorted(bundled.in_use(metadata.entry_points(group=cls.group)), key=str):
            if (rival := found.setdefault(entry.name, entry)).value != entry.value:
                modules = f"{rival.module}:{entry.module}"
                found[entry.name] = _Contested(entry.name, modules, entry.group)
        return found

    @classmethod
    def load(cls, name: str, installed: EntryPoints | None = None) -> Self:
        installed = installed or cls.installed()
        if name not in installed:
            raise PluginError(f"{cls.kind} {name!r} is not installed. {suggest(name, installed)}")
        entry, who = installed[name], f"{cls.kind} {name}"
        manager = pluggy.PluginManager("ebisu")
        with blame(who, "its import"):
            # Parsed once: each of a distribution's attributes would parse it again.
            facts = entry.dist.metadata if entry.dist else Message()
            requirements = facts.get_all("Requires-Dist", [])
            try:
                _check_core_version(requirements)
                module = entry.load()
            except EbisuError as error:
                raise PluginError(f"{who}: {error}") from error
            manager.register(module, name)
            loaded = cls(name, facts["Name"], facts["Version"], requirements, module, manager)
            loaded.check()
            manager.add_hookspecs(cls.specification)
        return loaded

    @classmethod
    def load_all(cls) -> dict[str, Self | EbisuError]:
        """Each one that is installed, or what keeps it from loading."""
        installed = cls.installed()
        loaded: dict[str, Self | EbisuError] = {}
        for name in installed:
            try:
                loaded[name] = cls.load(name, installed)
            except EbisuError as error:
                loaded[name] = error
        return loaded

    def check(self) -> None:
        """Refuses a hook that would never be called, or would not get its arguments."""
        arguments = hook_arguments(self.specification)
        for caller in self.manager.get_hookcallers(self.module) or ():
            if caller.name not in arguments:
                advice = suggest(caller.name, arguments)
                raise PluginError(f"{self} has an unknown hook {caller.name!r}. {advice}")
            for implementation in caller.get_hookimpls():
                self._check_arguments(caller.name, implementation, arguments[caller.name])
        for hook in arguments.keys() - self.hooks:
            if _takes_only(arguments[hook], getattr(self.module, hook, None)):
                raise PluginError(f"{self}: {hook} needs `@hookimpl`, or it is never called")

    def _check_arguments(self, hook: str, given: pluggy.HookImpl, known: list[str]) -> None:
        for argument in given.kwargnames:
            raise PluginError(
                f"{self}: argument {argument!r} of {hook} has a default, "
                "so it would never get its value"
            )
        for argument in (argument for argument in given.argnames if argument not in known):
            raise PluginError(
                f"{self}: {hook} has no argument {argument!r}. {suggest(argument, known)}"
            )


def hook_arguments(specification: type) -> dict[str, list[str]]:
    """Each hook, and the arguments that it may take."""
    hooks = ((name, hook) for name, hook in vars(specification).items() if name[0] != "_")
    return {name: inspect.getfullargspec(hook).args[1:] for name, hook in hooks}


class _Contested(metadata.EntryPoint):
    """A name that two packages claim. To choose one would read a source with the wrong rules."""

    def load(self) -> NoReturn:
        claimants = self.value.replace(":", " and ")
        raise PluginError(f"both {claimants} have this name; uninstall one")


def _check_core_version(requirements: Iterable[str]) -> None:
    """pip only warns when an upgrade of the core leaves a package behind."""
    for line in (line for line in requirements if line.lower().startswith("ebisu")):
        from packaging.requirements import Requirement
        from packaging.utils import canonicalize_name

        needs = Requirement(line)
        if (
            canonicalize_name(needs.name) == "ebisu-core"
            and (needs.marker is None or needs.marker.evaluate())
            and not needs.specifier.contains(__version__, prereleases=True)
        ):
            raise PluginError(
                f"it is built for ebisu-core{needs.specifier}, and this is {__version__}. "
                "Install a release of it for this core, or a core that it accepts."
            )


def _takes_only(arguments: list[str], function: object) -> bool:
    """A plugin may have a `normalize(text)` of its own, so a function's name says too little."""
    if not inspect.isfunction(function):
        return False
    taken = set(inspect.signature(function).parameters)
    return bool(taken) == bool(arguments) and taken <= set(arguments)
