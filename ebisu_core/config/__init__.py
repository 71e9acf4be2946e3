"""sources.yaml: what it may hold, and how it is read."""

from ebisu_core.config.loader import load_config
from ebisu_core.config.schema import Config, Settings, expand

__all__ = ["Config", "Settings", "expand", "load_config"]
