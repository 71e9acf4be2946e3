"""sources.yaml: what it may hold, and how it is read."""

from ebisu_core.config.loader import load_config
from ebisu_core.config.schema import Alerts, Config, Settings
from ebisu_core.config.secrets import expand, redact

__all__ = ["Alerts", "Config", "Settings", "expand", "load_config", "redact"]
