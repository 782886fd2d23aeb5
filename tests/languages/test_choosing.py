"""Who reads which language."""

import asyncio
import json
import re

import discord
import pytest
from discord import app_commands

from bot.discord_ui import translator
from bot.engine import Action
from bot.engine.languages import find_language, using
from bot.engine.vocabulary import in_english
from bot.features.daily import post
from bot.features.preferences import language
from bot.features.privacy.export import export
from tests.party import helpers as party
from tests.settings.test_daily_post import FakeOutbox, choose
from tests.support.guilds import win
from tests.support.harness import CHANNEL, fields, upload, words
from tests.support.workers import rendered

NET = """
title = "El muelle"
start = "muelle"
language = "es"
rooms.muelle = { name = "Muelle", text = "Huele a sal.", exits.west = "faro" }
rooms.faro = { name = "Faro", text = "Alto.", exits.east = "muelle" }
items.red = { name = "red de pescar", text = "Rota.", in = "muelle" }
items.barca = { name = "barca", text = "Vieja.", in = "muelle", fixed = true }
uses = [{ item = "red", on = "barca", verbs = ["echar"], text = "Cae dentro.", sets = "lista" }]
riddles.rumbo = { in = "faro", question = "¿Adónde apunta la brújula?", answer = "norte" }
goal = { needs = ["lista", "rumbo"], text = "Fin." }
"""


def said(code, message):
    return find_language(code).catalogue.gettext(message)


async def set_language(player, code):
    return await player.run(lambda request: language.choose(request, code))


@pytest.mark.parametrize(
    ("locale", "code"), [("es-ES", "es"), ("es-419", "es"), ("pt-BR", "pt-BR"), ("ja", "ja"), ("it", "en"), ("", "en")]
)
async def test_a_player_gets_their_discords_language(harness, locale, code):
    assert said(code, "Exits") in fields(await harness.player(locale=locale).play("explore"))


async def test_a_choice_outranks_discord_until_it_is_auto_again(harness):
    ada = harness.player(locale="de")
    await ada.play("explore")
    for typed, code in (("fr", "fr"), ("en-US", "en"), ("Español", "es"), ("pt_br", "pt-BR"), ("auto", "de")):
        await set_language(ada, typed)
        await harness.restart()
        assert said(code, "Exits") in fields(await ada.type("look"))
    assert "pt-BR" in (await set_language(ada, "klingon")).text


async def test_a_direct_message_has_the_language_of_the_last_turn(harness):
    ada = harness.player(locale="ru")
    await ada.play("explore")
    assert said("ru", "Exits") in fields(await ada.elsewhere(guild=None, locale="").type("n"))


async def test_players_at_once_each_get_their_own(harness):
    card, *_ = await party.gather(harness, 1, mode="turns")
    codes = ("es", "de", "fr", "ja", "en")
    refusals = await asyncio.gather(*(party.ask(harness.player(locale=code), card, "n") for code in codes))
    refusal = "You are not in this party. Press Join on its card first."
    assert [screen.text for screen in refusals] == [said(code, refusal) for code in codes]


async def test_a_save_begun_in_one_language_goes_on_in_another_log_and_buttons_too(harness):
    ada, english = harness.player("ada", locale="ja"), harness.player("ada")
    for player in (ada, english):
        await player.play("quest", map="tutorial", seed=1)
        await player.type("take lantern. n. e")
    card = await ada.type("look")
    ada = ada.elsewhere(locale="en-GB")
    await ada.press(card, "say I have come")
    await english.type("say 1")
    for line in ("look", "log", "inventory"):
        assert words(await ada.type(line)) == words(await english.type(line))


async def test_what_everyone_reads_is_in_the_servers_language(harness):
    ada = harness.player(locale="de", guild_locale="fr", is_admin=True)
    card = await party.start(ada)
    shared = await ada.press(await win(ada), "share")
    assert said("fr", "Exits") in fields(await ada.press(card, "move north"))
    assert said("fr", "Result") in fields(shared)
    await harness.host.press(ada.caller, Action("settings.language", "ru"), None)
    assert said("ru", "Exits") in fields(await party.start(ada))


