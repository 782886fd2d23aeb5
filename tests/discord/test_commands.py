"""Every slash command of solo play, through a mocked Discord."""


async def test_explore_is_played_by_slash_command(server):
    ada = server.member("ada")
    opening = await ada.slash("play", game="explore")
    assert opening.private
    x, y = map(int, opening.fields["Location"].split(","))
    assert (await ada.slash("move", direction="n")).fields["Location"] == f"{x},{y - 1}"
    card = await ada.press(await ada.slash("look"), "East")
    assert card.fields["Location"] == f"{x + 1},{y - 1}"
    await server.restart()
    assert (await ada.press(card, "South")).fields["Location"] == f"{x + 1},{y}"
    assert "map.png" in (await ada.slash("map")).files
    box = await ada.press(await ada.slash("stats"), "Rename")
    assert "Zed" in (await ada.submit(box, "Zed")).text
    assert "Welcome back" in (await ada.pick(await ada.slash("saves"), "Resume", 0)).text
    assert await ada.suggestions("move", "direction", "no") == ["north"]
