"""Reads a command in another language as the English one. Games and saves know only English.

A catalogue gives each word below a list of spellings, with commas between. English always keeps its meaning.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache

from bot.engine.action import Action
from bot.engine.direction import Direction
from bot.engine.languages import ENGLISH, Language, current_language
from bot.engine.typed import UNSPACED, loose, tidy, unpunctuated

CONTEXT = "typed"
VERBS = (
    "go", "go to", "back", "look", "examine", "read", "take", "drop", "use", "open", "close", "give", "push", "pull",
    "light", "extinguish", "eat", "drink", "talk", "say", "answer", "buy", "listen", "smell", "wait", "inventory",
    "score", "attack", "fight", "shoot", "rest", "guard", "special", "choose", "again",
    "map", "hint", "undo", "cheat", "log", "stats", "rules", "rename", "review", "share", "resume", "quit",
    "help", "menu", "saves", "daily", "profile", "leaderboard", "maps",
)  # fmt: skip
ARGUMENTS = ("normal", "all")
JOINER, ARTICLE, CAVE, THEN = "on", "the", "cave", "then"
WORDS = (*(direction.value for direction in Direction), *VERBS, *ARGUMENTS, JOINER, ARTICLE, CAVE, THEN)

_VERBATIM = ("say", "answer", "rename")  # what follows these is left as it was typed
_TAKE_A_KEYWORD = ("move", "go", "shoot", "attack")  # in English too, as from a slash command
_ENGLISH = frozenset({*VERBS, "move", "walk", "l", "x", "i", "z", "g", "yes", "no"})
_LONGEST_PHRASE = 4  # words
_BREAK = re.compile(r"[.;,] |[。、] ?")

IsName = Callable[[str], bool]


def _key(text: str) -> str:
    return loose(unpunctuated(text))


class Vocabulary:
    """Holds the ways to type each command word in one language."""

    def __init__(self, language: Language) -> None:
        listed = {word: language.catalogue.pgettext(CONTEXT, word) for word in WORDS}
        self.written = {word: [it.strip() for it in re.split("[,、]", text)] for word, text in listed.items()}
        self.spellings = {word: [_key(tidy(it)) for it in its] for word, its in self.written.items()}
        self._verbs = self._by_spelling(*VERBS)
        self._directions = self._by_spelling(*(direction.value for direction in Direction))
        self._keywords = self._by_spelling("special", *ARGUMENTS) | self._directions
        self._joiners, self._articles = self.spellings[JOINER], self.spellings[ARTICLE]

    def _by_spelling(self, *words: str) -> dict[str, str]:
        """Return these words by each of their spellings, the longest spelling first."""
        found = {it: word for word in reversed(words) for it in self.spellings[word] if it}
        return {it: found[it] for it in sorted(found, key=len, reverse=True) if it == found[it] or not is_english(it)}

    def command(self, line: str, is_name: IsName) -> str | None:
        """Return a line as an English command, or None if it is no command in this language."""
        first, _, rest = line.partition(" ")
        if _key(line) in self._verbs:
            return self._verbs[_key(line)]
        if keyword := self._keyword(line) if not line.isdecimal() and not is_english(first) else None:
            return keyword if keyword in tuple(Direction) else None
        if first.casefold() in _TAKE_A_KEYWORD and (keyword := self._keyword(rest)) and keyword != rest:
            return f"{first} {keyword}"
        verb, words = self._split(line)
        if verb is None or verb in _VERBATIM:
            return verb and f"{verb} {re.sub('^「|」?と$', '', words)}".strip()
        if (keyword := self._keyword(words)) and not is_name(words):
            return f"{'go' if verb == 'go to' else verb} {keyword}"
        return f"{verb} {self.objects(words, is_name)}".strip()

    def commands(self, line: str) -> list[str]:
        """Split a line into the parts that may each be a command."""
        for then in filter(None, (*self.written[THEN], *self.spellings[THEN])):
            spaced = f"、?{re.escape(then)}" if UNSPACED.match(then) else f",? {re.escape(then)} "
            line = re.sub(spaced, ". ", line, flags=re.IGNORECASE)
        return [part.strip() for part in _BREAK.split(line) if part.strip()]

    def without_article(self, words: str) -> str:
        first, _, rest = re.sub(r"^(\w{1,2}')", r"\1 ", words).partition(" ")
        return rest.strip() if rest and _key(first) in self._articles else words

    def _split(self, line: str) -> tuple[str | None, str]:
        """Return a line's verb and the rest.

        The verb comes first, or last, or in German both: `schließ die Tür auf`.
        """
        words = line.split()
        if len(words) > 2 and (verb := self._verbs.get(_key(f"{words[0]} {words[-1]}"))):
            return verb, " ".join(words[1:-1])
        for size in range(min(_LONGEST_PHRASE, len(words) - 1), 0, -1):
            if verb := self._verbs.get(_key(" ".join(words[:size]))):
                return verb, " ".join(words[size:])
        if words and is_english(words[0]):
            return None, ""
        if len(words) > 1 and (verb := self._verbs.get(_key(words[-1]))):
            return verb, " ".join(words[:-1])
        text = unpunctuated(line)
        last = next((it for it in self._verbs if UNSPACED.match(it) and _key(text).endswith(it)), None)
        return (self._verbs[last], text[: -len(last)].strip()) if last else (None, "")

    def _keyword(self, words: str) -> str | None:
        """Return the direction, cave number or other keyword that the words name, ignoring small words around it."""
        for attempt in (words, self._bare(words)):
            key = _key(attempt)
            if found := self._keywords.get(key) or self._keywords.get(key.replace("-", "").replace(" ", "")):
                return found
            for cave in self.spellings[CAVE]:
                key = key.replace(cave, "").strip()
            if key.isdecimal():
                return key
        return None

    def objects(self, words: str, is_name: IsName) -> str:
        """Return the names of one thing, or of two with `on` between them."""
        if is_name(words):
            return words
        pairs = ((self._bare(one), self._bare(other)) for one, other in self._pairs(words))
        pair = next((pair for pair in pairs if is_name(pair[0]) and (is_name(pair[1]) or self._keyword(pair[1]))), None)
        if pair is None or is_name(self._bare(words)):
            return self._bare(words)
        return f"{pair[0]} on {pair[1] if is_name(pair[1]) else self._keyword(pair[1])}"

    def _pairs(self, words: str) -> Iterator[tuple[str, str]]:
        parts = words.split()
        for at in range(1, len(parts) - 1):
            if _key(parts[at]) in self._joiners:
                yield " ".join(parts[:at]), " ".join(parts[at + 1 :])
        for at in range(1, len(words) - 1):
            if UNSPACED.match(words[at]) and words[at] in self._joiners:
                yield words[:at], words[at + 1 :]

    def _bare(self, words: str) -> str:
        """Return the words without a joining word at either end, and without an article."""
        parts = unpunctuated(words).split()
        for end in (0, -1):
            if len(parts) > 1 and _key(parts[end]) in self._joiners:
                del parts[end]
        words = self.without_article(" ".join(parts))
        return words[:-1] if UNSPACED.match(words[-1:]) and words[-1] in self._joiners and words[1:] else words


def is_english(word: str) -> bool:
    return word.casefold() in _ENGLISH or Direction.parse(word) is not None


@cache
def vocabulary(language: Language) -> Vocabulary:
    return Vocabulary(language)


def usual_spelling(word: str) -> str:
    """Return an English verb or direction as it is usually typed in the reader's language."""
    return vocabulary(current_language.get()).written.get(word, [word])[0]


def in_english(line: str, is_name: IsName = lambda words: False, language: Language | None = None) -> str:
    """Return a line in English if it is a command in the language, by default the reader's, and otherwise as it is."""
    language = language or current_language.get()
    return line if language is ENGLISH else vocabulary(language).command(tidy(line), is_name) or line


def read_command(line: str) -> Action:
    """Return the usual reading of a typed line, without any game's help."""
    return Action.parse(unpunctuated(tidy(in_english(line))))