async def test_the_daily_post_is_in_the_servers_language(harness):
    outbox = FakeOutbox()
    outbox.locale = "pt-BR"
    await choose(harness, CHANNEL)
    await post.post_all(harness.host.services, outbox, interval=0)
    assert said("pt-BR", "Hunted today") in fields(outbox.posts[0][1])


async def test_a_pictures_legend_and_nameless_rooms_are_translated(harness):
    pictures = set()
    for code in ("en", "de", "ja"):
        ada = harness.player(locale=code)
        assert (await ada.play("wumpus", seed=1)).title == said(code, "Cave {cave}").format(cave=0)
        [picture] = (await rendered(await ada.type("map"))).files
        pictures.add(picture.fp.read())
    assert len(pictures) == 3


async def test_a_report_on_a_file_is_translated_but_what_is_stored_or_exported_is_not(harness):
    admin = harness.player(locale="es-ES", is_admin=True)
    for name, text in (("net.toml", NET), ("pits.txt", "0 1 2\n1 0 2\n2 0 1\n3 0 1\n"), ("bad.toml", NET + "x = y")):
        report = (await upload(admin, name, text)).text
        assert not re.search(r"\b(?:the|is|of|and|Line|Suits)\b", report), report
        await upload(harness.player(is_admin=True), name, text)
    assert (
        await harness.db.query("SELECT 1 FROM map_versions GROUP BY name HAVING min(world_hash) <> max(world_hash)")
        == []
    )
    await admin.play("wumpus")
    exported = await admin.run(export)
    assert "Oil" in json.loads(exported.download.content)["saves"][0]["figures"]


async def test_a_spanish_quest_speaks_and_hears_spanish_to_an_english_player(harness):
    await upload(harness.player(is_admin=True), "net.toml", NET)
    ada = harness.player()
    await ada.play("quest", map="net")
    for line in ("bailar red", "examine red", "use red"):
        card = await ada.type(line)
        assert not {"You", "the", "quest", "Use"} & {*f"{card.notice} {card.happened}".split()}, words(card)
    await ada.type("toma la red de pescar. echar la red en la barca y después o")
    assert "Result" in fields(await ada.type("norte"))


@pytest.mark.parametrize(
    ("code", "typed", "english"),
    [
        ("es", "o", "west"), ("de", "o", "east"), ("fr", "o", "west"), ("pt-BR", "o", "west"), ("pt-BR", "l", "l"),
        ("es", "e", "e"), ("de", "s", "s"), ("es", "no", "no"), ("es", "¡Al Norte!", "north"), ("de", "suden", "south"),
        ("es", "disparar a la cueva 7", "shoot 7"), ("fr", "move ouest", "move west"), ("ru", "на север", "north"),
        ("ja", "北へ行く", "go north"), ("ja", "７を撃つ", "shoot 7"), ("es", "answer norte", "answer norte"),
        ("es", "responder al norte", "answer al norte"), ("en", "norte", "norte"), ("fr", "se battre", "fight"),
        ("de", "schließ die Tür auf", "open Tür"), ("fr", "se battre contre le rat", "fight rat"), ("fr", "se", "se"),
    ],
)  # fmt: skip
def test_typed_words(code, typed, english):
    with using(find_language(code)):
        assert in_english(typed) == english


async def test_commands_are_described_in_every_language_under_english_names(server):
    await server.env.settle()
    registered = {command.name: command for command in await server.env.bot.tree.fetch_commands()}
    play, translate = registered["play"], find_language("de").read("commands").gettext
    assert play.description_localizations[discord.Locale.german] == translate(play.description)
    assert len(play.description_localizations) == 7  # Discord has two kinds of Spanish
    assert not play.name_localizations
    [mode] = [option for option in play.options if option.name == "mode"]
    assert all(choice.name_localizations[discord.Locale.japanese] for choice in mode.choices)


async def test_a_description_that_is_too_long_is_left_in_english(monkeypatch):
    monkeypatch.setattr(translator, "MAX_LENGTH", 5)
    context = app_commands.TranslationContext(app_commands.TranslationContextLocation.command_description, None)
    description = app_commands.locale_str("Go through an exit.")
    assert await translator.CommandTranslator().translate(description, discord.Locale.french, context) is None
