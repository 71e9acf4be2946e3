"""What the writer knows of a source. It holds none of the plugin's code."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Self

from ebisu_core.contract.declaration import Declaration
from ebisu_core.contract.parts import Part
from ebisu_core.contract.source import Source
from ebisu_core.entities import Entity, entity_of
from ebisu_core.intake import fingerprint
from ebisu_core.intake.binding import Binding
from ebisu_core.vessels.fields import Kind

_FACTS = ("category", "publisher", "entity", "download", "origin", "max_age_days")


@dataclass(frozen=True)
class Profile:
    #: Its declaration has no layouts, and none of the functions that a plugin gives.
    source: Source
    plugin: str
    plugin_version: str
    identifiers: list[tuple[str, ...]]
    kinds: Mapping[str, Kind]
    weights: Mapping[str, float]
    fetches: bool
    finds_dates: bool
    #: A digest of the code and settings that its files are read with.
    read_with: str

    @classmethod
    def of(cls, binding: Binding) -> Self:
        source, plugin, declared = binding.source, binding.plugin, binding.source.declaration
        facts = Declaration(
            **{name: getattr(declared, name) for name in _FACTS},
            parts=[Part(**asdict(part)) for part in declared.parts],
        )
        return cls(
            replace(source, declaration=facts),
            plugin.name,
            plugin.version,
            binding.identifiers,
            {name: kind for layout in declared.layouts for name, kind in layout.kinds.items()},
            binding.weights,
            fetches=bool(source.settings.urls) or "fetch" in plugin.hooks,
            finds_dates=declared.data_date is not None,
            read_with=fingerprint.of_source(plugin, source.settings, binding.weights),
        )

    @property
    def entity(self) -> Entity:
        return entity_of(self.source.declaration.entity)

    @property
    def rules_hash(self) -> str:
        """Changes whenever the same cells might give another history, so that a run rebuilds.

        After an upgrade, a scheduler that is still running has older code than its new workers.
        """
        return f"{self.read_with[:32]}{fingerprint.of_core()[:32]}"
