"""Provides the bot's languages. Each is read from its folder of `.po` files when it is first needed."""

import gettext
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, cached_property, lru_cache
from io import BytesIO
from pathlib import Path
from typing import Literal

import polib
from babel import Locale

FOLDER = Path(__file__).parents[1] / "locales"

Domain = Literal["messages", "maps", "commands"]


class Language:
    """Holds one language's translations. Get one from `find_language`, so that each exists only once."""

    def __init__(self, code: str) -> None:
        self.code = code  # as Discord spells it, with no country unless the folder has one
        self.locale = "en_GB" if code == "en" else code.replace("-", "_")  # as Babel does

    def __str__(self) -> str:
        return self.code

    def __reduce__(self) -> tuple[object, ...]:
        return find_language, (self.code,)

    @cached_property
    def catalogue(self) -> gettext.NullTranslations:
        return self.read("messages")

    @cached_property
    def prose(self) -> gettext.NullTranslations:
        """Return the translations of the bundled maps."""
        return self.read("maps")

    @cached_property
    def name(self) -> str:
        """Return the language's name as its own speakers write it."""
        name = Locale.parse(self.code, sep="-").display_name or self.code
        return name[0].upper() + name[1:]

    def path(self, domain: Domain) -> Path:
        return FOLDER / self.locale / f"{domain}.po"

    def read(self, domain: Domain) -> gettext.NullTranslations:
        """Read one `.po` file. A message that is missing there, or is marked fuzzy, stays in English."""
        if not self.path(domain).exists():
            return gettext.NullTranslations()
        return gettext.GNUTranslations(BytesIO(polib.pofile(self.path(domain), encoding="utf-8").to_binary()))


ENGLISH = Language("en")
current_language = ContextVar("current_language", default=ENGLISH)


@cache
def languages() -> dict[str, Language]:
    """Return the installed languages by their codes, with English first."""
    codes = sorted(file.parent.name.replace("_", "-") for file in FOLDER.glob("*/messages.po"))
    return {"en": ENGLISH} | {code: Language(code) for code in codes}


def installed_language(locale: str) -> Language | None:
    """Return the language for a locale such as `pt-BR`, `es-419` or `de_AT.UTF-8`, if it is installed."""
    base, _, country = locale.partition(".")[0].partition("@")[0].replace("_", "-").partition("-")
    return languages().get(f"{base.lower()}-{country.upper()}") or languages().get(base.lower())


@lru_cache(maxsize=128)  # every request asks several times
def find_language(locale: str) -> Language:
    """Return the language for a locale, or English if it is not installed."""
    return (locale and (languages().get(locale) or installed_language(locale))) or ENGLISH


@contextmanager
def using(language: Language) -> Iterator[None]:
    """Make a language the reader's for the length of the block."""
    token = current_language.set(language)
    try:
        yield
    finally:
        current_language.reset(token)
