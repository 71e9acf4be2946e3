"""Which is used, of a bundled plugin and another of its name."""

import pytest

from ebisu_core import __version__
from support.unattended import finish

CODE = """
    from ebisu_core import Declaration, Layout

    layouts = [Layout({"registry_id": "Id"})]
    declaration = Declaration(category="RFMO", publisher="Installed", layouts=layouts)
"""


@pytest.mark.parametrize(
    ("module", "version", "is_used"),
    [
        ("ebisu_rfmo_nafo", "0.1.0", False),
        ("ebisu_rfmo_nafo", __version__, True),
        ("ebisu_rfmo_nafo", "0.10", True),
        ("our_nafo", "0.0.1", True),
    ],
)
def test_a_bundled_plugin_gives_way_to_all_but_its_earlier_releases(lite, module, version, is_used):
    lite.install(module, CODE, version)
    entry_points = lite.site / f"{module}-1.dist-info/entry_points.txt"
    entry_points.write_text(f"[ebisu]\nrfmo_nafo = {module}\n")
    [plugin] = (
        row for row in finish(lite.spawn("plugins", "--json")) if row["name"] == "rfmo_nafo"
    )
    assert (plugin["status"], plugin["publisher"] == "Installed") == ("ok", is_used)
