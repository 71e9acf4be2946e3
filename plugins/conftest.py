"""Lets a plugin's tests import its package by its own name, as if it were installed alone."""

import sys
from pathlib import Path

sys.path += [str(config.parent) for config in Path(__file__).parent.glob("*/setup.cfg")]
