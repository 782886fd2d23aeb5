"""Finding a story on IFDB, and adding it from the IF Archive."""

import asyncio
import io

import pytest
from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st

from bot.cli import main
from bot.features.stories import sites as client
from bot.features.stories.addresses import source_at
from tests.support.harness import control, controls, fields, words
from tests.support.sites import ARCHIVE
from tests.support.stories import COTTAGE, zipped


async def listing(player, search):
    found = await player.type(f"stories {search}")
    return await player.press(found, "stories.view") if found.title.startswith("Stories:") else found


async def add(player, search):
    return await player.press(await player.press(await listing(player, search), "Add"), "Confirm")


async def test_a_search_leads_to_the_first_prompt_in_four_taps(sites, admin):
    sites.list("Tea & Moss", "games/tea.z5", COTTAGE, row={"averageRating": 4.26, "playTimeInMinutes": 20})
    found = await admin.type("stories moss")
    assert found.text == "Tea & Moss, by A. Writer: 4.3 of 5, 20 minutes"
    page = await admin.press(found, "Tea")
    assert (page.text, page.links[0].url) == ("A fine tale. Truly.", "https://ifdb.org/viewgame?id=story00000000000")
    assert "CC BY" in page.footer
    terms = await admin.press(page, "Add")
    assert "personal use" in terms.text
    added = await admin.press(terms, "Confirm")
    assert (added.title, fields(added)["Author"]) == ("Tea & Moss", "A. Writer")
    assert (await admin.press(added, "Play")).literal
    assert [it.path for it in sites.requests] == ["/search", "/viewgame", "/if-archive/games/tea.z5"]
    assert all(it.headers["User-Agent"].startswith("Lamplighter/") for it in sites.requests)


async def test_a_double_press_adds_once_and_a_namesake_gets_another_name(sites, admin):
    first, second = (sites.list("Town", f"games/{n}.z5", COTTAGE + bytes(n)) for n in (0, 8))
    terms = await admin.press(await listing(admin, first), "Add")
    await asyncio.gather(admin.press(terms, "Confirm"), admin.press(terms, "Confirm"))
    await add(admin, second)
    assert [it.action.words for it in (await admin.type("stories")).rows[0].options] == ["town 2", "town 3"]


async def test_a_member_is_told_who_can_add(sites, admin, member):
    sites.list("Moss", "games/moss.z5", COTTAGE)
    page, terms = await listing(member, "moss"), await admin.press(await listing(admin, "moss"), "Add")
    for screen in (page, await member.press(page, "Add"), await member.press(terms, "Confirm")):
        assert "Manage Server" in words(screen)
    assert not any("if-archive" in it.path for it in sites.requests)


@pytest.mark.parametrize(
    ("row", "link", "said"),
    [
        ({"devsys": "TADS 3"}, {"format": "tads3"}, "made with TADS 3"),
        ({"devsys": "Twine"}, {"format": "hypertextgame", "url": f"{ARCHIVE}/a.zip"}, "made with Twine"),
        ({}, {"url": "https://ifarchive.org.example/if-archive/a.z5"}, "attach it to /loadmap"),
        ({}, {"url": f"{ARCHIVE}/../secret.z5"}, "attach it to /loadmap"),
        ({}, {"url": f"{ARCHIVE}/%252e%252e/secret.z5"}, "attach it to /loadmap"),
        ({}, {"url": 7}, "lists no file"),
    ],
)
async def test_a_story_that_cannot_be_added_says_why(sites, admin, row, link, said):
    sites.list("Moss", "a.z5", COTTAGE, row=row, link=link)
    page = await listing(admin, "moss")
    assert said in page.notice
    assert page.links[0].url.startswith("https://ifdb.org/viewgame")
    assert "Add" not in [it.label for it in controls(page)]


async def test_a_persons_words_do_not_become_operators(sites, member):
    await member.type('stories Moss: rating:5 -"tale #ratings:1')
    assert sites.requests[0].query["searchfor"] == "moss rating 5 tale ratings 1"


async def test_browsing_pages_through_one_cached_answer(sites, member):
    for number in range(12):
        sites.list(f"Tale {number}", row={"averageRating": False, "numRatings": None})
    shelf = await member.type("stories")
    assert not sites.requests
    last = await member.press(await member.press(shelf, "Best rated"), "Next")
    assert last.text.splitlines()[-1] == "Tale 11, by A. Writer: not rated yet"
    await member.elsewhere(locale="de").press(shelf, "In my language")
    assert [it.query["searchfor"].split()[-1] for it in sites.requests] == ["#ratings:10-", "language:de"]


