"""What one command knows as it goes from source to source."""

from dataclasses import dataclass


@dataclass
class Sweep:
    """Hulls and findings span all sources, so a command derives them whole as seldom as it can."""

    #: Findings that would have to be derived whole are dropped, and the caller settles them last.
    postpones_findings: bool = False
    #: An earlier source's rebuild has derived both whole.
    has_derived_all: bool = False
