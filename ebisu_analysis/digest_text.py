"""A digest cut to a page or two and put into words, as HTML or Markdown."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ebisu_analysis.digest import NEVER_CUT, Digest, Item, Section
from ebisu_analysis.standing import NOT_LISTED
from ebisu_analysis.vessels import lists_in_words
from ebisu_analysis.web.templating import as_file
from ebisu_core.cli.output import printable
from ebisu_core.text import count

#: For each hull that a section tells in full, it names at least this many more.
_NAMED = 5
_MOST_EVENTS = 3

#: Markup, mentions, and what GitHub and chat tools would turn into a link.
_ACTIVE = re.compile(r"[\\`*\[\]<>|~&$#@!]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.", re.I)


class Told(NamedTuple):
    name: str
    #: Its number, flag, verdict and risk.
    facts: str
    events: list[str]


class Part(NamedTuple):
    title: str
    told: list[Told]
    #: A sentence on the rest of its hulls, or nothing.
    rest: str


class Text(NamedTuple):
    title: str
    summary: str
    caveats: list[str]
    parts: list[Part]
    #: Sentences under their headings.
    notes: dict[str, list[str]]


def of(digest: Digest, most: int | None) -> Text:
    """Each section tells `most` of its hulls in full, or all."""
    since, until = digest["since"], digest["until"]
    period = f"from {since} to {until}" if until else f"since {since}"
    hulls = sum(len(section["hulls"]) for section in digest["sections"])
    compared = "; ".join(
        f"{one['source']} from {one['earlier']} to {one['latest']} ({one['changes']:,})"
        for one in digest["compared"]
    )
    lists = "; ".join(lists_in_words(digest["checked_against"]))
    basis = [
        f"Changes in {compared}. Each happened at some time before the date of the version that "
        "shows it."
        if compared
        else "No list of vessels has a version in this period to compare with an earlier one.",
        f"IUU and sanctions lists checked: {lists or 'none'}.",
        f"Verdicts and risks are as of {digest['made_on']}. Risk runs from 0 to 1 over a hull's "
        "whole history, and says what to read first. It is no finding of wrongdoing.",
    ]
    notes = {"Left out": digest["left_out"], "What was checked": basis}
    return Text(
        f"Vessel changes {period}",
        f"{count(hulls, 'hull')} to look at, in {digest['told_count']:,} of "
        f"{count(digest['change_count'], 'change')}. The gravest come first.",
        digest["caveats"],
        [_part(section, most) for section in digest["sections"]],
        notes,
    )


def as_html(text: Text) -> str:
    return as_file("digest", text=text)


def as_markdown(text: Text) -> str:
    return "\n\n".join(_blocks(text)) + "\n"


def _part(section: Section, most: int | None) -> Part:
    hulls = section["hulls"]
    told = hulls[:most]
    rest = hulls[len(told) :]
    room = None if section["title"] in NEVER_CUT else len(told) * _NAMED
    named = list(map(_briefly, rest[:room]))
    unnamed = [f"and {len(rest) - len(named):,} not named here"] * (len(rest) > len(named))
    return Part(
        f"{section['title']}: {count(len(hulls), 'hull')}",
        [Told(_name(hull), _facts(hull), _events(hull, is_whole=not most)) for hull in told],
        f"{len(rest):,} more: {'; '.join(named + unnamed)}." if rest else "",
    )


def _name(hull: Item) -> str:
    return hull["name"] or "(no name)"


def _briefly(hull: Item) -> str:
    which = hull["imo"] or hull["flag"]
    return f"{_name(hull)} ({which})" if which else _name(hull)


def _facts(hull: Item) -> str:
    listed_on, authorised_by = ", ".join(hull["listed_on"]), ", ".join(hull["authorised_by"])
    if hull["has_ended"]:
        authorised_by += " (ended unless renewed)"
    facts = [
        f"IMO {hull['imo']}" if hull["imo"] else f"no IMO, hull {hull['hull_id']}",
        hull["flag"],
        f"listed on {listed_on}" if listed_on else hull["listed"],
        hull["lead"],
        hull["listed"] != NOT_LISTED and authorised_by and f"authorised by {authorised_by}",
        hull["is_watched"] and "watched",
        f"risk {hull['risk_score']:g}",
    ]
    return " · ".join(fact for fact in facts if isinstance(fact, str) and fact)


def _events(hull: Item, *, is_whole: bool) -> list[str]:
    """The gravest, in the order in which they came."""
    events = hull["events"]
    gravest = sorted(events, key=lambda event: event["risk_score"])[-_MOST_EVENTS:]
    shown = [event for event in events if is_whole or event in gravest]
    said = [f"{event['as_of']}, {event['source']}: {event['what']}" for event in shown]
    more = len(events) - len(shown)
    return said + [f"and {count(more, 'other change')}"] * bool(more)


def _blocks(text: Text) -> Iterator[str]:
    yield f"# {text.title}"
    yield text.summary
    yield from (f"> {_inert(caveat)}" for caveat in text.caveats)
    for part in text.parts:
        yield f"## {part.title}"
        yield "\n".join(line for hull in part.told for line in _lines(hull))
        if part.rest:
            yield _inert(part.rest)
    for heading, sentences in text.notes.items():
        yield f"## {heading}"
        yield "\n".join(f"- {_inert(sentence)}" for sentence in sentences)


def _lines(hull: Told) -> Iterator[str]:
    yield f"- **{_inert(hull.name)}** · {_inert(hull.facts)}"
    yield from (f"  - {_inert(event)}" for event in hull.events)


def _inert(text: str) -> str:
    """For text that does not begin a line."""
    return _ACTIVE.sub(r"\\\g<0>", printable(" ".join(text.split())))
