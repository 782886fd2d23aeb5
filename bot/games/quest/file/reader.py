"""Reads the quest format, which is one TOML file, and reports all its faults at once."""

import re

from bot.engine import Problem, Reading, _, number
from bot.games.quest.file.build import build_world
from bot.games.quest.file.check_consistency import check_consistency
from bot.games.quest.file.check_references import check_references
from bot.games.quest.file.check_types import check_types
from bot.games.quest.file.images import Folder, with_images
from bot.games.quest.file.spec import MAX_QUEST_CHARACTERS
from bot.games.quest.file.toml_source import TomlSource


def read_quest(text: str, folder: Folder | None = None) -> Reading:
    """Return a quest's world, or every fault that keeps it from having one. The solver says whether it can be won."""
    if len(text) > MAX_QUEST_CHARACTERS:
        cause = _(
            "The quest has {count} characters, and the limit is {most}.",
            count=number(len(text)),
            most=number(MAX_QUEST_CHARACTERS),
        )
        return Reading("quest", errors=(Problem(0, cause, _("Split it in two.")),))
    if not re.search(r"(?i)rooms?\b|\bstart\s*=", text):
        return Reading("quest")  # settings of some other kind
    source, world = TomlSource(text), None
    if source.table is not None:
        file = check_types(source)
        check_references(source, file)
        check_consistency(source, file)
        if not source.errors:
            world = with_images(source, file, build_world(source, file), folder)
    errors = tuple(sorted(source.errors, key=lambda problem: problem.line))
    return Reading("quest", None if errors else world, errors, tuple(source.warnings))
