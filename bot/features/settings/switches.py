"""Lets an admin turn games and features off. Their commands stay, and games under way can still be finished."""

from msgspec.structs import replace

from bot.engine import MAX_OPTIONS, N_, Action, Button, Field, Menu, Refused, _, button_rows, listed
from bot.host.request import Request
from bot.host.screen import Screen

FEATURES = {
    "daily": N_("Daily games"),
    "parties": N_("Parties"),
    "stories": N_("Find stories"),
    "leaderboard": N_("Leaderboard"),
    "profile": N_("Profile"),
}


async def show(request: Request, words: str = "") -> Screen:
    request.require_admin()
    return _page(request, request.settings.off)


async def switch(request: Request, words: str) -> Screen:
    """Turn one game or feature on or off. The words are `on` or `off`, and its name."""
    request.require_admin()
    state, _space, name = words.partition(" ")
    if name not in _titles(request):
        raise Refused(_("That is not one of the choices. Use /settings again."))
    settings = await request.change_settings(
        lambda old: replace(old, off=old.off | {name} if state == "off" else old.off - {name})
    )
    return replace(_page(request, settings.off), notice=_("Saved."))


def _titles(request: Request) -> dict[str, str]:
    games = {name: request.catalog.find(name).about.title for name in request.catalog.names}
    return {name: _(title) for name, title in (games | FEATURES).items()}


def _page(request: Request, off: frozenset[str]) -> Screen:
    titles = _titles(request)
    options = [
        Button(title, Action("settings.switch", f"{'on' if name in off else 'off'} {name}"),
               emoji="⬜" if name in off else "✅", detail=_("Turn it on") if name in off else _("Turn it off"))
        for name, title in titles.items()
    ]  # fmt: skip
    menus = (Menu(_("Turn one on or off"), some) for some in button_rows(options, MAX_OPTIONS)[:4])
    return Screen(
        title=_("Games and features"),
        text=_("What is off leaves the menus and help, and cannot be started. Games under way can be finished."),
        fields=(
            Field(_("Turned off"), listed(it for name, it in titles.items() if name in off) or _("None"), wide=True),
        ),
        rows=(*menus, (Button(_("Back to settings"), Action("settings.show")),)),
    )
