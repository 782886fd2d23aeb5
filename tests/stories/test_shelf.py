"""A server's own stories: on the shelf, in the menu, by their titles, and in zips."""

import pytest

from bot.features.play import suggestions
from bot.host.screen import Delivery
from tests.support import blorbs
from tests.support.harness import controls, fields, upload, words
from tests.support.stories import COTTAGE, choice, ink, tag, zipped

PNG = blorbs.picture(1)[2][8:]


def titled(title):
    return blorbs.blorb([blorbs.program(COTTAGE), blorbs.picture(1)], blorbs.cover(1), blorbs.metadata(title, "A. W."))


async def page(player, title):
    return await player.press(await player.type("/stories"), title)


async def test_a_page_says_how_far_i_am_and_who_else_has_played(harness, admin, member):
    await upload(admin, "x.zblorb", titled("The Wet Hen"))
    shy = harness.player("Shy")
    for player in (member, shy):
        assert "Members here can see" in words(await player.press(await page(player, "The Wet"), "Play"))
    await member.type("n")
    await shy.press(await shy.type("/profile"), "Hide my profile")
    await admin.press(await page(admin, "The Wet"), "Play together")
    assert fields(await page(admin, "The Wet"))["Also played by"] == "Member and 1 party"
    mine = await page(member, "The Wet")
    assert (fields(mine)["You"], len(mine.pictures)) == ("at turn 1", 1)
    assert (await member.press(mine, "Play")).turn_ref.turn == 1


async def test_an_announcement_is_public_and_only_a_manager_makes_one(admin, member):
    loaded = await upload(admin, "x.zblorb", titled("The Wet Hen"))
    assert "Manage Server" in words(await member.press(loaded, "Announce"))
    post = await admin.press(loaded, "Announce")
    assert (post.delivery, [it.label for it in controls(post)]) == (Delivery.PUBLIC, ["Play", "Play together"])


async def test_with_no_ifdb_the_shelf_works_alone(admin):
    await upload(admin, "wethen.z5", COTTAGE)
    assert "Best rated" not in [it.label for it in controls(await admin.type("stories"))]
    found = await admin.type("stories wet hen")
    assert (fields(found), found.notice) == ({"Here already": "wethen: not begun"}, "")


async def test_play_finds_a_work_by_part_of_its_title(admin, member):
    for filename, content in {
        "a.zblorb": titled("The Wet Hen"),
        "b.zblorb": titled("Hen’s Café"),
        "oldmill.z5": COTTAGE,
    }.items():
        await upload(admin, filename, content)
    for typed in ("wet", "hens cafe", "Old Mill"):
        assert (await member.play(map=typed)).literal
    assert "Did you mean hen’s café or the wet hen?" in (await member.play(map="hen")).text
    assert "Did you mean oldmill?" in (await member.play(map="old mole")).text
    offered = await member.harness.host.suggest(member.caller, lambda it: suggestions.maps(it, None, "old mill"))
    assert [it.value for it in offered] == ["oldmill"]


async def test_the_menu_lists_what_was_added_and_asks_only_for_a_real_choice(admin, member):
    await upload(admin, "oldmill.z5", COTTAGE)
    await upload(admin, "field.txt", "a\nb\nc\nd\ne\nf\ng\nh\ni\n")
    menu = await member.play()
    assert (await member.press(menu, "Story")).title == "Stories"
    assert (await member.press(menu, "oldmill")).literal
    which = await member.press(menu, "field")
    assert which.title == "Which game on field?"
    assert (await member.press(which, "Explore")).turn_ref.turn == 0
    assert (await member.play(map="tutorial")).turn_ref


async def test_a_story_played_in_a_server_can_be_begun_in_a_direct_message(harness, admin, member):
    await upload(admin, "oldmill.z5", COTTAGE)
    at_home = member.elsewhere(guild=None)
    assert "There is no story" in (await at_home.play("story", map="oldmill")).text
    first = await member.play(map="oldmill")
    assert (await at_home.play(map="old mill")).turn_ref == first.turn_ref
    assert (await at_home.play(map="oldmill", new=True)).turn_ref.save != first.turn_ref.save
    assert "There is no story" in (await harness.player(guild=None).play(map="oldmill")).text


async def test_a_story_is_found_among_readme_files(admin):
    files = {"Mill/README.txt": "Hello", "Mill/MILL.DAT": COTTAGE, "__MACOSX/Mill/._MILL.DAT": COTTAGE}
    assert (await upload(admin, "mill.zip", zipped(files))).title == "Loaded mill"


async def test_inkys_web_export_has_its_title_and_its_pictures(admin):
    story = ink(
        *tag("IMAGE: img/Old%20Gate.png"), "^A gate.", "\n", *choice("On", "on"), "done",
        on=[*tag("IMAGE: gone.png"), "^Fog.", "\n", "end"],
    )  # fmt: skip
    files = {
        "g/story.js": b"var storyContent = " + story + b";",
        "g/ink.js": "var inkjs",
        "g/main.js": "(function(){})",
    }
    files |= {"g/index.html": "<title>Gate &amp; Fog</title>", "g/img/old gate.png": PNG}
    loaded = await upload(admin, "export.zip", zipped(files))
    assert loaded.title == "Loaded gate & fog"
    assert "will not see “gone.png”," in loaded.text
    card = await admin.press(loaded, "Play")
    assert [it.data for it in card.pictures] == [PNG]
    assert not (await admin.press(card, "1")).pictures


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"game.gam": b"TADS2 bin\n\r\x1a" + bytes(99), "readme": "Hi"}, "made with TADS 2"),
        ({"big.z5": COTTAGE + bytes(11 << 20)}, "limit of 10 MiB"),
        ({"a.z5": COTTAGE, "padding": bytes(41 << 20)}, "limit of 40 MiB"),
        ({"a.z5": COTTAGE} | {f"{n}.txt": "" for n in range(1000)}, "1,001 entries"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_zip_that_cannot_be_played_names_the_cause(admin, files, said):
    assert said in (await upload(admin, "a.zip", zipped(files))).text
