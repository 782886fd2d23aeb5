"""The front door: into a new game or back into the last one in a press, and help."""

from contextlib import suppress

from msgspec.structs import replace

from bot.engine.action import Action
from bot.engine.game import About
from bot.engine.screen import Button, Field, Row, Screen, Tone
from bot.games import all_games
from bot.host import catalog, plain
from bot.host.visit import Visit
from bot.storage.tables.saves import DamagedSave, Status

_ROWS_OF_GAMES = 3  # of five, so that few share a row on a phone
_ANY_GAME = (
    "/look brings back your card, /map draws what you know, and /stats gives your figures. /cheat shows everything. "
    "/quit stops, and /saves has all your games. /do takes any typed command. None of these costs a turn, "
    "and every turn is saved."
)
_MORE = (
    "/daily is one cave a day for everyone, ranked on /leaderboard. /party start plays together. "
    "/maps lists the worlds here; admins add more with /loadmap, and have /settings. /privacy has your data."
)


async def main(visit: Visit, words: str = "", *, notice: str = "") -> Screen:
    return Screen(
        title="Lamplighter",
        notice=notice,
        text="Pick a game. Every turn is saved, so you can leave and come back whenever you like.",
        fields=tuple(Field(game.about.title, game.about.pitch, wide=True) for game in all_games()),
        tone=Tone.LEAD,
        rows=_rows(visit, Button("Help", Action("menu.help"))),
    )


async def help_menu(visit: Visit, words: str = "") -> Screen:
    fields = [Field(about.title, _how_to_play(about), wide=True) for about in map(catalog.about, catalog.NAMES)]
    return Screen(
        tone=Tone.LEAD,
        rows=_rows(visit, plain.switch(visit.seat.plain)),
        title="How to play",
        text="Press a button below to start, or use /play. Then play by button, or by command.",
        fields=(*fields, Field("Any game", _ANY_GAME, wide=True), Field("More", _MORE, wide=True)),
    )


def start_action(about: About, map_name: str = "") -> Action:
    return Action("play.start", f"{about.name} {about.mode} {map_name}".strip())


def _how_to_play(about: About) -> str:
    return f"{about.how_to_play}\nTyped commands: {'; '.join(about.commands)}."


def _rows(visit: Visit, last: Button) -> tuple[Row, ...]:
    back = _way_back(visit)
    starts = [Button(game.about.title, start_action(game.about), emoji=game.about.emoji) for game in all_games()]
    if not back:
        starts[0] = replace(starts[0], tone=Tone.GOOD)
    width = -(-len(starts) // _ROWS_OF_GAMES)
    others = (
        Button("Daily hunt", Action("daily.play"), emoji="📅"),
        Button("My games", Action("saves.page", "1")),
        last,
    )
    return *back, *(tuple(starts[at : at + width]) for at in range(0, len(starts), width)), others


def _way_back(visit: Visit) -> tuple[Row, ...]:
    with suppress(DamagedSave):
        save = visit.seat.save()
        if save and save.status is Status.PLAYING:
            action = Action("saves.resume", str(save.id))
            return ((Button(f"Resume {catalog.title_of(save.game, save.mode)}", action, tone=Tone.GOOD),),)
    return ()