@pytest.mark.parametrize(
    ("response", "said"),
    [
        *[({"status": status}, str(status)) for status in (403, 404, 451, 500, 503)],
        ({"status": 302, "headers": {"Location": "http://127.0.0.1:1/if-archive/a.z5"}}, "another site"),
        ({"status": 302, "headers": {"Location": "/private/a.z5"}}, "another site"),
        ({"status": 302, "headers": {"Location": "/if-archive/games/moss.z5"}}, "too many times"),
        ({"body": bytes(client.MAX_DOWNLOAD + 1)}, "limit of 10 MiB"),
        ({"body": COTTAGE[:2000]}, "cut short"),
        (None, "took too long"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_failed_download_names_its_cause_and_changes_nothing(sites, admin, monkeypatch, response, said):
    async def instead(request):
        if request.path.startswith("/if-archive"):
            return web.Response(**response) if response else await asyncio.sleep(5)
        return None

    monkeypatch.setattr(client, "DOWNLOAD_SECONDS", 10 if response else 0.05)
    sites.list("Moss", "games/moss.z5", COTTAGE)
    sites.instead = instead
    assert said in words(await add(admin, "moss"))
    assert "No story has been added" in (await admin.type("stories")).text


@pytest.mark.parametrize("body", ["<html>", '{"error": "no"}', "[]", '{"games": 3}', "[" * 5000], ids=range(5))
async def test_a_broken_answer_is_named(sites, member, body):
    sites.instead = lambda request: asyncio.sleep(0, web.Response(text=body))
    assert "cannot read" in (await member.type("stories moss")).notice


async def test_a_turn_does_not_wait_for_its_own_players_download(sites, admin):
    sites.list("Moss", "games/moss.z5", COTTAGE)
    sites.gate.clear()
    card, adding = await admin.play("explore"), asyncio.create_task(add(admin, "moss"))
    while len(sites.requests) < 3:
        await asyncio.wait([adding], timeout=0.01)
    assert (await admin.press(card, "North")).turn_ref.turn == 1
    sites.gate.set()
    assert (await adding).title == "Moss"


async def test_a_long_archive_address_and_a_zip_of_several(sites, admin):
    path = "games/competition2020/Games/A Very Long Folder Name Indeed/all of them.zip"
    sites.files[path] = zipped({"a.z5": COTTAGE, "b/second.z5": COTTAGE + bytes(8), "README": "Hello"})
    which = await add(admin, f"<{ARCHIVE}/{path.replace(' ', '%20')}>")
    loaded = await admin.press(which, "second.z5")
    assert (loaded.title, control(loaded, "Announce").enabled) == ("Loaded second", True)


async def test_one_person_cannot_flood_the_sites(sites, member):
    answers = [await member.type(f"stories word{number}") for number in range(client.PERSON_BURST + 5)]
    assert "Wait a minute" in answers[-1].notice
    assert len(sites.requests) < len(answers)


@given(st.text(), st.sampled_from([f"{ARCHIVE}/", "https://ifdb.org/viewgame?id=", ""]))
def test_any_address_is_refused_or_stays_on_the_two_sites(text, start):
    if source := source_at(start + text):
        assert source_at(source.url) in (source, None)  # None if quoting made it too long
        assert ".." not in source.key.split("/")


async def test_the_command_line_searches_adds_and_plays(sites, tmp_path, monkeypatch, capsys):
    address = sites.list("Moss", "moss.zip", zipped({"a.z5": b"", "m/moss.z5": COTTAGE}), link={"compression": "zip"})
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("signal.signal", lambda *_: None)  # which only the main thread may call
    for name in ("IFDB_URL", "IF_ARCHIVE_URL"):
        monkeypatch.setenv(name, sites.url)

    async def run(arguments, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        assert await asyncio.to_thread(main, arguments.split()) == 0
        return "".join(capsys.readouterr())

    assert f"{address}\tMoss\tA. Writer" in await run("library search moss")
    assert "Downloading ▰" in await run(f"library add {address}")
    assert "moss\tzcode\tMoss\tA. Writer" in await run("library list")
    assert "Downloading" in await run(f"play --map {address}", "n\n")
    assert "Downloading" not in await run(f"play --map {address}")
    assert "Moss, by A. Writer: at turn 1" in await run("play", "/stories\n")
