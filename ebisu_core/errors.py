"""The errors that Ebisu expects. Each carries a message that a user can act on."""

from collections.abc import Iterable
from difflib import get_close_matches


class EbisuError(Exception):
    """Something failed, and the message says what."""

    exit_code = 1


class ConfigError(EbisuError):
    """A mistake in sources.yaml or in the arguments of a command."""

    exit_code = 2


class PluginError(EbisuError):
    """A plugin cannot be loaded, or one of its hooks misbehaved."""


class TimedOut(PluginError):
    """A source has used up its `timeout`."""


class Refused(EbisuError):
    """A file is not fit to import. Raise it from a hook with the cause as the message."""


def described(error: BaseException) -> str:
    """Its message, after its type unless that is one whose messages stand alone."""
    is_expected = isinstance(error, EbisuError | OSError)
    return str(error) if is_expected else f"{type(error).__name__}: {error}"


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the likely fix for a misspelt word."""
    known = sorted(choices)
    by_case = {choice.casefold(): choice for choice in known}
    if close := get_close_matches(word.casefold(), by_case, n=1):
        return f"Did you mean {by_case[close[0]]!r}?"
    return f"Choose from: {', '.join(known)}." if known else "There are none yet."
