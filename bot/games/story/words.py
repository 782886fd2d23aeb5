"""Suggests words that spoil nothing: only those that the story knows and that the player has seen or typed."""

import re
from collections.abc import Callable, Iterable

from bot.engine import MAX_OPTIONS

MAX_WORDS = 400
USUAL = "look inventory examine take drop open read wait save restore"  # the card's own instructions name these
_WORD = re.compile(r"[^\W\d_]{2,24}")
_COMMON = {
    "an", "and", "are", "as", "at", "be", "but", "by", "for", "from", "has", "have", "here", "in", "into", "is", "it",
    "no", "not", "of", "on", "or", "so", "that", "the", "there", "this", "to", "with", "you", "your",
}  # fmt: skip
_SAMPLE = 5000  # characters of a turn


def with_seen(words: str, text: str, known: Callable[[Iterable[str]], set[str]]) -> str:
    """Return the words to suggest, with the new ones from `text` first.

    `known` picks out those that the story knows.
    """
    old = words.split()
    new = [word for word in dict.fromkeys(_WORD.findall(text[-_SAMPLE:].lower())) if word not in _COMMON]
    accepted = known(set(new).difference(old)).union(old)
    return " ".join(list(dict.fromkeys([word for word in new if word in accepted] + old))[:MAX_WORDS])


def completions(words: str, typed: str) -> list[str]:
    """Return whole lines, each with its last word finished. Verbs come first for a line's first word, and then last."""
    before, _space, begun = typed.lstrip().rpartition(" ")
    begun, verbs = begun.lower(), USUAL.split()
    found = [word for word in words.split() if word.startswith(begun)]
    found.sort(key=lambda word: (word != begun, (word in verbs) == bool(before)))
    return [f"{before} {word}".lstrip() for word in found[:MAX_OPTIONS]]
