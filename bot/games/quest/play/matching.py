"""Matches typed words with names, in any case, by part of a name, or with a typo."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import TypeVar

from bot.engine import Direction
from bot.engine.spelling import is_swap
from bot.engine.typed import UNSPACED, loose, tidy
from bot.games.quest.definition import Thing

T = TypeVar("T")

JOINERS = frozenset({"on", "onto", "with", "to", "in", "into", "at", "and", "from", "using", "about"})
FILLERS = frozenset({"a", "an", "the", "my", "some"})
_LEADERS = frozenset(
    {"up", "at", "to", "with", "about", "for", "under", "behind", "in", "inside", "into", "on", "from"}
)
_MAX_GUESSED_AMONG = 100  # with more things than this to hand, only whole words are matched
# A number, or a word with its combining marks, which `\w` leaves out.
_WORD = re.compile(r"(?<!\w)-?\d+(?:[./:]\d+)*(?!\w)|[\w\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0eff]+")


def _normalize(text: str) -> tuple[str, ...]:
    """Return the words of a text without case, accents, punctuation or articles. A number keeps its sign and point."""
    folded = loose(tidy(text)).replace("'", "")
    words = _WORD.findall(folded)
    return tuple([word for word in words if word not in FILLERS] or words or folded.split())


normalize = lru_cache(maxsize=2048)(_normalize)  # for names, which every command compares. Prose is too long to keep


def best_matches(words: str, candidates: Sequence[T], names: Callable[[T], Iterable[str]]) -> list[T]:
    """Return the candidates that fit the words most closely: none, one, or several that fit equally."""
    exact = [it for it in candidates if tidy(words).casefold() in (tidy(name).casefold() for name in names(it))]
    typed = normalize(words)
    if exact or not typed:
        return exact
    known = [(it, [normalize(name) for name in names(it)]) for it in candidates]
    for attempt in (typed, typed[1:]) if typed[0] in _LEADERS and typed[1:] else (typed,):
        for fits in (_same, _among, _begins, _resembles) if len(known) <= _MAX_GUESSED_AMONG else (_same, _among):
            if found := [it for it, spellings in known if any(fits(attempt, name) for name in spellings)]:
                return found
    return []


def things_called(words: str, things: Sequence[Thing]) -> list[Thing]:
    handled = [thing for thing in things if thing.handle.casefold() == words.casefold()]
    if handled or words.startswith("#"):
        return handled
    typed = normalize(words)
    if whole := [thing for thing in things if normalize(thing.name) == typed]:
        return whole
    if typed and (partly := [thing for thing in things if _among(typed, normalize(thing.name))]):
        return partly  # a name outranks another thing's alias
    named = best_matches(words, things, lambda thing: (" ".join((thing.name, *thing.aliases)),))
    return named or [thing for thing in things if thing.id.casefold() == words.casefold()]


def is_whole_name(words: str, things: Sequence[Thing]) -> bool:
    return any(normalize(words) == normalize(name) for thing in things for name in (thing.name, *thing.aliases))


def direction_called(words: str) -> Direction | None:
    return Direction.parse(words.casefold().removeprefix("the "))


def mentions(text: str, words: str) -> bool:
    """Return whether a text has all of these words, in the singular or the plural."""
    typed, said = normalize(words), {word.removesuffix("s") for word in _normalize(text)}
    wanted = [word.removesuffix("s") for word in typed if word not in _LEADERS]
    return bool(wanted) and said.issuperset(wanted)


def splits(words: str) -> list[tuple[str, str]]:
    """Return each way to read the words as `A on B`. Those that are joined by `on` itself come first."""
    parts = words.split()
    joints = [at for at in range(1, len(parts) - 1) if parts[at].casefold() in JOINERS]
    joints.sort(key=lambda at: parts[at] != "on")
    return [(" ".join(parts[:at]), " ".join(parts[at + 1 :])) for at in joints]


def numbered(words: str, options: Sequence[T]) -> list[T]:
    """Return a list with the option that `2` or `#2` picks, or an empty list."""
    found = re.fullmatch(r"#?([1-9][0-9]{0,3})", words)
    return list(options[int(found[1]) - 1 : int(found[1])]) if found else []


def _same(typed: tuple[str, ...], name: tuple[str, ...]) -> bool:
    return typed == name


def _among(typed: tuple[str, ...], name: tuple[str, ...]) -> bool:
    return all(word in name for word in typed)


def _begins(typed: tuple[str, ...], name: tuple[str, ...]) -> bool:
    return all(any(part.startswith(word) or _is_inside(word, part) for part in name) for word in typed)


def _is_inside(word: str, other: str) -> bool:
    return word in other and (len(word) > 3 or bool(UNSPACED.match(word)))


def _resembles(typed: tuple[str, ...], name: tuple[str, ...]) -> bool:
    return all(any(word == part or _one_typo(word, part) for part in name) for word in typed)


def _one_typo(one: str, other: str) -> bool:
    """Return whether two words of some length are the same but for a swap, or once each loses at most a letter."""
    if len(one) > 2 and one.isalpha() and is_swap(one, other):
        return True
    if min(len(one), len(other)) < 4 or abs(len(one) - len(other)) > 1 or one[0] != other[0] or not one.isalpha():
        return False
    first, second = ({word[:at] + word[at + 1 :] for at in range(len(word) + 1)} for word in (one, other))
    return not first.isdisjoint(second)
