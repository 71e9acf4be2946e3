"""Reads sources.yaml, and reports each mistake with its line and the likely fix."""

import re
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from ebisu_core import limits
from ebisu_core.config.schema import SECTIONS, Config
from ebisu_core.config.secrets import redact
from ebisu_core.errors import ConfigError, suggest

Place = tuple[str | int, ...]

#: Aliases let a short file unfold into a huge one.
MAX_VALUES = 100_000


def load_config(path: Path | None = None) -> Config:
    """The settings in `path`, or in ./sources.yaml; the defaults if that one does not exist."""
    where = (path or Path("sources.yaml")).absolute()
    document = _Document(where)
    values = document.read() if path or where.exists() else {}
    try:
        config = Config.model_validate(values)
    except ValidationError as error:
        raise ConfigError("\n".join(map(document.explain, error.errors()))) from None
    config._path = where
    return config


class _Document:
    """Every scalar stays text, since YAML 1.1 reads `NO` (Norway) as false and `007` as 7."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.lines: dict[Place, int] = {(): 1}

    def read(self) -> Any:
        try:
            root = yaml.compose(self.path.read_bytes(), yaml.SafeLoader)
        except OSError as error:
            raise ConfigError(f"cannot read {self.path}: {error.strerror}") from None
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            problem = ", ".join(filter(None, [error.context, error.problem]))
            raise ConfigError(
                f"{self.path}:{line}: not valid YAML: {problem}. "
                "Indent with spaces, and quote values that hold : # * or ${...}."
            ) from None
        except yaml.YAMLError:
            raise ConfigError(f"{self.path} is not text: save it as UTF-8") from None
        except RecursionError:
            raise self._error((), f"nested more than {limits.NESTING} deep") from None
        return self._value(root, ()) if root else {}

    def _value(self, node: yaml.Node, place: Place) -> Any:
        self.lines.setdefault(place, node.start_mark.line + 1)
        if len(place) > limits.NESTING:
            raise self._error(place[:1], f"nested more than {limits.NESTING} deep")
        if len(self.lines) > MAX_VALUES:
            raise self._error((), f"more than {MAX_VALUES:,} values")
        if isinstance(node, yaml.SequenceNode):
            return [self._value(item, (*place, index)) for index, item in enumerate(node.value)]
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, place)
        return None if node.tag.endswith(":null") else node.value

    def _mapping(self, node: yaml.MappingNode, place: Place) -> dict[str, Any]:
        own: dict[str, Any] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise self._error(place, "a key must be plain text")
            self.lines[*place, key.value] = key.start_mark.line + 1
            if key.value in own:
                raise self._error((*place, key.value), "given twice; keep one")
            own[key.value] = self._value(value, (*place, key.value))
        merged = own.pop("<<", {})
        for defaults in merged if isinstance(merged, list) else [merged]:
            if not isinstance(defaults, dict):
                raise self._error((*place, "<<"), "only a mapping can be merged")
            own = defaults | own
        return own

    def explain(self, error: ErrorDetails) -> str:
        place = tuple(part for part in error["loc"] if part != "[key]")
        kind, message = error["type"], error["msg"].removeprefix("Value error, ")
        if kind == "extra_forbidden":
            message = f"unknown key. {_likely_key(place)}"
        elif kind == "missing":
            message = "this key is required"
        elif kind in ("model_type", "dict_type"):
            message = "expected `key: value` lines here"
        elif kind == "bool_parsing":
            message = f"should be true or false, not {_given(error['input'])}"
        elif error["input"] is None:
            message = "give it a value, or leave the key out"
        elif kind == "too_short":
            message = "give at least one value, or leave the key out"
        elif kind != "value_error":
            message = f"{message.replace('Input should', 'should')}, not {_given(error['input'])}"
        return str(self._error(place, message))

    def _error(self, place: Place, message: str) -> ConfigError:
        known = next(place[:n] for n in range(len(place), -1, -1) if place[:n] in self.lines)
        dotted = ".".join(map(str, place))
        return ConfigError(f"{self.path}:{self.lines[known]}: {dotted}{dotted and ': '}{message}")


def _given(value: object) -> str:
    """What a list or a mapping holds is not repeated: it may be a token."""
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "`key: value` lines"
    return redact(repr(value))


def _likely_key(place: Place) -> str:
    """The fix for an unknown key: another place, if it is a known one, or another spelling."""
    key, pattern = str(place[-1]), ".".join(str(p).replace(".", "") for p in place[:-1])
    here = next(s for where, s in SECTIONS.items() if re.fullmatch(_regex(where), pattern))
    homes = (where for where, section in SECTIONS.items() if key in section.key_names())
    if (home := next(homes, None)) is not None and f"{key}s" not in here.key_names():
        return f"It belongs {f'under {home}' if home else 'at the top level'}."
    return suggest(key, here.key_names())


def _regex(where: str) -> str:
    return re.escape(where).replace("NAME", "[^.]*")


def edition(path: Path) -> bytes | None:
    """What differs after any edit of the file. None if it cannot be read."""
    try:
        return path.read_bytes()
    except OSError:
        return None
