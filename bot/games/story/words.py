"""Remembers the words that a player has read or typed. Nothing else is ever offered, so no offer spoils a story."""

import re
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from bot.engine import Style
from bot.engine.styles import styled_parts
from bot.games.story.commands import ALONE, THING, spellings
from bot.games.story.state import Position
from bot.interpreters import player
from bot.interpreters.story import StoryFile
from bot.interpreters.turns import WordKind

MAX_WORDS, MAX_LEARNED = 800, 20
SAMPLE = 5000  # characters of a turn
WORD = re.compile(r"[^\W_]+(?:['-][^\W_]+)*")
# Parsers know these, but none of them names a thing.
COMMON = frozenset(
    re.findall(
        r"\S+",
        """a about above again all an and another any anyone anything are as at back be been below both but by can do
        does each either else every everything except for from g go had has have he her here him his i if in inside into
        is it it's its like me my myself near next no not nothing now of off on onto or other out outside over see self
        she so some something than that the their them then there these they things this those through to under was we
        were what when where which who with yes you your yourself one two three four five six seven eight nine ten
        twelve twenty das dem den der des die du ein eine einem einen einer es hier ist nach sich und zu el la las los
        un una de del en y le les et une il lo di e o os um uma och ett det""",
    )
)

Kinds = Mapping[str, WordKind]

_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"})
_TAUGHT = re.compile(r"(?<=\S )[A-Z]{3,}\b|[\"“‘']([A-Za-z]{3,})[.!]?[\"”’']")


def words_in(text: str) -> list[str]:
    """Return the words of a text in lower case, each once. One with a hyphen is there in its parts too."""
    found = WORD.findall(text[-SAMPLE:].lower().replace("’", "'"))
    return list(dict.fromkeys([*found, *(part for word in found if "-" in word for part in word.split("-"))]))


def kinds_of(story: StoryFile, words: Iterable[str]) -> dict[str, WordKind]:
    """Return the kind of each word that a story knows. A German parser knows only stems, with no umlauts."""
    words = list(words)
    kinds = player.kinds_of(story, words)
    if spellings(story).get("take") == "nimm":
        for word in (word for word in words if word not in kinds and len(word) > 3):
            plain = word.translate(_UMLAUTS)
            stems = player.kinds_of(story, (plain, re.sub(r"(?:e[mnrs]?|[ns])$", "", plain)))
            if stems:
                kinds[word] = max(stems.values())
    return kinds


def with_seen(state: Position, words: Iterable[str], known: Kinds) -> Position:
    """Return a position in which these words have just been seen, if the story knows them."""
    new, old = [word for word in words if word in known and word not in COMMON], state.words.split()
    here = {*new, *old[: state.words_here]}
    return replace(state, words=" ".join(list(dict.fromkeys(new + old))[:MAX_WORDS]), words_here=len(here))


def taught_in(text: str) -> list[str]:
    """Return the words that a story's styled text sets apart: in capitals, in quotes, or alone in bold."""
    bold = (part.strip() for style, part in styled_parts(text[-SAMPLE:]) if Style.BOLD in style)
    marked = (found[1] or found[0] for found in _TAUGHT.finditer(text[-SAMPLE:]))
    return [word.lower() for word in (*marked, *filter(str.isalpha, bold)) if word.lower() not in COMMON]


def commands_from(line: str, taught: Iterable[str], known: Kinds) -> list[str]:
    """Return the commands to learn from a turn: the form of the typed line, and each verb that the story taught."""
    verbs = [word for word in taught if WordKind.VERB in known.get(word, WordKind(0)) and word not in ALONE]
    learned = [form for verb in verbs for form in (verb, f"{verb} {THING}")]
    first, *rest = WORD.findall(line.lower()) or [""]
    if first not in known or any(word not in known for word in rest) or re.search(r"[.,]\s*\w", line):
        return learned
    form = [first]
    for word in rest:
        is_particle = WordKind.PREPOSITION in known[word] and (word in COMMON or not known[word] & WordKind.NOUN)
        if is_particle or word in ("up", "down"):
            form.append(word)
        elif form[-1] != THING and word not in ("the", "a", "an"):
            form.append(THING)
    return [" ".join(form), *learned] if form.count(THING) <= 2 else learned


def topics_from(line: str, taught: Iterable[str], known: Kinds) -> list[str]:
    """Return the topics to learn from a turn: what the player asked about, and the names that the story set apart."""
    asked = re.split(r" (?:about|for) (?:the )?", line.lower().strip(" .?!"), maxsplit=1)[1:]
    typed = [topic for topic in asked if len(topic) <= 24 and all(word in known for word in topic.split())]
    return [*typed, *(word for word in taught if WordKind.NOUN in known.get(word, WordKind(0)))]


def latest(new: Iterable[str], old: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*new, *old)))[:MAX_LEARNED]
