"""A plugin's options. sources.yaml gives text, and each takes the type of its default."""

from collections.abc import Mapping
from typing import Any

from pydantic import PydanticSchemaGenerationError, TypeAdapter, ValidationError

from ebisu_core.config.secrets import expand
from ebisu_core.errors import ConfigError


def typed_options(defaults: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """Call it at the moment of use, since it fills in `${VAR}`."""
    typed = {name: _like(name, defaults.get(name), value) for name, value in given.items()}
    return {**defaults, **typed}


def _like(name: str, default: Any, value: Any) -> Any:
    if isinstance(default, list | tuple) or (default is None and isinstance(value, list)):
        example = next(iter(default or ()), None)
        items = value if isinstance(value, list) else [value]
        return type(default or [])(_like(name, example, item) for item in items)
    if isinstance(value, dict) and isinstance(default, Mapping | None):
        return {
            key: _like(f"{name}.{key}", (default or {}).get(key), v) for key, v in value.items()
        }
    filled = expand(value) if isinstance(value, str) else value
    try:
        return filled if default is None else TypeAdapter(type(default)).validate_python(filled)
    except PydanticSchemaGenerationError:
        return filled
    except ValidationError:
        # The value is not repeated: it may be a secret.
        raise ConfigError(f"the option {name} should be a value like {default!r}") from None
