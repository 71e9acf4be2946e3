"""The former name of `vessels`."""

from ebisu_analysis.vessels import (
    IN_FORCE,
    LATER,
    NOT_IN_FORCE,
    REMOVED,
    brief,
    by_vessel,
    is_present,
    ordered,
)

__all__ = [
    "IN_FORCE",
    "LATER",
    "NOT_IN_FORCE",
    "REMOVED",
    "brief",
    "by_vessel",
    "is_present",
    "ordered",
]
