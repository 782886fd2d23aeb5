"""To be written."""

from bot.host.visit import Route

ROUTES: dict[str, Route] = {}
