"""Lists the verbs that a quest understands, and which of them undo each other."""

import re

from bot.engine import Direction
from bot.games.quest.definition import Effect, Verb

_SYNONYMS = {
    "move": "run head enter cross follow leave",
    "climb": "scale descend slide",
    "travel": "return goto visit",
    "take": "get grab pick collect",
    "examine": "x look l inspect read search study check",
    "inventory": "i inv items bag",
    "use": "combine open close shut drink eat wear pull push press turn ring throw cut dig wind play draw unbolt "
    "board ride dip rub smear lock start stop extinguish defuse",
    # These imply a second thing, so it may be left out: `fit lens`, `pay clerk`.
    "apply": "give offer show pay feed put place insert fit install attach tie unlock light fill refill pour grind "
    "fix mend swap",
    "talk": "speak chat greet",
    "say": "ask tell",
    "buy": "trade",
    "answer": "reply guess",
    "input": "dial try",
    "attack": "hit strike kill",
    "fight": "battle",
    "shoot": "fire",
    "drop": "discard remove",
    "back": "retreat",
    "score": "points",
    "wait": "z",
    "listen": "hear",
    "smell": "sniff",
    "touch": "feel",
    "taste": "lick",
}
VERBS = {word: verb for verb, others in _SYNONYMS.items() for word in (verb, *others.split())}
PHRASAL_VERBS = {
    ("pick", "up"): "take", ("put", "down"): "drop", ("take", "off"): "drop", ("put", "on"): "wear",
    ("turn", "on"): "start", ("switch", "on"): "start", ("turn", "off"): "stop", ("switch", "off"): "stop",
    ("put", "out"): "extinguish", ("blow", "out"): "extinguish", ("look", "at"): "examine", ("listen", "to"): "listen",
    ("open", "up"): "open", ("fill", "up"): "fill", ("hand", "over"): "give", ("type", "in"): "input",
    ("key", "in"): "input",
}  # fmt: skip
# What the host answers before a quest sees it.
HOST_WORDS = (
    "again", "cheat", "hint", "log", "map", "page", "quit", "rename", "resume", "review", "share", "stats",
    "transcript", "type", "undo",
)  # fmt: skip
SLIPPED_VERBS = (
    "take",
    "examine",
    "look",
    "inventory",
    "talk",
    "answer",
    "open",
    "read",
    "give",
    "use",
    "get",
    *Direction,
)


def _telling(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b".replace("…", r"\w* (?:\w+ ){0,3}"), re.IGNORECASE)


# Verbs that undo each other, and how a text tells of each side.
_OPPOSITES = (
    (
        ({"open", "unlock", "unbolt"}, _telling(r"(?:open|unlock|unbolt)\w*")),
        ({"close", "shut", "lock"}, _telling(r"clos(?:e[sd]?|ing)|shuts?|slams?|you lock|locks")),
    ),
    (
        ({"start", "light"}, _telling("starts?|you light|lights|lit|(?:turn|switch)…on")),
        (
            {"stop", "extinguish", "defuse"},
            _telling(r"stops?|(?:extinguish|defuse)\w*|(?:turn|switch)…off|(?:put|blow)…out"),
        ),
    ),
)
_PUSH, _PULL = _telling(r"(?:push|press)\w*"), _telling(r"pull\w*")


def suits(verb: str, effect: Effect) -> bool:
    """Return whether a verb may bring about an effect. If the author gave no verbs, its text's first sentence decides.

    A verb that shuts or stops needs that text to agree. Any other fails only if the text tells of its opposite.
    """
    if effect.verbs:
        return verb in (*effect.verbs, "use")
    told = "unlock" if effect.verb is Verb.UNLOCK else re.split(r"(?<=[.!?])\s", effect.text, maxsplit=1)[0]
    for (doing, done), (undoing, undone) in _OPPOSITES:
        if verb in undoing:
            return bool(undone.search(told))
        if verb in doing:
            return bool(done.search(told) or not undone.search(told))
    own, opposite = (_PULL, _PUSH) if verb == "pull" else (_PUSH, _PULL)
    return verb not in ("push", "press", "pull") or bool(own.search(told) or not opposite.search(told))
