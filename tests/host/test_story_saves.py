"""Check that a story's saves are all kept, and that each can be restored and deleted, alone and in a party."""

import pytest

from bot.engine import MAX_OPTIONS, Menu
from bot.interpreters import storage
from tests.party import helpers as party
from tests.support.harness import controls, upload, words
from tests.support.stories import COTTAGE, COTTAGE_FILE, typed

NO_ROOM = "Not saved: there is no room"


@pytest.fixture
async def admin(harness):
    admin = harness.player("Admin", is_admin=True)
    await upload(admin, "cottage.z5", COTTAGE)
    return admin


@pytest.fixture
async def ada(harness, admin):
    ada = harness.player("Ada")
    await ada.play("story", map="cottage")
    return ada


async def kept(harness):
    rows = await harness.db.query("SELECT name FROM files")
    return sorted(int(name.split()[1]) for (name,) in rows)


def menu(card):
    [found] = [row for row in card.rows if isinstance(row, Menu)]
    assert len(found.options) <= MAX_OPTIONS
    return found


def listed(card):
    return [button.label for button in controls(card) if button.label.startswith("Save ")]


async def test_a_hundred_saves_are_kept_and_each_is_listed_for_restoring_and_deleting(harness, ada):
    full = await typed(ada, "n", "save", "e", *["save"] * 100)
    assert NO_ROOM in words(full)
    assert full.text == "Save failed."
    assert await kept(harness) == list(range(1, 101))
    restoring = await ada.press(full, "Restore a saved game")
    for card, title in ((full, "Delete a saved game"), (restoring, "Restore a saved game")):
        seen = listed(card)
        for _ in range(4):
            card = await ada.press(card, "More…")
            seen += listed(card)
        assert (len(set(seen)), menu(card).placeholder, card.turn_ref) == (100, title, full.turn_ref)
    assert (await ada.press(card, "Save 1, on turn 2")).title == "Garden"


async def test_deleting_asks_first_and_makes_room(harness, ada, monkeypatch):
    monkeypatch.setattr(storage, "MAX_SAVES", 2)
    full = await typed(ada, "save", "save", "save")
    question = await ada.press(full, "Save 1, on turn 1")
    assert "Delete this save?" in words(question)
    assert listed(await ada.press(question, "Cancel")) == listed(full)
    assert await kept(harness) == [1, 2]
    assert (await ada.press(question, "Confirm")).happened == ("Save 1 is deleted.",)
    assert (await ada.type("save")).text == "Saved."
    assert await kept(harness) == [2, 3]


async def test_a_glulx_save_is_refused_at_the_limit_of_bytes_and_the_only_save_can_go(harness, admin, monkeypatch):
    monkeypatch.setattr(storage, "MAX_SAVE_BYTES", 10)
    await upload(admin, "machine.ulx", COTTAGE_FILE.with_name("glulx_machine.ulx").read_bytes())
    await admin.play("story", map="machine")
    assert NO_ROOM not in words(await admin.type("save"))
    full = await admin.type("save")
    assert NO_ROOM in words(full)
    assert await kept(harness) == [1]
    assert listed(await admin.press(await admin.press(full, "Save 1,"), "Confirm")) == []
    assert await kept(harness) == []


async def test_a_list_that_undo_brings_back_touches_no_other_save(harness, ada):
    deleting = await ada.press(await typed(ada, "save", "save"), "Delete a saved game")
    await ada.press(await ada.press(deleting, "Save 2,"), "Confirm")
    old = await typed(ada, "save", "/undo", "/undo")
    assert "no such save" in (await ada.press(old, "Save 2, on turn 2")).notice
    question = await ada.press(await ada.press(old, "Delete a saved game"), "Save 2, on turn 2")
    assert "no such save" in (await ada.press(question, "Confirm")).notice
    assert await kept(harness) == [1, 2]


async def test_a_save_is_labelled_with_the_turn_on_the_card(ada):
    card = await typed(ada, "n", "/undo", "n", "save")
    assert card.footer.endswith("turn 4")
    assert listed(card) == ["Save 1, on turn 4"]


@pytest.mark.parametrize("mode", ["anyone", "turns", "vote"])
async def test_a_party_is_told_of_the_limit_and_only_a_confirmed_deletion_is_a_turn(harness, admin, monkeypatch, mode):
    monkeypatch.setattr(storage, "MAX_SAVES", 2)
    card, ada, bob = await party.gather(harness, 2, "story", map="cottage", mode=mode)
    for turn in ((ada, bob), (bob, ada), (ada, bob)):
        for member in turn if mode == "vote" else turn[:1]:
            await party.do(member, "save")
    full = await party.latest(ada, card)
    assert NO_ROOM in words(full)
    questions = {member: await member.press(full, "Save 1,") for member in (bob, ada)}
    assert await party.latest(ada, card) == full
    await bob.press(questions[bob], "Confirm")
    assert await kept(harness) == [1, 2]  # it takes the starter or a majority
    await ada.press(questions[ada], "Confirm")
    assert (await party.latest(ada, card)).happened == ("Save 1 is deleted.",)
    assert await kept(harness) == [2]
