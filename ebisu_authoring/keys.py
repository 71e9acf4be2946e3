"""A key that gives each vessel of a table an identifier, and no two vessels the same one."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from ebisu_authoring.guesses import KINDS, Guess
from ebisu_core.config.schema import Guards
from ebisu_core.vessels import identity, names
from ebisu_core.vessels.identity import Identifier

_USUAL = [("registry_id",), ("imo",), ("flag", "call_sign")]
#: Tried in turn while rows are left with no identifier.
_FURTHER = [("mmsi",), ("flag", "registration")]
#: These stand alone only in a list with no flags, which is a list of one flag.
_NATIONAL = [("registration",), ("call_sign",), ("external_marking",)]
#: Rows that differ in one of these may be different vessels.
_TELLING = ("name", "imo", "flag")
#: Without names, these have to tell as well.
_TELLING_IF_NAMELESS = ("registration", "call_sign", "mmsi", "external_marking")


@dataclass(frozen=True)
class Keys:
    guesses: Mapping[str, Guess]

    @cached_property
    def key(self) -> list[Identifier]:
        key = self._strong
        # An identifier still follows its longer form, so that a renamed vessel is recognised.
        while clash := self._clash(key):
            identifier, field = clash
            key = [
                *key[: key.index(identifier)],
                (*identifier, field),
                *key[key.index(identifier) :],
            ]
        if "name" in self.guesses and self._share_unidentified(key) > Guards().max_rejected:
            return [*key, ("name",)]
        return key

    @property
    def shared(self) -> tuple[Identifier, str] | None:
        """An identifier that rows share though they differ in a field, and that field."""
        return self._clash(self._strong)

    @cached_property
    def _strong(self) -> list[Identifier]:
        key: list[Identifier] = list(filter(self._can_use, _USUAL))
        further = _FURTHER if "flag" in self.guesses else _FURTHER + _NATIONAL
        for identifier in filter(self._can_use, further):
            if self._share_unidentified([*key, identifier]) < self._share_unidentified(key):
                key.append(identifier)
        return key

    def _can_use(self, identifier: Identifier) -> bool:
        known = self.guesses
        return all(slot in known and not known[slot].column.counts_rows for slot in identifier)

    def _share_unidentified(self, key: list[Identifier]) -> float:
        if not key:
            return 1.0
        return identity.keys(self._fields, key)["key"].null_count() / max(len(self._fields), 1)

    def _clash(self, key: list[Identifier]) -> tuple[Identifier, str] | None:
        if not key:
            return None
        keyed = self._fields.with_columns(identity.keys(self._fields, key)["key"]).drop_nulls("key")
        for field in _TELLING + _TELLING_IF_NAMELESS * ("name" not in self.guesses):
            if field in self.guesses:
                values = pl.col("name_key" if field == "name" else field).drop_nulls()
                shared = keyed.group_by("key").agg(n=values.n_unique()).filter(pl.col("n") > 1)
                labels = set(shared["key"].str.extract("^([^:]+):"))
                for identifier in (each for each in key if identity.label(each) in labels):
                    if field not in identifier and (*identifier, field) not in key:
                        return identifier, field
        return None

    @cached_property
    def _fields(self) -> pl.DataFrame:
        slots = {"registry_id", *_TELLING, *_TELLING_IF_NAMELESS}
        read = {s: g.column.read(KINDS[s]) for s, g in self.guesses.items() if s in slots}
        fields = pl.DataFrame(read)
        if "name" in fields:
            return fields.with_columns(name_key=names.name_key(fields["name"]))
        return fields.with_columns(name_key=pl.lit(None, pl.String))
