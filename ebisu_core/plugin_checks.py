"""What keeps a plugin from loading: the mistakes that pip and pluggy would let pass in silence."""

import inspect
from collections.abc import Iterable
from types import ModuleType

import pluggy

from ebisu_core import __version__
from ebisu_core.declaration import Declaration
from ebisu_core.errors import PluginError, suggest
from ebisu_core.hookspecs import Hooks

#: Each hook, and the arguments that it may take.
ARGUMENTS = {
    name: inspect.getfullargspec(spec).args[1:]
    for name, spec in vars(Hooks).items()
    if not name.startswith("_")
}


def check_core_version(name: str, requirements: Iterable[str]) -> None:
    """pip only warns when an upgrade of the core leaves a plugin behind."""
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
                f"plugin {name} is built for ebisu-core{needs.specifier}, and this is "
                f"{__version__}. Install a release of the plugin for this core, or a core that "
                "the plugin accepts."
            )


def check_module(name: str, module: ModuleType, manager: pluggy.PluginManager) -> None:
    """`manager` has the module registered, and no hook specifications yet."""
    declared = getattr(module, "declaration", None)
    if not (isinstance(declared, Declaration) or callable(declared)):
        raise PluginError(f"plugin {name} needs `declaration = Declaration(...)` in its module")
    callers = {caller.name: caller for caller in manager.get_hookcallers(module) or ()}
    for hook, caller in callers.items():
        if hook not in ARGUMENTS:
            raise PluginError(
                f"plugin {name} has an unknown hook {hook!r}. {suggest(hook, ARGUMENTS)}"
            )
        for implementation in caller.get_hookimpls():
            _check_arguments(name, hook, implementation)
    for hook in ARGUMENTS.keys() - callers.keys():
        if _looks_like(hook, getattr(module, hook, None)):
            raise PluginError(f"plugin {name}: {hook} needs `@hookimpl`, or it is never called")


def _check_arguments(name: str, hook: str, implementation: pluggy.HookImpl) -> None:
    for argument in implementation.kwargnames:
        raise PluginError(
            f"plugin {name}: argument {argument!r} of {hook} has a default, "
            "so it would never get its value"
        )
    for argument in implementation.argnames:
        if argument not in ARGUMENTS[hook]:
            raise PluginError(
                f"plugin {name}: {hook} has no argument {argument!r}. "
                f"{suggest(argument, ARGUMENTS[hook])}"
            )


def _looks_like(hook: str, function: object) -> bool:
    """A plugin may have a `normalize(text)` of its own, so the name alone says too little."""
    if not inspect.isfunction(function):
        return False
    arguments = set(inspect.signature(function).parameters)
    return bool(arguments) and arguments <= set(ARGUMENTS[hook])
