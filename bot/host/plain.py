"""`/plain`: a player's choice of cards for a screen reader."""

from bot.engine.action import Action
from bot.engine.screen import Button, Screen
from bot.host.notices import TO_MENU
from bot.host.visit import Route, Visit
from bot.storage.tables import players


def switch(plain: bool) -> Button:
    """The button for someone whose plain mode stands so."""
    wanted = "off" if plain else "on"
    return Button(f"Turn plain mode {wanted}", Action("plain.set", wanted))


async def choose(visit: Visit, words: str) -> Screen:
    plain = words != "off"
    async with visit.db.transaction() as tx:
        await players.set_plain(tx, visit.visitor.id, plain)
    effect = "have no bars, emoji or pictures, and maps come as words" if plain else "have bars, emoji and pictures"
    return Screen(
        title=f"Plain mode is {'on' if plain else 'off'}",
        text=f"Your cards now {effect}, wherever you play. /look brings back your game.",
        rows=((switch(plain), TO_MENU),),
    )


ROUTES: dict[str, Route] = {"plain.set": choose}
