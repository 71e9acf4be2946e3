"""What a reply that is no success means: its error, and whether to try again."""

import html
import json
import re
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime

import httpx

from ebisu_core.config import redact, secrets
from ebisu_core.intake.http import DownloadError

TRANSIENT = {408, 425, 429, 500, 502, 503, 504}
_LONGEST_EXPLANATION = 300
_MARKUP = re.compile(r"<(script|style)\b.*?(</\1>|\Z)|<[^<>]*>", re.DOTALL | re.IGNORECASE)


class TemporaryError(DownloadError):
    """Another try may succeed."""


def error_of(response: httpx.Response) -> DownloadError:
    status, explanation = response.status_code, _explanation(response)
    wait = _retry_after(response.headers.get("Retry-After", "")) if status in TRANSIENT else 0
    said = f"the server answered {status} {httpx.codes.get_reason_phrase(status)}".strip()
    said += f", and asks for a pause of {wait:.0f} s" if wait else ""
    said += f": {explanation}" if explanation else ""
    kind = TemporaryError if status in TRANSIENT else DownloadError
    return kind(said, status=status, explanation=explanation, retry_after=wait)


def _explanation(response: httpx.Response) -> str:
    """The body as one short line. A server often repeats the key that it has turned down."""
    if not response.is_error:
        return ""
    text = response.read().decode(response.encoding or "utf-8", errors="replace")
    # Escapes are undone first, since they would hide a secret from `redact`.
    if "html" in response.headers.get("Content-Type", "") or text.lstrip().startswith("<"):
        text = html.unescape(_MARKUP.sub(" ", text))
    with suppress(ValueError, RecursionError):
        text = json.dumps(json.loads(text), ensure_ascii=False)
    # A plugin may have sent a token that sources.yaml does not know.
    secrets.conceal("", str(response.url), response.request.headers)
    line = "".join(filter(str.isprintable, " ".join(redact(text).split())))
    return line if len(line) <= _LONGEST_EXPLANATION else f"{line[: _LONGEST_EXPLANATION - 1]}…"


def _retry_after(value: str) -> float:
    """The header gives seconds or a date."""
    if value.isdecimal():
        return float(value)
    with suppress(ValueError, OverflowError):
        return max(0, parsedate_to_datetime(value).timestamp() - time.time())
    return 0
