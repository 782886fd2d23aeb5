"""Whatever anyone wrote is shown as typed, in a message that Discord would accept."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.discord_ui.render.controls import Controls, read_control
from bot.discord_ui.render.embeds import embed_of
from bot.discord_ui.render.text import clip, escape, length
from bot.engine import Action, Button, Field, Menu, meter, paged, printable
from bot.host.screen import Screen, TurnRef
from tests.support.harness import upload
from tests.support.workers import rendered

PIECES = [*"\\*_~|`[]()<>#-+.:/@1a \n\t\0\x1b\u202e😀", "https://", "@everyone", "<@1>", "discord.gg/", "smile"]
awkward = st.lists(st.sampled_from(PIECES)).map("".join)
long_and_awkward = st.tuples(awkward, st.sampled_from([1, 30, 900])).map(lambda each: each[0] * each[1])


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("South → 8, at 2,3.", "South → 8, at 2,3."),
        ("**b** ||s|| `c`", r"\*\*b\*\* \|\|s\|\| \`c\`"),
        ("[a](https://x.test) [b](y)", r"\[a\](https\://x.test) \[b\](y)"),
        ("<@1> <#2> <t:3> @everyone", r"\<@1> \<#2> \<t:3> \@everyone"),
        ("discord.gg/abc :smile:", r"discord.gg\/abc \:smile:"),
        ("# a\n  > b\n- c\n-# d\n12. e", "\\# a\n  \\> b\n\\- c\n\\-# d\n12\\. e"),
        ("a\u202eb\x1b", "a‹U+202E›b‹U+001B›"),
    ],
)
def test_markup_is_escaped(typed, sent):
    assert escape(typed) == sent


@given(awkward)
def test_escaping_shows_what_was_typed_and_leaves_nothing_live(typed):
    sent = escape(typed)
    assert re.sub(r"\\(\W|_)", r"\1", sent) == printable(typed)
    live = re.sub(r"\\(\W|_)", "x", sent)
    assert not re.search(r"[\\*_~|`\[<]|://|@everyone|\.gg/|^ *([>#-]|\d+\.)", live, re.MULTILINE)


@given(awkward, st.integers(1, 20))
def test_clipping_splits_no_emoji_and_no_escape(typed, most):
    clipped = clip(escape(typed), most)
    assert length(clipped) <= most
    assert printable(typed).startswith(re.sub(r"\\(\W|_)", r"\1", clipped.removesuffix("…")))


@given(long_and_awkward)
def test_pages_lose_nothing_and_fit_when_escaped(typed):
    text = printable(typed)
    pages = paged(text, 300)
    assert "".join("".join(pages).split()) == "".join(text.split())
    assert all(length(escape(page)) <= 300 for page in pages)


@given(long_and_awkward, st.lists(long_and_awkward, max_size=30))
def test_any_screen_keeps_within_discords_limits(text, values):
    fields = tuple(Field(text or "Name", value) for value in values)
    embed, _ = embed_of(Screen(title=text, notice=text, happened=(text,), text=text, footer=text, fields=fields))
    parts = [(embed.title, 256), (embed.description, 4096), (embed.footer.text or "", 2048)]
    parts += [part for field in embed.fields for part in ((field.name, 256), (field.value, 1024))]
    assert len(embed.fields) <= 25
    assert all(length(part) <= most for part, most in parts)
    assert sum(length(part) for part, _ in parts) <= 6000


async def test_what_does_not_fit_comes_whole_as_a_file():
    [file] = (await rendered(Screen(title="Hall", text="word " * 2000))).files
    assert file.fp.read().decode().count("word") == 2000


def test_a_gauge_is_a_bar_except_in_plain_mode():
    values = [
        embed_of(Screen(title="Cave", fields=(meter("Oil", 1, 100),), plain=plain))[0].fields[0].value
        for plain in (False, True)
    ]
    assert values == ["1 ▰▱▱▱▱▱▱▱", "1"]


async def test_a_buttons_id_says_all_that_it_means_within_the_limit():
    turn_ref, action = TurnRef(2**63 - 1, 99_999_999), Action("take", "a:" + "x" * 65)
    twins = (Button("😀" * 80, action), Button("Again", action))
    first, second = Controls(Screen(title="Hall", rows=(twins,), turn_ref=turn_ref)).rows[0]["components"]
    assert first["custom_id"] != second["custom_id"]
    assert len(first["custom_id"]) <= 100
    assert length(first["label"]) <= 80
    assert read_control({"custom_id": first["custom_id"]}) == (action, turn_ref)


async def test_a_button_that_is_not_ours_still_gets_an_answer(harness):
    answer = await harness.host.press(harness.player().caller, *read_control({"custom_id": "from:another:bot"}))
    assert "not one that I know" in answer.notice


@given(st.sampled_from('aя猫😀*"'), st.sampled_from([1, 40, 400]), st.integers(0, 5))
async def test_any_message_keeps_within_the_limit_in_bytes(letter, size, menus):
    text = letter * size
    options = tuple(Button(text, Action("take", f"{n} {text}"[:60]), detail=text) for n in range(25))
    fields = tuple(Field(f"Figure {n}", text) for n in range(6))
    message = await rendered(Screen(title=text, text=text * 9, fields=fields, rows=(Menu(text, options),) * menus))
    assert (
        len(json.dumps([message.embed.to_dict(), message.view.rows], ensure_ascii=False, separators=",:").encode())
        < 9010
    )
    assert len(message.view.rows) == menus


async def test_a_long_japanese_room_is_paged_and_loses_nothing(harness):
    admin = harness.player(is_admin=True)
    await upload(admin, "hall.txt", f"0|広間|{'猫' * 4000}|1|-1|-1|-1|\n1|庭|草。|-1|-1|0|-1|\n")
    card, seen = await admin.play("explore", map="hall"), 0
    for _ in range(3):
        message = await rendered(card)
        assert not message.files
        card, seen = await admin.press(card, "More"), seen + message.embed.description.count("猫")
    assert seen == 4000
