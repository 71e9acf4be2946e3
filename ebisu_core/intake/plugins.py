"""A source's plugin: its declaration, and its hooks with the defaults behind them."""

from pathlib import Path
from typing import Self, get_args

from ebisu_core.contract.declaration import Declaration
from ebisu_core.errors import PluginError
from ebisu_core.hookspecs import PluginHooks
from ebisu_core.intake import defaults, plugin_logs
from ebisu_core.intake.loading import EntryPoints, Loaded
from ebisu_core.vessels.fields import Category


class Plugin(Loaded):
    kind, group, specification = "plugin", "ebisu", PluginHooks

    @classmethod
    def load(cls, name: str, installed: EntryPoints | None = None) -> Self:
        plugin = super().load(name, installed)
        plugin.manager.register(defaults)
        plugin_logs.follow(plugin.name, plugin.code)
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
