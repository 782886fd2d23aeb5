"""Every catalogue has every message, with the right placeholders and within Discord's limits."""

import ast
from collections import Counter
from functools import cache
from pathlib import Path
from string import Formatter

import pytest
from babel.messages.pofile import read_po

from bot.cli.catalogues import templates
from bot.engine import Action, length
from bot.engine.languages import ENGLISH, languages
from bot.engine.vocabulary import ARTICLE, JOINER, THEN, is_english, vocabulary
from bot.games.quest.play.verbs import HOST_WORDS, VERBS

pytestmark = pytest.mark.parametrize("language", [it for it in languages().values() if it is not ENGLISH], ids=str)
each_domain = pytest.mark.parametrize("domain", ["messages", "maps", "commands"])
# Characters, by the place of the argument. A value that is put into a message needs some of them.
LIMITS = {"Button": {0: 80}, "Menu": {0: 150}, "Picker": {1: 150}, "Prompt": {1: 45, 2: 45}, "Field": {0: 256}}
MAX_COMMAND_TEXT = 100

wanted = cache(templates)


@cache
def entries(language, domain):
    with language.path(domain).open("rb") as file:
        return [message for message in read_po(file) if message.id]


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


@cache
def limits():
    found = {}
    for path in (Path(__file__).parents[2] / "bot").rglob("*.py"):
        for call in (it for it in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(it, ast.Call)):
            for at, most in LIMITS.get(getattr(call.func, "id", ""), {}).items():
                texts = (it for argument in call.args[at : at + 1] for it in ast.walk(argument))
                found |= {it.value: most for it in texts if isinstance(it, ast.Constant)}
    return found


@each_domain
def test_it_has_every_message_and_no_other(language, domain):
    """After a change of words, run `make translations` and fill in what is new."""
    done = {(it.context, it.id) for it in entries(language, domain) if all(forms(it.string)) and not it.fuzzy}
    assert done == {(it.context, it.id) for it in wanted()[domain] if it.id}


def test_placeholders_are_those_of_the_english(language):
    wrong = []
    for message in entries(language, "messages"):
        given = set.union(*map(placeholders, forms(message.id)))
        needed = given - ({"count"} if message.pluralizable else set())
        wrong += [text for text in forms(message.string) if not needed <= placeholders(text) <= given]
    assert wrong == []


def test_prose_keeps_its_paragraphs_and_its_marks(language):
    def shape(text):
        return text.count("\n"), text.count("*"), placeholders(text)

    assert [it.string for it in entries(language, "maps") if shape(it.string) != shape(it.id)] == []


def test_no_translation_breaks_a_limit_of_discord(language):
    long = [it.string for it in entries(language, "commands") if length(it.string) > MAX_COMMAND_TEXT]
    for message in entries(language, "messages"):
        long += [text for text in forms(message.string) if length(text) > limits().get(message.id, 1024)]
    assert long == []


def test_a_typed_word_has_one_meaning_and_leaves_english_alone(language):
    spellings = {word: set(its) for word, its in vocabulary(language).spellings.items()}
    commands = {word: its for word, its in spellings.items() if word not in (JOINER, ARTICLE, THEN)}
    assert [it for it, uses in Counter(it for its in commands.values() for it in its).items() if uses > 1] == []
    for word, its in commands.items():
        english = [it for it in its if is_english(it) or it in VERBS or it in HOST_WORDS]
        assert [it for it in english if not means_the_same(it, word)] == [], word


def means_the_same(english, word):
    return english == word or Action.parse(english).spelled_out() == Action.parse(word).spelled_out()
