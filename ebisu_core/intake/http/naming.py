"""What a downloaded file is called."""

import re
from email.message import Message
from email.utils import collapse_rfc2231_value
from pathlib import PureWindowsPath

import httpx

from ebisu_core.config import expand, redact
from ebisu_core.vessels.dates import date_in_name


def file_name(response: httpx.Response, configured_url: str) -> str:
    path = PureWindowsPath(redact(_offered(response) or response.url.path))
    if path.name == _hidden_name(configured_url):
        try:
            day = date_in_name(path.name)
        except ValueError:  # Its message would quote the name.
            day = None
        extension = path.suffix if len(path.suffix) <= len(".jsonl") else ""
        return f"download_{day}{extension}" if day else f"download{extension}"
    return "".join(filter(str.isprintable, path.name))[-200:] or "download"


def _offered(response: httpx.Response) -> str | None:
    """`filename*` wins over `filename`, whichever comes first (RFC 6266, section 4.3)."""
    header = Message()
    header["Content-Disposition"] = response.headers.get("Content-Disposition", "")
    parameters = header.get_params([], "Content-Disposition")
    # The starred parameters come last in this list.
    names = [collapse_rfc2231_value(value) for key, value in parameters if key == "filename"]
    return next(filter(None, map(str.strip, reversed(names))), None)


def _hidden_name(url: str) -> str | None:
    """The last part of a path that is all in one variable. It may be a token."""
    is_hidden = re.fullmatch(r"\$\{\w+\}(\?.*)?", url)
    return PureWindowsPath(httpx.URL(expand(url)).path).name if is_hidden else None
