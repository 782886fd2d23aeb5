"""Translates commands that are typed in the player's language, or in the quest's."""

from bot.engine import Action
from bot.engine.languages import ENGLISH, Language, current_language, find_language
from bot.engine.vocabulary import in_english, vocabulary
from bot.games.quest.definition import Verb
from bot.games.quest.play import riddles
from bot.games.quest.play.matching import is_whole_name, normalize, things_called
from bot.games.quest.play.verbs import HOST_WORDS, VERBS
from bot.games.quest.play.view import View


def english_line(view: View, line: str) -> str:
    """Return a typed line with its verbs in English. An answer, a topic, a name or an author's verb stays as it is."""
    languages = dict.fromkeys((current_language.get(), find_language(view.quest.language or "")))
    for language in (it for it in languages if it is not ENGLISH):
        if _is_spoken_for(view, line):
            break
        if (english := _translated(view, line, language)) != line:
            return english
    return line


def _is_spoken_for(view: View, line: str) -> bool:
    topics = (normalize(effect.target) for effect in view.open_effects(Verb.SAY).values())
    return riddles.outranks_commands(view, line) or normalize(line) in topics or is_whole_name(line, view.examinable)


def _translated(view: View, line: str, language: Language) -> str:
    whole = _command(view, line, language)
    if whole.startswith(("say ", "answer ")) and whole != line:
        return whole
    parts = vocabulary(language).commands(line)
    english = [_command(view, part, language) for part in parts[:2]]
    is_chain = len(parts) > 1 and english != parts[:2] and all(_is_command(view, it) for it in english)
    # The rest is read when its turn comes, since the things that it names may not be in reach yet.
    return f"{english[0]} then {'. '.join(parts[1:])}" if is_chain else whole


def _command(view: View, line: str, language: Language) -> str:
    verb, _space, words = line.partition(" ")
    if verb.casefold() in view.own_verbs:
        return f"{verb} {vocabulary(language).objects(words, lambda it: _is_name(view, it))}".strip()
    if verb.casefold() in VERBS and verb.casefold() not in ("move", "shoot") and not _is_also(verb, language):
        return line
    return in_english(line, lambda it: _is_name(view, it), language)


def _is_also(verb: str, language: Language) -> bool:
    """Return whether an English verb is spelled the same in this language, as `examine` is in French."""
    return verb.casefold() in vocabulary(language).spellings.get(verb.casefold(), ())


def _is_name(view: View, words: str) -> bool:
    return bool(things_called(words, view.examinable))


def _is_command(view: View, line: str) -> bool:
    return Action.parse(line).verb in (*VERBS, *HOST_WORDS, *view.own_verbs)
