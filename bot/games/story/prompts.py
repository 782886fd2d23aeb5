"""Reads from a story's last words what it is asking. A machine says only that it waits for a line or a key."""

import re

from bot.engine import shortened, unstyled

_YES_OR_NO = re.compile(
    r"\by(?:es)? ?(?:/|or) ?no?\b|\bY is affirmative|\bja oder nein\b|\boui ou non\b|\bs[ií] o no\b|\bja eller nej\b"
    r"|(?:^|[.!?\"] +)(?:do|did|would|will|are|is|shall|should|have|can|really|sure)\b(?:(?! or )[^.!?])*\?\W*$",
    re.IGNORECASE,
)
_FINAL_QUESTION = re.compile(r"RESTART\b[^.]*\bQUIT\b[^.]*\?|[Tt]ype RESTART\b[^.]*\bQUIT\b")
_BANNER = re.compile(r"^ *\*{3,} .* \*{3,} *$", re.MULTILINE)  # as in *** You have died ***
_DEATH = re.compile(r"you have died|you are dead|gotten yourself killed|^ *\*{3,} .* \*{3,} *$", re.I | re.MULTILINE)
_KEY_NAMED = re.compile(
    r"(?<![\w'’])(?!I (?:to|for) )([A-Z0-9]) ?(?:=|\)|\]|(?:to|for) [a-z])"  # N = Next, 1) Begin, R to restore
    r"|[Pp]ress ['\"]?([A-Z0-9])\b|['\"]([A-Za-z0-9])['\"]"
    r"|\(([a-z])\)[a-z]|: +([A-Z])$",  # (d)eep, Quit: Q
    re.MULTILINE,
)
_ANY_KEY = re.compile(r"\b(?:any key|a key|space(?: ?bar)?|more)\b", re.IGNORECASE)
_ENTER = re.compile(r"\b(?:press|hit|type)\b.{0,12}\b(?:enter|return)\b|carriage return", re.IGNORECASE)
_NUMBERED = re.compile(r"^[ \t▶>]*[\[(]?(\d{1,2})(?:[\]).:]| -) +(\S.*)", re.MULTILINE)
# How the libraries of Infocom, Inform, PunyInform and Dialog say that they could not parse a line.
_PARSER_ERROR = re.compile(
    r"not a verb I recogni[sz]e|(?:don't|didn't|do not|only) underst(?:and|ood)|don't know the word|in a way that I don"
    r"|can't see any\b|(?:don't|can't) see that|isn't one I recogni[sz]e|no verb in that|noun missing|too many nouns"
    r"|seem to have said too little|not something you need to refer to|can't see '.*' \(",
    re.IGNORECASE,
)
_MAX_AFTER_MENU = 160  # characters between a menu's last line and the prompt


def asks_yes_or_no(text: str) -> bool:
    return bool(_YES_OR_NO.search(_last_line(text)))


def asks_for_any_key(text: str) -> bool:
    return bool(_ANY_KEY.search(_last_line(text)))


def asks_for_enter(text: str) -> bool:
    return bool(_ENTER.search(_last_line(text)))


def tells_of_death(text: str) -> bool:
    """Return whether the player has died. Some stories then put them somewhere else, and go on."""
    return bool(_DEATH.search(unstyled(text)))


def is_parser_error(text: str) -> bool:
    return bool(_PARSER_ERROR.search(text.strip().partition("\n")[0][:120].replace("’", "'")))


def last_passage(text: str) -> str:
    """Return the words that stand for a place in a story: its last banner, or else its last paragraph of any length."""
    text = unstyled(text)
    paragraphs = [line.strip() for line in text.split("\n") if line.strip()]
    telling = [it.strip(" *") for it in _BANNER.findall(text)] or [it for it in paragraphs if len(it) > 20]
    return shortened((telling or paragraphs or [""])[-1], 80)


def final_answers(text: str) -> tuple[str, ...]:
    """Return the words that a story offers after an ending, such as `restart` and `quit`. Before one, it has none."""
    ending = unstyled(text[-1500:])
    if not (_FINAL_QUESTION.search(ending[-400:]) or (_BANNER.search(ending) and ending.rstrip().endswith("?"))):
        return ()
    offered = [word.lower() for word in re.findall(r"\w{4,}", ending.rpartition("\n\n")[2]) if word.isupper()]
    return tuple(dict.fromkeys(offered)) if len(offered) > 1 else ()


def offered_words(text: str) -> list[str]:
    """Return the words that a last line such as “Type BEGIN, RESTORE or QUIT” offers."""
    offer = re.search(r"\b[Tt]ype ((?:[A-Z]{2,}(?:, | or |, or ))+[A-Z]{2,})\b", _last_line(text))
    return re.findall("[A-Z]+", offer[1])[:5] if offer else []


def named_keys(text: str) -> list[str]:
    """Return the letters and digits that a text tells the player to press."""
    return list(dict.fromkeys("".join(groups).upper() for groups in _KEY_NAMED.findall(unstyled(text))))


def numbered_menu(text: str) -> dict[str, str]:
    """Return the lines of the menu that a text ends with, by their numbers. They must count up from 0 or 1."""
    text, menu, end = unstyled(text[-3000:]), dict[str, str](), 0
    for line in _NUMBERED.finditer(text):
        if line[1] == "1" and "1" in menu:
            menu = {}  # a later menu
        if line[1] in ("0", "1") or str(int(line[1]) - 1) in menu:
            menu[line[1]], end = line[2].strip(" >"), line.end()
    if menu and "0" not in menu and (way_out := re.search(r"\b0 (?:to|for) ([\w ]+)", text[end:])):
        menu["0"] = way_out[1].strip().capitalize()
    return menu if len(menu) > 1 and len(text) - end <= _MAX_AFTER_MENU else {}


def _last_line(text: str) -> str:
    return unstyled(text[-400:]).rpartition("\n")[2]
