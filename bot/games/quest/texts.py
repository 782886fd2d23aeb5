"""Prepares an author's text for a player, with its values filled in and, if the quest asks, its bold and italic."""

import re
from collections.abc import Iterator, Mapping

from bot.engine import Style, ngettext, number, styled, unstyled
from bot.engine.styles import StyledLine
from bot.games.quest.conditions import Counter
from bot.games.quest.definition import Quest

PLACEHOLDER = re.compile(r"\{(\w+)\}")

# A star opens before a word and closes after one, on the same line, so that `2 * 3` and `a*b*c` stay as they are.
_STARS = re.compile(r"\\\*|\*+|\n")
_STYLES = {"*": Style.ITALIC, "**": Style.BOLD, "***": Style.BOLD | Style.ITALIC}


def with_styles(quest: Quest, text: str, values: Mapping[str, object]) -> str:
    """Return a text with its styles and values. Values go in last, so that a name is never read as markup."""
    if not quest.styles:
        return _filled(text, values)
    return styled((style, _filled(part, values)) for style, part in _parts(text))


def as_line(quest: Quest, text: str) -> str:
    """Return a text from `with_styles` as a line of narration or of an aside."""
    return StyledLine(text) if quest.styles else text


def capitalized(sentence: str) -> str:
    """Return a sentence with its first letter in upper case, even if a quotation mark comes before it."""
    return re.sub(r"^\W*\w", lambda start: start[0].upper(), sentence)


def plain(quest: Quest, text: str, values: Mapping[str, object]) -> str:
    text = with_styles(quest, text, values)
    return unstyled(text) if quest.styles else text


def amount_of(counter: Counter, value: int) -> str:
    """Return a counter's value as a card shows it: as a length of time, if it is a clock with a unit."""
    hours, minutes = divmod(value, 60) if counter.clock == "minutes" else (value, 0)
    if counter.clock == "days":
        return ngettext("{count} day", "{count} days", value)
    if counter.clock not in ("minutes", "hours"):
        return number(value)
    parts = [ngettext("{count} hour", "{count} hours", hours)] if hours or counter.clock == "hours" else []
    return " ".join(parts + ([ngettext("{count} minute", "{count} minutes", minutes)] if minutes or not parts else []))


def is_spent(clock: Counter, amount: int) -> bool:
    """Return whether adding an amount to a clock makes it later. One that starts at 0 counts upward."""
    return (amount > 0) == (clock.per_turn > 0 or not clock.start)


def _filled(text: str, values: Mapping[str, object]) -> str:
    return PLACEHOLDER.sub(lambda found: str(values.get(found[1], found[0])), text) if "{" in text else text


def _parts(text: str) -> Iterator[tuple[int, str]]:
    style, start = 0, 0
    for found in sorted(_paired_stars(text), key=re.Match.start):
        yield style, text[start : found.start()].replace("\\*", "*")
        style, start = style ^ _STYLES[found[0]], found.end()
    yield style, text[start:].replace("\\*", "*")


def _paired_stars(text: str) -> Iterator[re.Match[str]]:
    opened: dict[str, re.Match[str]] = {}
    for found in _STARS.finditer(text):
        stars, before, after = found[0], text[found.start() - 1 : found.start()], text[found.end() : found.end() + 1]
        if stars == "\n":
            opened.clear()
        elif stars in opened and before.strip() and not _is_in_word(after):
            yield from (opened.pop(stars), found)
        elif stars in _STYLES and after.strip() and not _is_in_word(before):
            opened[stars] = found


def _is_in_word(character: str) -> bool:
    """Return whether a character is part of a word. Scripts from Thai on never count, since they have no spaces."""
    return character.isalnum() and character < "\u0e00"
