"""Answers `/plain`, which gives a player cards that suit a screen reader."""

from bot.engine import Action, Button, _, sentences
from bot.host.request import Request
from bot.host.screen import Screen, menu_button
from bot.storage.tables import players


def switch(plain: bool) -> Button:
    """Return the button that turns plain mode off if it is on, and otherwise on."""
    if plain:
        return Button(_("Turn plain mode off"), Action("plain.set", "off"))
    return Button(_("Turn plain mode on"), Action("plain.set", "on"))


async def choose(request: Request, words: str) -> Screen:
    plain = words != "off"
    await request.services.commit(players.put(request.caller.id, "plain", int(plain)))
    if plain:
        effect = _("Your cards now have no bars, emoji or pictures, and maps come as words, wherever you play.")
    else:
        effect = _("Your cards now have bars, emoji and pictures, wherever you play.")
    return Screen(
        title=_("Plain mode is on") if plain else _("Plain mode is off"),
        text=sentences(effect, _("/look brings back your game.")),
        rows=((switch(plain), menu_button()),),
    )


ROUTES = {"plain.set": choose}
