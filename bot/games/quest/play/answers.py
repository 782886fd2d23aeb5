"""Decides whether a typed answer is the author's.

Case, spacing, Latin accents, articles and the punctuation of prose are forgiven. Signs, operators and the marks of
other scripts count, and numbers are compared as numbers. A riddle that is `exact` forgives only spacing.
"""

import re
import unicodedata
from decimal import Decimal
from itertools import count

from bot.engine import i18n
from bot.engine.languages import current_language
from bot.engine.typed import tidy, unpunctuated, without_accents
from bot.engine.vocabulary import vocabulary
from bot.games.quest.definition import Riddle
from bot.games.quest.play.matching import FILLERS

_SIGNS = str.maketrans({"−": "-", "–": "-", "—": "-", "×": "*", "·": "*", "÷": "/", "≤": "<=", "≥": ">=", "≠": "!="})
_NUMBER = re.compile(r"(?<![\w.,])([1-9]\d{0,2}(?:,\d{3})+|0|[1-9]\d*|(?=\.\d))(?:[.,](\d+))?(?![.,]?\d)")
_WHOLE_LINE_NUMBER = re.compile(r"[+-]?(?:\d{1,30}(?:[.,]\d{1,30})?|\.\d{1,30})|[+-]?\d{1,3}(?:,\d{3}){1,9}(?:\.\d+)?")
_DOTTED_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:\.\d{3})+")
# A hyphen inside a word, and not a minus sign between two letters or beside a digit.
_HYPHEN = re.compile(r"(?<=[^\W\d]{2})-(?=[^\W\d])|(?<=[^\W\d])-(?=[^\W\d]{2})|(?<=[^\W\d]{2}) - (?=[^\W\d]{2})")
_PROSE_MARK = re.compile(r"""['"¿¡?;…。、]|(?<!\d)[.,:]|[.,:](?!\d)|(?<![\d)])!(?!=)""")
_OPERATOR = re.compile(r"[-+*/^=<>]")
_WITH_UNIT = re.compile(r"[-−+]?[\d.,]*\d ?(?:[^\W\d_]|[°%])")
_PREAMBLE = re.compile(r"(?:it's|its|it is) (?=\S)", re.IGNORECASE)


def is_right(riddle: Riddle, words: str) -> bool:
    """Return whether the words answer a riddle. If it has choices, the words must be the text of one."""
    if riddle.choices:
        return words in riddle.answers if riddle.exact else words.casefold() in map(str.casefold, riddle.answers)
    if any(_is_near(form, number, riddle.within) for number in riddle.numbers for form in _forms(words)):
        return True
    return any(tidy(words) == tidy(it) if riddle.exact else is_same_answer(words, it) for it in riddle.answers)


def has_needless_unit(riddle: Riddle, words: str) -> bool:
    """Return whether a number has words after it, though every right answer is a number alone."""
    return len(riddle.numbers) >= len(riddle.answers) and bool(_WITH_UNIT.match(words))


def wrong_answer(riddle: Riddle) -> str:
    """Return an answer that is wrong, for a script that shows where failing leads."""
    guesses = riddle.choices or ("wrong" + "x" * length for length in count())
    return next(guess for guess in guesses if not is_right(riddle, guess))


def _forms(typed: str) -> set[str]:
    forms = {tidy(typed), unpunctuated(tidy(typed))}
    if _DOTTED_THOUSANDS.fullmatch(tidy(typed)) and "." in i18n.number(10_000):
        forms.add(tidy(typed).replace(".", ""))
    return forms | {form[found.end() :] for form in forms if (found := _PREAMBLE.match(form))}


def _is_near(typed: str, number: str, margin: str) -> bool:
    wanted, readings = Decimal(number), numbers_in(typed)
    whole = wanted == int(wanted) and not Decimal(margin)
    return any(abs(it - wanted) <= Decimal(margin) for it in (readings[:1] if whole else readings))


def is_same_answer(typed: str, answer: str) -> bool:
    bare = vocabulary(current_language.get()).without_article
    forms, answer = {bare(form) for form in _forms(typed)} | _forms(typed), bare(answer)
    wanted = None if re.match(r"0\d", answer) else numbers_in(answer)[:1]  # a leading zero makes it a code
    return any(_key(form) == _key(answer) or (wanted and _is_near(form, f"{wanted[0]:f}", "0")) for form in forms)


def numbers_in(text: str) -> list[Decimal]:
    """Return the values that a text could have as one number. `1,500` has two, and the likelier comes first."""
    text = tidy(text).translate(_SIGNS).replace(" ", "")
    if not _WHOLE_LINE_NUMBER.fullmatch(text):
        return []
    grouped = re.fullmatch(r"[+-]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?", text)
    readings = [text.replace(",", "")] if grouped else []
    readings += [text.replace(",", ".")] if text.count(",") + text.count(".") <= 1 else []
    return [Decimal(reading) for reading in readings]


def has_signs(text: str) -> bool:
    return any(unicodedata.category(c) == "Sm" or c in "-/*^%" for c in _key(text))


def _key(text: str) -> str:
    text = without_accents(tidy(text).casefold().translate(_SIGNS))
    text = _PROSE_MARK.sub("", _HYPHEN.sub(" ", _NUMBER.sub(_plain_number, text)))
    if not _OPERATOR.search(text):
        text = text.replace("(", " ").replace(")", " ")
    words = re.sub(r"(?<=\d) (?=\d+/\d)", "+", text).split()  # one and a half is not eleven halves
    # An article stands before a word, as the A of vitamin A and the a of a + b do not.
    kept = [
        word
        for word, then in zip(words, [*words[1:], ""], strict=False)
        if word not in FILLERS or not then[:1].isalnum()
    ]
    return "".join(kept) or text


def _plain_number(found: re.Match[str]) -> str:
    whole, fraction = found[1].replace(",", "") or "0", (found[2] or "").rstrip("0")
    return f"{whole}.{fraction}" if fraction else whole
