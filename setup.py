"""Adds each folder of plugins/ to what setup.cfg describes, so that one install brings them all.

The package `ebisu_NAME` is bundled as `ebisu_bundled.NAME`, with its entry points and requirements.
"""

from pathlib import Path

from setuptools import setup
from setuptools.config.setupcfg import read_configuration


def bundled(module: str) -> str:
    return module.replace("ebisu_", "ebisu_bundled.", 1)


core = read_configuration("setup.cfg")["options"]
packages, requirements = core["packages"], core["install_requires"]
entry_points, folders = core["entry_points"], {}

for config in sorted(Path("plugins").glob("*/setup.cfg")):
    plugin = read_configuration(config)["options"]
    for package in plugin["packages"]:
        packages.append(bundled(package))
        folders[bundled(package)] = config.parent.joinpath(*package.split(".")).as_posix()
    requirements += [line for line in plugin["install_requires"] if not line.startswith("ebisu")]
    for group, lines in plugin["entry_points"].items():
        entry_points[group] += map(bundled, lines)

setup(
    packages=packages,
    package_dir=folders,
    install_requires=requirements,
    entry_points=entry_points,
)
