"""An upload takes no other work's place unasked, and a removed story counts for as long as it is kept."""

import pytest

from bot.features.library import upload as uploads
from tests.support.blorbs import blorb, metadata, program
from tests.support.harness import controls, upload, words
from tests.support.stories import COTTAGE


@pytest.fixture
def admin(harness):
    return harness.player(is_admin=True)


def story(title, author="Lamplighter", padding=0):
    return blorb([program(COTTAGE + bytes(padding))], metadata(title, author))


async def test_a_story_is_named_by_its_title_and_found_by_its_file_too(admin):
    assert (await upload(admin, "story.zblorb", story("The Cottage"))).title == "Loaded the cottage"
    assert (await upload(admin, "mill.zblorb", story("The Mill"))).title == "Loaded the mill"
    assert "version 2" in (await upload(admin, "fixed.zblorb", story("The Cottage", padding=4))).notice
    assert "the mill" in (await admin.play("story", map="mill")).footer
    assert (await admin.play("story")).rows[0][0].label.startswith("1")  # the bundled one, with its choices


@pytest.mark.parametrize(
    ("first", "second", "name"),
    [
        (story("The Cottage"), story("The Cottage", "Another Author"), None),
        (story("The Cottage"), story("The Mill"), "tale"),
        (COTTAGE, COTTAGE + bytes(4), None),
        (COTTAGE, "0|Loft|Hay.|1|-1|-1|-1|\n1|Hut|Straw.|-1|-1|0|-1|\n", "tale"),
    ],
    ids=["author", "title", "untitled", "map"],
)
async def test_a_different_work_is_loaded_only_after_confirm(harness, admin, first, second, name):
    await upload(admin, "tale", first, name=name)
    asked = await upload(admin, "tale", second, name=name)
    assert [button.label for button in controls(asked)] == ["Confirm", "Cancel"]
    assert len(await harness.db.query("SELECT 1 FROM map_versions")) == 1
    assert "Manage Server" in words(await harness.player().press(asked, "Confirm"))
    assert "version 2" in (await admin.press(asked, "Confirm")).notice
    assert "no longer waiting" in words(await admin.press(asked, "Confirm"))


async def test_an_untitled_story_does_not_hide_the_bundled_one_unasked(admin):
    assert (await upload(admin, "story.z5", COTTAGE)).title == "Replace it?"


async def test_a_removed_story_counts_toward_the_quota_until_its_last_game_is_deleted(admin, monkeypatch):
    monkeypatch.setattr(uploads, "QUOTA", len(COTTAGE) * 3 // 2)
    await upload(admin, "one.z5", COTTAGE)
    await admin.play("story", map="one")
    page = await admin.press(await admin.type("/maps"), "one")
    await admin.press(await admin.press(page, "Remove"), "Confirm")
    assert "removed ones" in words(await upload(admin, "two.z5", COTTAGE + bytes(4)))
    await admin.press(await admin.press(await admin.type("/saves"), "saves.ask"), "Confirm")
    assert (await upload(admin, "two.z5", COTTAGE + bytes(4))).title == "Loaded two"
