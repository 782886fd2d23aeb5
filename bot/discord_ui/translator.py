"""Translates the descriptions and choices of slash commands. Their names stay in English."""

import gettext
from hashlib import sha256

import discord
from discord import app_commands
from discord.app_commands import TranslationContextLocation as Location

from bot.engine.languages import ENGLISH, Language, find_language, languages

MAX_LENGTH = 100
TRANSLATED = (
    Location.command_description,
    Location.group_description,
    Location.parameter_description,
    Location.choice_name,
)


class CommandTranslator(app_commands.Translator):
    def __init__(self) -> None:
        self._catalogues: dict[Language, gettext.NullTranslations] = {}

    async def translate(
        self, string: app_commands.locale_str, locale: discord.Locale, context: app_commands.TranslationContextTypes
    ) -> str | None:
        language = find_language(locale.value)
        if language is ENGLISH or context.location not in TRANSLATED:
            return None
        if language not in self._catalogues:
            self._catalogues[language] = language.read("commands")
        translation = self._catalogues[language].gettext(string.message)
        # Discord would refuse every command for one that is too long, and the bot could not start.
        return None if translation == string.message or len(translation) > MAX_LENGTH else translation


def catalogues_digest() -> str:
    """Return a hash of the commands' translations, which tells whether they have changed without parsing them."""
    paths = (language.path("commands") for language in languages().values())
    return sha256(b"".join(path.read_bytes() for path in paths if path.exists())).hexdigest()
