"""The geometry of the charts, in percent of their boxes. The templates turn it into SVG."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from math import log
from typing import TypedDict

from ebisu_analysis import change_pages
from ebisu_analysis.dossier import Dossier
from ebisu_analysis.reports import Period
from ebisu_analysis.timeline import Stretch
from ebisu_core.queries.confirmations import Overlap
from ebisu_core.queries.typed import distinct, grouped

#: As many as the style sheet has.
SHADES, COLOURS = 6, 6

_THINNEST = 0.8
#: A period that began longer than this before a vessel was first seen runs off the axis.
_LOOK_BACK = timedelta(days=3653)


class Box(TypedDict):
    x: float
    width: float


class Cell(TypedDict):
    count: int
    shade: int


class HeatMap(TypedDict):
    sources: list[str]
    cells: dict[tuple[str, str], Cell]


class Part(TypedDict):
    kind: str
    count: int
    y: float
    height: float


class Bar(change_pages.Interval, Box):
    y: float
    parts: list[Part]
    is_labelled: bool


class BarChart(TypedDict):
    bars: list[Bar]
    ticks: list[tuple[int, int]]


class DrawnStretch(Stretch, Box):
    #: No version says when, in this gap, the stretch ended.
    gap: Box | None
    colour: int
    lines: list[tuple[Period, Box]]


class Timeline(TypedDict):
    #: The stretches of each source.
    lanes: dict[str, list[DrawnStretch]]
    ticks: list[tuple[str, float]]


def heat_map(overlaps: list[Overlap]) -> HeatMap:
    """The sources that share most come first, and shades follow the logarithm of a count."""
    shared = {(p["source_1"], p["source_2"]): p["shared_vessels"] for p in overlaps}
    shared |= {(other, one): count for (one, other), count in shared.items()}
    totals: Counter[str] = Counter()
    for (one, _), count in sorted(shared.items()):
        totals[one] += count
    sources = [source for source, _ in totals.most_common()]
    most = max(shared.values(), default=1)
    cells = {
        pair: Cell(count=count, shade=1 + round((SHADES - 1) * log(count) / log(max(most, 2))))
        for pair, count in shared.items()
    }
    return {"sources": sources, "cells": cells}


def stacked_bars(periods: list[change_pages.Interval]) -> BarChart:
    """A bar for each period, of its new, updated and removed vessels."""
    counts = [{"new": p["new"], "updated": p["updated"], "removed": p["removed"]} for p in periods]
    top = _round_up(max((sum(kinds.values()) for kinds in counts), default=0))
    # A few periods keep the width of a bar, and gather in the middle.
    slot = 100 / max(len(periods), 4)
    left = (100 - slot * len(periods)) / 2
    every = -(-len(periods) // 3)
    bars: list[Bar] = []
    for place, period in enumerate(periods):
        parts, y = [], 100.0
        for kind, count in counts[place].items():
            if count:
                height = max(100 * count / top, _THINNEST)
                y -= height
                parts.append(Part(kind=kind, count=count, y=y, height=height))
        box = Box(x=left + slot * (place + 0.18), width=slot * 0.64)
        labelled = (len(periods) - 1 - place) % every == 0
        bars.append({**period, **box, "y": y, "parts": parts, "is_labelled": labelled})
    return {"bars": bars, "ticks": [(top * n // 4, 100 - 25 * n) for n in range(5)]}


def _round_up(number: int) -> int:
    """The least round number above it that divides into four round steps."""
    steps: Iterator[int] = (
        first * 10**power // 10 for power in range(12) for first in (10, 15, 20, 30, 50, 75)
    )
    return 4 * next(step for step in steps if 4 * step > number)


@dataclass(frozen=True)
class _Axis:
    start: date
    end: date

    def x(self, day: str) -> float:
        share = (date.fromisoformat(day) - self.start) / (self.end - self.start)
        return min(max(100 * share, 0), 100)

    def bar(self, start: str | None, end: str | None) -> Box:
        left, right = self.x(start) if start else 0, self.x(end) if end else 100
        return {"x": min(left, 100 - _THINNEST), "width": max(right - left, _THINNEST)}

    def ticks(self) -> Iterator[tuple[str, float]]:
        first, last = (day.year * 12 + day.month - 1 for day in (self.start, self.end))
        step = next((n for n in (1, 3, 6, 12, 24, 60) if (last - first) / n <= 8), 120)
        for month in range(first + step - first % step, last + 1, step):
            day = date(month // 12, month % 12 + 1, 1)
            if 5 < self.x(str(day)) < 94:
                yield f"{day:%Y}" if step >= 12 else f"{day:%b %Y}", self.x(str(day))


def timeline(hull: Dossier) -> Timeline:
    """For each source, a bar for each stretch and a line for each period it states, on one axis."""
    stretches = hull["timeline"]
    starts = distinct(period["from"] for stretch in stretches for period in stretch["periods"])
    seen, begun = map(date.fromisoformat, (hull["first_seen"], min([hull["first_seen"], *starts])))
    first = max(begun, seen - _LOOK_BACK)
    last = date.fromisoformat(max(stretch["to"] or hull["last_seen"] for stretch in stretches))
    margin = max((last - first) / 7, timedelta(days=21))
    axis = _Axis(first - margin / 4, last + margin)
    identities = distinct((stretch["name_key"], stretch["flag"]) for stretch in stretches)

    def drawn(stretch: Stretch) -> DrawnStretch:
        return {
            **stretch,
            **axis.bar(stretch["from"], stretch["to"] and stretch["last_seen"]),
            "gap": axis.bar(stretch["last_seen"], stretch["to"]) if stretch["to"] else None,
            "colour": identities.index((stretch["name_key"], stretch["flag"])) % COLOURS,
            "lines": [(p, axis.bar(p["from"], p["to"])) for p in stretch["periods"] if p["from"]],
        }

    lanes = grouped(map(drawn, stretches), lambda stretch: stretch["source"])
    return {"lanes": lanes, "ticks": list(axis.ticks())}
