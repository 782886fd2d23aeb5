"""To be written."""

from bot.engine.action import Action
from bot.engine.screen import Screen, Ticket
from bot.host.visit import Route, Visit
from bot.storage.saves import Save

ROUTES: dict[str, Route] = {}


async def pressed(visit: Visit, save: Save, action: Action, ticket: Ticket) -> Screen:
    raise NotImplementedError
