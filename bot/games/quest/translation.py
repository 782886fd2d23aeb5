"""Translates a bundled quest. Controls keep their English words, so that a save and its cards have no language."""

from collections.abc import Callable
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from bot.engine.languages import current_language
from bot.games.quest.definition import Effect, Place, Quest, QuestWorld, Riddle, Thing, Verb

S = TypeVar("S", bound=Struct)


def translated_quest(world: QuestWorld, translate: Callable[[str], str]) -> QuestWorld:
    quest = _Translator(translate).quest(world.quest, tuple(room.name for room in world.rooms))
    return replace(world.translated(translate), quest=quest)


class _Translator:
    def __init__(self, translate: Callable[[str], str]) -> None:
        self._translate = translate

    def quest(self, quest: Quest, room_names: tuple[str, ...]) -> Quest:
        return replace(
            self._texts(quest, "intro"),
            language=current_language.get().code,
            original_room_names=room_names,
            places=tuple(map(self._place, quest.places)),
            counters={key: self._texts(it, "name") for key, it in quest.counters.items()},
            things={key: self._thing(it) for key, it in quest.things.items()},
            riddles={key: self._riddle(it) for key, it in quest.riddles.items()},
            hazards={key: self._texts(it, "name", "warning", "text", "missed") for key, it in quest.hazards.items()},
            effects=tuple(map(self._effect, quest.effects)),
            outcomes=tuple(self._texts(it, "name", "text") for it in quest.outcomes),
        )

    def _place(self, place: Place) -> Place:
        return replace(
            self._texts(place, "text"),
            details=tuple(self._texts(it, "text") for it in place.details),
            locks={way: tuple(self._texts(it, "refusal") for it in locks) for way, locks in place.locks.items()},
            passages={way: self._translate(text) for way, text in place.passages.items()},
            scenery=tuple(map(self._thing, place.scenery)),
        )

    def _thing(self, thing: Thing) -> Thing:
        aliases = *self._list(thing.aliases or (thing.name,)), thing.name, *thing.aliases
        return replace(self._texts(thing, "name", "text", "special"), aliases=aliases, is_english=False)

    def _riddle(self, riddle: Riddle) -> Riddle:
        """Translate a riddle. One with choices keeps them in English, since its controls carry their words."""
        answers = riddle.answers if riddle.choices else (*self._list(riddle.answers), *riddle.answers)
        return replace(self._texts(riddle, "question", "wrong"), answers=answers)

    def _effect(self, effect: Effect) -> Effect:
        effect = self._texts(effect, "text", "otherwise", "nudge")
        return replace(self._texts(effect, "target"), original=effect.target) if effect.verb is Verb.SAY else effect

    def _list(self, words: tuple[str, ...]) -> list[str]:
        """Translate a list of words as one message, so that a translation can have any number of them."""
        return [it.strip() for it in self._translate(", ".join(words) + ",").split(",") if it.strip()] if words else []

    def _texts(self, part: S, *names: str) -> S:
        return replace(part, **{name: self._translate(text) for name in names if (text := getattr(part, name))})
