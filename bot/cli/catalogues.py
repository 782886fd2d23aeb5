"""Brings the `.po` files up to date with the source: `python -m bot.cli.catalogues [NEW_LANGUAGE]`."""

import asyncio
import sys
from collections.abc import Iterator
from contextlib import aclosing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from babel.messages import Catalog as Template
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

from bot.app import App, Bot
from bot.content.catalog import Catalog
from bot.engine import vocabulary
from bot.engine.languages import ENGLISH, FOLDER, Domain, Language, languages
from bot.games.registry import BUILT_IN
from bot.storage.opening import open_database

_KEYWORDS: Any = {"_": None, "N_": None, "ngettext": (1, 2), "pgettext": ((1, "c"), 2)}
_TYPED = "Every way to type this, with commas between, the usual one first. It must mean nothing else in English."


def templates() -> dict[Domain, Template]:
    """Return every message that can be translated, by its domain."""
    catalog = Catalog(game() for game in BUILT_IN)
    return {"messages": _messages(), "maps": _maps(catalog), "commands": asyncio.run(_commands(catalog))}


def _messages() -> Template:
    template = Template()
    for path, _line, message, comments, context in extract_from_dir(
        FOLDER.parent, keywords=_KEYWORDS, comment_tags=("Translators:",), strip_comment_tags=True
    ):
        template.add(message, locations=[(f"bot/{path}", 0)], auto_comments=comments, context=context)
    for word in vocabulary.WORDS:
        template.add(word, auto_comments=[_TYPED], context=vocabulary.CONTEXT)
    return template


def _maps(catalog: Catalog) -> Template:
    template = Template()
    for name, bundled in catalog.bundled.items():
        if bundled.translated:
            bundled.translated(catalog.read_bundled(name), partial(_note, template, f"maps/{bundled.path.name}"))
    return template


def _note(template: Template, path: str, text: str) -> str:
    comments = ["Other words that a player may type for it, with commas between."] if text.endswith(",") else []
    template.add(text, locations=[(path, 0)], auto_comments=comments)
    return text


async def _commands(catalog: Catalog) -> Template:
    template = Template()
    with TemporaryDirectory() as folder:
        async with (
            open_database(f"sqlite:///{Path(folder, 'empty.db')}") as db,
            aclosing(App(db, games=catalog.games)) as app,
        ):
            bot = Bot(app)
            await bot.load_cogs()
            for command in bot.declared_commands():
                for text, where in _command_texts(command, ""):
                    template.add(text, auto_comments=[where])
    return template


def _command_texts(command: dict[str, Any], parent: str) -> Iterator[tuple[str, str]]:
    where = f"{parent} {command['name']}" if parent else f"/{command['name']}"
    yield command["description"], where
    yield from ((choice["name"], f"A choice of {where}") for choice in command.get("choices", ()))
    for option in command.get("options", ()):
        yield from _command_texts(option, where)


def update(language: Language, domain: Domain, template: Template) -> None:
    path = language.path(domain)
    path.parent.mkdir(parents=True, exist_ok=True)
    catalogue = Template(
        language.locale,
        header_comment="# Lamplighter. docs/developers/translating.md says how to edit this file.",
        project="Lamplighter",
        version="1",
        msgid_bugs_address="none",
        last_translator="none",
        language_team=language.code,
        fuzzy=False,
        revision_date=template.creation_date,
    )
    if path.exists():
        with path.open("rb") as file:
            catalogue = read_po(file)
    catalogue.update(template, update_creation_date=False)
    with path.open("wb") as file:
        write_po(file, catalogue, width=120, ignore_obsolete=True, include_lineno=False)


def main(new_codes: list[str]) -> None:
    wanted = [*(it for it in languages().values() if it is not ENGLISH), *map(Language, new_codes)]
    for domain, template in templates().items():
        for language in wanted:
            update(language, domain, template)


if __name__ == "__main__":
    main(sys.argv[1:])
