"""A source as its hooks see it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ebisu_core.config import Settings
from ebisu_core.contract.declaration import Declaration
from ebisu_core.contract.files import Tag
from ebisu_core.vessels.fields import Category


@dataclass(frozen=True)
class Source:
    """An entry of sources.yaml, joined with what its plugin declares."""

    name: str
    settings: Settings
    declaration: Declaration
    data_dir: Path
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
        return {**self.declaration.options, **self.settings.options}

    @property
    def folder(self) -> Path:
        return self.data_dir / self.category / self.name.upper()

    @property
    def inbox(self) -> Path:
        return self.folder / "raw"
