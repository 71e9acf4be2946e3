"""The bundled sources, and their invented vessels."""

from functools import cache

import polars as pl
import yaml

from ebisu_core.testing import import_files
from ebisu_core.vessels.names import name_key
from support import ROOT

SOURCES = yaml.safe_load((ROOT / "sources.yaml").read_text())["sources"]


def also_in_samples(vessels):
    """The names and numbers of these vessels that an invented one has too."""
    return _marks(vessels) & _invented()


@cache
def _invented():
    plugins = [config.parent for config in ROOT.glob("plugins/*/setup.cfg")]
    trials = [import_files(plugin.name) for plugin in plugins]
    # A layout that has no place among the samples has a file beside the plugin's tests.
    trials += [import_files(p.name, file) for p in plugins for file in p.glob("*.csv")]
    return _marks([vessel for trial in trials for vessel in trial.vessels])


def _marks(vessels):
    fields = ("imo", "call_sign", "mmsi", "registry_id", "registration")
    names = name_key(pl.Series([v["name"] for v in vessels], dtype=pl.String))
    return ({v.get(field) for v in vessels for field in fields} | set(names)) - {None}
