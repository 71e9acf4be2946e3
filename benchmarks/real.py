"""The real registry files, which are not part of the repository."""

import shutil
from collections.abc import Collection
from pathlib import Path
from typing import Any

import yaml

_SOURCES = yaml.safe_load((Path(__file__).parents[1] / "sources.yaml").read_text())["sources"]

TEN_LISTS = (
    *("ccsbt", "ffa", "iattc", "iotc", "nafo"),
    *("neafc", "npfc", "pna_tuna", "sprfmo", "wcpfc"),
)
#: The sources on which the manual's figures are measured.
EIGHTEEN = (
    *TEN_LISTS,
    *("eu_fleet", "iccat", "iccat_inactive", "issf_pvr"),
    *("iuu_combined", "ofac_sdn", "seafo", "uk_mmo"),
)

#: The current file, where a source's folder holds more than one.
_CURRENT = {
    "iccat": "iccat/*_active_*",
    "iccat_inactive": "iccat/*_inactive_*",
    "iuu_combined": "iuu_combined/*.csv",
    "nafo": "nafo/*.csv",
    "ofac_sdn": "ofac_sdn/*04-04.csv",
    "wcpfc": "wcpfc/*2025*",
}


def sources(names: Collection[str]) -> dict[str, Any]:
    return {name: _SOURCES[name] for name in names}


def fill_inboxes(project: Any, registries: Path) -> dict[str, Path]:
    """Puts each source's current file in its inbox. Gives the originals."""
    files = {}
    for source in project.json("sources"):
        name, inbox = source["name"], Path(source["inbox"])
        [files[name]] = registries.glob(_CURRENT.get(name, f"{name}/*"))
        inbox.mkdir(parents=True)
        shutil.copy(files[name], inbox)
    return files
