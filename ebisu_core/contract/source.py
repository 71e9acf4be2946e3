"""A source as its hooks see it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ebisu_core.config import Settings
from ebisu_core.config.options import typed_options
from ebisu_core.contract.declaration import Declaration
from ebisu_core.contract.files import File, Tag
from ebisu_core.contract.parts import Part
from ebisu_core.vessels.fields import Category


@dataclass(frozen=True)
class Source:
    """A source's settings in sources.yaml, joined with what its plugin declares."""

    name: str
    settings: Settings
    declaration: Declaration
    data_dir: Path
    #: For `fetch`: the `state` of the last file that was committed and not rolled back.
    state: Mapping[str, Any] = field(default_factory=dict)
    #: For `download`: what servers call the files that are already stored, by `url_hash`.
    stored_tags: Mapping[str, Tag] = field(default_factory=dict, repr=False)

    @property
    def category(self) -> Category:
        return self.settings.category or self.declaration.category

    @property
    def publisher(self) -> str:
        return self.settings.publisher or self.declaration.publisher

    @property
    def max_age_days(self) -> int | None:
        set_by_user = self.settings.max_age
        return set_by_user.days if set_by_user else self.declaration.max_age_days

    @property
    def options(self) -> Mapping[str, Any]:
        return typed_options(self.declaration.options, self.settings.options)

    @property
    def parts(self) -> list[Part]:
        """The declared ones, with what sources.yaml changes or adds."""
        parts = {part.name: part for part in self.declaration.parts}
        for name, entry in self.settings.parts.items():
            changes = entry.model_dump(exclude={"url"}, exclude_unset=True)
            parts[name] = replace(parts.get(name, Part(name, f"*{name}*")), **changes)
        return list(parts.values())

    def is_delta(self, file: File) -> bool:
        return self.settings.mode == "partial" if file.is_delta is None else file.is_delta

    @property
    def folder(self) -> Path:
        return self.data_dir / self.category / self.name.upper()

    @property
    def inbox(self) -> Path:
        return self.folder / "raw"
