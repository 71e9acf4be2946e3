"""A source's plugin: its declaration, and its hooks with the defaults behind them."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Self, get_args

from ebisu_core.config import Config
from ebisu_core.contract.declaration import Declaration
from ebisu_core.contract.files import File
from ebisu_core.contract.source import Source
from ebisu_core.errors import ConfigError, EbisuError, PluginError, suggest
from ebisu_core.hookspecs import PluginHooks
from ebisu_core.intake import defaults, fingerprint
from ebisu_core.intake.loading import EntryPoints, Loaded, blame
from ebisu_core.vessels.fields import Category


class Plugin(Loaded):
    kind, group, specification = "plugin", "ebisu", PluginHooks

    @classmethod
    def load(cls, name: str, installed: EntryPoints | None = None) -> Self:
        plugin = super().load(name, installed)
        plugin.manager.register(defaults)
        return plugin

    def check(self) -> None:
        declared = getattr(self.module, "declaration", None)
        if not (isinstance(declared, Declaration) or callable(declared)):
            raise PluginError(f"{self} needs `declaration = Declaration(...)` in its module")
        super().check()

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
            with blame(plugin, "its declaration"):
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
        with blame(self.plugin, "fetch"):
            for file in self.hook.fetch(source=self.source) or ():
                if not isinstance(file, File):
                    raise TypeError(f"expected File objects, got {type(file).__name__}")
                yield file

    @cached_property
    def rules_hash(self) -> str:
        """Changes whenever the same cells might give other vessels, so that a run rebuilds."""
        return fingerprint.of_source(self.plugin, self.source.settings, self.weights)
