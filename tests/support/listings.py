"""A source whose rows hold two listings each, which a `table` entry cannot map."""

_PLUGIN = """
from ebisu_core import Declaration, Layout, Listing

listings = [Listing(body=f"body{{n}}", start=f"from{{n}}", end=f"to{{n}}") for n in (1, 2)]
declaration = Declaration(
    category={category!r},
    publisher="Example",
    layouts=[Layout({{name: name for name in {fields!r}}} | {{"listings": listings}})],
    key={key!r},
)
"""

#: One open listing, and room for a second.
LISTED = {"body1": "NPFC", "from1": "2018-01-01", "to1": "", "body2": "", "from2": "", "to2": ""}


def with_two_listings(project, fields, key, category="BADDIE"):
    """Makes it the project's source `a`. Each of `fields` has a column of its own name."""
    project.install("two_listings", _PLUGIN.format(category=category, fields=fields, key=key))
    project.configure({"a": {"plugin": "two_listings"}})
    return project
