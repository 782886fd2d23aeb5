"""Quests: one TOML file, read as data and checked all at once."""

from bot.engine.problem import Problem
from bot.formats.quest.build import build_world
from bot.formats.quest.names import check_names
from bot.formats.quest.sense import check_sense
from bot.formats.quest.shape import shaped
from bot.formats.quest.source import Source
from bot.formats.quest.spec import MAX_QUEST_CHARACTERS
from bot.formats.quest.template import starter
from bot.formats.reading import Reading

__all__ = ["read_quest", "starter"]


def read_quest(text: str) -> Reading:
    """The quest's World, or every fault that keeps it from having one. Whether it can be won is the game's to prove."""
    if len(text) > MAX_QUEST_CHARACTERS:
        cause = f"The quest has {len(text):,} characters, and the limit is {MAX_QUEST_CHARACTERS:,}."
        return Reading(format="quest", world=None, errors=(Problem(0, cause, "Split it in two."),))
    source, world = Source(text), None
    if source.table is not None:
        file = shaped(source)
        check_names(source, file)
        check_sense(source, file)
        if not source.errors:
            world = build_world(source, file)
    errors = tuple(sorted(source.errors, key=lambda problem: problem.line))
    return Reading(format="quest", world=None if errors else world, errors=errors, warnings=tuple(source.warnings))
