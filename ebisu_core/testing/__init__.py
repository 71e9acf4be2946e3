"""Tests for a plugin: the conformance suite, and a trial import to make assertions about."""

from ebisu_core.testing.checks import conformance
from ebisu_core.testing.trial import Imported, import_files

__all__ = ["Imported", "conformance", "import_files"]
