"""Takes secrets from the environment, and keeps them out of what is stored and shown."""

import os
import re
from collections.abc import Mapping
from urllib.parse import quote, quote_plus, unquote

from ebisu_core.errors import ConfigError

_VARIABLE = re.compile(r"\$\{(\w+)\}")
_URL = re.compile(r"\b[a-z][a-z0-9+]{0,20}://\S*[^\s:,.'\")]", re.IGNORECASE)
_LOGIN = re.compile(r"(?<=://)[^/?#]*(?=@)")
_PARAMETER = re.compile(r"(?<=[?&#])([^=&#]*=)?([^&#]+)")
_SENSITIVE = re.compile(r"auth|cookie|key|pass|secret|sig|token", re.IGNORECASE)

#: Anything shorter turns up in ordinary text by chance.
_SHORTEST = 6
#: Each secret that this process may have used, and what to show in its place.
_stand_ins: dict[str, str] = {}


def expand(text: str) -> str:
    """Fills in `${VAR}`. Call it at the moment of use, so that no secret is kept or shown."""

    def value(match: re.Match[str]) -> str:
        if match[1] not in os.environ:
            raise ConfigError(f"the environment variable {match[1]} is not set")
        return os.environ[match[1]]

    return _VARIABLE.sub(value, text)


def conceal(settings: str, url: str, headers: Mapping[str, str]) -> None:
    """Makes `redact` hide the variables named in `settings`, and what looks like a credential."""
    if (whole := _VARIABLE.fullmatch(url)) and (url := os.environ.get(whole[1], "")):
        # An address relative to this one repeats its folders, which may hold a token.
        folder = url.partition("?")[0].rpartition("/")[0]
        if folder.count("/") > 2:
            _stand_ins[folder] = f"{whole[0]}/.."
    named = [*_PARAMETER.findall(url), *headers.items()]
    literal = [
        word for name, value in named if _SENSITIVE.search(name) for word in value.split()[-1:]
    ]
    literal += [login.rpartition(":")[2] for login in _LOGIN.findall(url)]
    found = {
        value: _stand_ins.get(value, "***") for value in literal if not _VARIABLE.search(value)
    }
    found |= {os.environ.get(m[1], "").strip(): m[0] for m in _VARIABLE.finditer(settings)}
    for secret, stand_in in found.items():
        if len(secret) >= _SHORTEST:
            forms = (secret, quote(secret), quote_plus(secret), unquote(secret))
            _stand_ins.update(dict.fromkeys(forms, stand_in))


def redact(text: str) -> str:
    """The text without any concealed secret, and without the login or query values of any URL."""
    for secret in sorted(_stand_ins, key=len, reverse=True):
        text = text.replace(secret, _stand_ins[secret])
    return _URL.sub(_masked, text)


def _masked(url: re.Match[str]) -> str:
    def mask(parameter: re.Match[str]) -> str:
        return parameter[0] if _VARIABLE.fullmatch(parameter[2]) else f"{parameter[1] or ''}***"

    return _PARAMETER.sub(mask, _LOGIN.sub("***", url[0]))
