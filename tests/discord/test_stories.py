"""Stories in Discord itself: styles, pictures, and typing in a direct message."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.discord_ui.render.markdown import markdown
from bot.engine import Picture, Style, styled, unstyled
from bot.engine.styles import styled_pages, styled_parts
from bot.host.screen import Screen
from tests.support.harness import upload
from tests.support.stories import COTTAGE
from tests.support.workers import rendered

PLAIN, BOLD, ITALIC, FIXED = Style.PLAIN, Style.BOLD, Style.ITALIC, Style.FIXED
PARTS = st.lists(st.tuples(st.integers(0, 7), st.text("ab \n*`_[]<@:/\\\ufdd1", max_size=12)), max_size=12)


@pytest.mark.parametrize(
    ("parts", "shown"),
    [
        ([(PLAIN, "a"), (BOLD, " b "), (ITALIC, "c"), (BOLD | ITALIC, "d")], "a **b** *c*\u200b***d***"),
        ([(BOLD, "one\n\ntwo")], "**one**\n\n**two**"),
        ([(PLAIN, "Type "), (FIXED, "*a`")], "Type `*aˋ`"),
        ([(PLAIN, "Sign:\n"), (FIXED, "    +-+\n\n     |\n"), (PLAIN, "Done")], "Sign:\n```\n+-+\n\n |\n```\nDone"),
        ([(ITALIC, "**x** @everyone [a](http://b)")], r"*\*\*x\*\* \@everyone \[a\](http\://b)*"),
        ([(PLAIN, "\ufdd1not bold")], "not bold"),
    ],
)
def test_styles_become_markdown(parts, shown):
    assert markdown(styled(parts)) == shown


@given(PARTS)
def test_outside_code_the_storys_own_marks_are_all_escaped(parts):
    outside = re.sub(r"\\.|```\n[^`]*\n```|`[^`\n]+`", "", markdown(styled(parts)))
    assert not set(outside) & set("`_[]<\\")


@given(PARTS)
def test_pages_keep_every_letter_in_its_style(parts):
    def letters(*texts):
        return [(style, it) for text in texts for style, part in styled_parts(text) for it in part if not it.isspace()]

    assert letters(*styled_pages(styled(parts), 16)) == letters(styled(parts))


async def test_code_that_does_not_fit_is_never_left_open():
    text = styled([(FIXED, "see https://example.com\n" * 300)])
    message = await rendered(Screen(title="Long", text=text, styled=True))
    assert message.embed.description.startswith(r"see https\://example.com")
    assert unstyled(text).encode() in message.files[0].fp.read()


async def test_pictures_have_alt_text_and_plain_mode_has_only_that():
    pictures = Picture("png", b"one", "A well."), Picture("jpg", b"two", "A shed.")
    message = await rendered(Screen(title="Garden", pictures=pictures))
    assert message.embed.image.url == "attachment://picture-1.png"
    assert [file.description for file in message.files] == ["A well.", "A shed."]
    plain = await rendered(Screen(title="Garden", pictures=pictures, plain=True))
    assert ([field.value for field in plain.embed.fields], plain.files) == (["A well.", "A shed."], [])


async def test_slash_commands_and_the_box_reach_a_story(server):
    await upload(server.harness.player(guild=server.guild.id, is_admin=True), "cottage.z5", COTTAGE)
    ada = server.member()
    await ada.slash("play", map="cottage")
    assert (await ada.slash("move", direction="n")).embed.title == "Garden"
    assert "You have nothing" in (await ada.slash("inventory")).text
    card = await ada.slash("look")
    assert "turn 2" in card.embed.footer.text
    assert "**bold**" in (await ada.submit(await ada.press(card, "Type"), "styles")).text


async def test_a_direct_message_is_a_typed_line_and_a_servers_is_not(server):
    ada = server.member()
    await ada.slash("play", game="explore")
    await ada.actor.send(server.channel, "s")
    sent = await ada.actor.send_dm("s")
    [answer] = [message async for message in sent.channel.history() if message.author.bot]
    assert "turn 1" in answer.embeds[0].footer.text
    assert answer.components
