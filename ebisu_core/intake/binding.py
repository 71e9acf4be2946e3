"""A source of sources.yaml, bound to its plugin."""

import json
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from datetime import date
from functools import cached_property
from threading import Lock
from typing import Any

from ebisu_core.config import Config, redact, secrets
from ebisu_core.config.options import typed_options
from ebisu_core.contract.declaration import Declaration
from ebisu_core.contract.files import File, NotModified, Tag
from ebisu_core.contract.parts import files_in
from ebisu_core.contract.source import Source
from ebisu_core.entities import VESSEL, entity_of
from ebisu_core.errors import ConfigError, EbisuError, PluginError, suggest
from ebisu_core.intake.loading import EntryPoints, blame
from ebisu_core.intake.plugins import Plugin
from ebisu_core.vessels.fields import FIELDS, PERIOD_FIELDS


class Binding:
    def __init__(self, config: Config, name: str, installed: EntryPoints | None = None) -> None:
        """Loads the plugin, and checks the settings that only the plugin can judge."""
        settings = config.settings(name)
        options = {name: str(value) for name, value in settings.options.items()}
        for url in settings.urls or [""]:
            secrets.conceal(settings.model_dump_json(), url, settings.headers | options)
        plugin = self.plugin = Plugin.load(settings.plugin, installed)
        try:
            with blame(plugin, "its declaration"):
                declaration = plugin.declaration or plugin.module.declaration(settings)
                declaration = replace(declaration, entity=settings.entity or declaration.entity)
        except EbisuError as error:
            raise ConfigError(f"{config.path}: sources.{name}: {error}") from error
        self.hook = plugin.manager.hook
        self.weights = config.risk
        self.entity = entity_of(declaration.entity)
        self.source = Source(name, settings, declaration, config.path.parent / config.data_dir)
        self.declared_fields = {field for layout in declaration.layouts for field in layout.fields}
        #: A large file is read in several threads, and a plugin's code need not expect that.
        self.one_call_at_a_time = Lock()
        self._fetched: Iterator[File] = iter(())
        for mistake in self._mistakes():
            raise ConfigError(f"{config.path}: sources.{name}.{mistake}")

    def start_fetch(self, state: Mapping[str, Any], stored_tags: Mapping[str, Tag]) -> None:
        self._fetched = self._fetch(replace(self.source, state=state, stored_tags=stored_tags))

    def next_file(self) -> File | None:
        return next(self._fetched, None)

    def end_fetch(self) -> None:
        """Lets a plugin that has more to give clean up."""
        self._fetched = iter(())

    def date_in(self, file: File) -> date | None:
        find = self.source.declaration.data_date
        with blame(self.plugin, "data_date"):
            return find(files_in(file)[0]) if find else None

    @cached_property
    def identifiers(self) -> list[tuple[str, ...]]:
        """What the `key` hook says identifies a vessel, less what no layout supplies."""
        with blame(self.plugin, "key"):
            key = self.source.settings.key or self.hook.key(source=self.source)
            found = [(part,) if isinstance(part, str) else tuple(part) for part in key]
        place, known = f"source {self.source.name}", FIELDS.keys() | self.declared_fields
        for name in {name for identifier in found for name in identifier} - known:
            raise ConfigError(
                f"{place}: {name!r} in its key is not a field. {suggest(name, known)}"
            )
        if usable := self.usable(found, self.declared_fields):
            return list(dict.fromkeys(usable))
        if self.entity is not VESSEL and key is Declaration.key:
            one = self.entity.singular
            raise ConfigError(f"{place} needs a `key`: the fields that tell one {one} from another")
        needed = " or ".join(map("+".join, found))
        raise ConfigError(f"{place} has no identifier: map {needed}, or set `key`")

    @property
    def key_fields(self) -> set[str]:
        return {name for identifier in self.identifiers for name in identifier}

    def usable(
        self, identifiers: list[tuple[str, ...]], fields: Collection[str]
    ) -> list[tuple[str, ...]]:
        """Those that these fields supply. A plugin's own `normalize` may supply any."""
        if "normalize" in self.plugin.hooks:
            return identifiers
        return [identifier for identifier in identifiers if set(identifier).issubset(fields)]

    def _fetch(self, source: Source) -> Iterator[File]:
        try:
            with blame(self.plugin, "fetch"):
                for file in self.hook.fetch(source=source) or ():
                    if not isinstance(file, File):
                        raise TypeError(f"expected File objects, got {type(file).__name__}")
                    for each in (file, *files_in(file)):
                        each.origin = redact(each.origin or source.settings.url or "")
                    file.state = self._as_json(file.state)
                    yield file
        except NotModified as error:
            # `fetch` looked into a download that it has yielded before.
            yield error.file

    def _as_json(self, state: Mapping[str, Any] | None) -> dict[str, Any] | None:
        try:
            return None if state is None else dict(json.loads(json.dumps(dict(state))))
        except (TypeError, ValueError) as error:
            said = f"{self.plugin} gave a state that is not a dict of JSON: {error}"
            raise PluginError(said) from None

    def _mistakes(self) -> Iterator[str]:
        settings, options = self.source.settings, self.source.declaration.options
        if self.entity is VESSEL and self.source.category == "OTHER":
            yield "category: OTHER is for lists of other things, which name their `entity`"
        for option in sorted(settings.options.keys() - options.keys()):
            yield f"options: {self.plugin} has no option {option!r}. {suggest(option, options)}"
        try:
            # A variable is needed only when the option is used.
            typed_options(
                options, {k: v for k, v in settings.options.items() if "${" not in str(v)}
            )
        except ConfigError as error:
            yield f"options: {error}"
        # A plugin's own `normalize` may give extras that it has not declared.
        if "normalize" not in self.plugin.hooks:
            canonical = self.entity.canonical.keys()
            fields = (canonical | self.declared_fields) - (canonical & PERIOD_FIELDS)
            for field in sorted(settings.lookups.keys() - fields):
                advice = suggest(field, fields)
                yield f"lookups: {field!r} is not a field that takes a lookup. {advice}"
