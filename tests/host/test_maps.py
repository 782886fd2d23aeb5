"""`/loadmap` and `/maps`."""

import pytest

from bot.features.library import upload as uploads
from bot.features.library.check import check_file
from tests.support.catalog import CATALOG
from tests.support.harness import controls, upload, words


def house(hall="Hall"):
    return f"0|{hall}|A cold floor.|1|-1|-1|-1|\r\n1|Attic|Dust.|-1|-1|0|-1|\r\n".encode()


@pytest.fixture
def admin(harness):
    return harness.player("admin", is_admin=True)


async def page_of(player, name):
    return await player.press(await player.type("maps"), name)


@pytest.mark.parametrize("name", CATALOG.bundled)
@pytest.mark.slow
def test_a_bundled_map_is_clean_and_is_listed_with_the_games_that_it_suits(name):
    entry = CATALOG.bundled[name]
    report = check_file(CATALOG, entry.path.read_bytes(), entry.path.name, entry.options)
    assert report.playable
    assert report.suits == CATALOG.bundled_suits()[name]
    assert ("story" if name == "story" else "explore") in report.suits


async def test_a_map_plays_at_once_in_its_server_only_and_its_save_travels(harness, admin):
    loaded = await upload(admin, "My House.txt", house())
    assert "rooms format" in loaded.text
    member = harness.player()
    assert (await member.press(loaded, "Play explore")).title == "Hall"
    assert "or map called" in words(await harness.player(guild=5).play("explore", map="my house"))
    assert (await member.elsewhere(guild=5).type("n")).title == "Attic"


async def test_a_bad_file_gets_its_lines_and_changes_nothing(admin):
    await upload(admin, "house.txt", house())
    refused = await upload(admin, "house.txt", b"0|Hall|Floor.|1|-1|-1|-1|\n1|Attic|Dust.|7|-1|0|-1|\n")
    assert "Line 2" in refused.text
    assert "Version 1" in words(await page_of(admin, "house"))


async def test_a_long_report_is_attached(admin):
    refused = await upload(admin, "bad.txt", "".join(f"{n}|Room|Text.|999|-1|-1|-1|\n" for n in range(200)))
    assert refused.download.content.decode().count("999") >= 200
    assert len(refused.text) < 2000


async def test_versions_leave_games_alone_and_can_be_gone_back_to(harness, admin):
    await upload(admin, "house.txt", house("Old hall"))
    early = harness.player()
    await early.play("explore", map="house")
    await upload(admin, "other.txt", house("New hall"), name="House")
    assert (await early.play("explore", map="house")).title == "Old hall"
    assert (await harness.player().play("explore", map="house")).title == "New hall"
    page = await admin.press(await page_of(admin, "house"), "Version 1")
    assert (await harness.player().play("explore", map="house")).title == "Old hall"
    download = (await admin.press(page, "Original file")).download
    assert (download.name, download.content) == ("house.txt", house("Old hall"))


async def test_removal_asks_and_lets_games_finish(harness, admin):
    await upload(admin, "house.txt", house())
    member = harness.player()
    await member.play("explore", map="house")
    asked = await admin.press(await page_of(admin, "house"), "Remove")
    assert "Manage Server" in words(await member.press(asked, "Confirm"))
    assert "house" not in (await admin.press(asked, "Confirm")).text
    assert (await member.type("n")).title == "Attic"

    harness.now += 60
    await upload(admin, "house.txt", house())
    assert "Nothing was removed" in (await admin.press(asked, "Confirm")).notice


async def test_a_member_sees_no_picture_and_no_tools(harness, admin):
    await upload(admin, "house.txt", house())
    page = await page_of(harness.player(), "house")
    assert page.chart is None
    assert {button.action.verb for button in controls(page)} == {"play.start", "maps.page"}
    assert (await page_of(admin, "house")).chart.whole


async def test_a_draft_is_for_managers_finished_or_not(harness, admin):
    unwinnable = 'title = "T"\nstart = "a"\ngoal = { reach = "b" }\n[rooms.a]\ntext = "A"\n[rooms.b]\ntext = "B"\n'
    assert "draft:True" in (await upload(admin, "tale.toml", unwinnable)).notice
    assert (await upload(admin, "tale.toml", unwinnable, draft=True)).title == "Loaded tale"
    assert (await admin.play("quest", map="tale")).text.startswith("A")
    assert "or map called" in words(await harness.player().play("quest", map="tale"))


async def test_a_draft_leaves_the_live_version_to_members(harness, admin):
    await upload(admin, "house.txt", house("Live"))
    for _ in range(uploads.VERSIONS_KEPT + 2):
        await upload(admin, "house.txt", house("Draft"), draft=True)
    assert (await admin.play("explore", map="house")).title == "Draft"
    assert (await harness.player().play("explore", map="house")).title == "Live"
    assert words(await page_of(admin, "house")).count("Draft 23") == 1


async def test_the_starters_load(harness, admin):
    blank = await harness.player().press(await admin.type("maps"), "Quest starter")
    from_town = await admin.press(await page_of(admin, "town"), "Make it a quest")
    for starter in (blank, from_town):
        assert (await upload(admin, starter.download.name, starter.download.content)).title == "Loaded my-quest"


@pytest.mark.parametrize(
    ("options", "advice"),
    [({"size": 10 * 2**20 + 1}, "2 MiB"), ({"name": "Cavern"}, "cannot be replaced"), ({"name": "😀" * 21}, "1 to 40")],
)
async def test_these_are_refused_before_the_download(admin, options, advice):
    assert advice in words(await upload(admin, "house.txt", b"", fetch=None, **options))


async def test_a_server_keeps_the_use_of_a_name_that_was_bundled_later(admin):
    await upload(admin, "net.txt", "0|Loft|Hay.|1|-1|-1|-1|\n1|Hut|Straw.|-1|-1|0|-1|\n")
    assert (await admin.play("explore", map="net")).title == "Loft"


async def test_maps_and_uploads_have_limits(harness, admin):
    uploader = uploads.Uploader()
    for number in range(uploads.MAX_MAPS):
        await upload(admin, f"{number:03}.txt", house(), uploader)
    assert "100 maps" in words(await upload(admin, "extra.txt", house(), uploader))
    last = await admin.press(await admin.type("maps"), "Last")
    assert "099" in last.text + (await admin.press(last, "Previous")).text
    again = [words(await upload(admin, "000.txt", house(), uploader)) for _ in range(40)]
    assert "Loaded" in again[0]
    assert "uploads in 10 minutes" in again[-1]
