"""Answers `/play`, which resumes a game or starts one beside the others."""

from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from bot.content.catalog import find_role, why_unsuited
from bot.content.maps import MapChoice
from bot.engine import MAX_ROWS, Action, AnyGame, Button, Dice, Refused, Setup, World, _, button_rows, listed, sentences
from bot.features.daily.variant import variant_of
from bot.features.play import menus
from bot.features.report.recording import require_attempt_left
from bot.features.solo import commands
from bot.features.solo.card import solo_card
from bot.features.solo.tools import checked_name
from bot.features.solo.variant import ORDINARY
from bot.features.solo.visibility import BARRED, alias_for
from bot.features.spoilers.checks import require_fair_play
from bot.host.card import Outcome, fitted_rows
from bot.host.request import Command, Request
from bot.host.screen import Screen
from bot.host.turn import secret_dice, start_game
from bot.storage.tables import players, saves
from bot.storage.tables.guilds import PublicCards
from bot.storage.tables.saves import Save

MAX_UNFINISHED = 500
DOUBLE_PRESS_SECONDS = 5


class PlayOptions(Struct, frozen=True, kw_only=True):
    game: str | None = None
    map: str | MapChoice | None = None
    name: str | None = None
    role: str | None = None
    seed: int | None = None
    new: bool = False
    public: bool | None = None
    mode: str | None = None

    @property
    def starts_anew(self) -> bool:
        return self.new or any(option is not None for option in (self.name, self.role, self.seed, self.mode))


async def play(request: Request, options: PlayOptions) -> Screen:
    request.require_play_channel()
    if request.context.repeated and (current := request.context.save()):
        return await _show(request, current)
    games = await _games_for(request, options)
    if len(games) > 1 and options.map:
        return await _ask_which_game(request, games, options)
    if len(games) != 1:
        unused = _("Those options need a game too, as in /play game:wumpus. The buttons start one without them.")
        return await menus.main(request, notice="" if replace(options, new=False) == PlayOptions() else unused)
    [game] = games
    if not options.starts_anew and (save := await _unfinished(request, game, options.map)):
        return await commands.resume_game(request, save, ORDINARY, public_in=_public_in(request, options))
    return await _start(request, game, options)


async def open_pressed(request: Request, name: str) -> Screen:
    """Resume or start the map, quest or story that a button names, in the game that it is for."""
    return await play(request, PlayOptions(map=name))


async def resume_pressed(request: Request, words: str) -> Screen:
    """Resume or start a game on a map. A button's words name both."""
    game, _space, name = words.partition(" ")
    return await play(request, PlayOptions(game=game, map=name))


async def start_pressed(request: Request, words: str) -> Screen:
    """Start the game that a button names. Its words are the game, the mode and perhaps a map."""
    game, mode, *where = words.split(" ", 2)
    return await _start_once(request, PlayOptions(game=game, mode=mode, map=where[0] if where else None))


async def play_again(request: Request, save: Save, mode: str) -> Screen:
    """Start a game like one that has ended: on the same map, under the same name, and perhaps in another mode."""
    # A map from the terminal's command line has no name to find it by.
    nameless = save.map_guild_id is None and save.map_name not in request.catalog.bundled
    where = MapChoice(save.map_name, save.world_hash) if nameless else save.map_name
    public = None if save.public_in is None else save.public_in == request.caller.channel
    options = PlayOptions(game=save.game, mode=mode or save.mode, map=where, public=public, name=save.name)
    return await _start_once(request, options)


async def _unfinished(request: Request, game: AnyGame, where: str | MapChoice | None) -> Save | None:
    """Return the caller's game under way on a map. Its exact name comes first, since it may have been removed."""
    find = partial(saves.unfinished, request.db, request.caller.id, game.about.name)
    where = where or await request.maps.default_for(game)
    if isinstance(where, MapChoice):
        save = await find(where.name, request.caller.guild)
        return save if save and save.world_hash == where.world_hash else None  # or the file has been edited since
    if save := await find(await request.maps.stored_name(where), request.caller.guild):
        return save
    found = await request.maps.find(where)
    return await find(found.name, found.guild_id)


async def _start_once(request: Request, options: PlayOptions) -> Screen:
    """Start a game, unless the same button has just done so."""
    request.require_play_channel()
    game = request.catalog.find(options.game or "", options.mode)
    latest = await _unfinished(request, game, options.map)
    untouched = latest and (latest.revision, latest.mode, latest.seeded) == (0, game.about.mode, 0)
    if latest and untouched and request.now - latest.started_at <= DOUBLE_PRESS_SECONDS:
        return await _show(request, latest)
    return await _start(request, game, options)


async def _start(request: Request, game: AnyGame, options: PlayOptions) -> Screen:
    request.require_on(game.about.name)
    name = request.caller.name if options.name is None else checked_name(options.name)
    dice = secret_dice() if options.seed is None else Dice(str(options.seed))
    setup = Setup(dice, find_role(game, options.role))
    where = options.map or await request.maps.default_for(game)
    where = where if isinstance(where, MapChoice) else await request.maps.find(where)
    if await saves.count_unfinished(request.db, request.caller.id) >= MAX_UNFINISHED:
        full = _(
            "You have {most} unfinished games, which is the limit. Delete one in /saves first.", most=MAX_UNFINISHED
        )
        raise Refused(full)
    await require_fair_play(request, game, where)
    notice = await require_attempt_left(request, game, where)
    public_in = _public_in(request, options)
    columns = {"name": name, "seeded": int(options.seed is not None), "public_in": public_in}
    turn = await start_game(request, game, where, setup, alias_for(request, public_in), **columns)
    await request.services.commit(*turn.writes, players.make_current(request.caller.id, turn.session.save.id))
    notice = sentences(notice, _why_not_public(request) if options.public else "")
    return await solo_card(request, Outcome.of(turn, notice), ORDINARY)


async def _show(request: Request, save: Save) -> Screen:
    return await commands.answer(request, save, Command(Action("look")), variant_of(save))


def _why_not_public(request: Request) -> str:
    """Return the reason why the caller's cards stay private although they asked otherwise, or "" if there is none."""
    if request.is_barred:
        return _(BARRED)
    return _("This server keeps cards private.") if request.settings.public_cards is PublicCards.NEVER else ""


async def _games_for(request: Request, options: PlayOptions) -> list[AnyGame]:
    """Return the game that was named, or else those that the other options leave to choose from."""
    catalog = request.catalog
    if options.game:
        return [catalog.find(options.game, options.mode)]
    fitting = [
        it for it in catalog.games if options.mode in (None, it.about.mode) and (it.about.roles or not options.role)
    ]
    games = [catalog.find(name, options.mode) for name in dict.fromkeys(game.about.name for game in fitting)]
    if not options.map:
        return games
    where = options.map if isinstance(options.map, MapChoice) else await request.maps.find(options.map)
    content = await request.services.contents.get(where.world_hash)
    suited = [game for game in games if not why_unsuited(game, content)]
    # A quest's rooms can be walked in other games too, but it was written for one.
    made_for = [game for game in suited if game.about.default_map == where.name or game.content_type is not World]
    suited = made_for or suited
    return request.turned_on(suited) if len(suited) > 1 else suited  # a game that is off can still be resumed


async def _ask_which_game(request: Request, games: list[AnyGame], options: PlayOptions) -> Screen:
    """Offer a button for each game, or raise `Refused` if the command has options that a button cannot carry."""
    name = options.map.name if isinstance(options.map, MapChoice) else (await request.maps.find(options.map or "")).name
    names = [game.about.name for game in games]
    if isinstance(options.map, MapChoice) or options != PlayOptions(map=options.map):
        raise Refused(_("Which game on {map}? Give the game too: {games}.", map=name, games=listed(names, "or")))
    buttons = [Button(_(game.about.title), Action("play.resume", f"{game.about.name} {name}")) for game in games]
    text = _("It can be played as {games}.", games=listed(names, "or"))
    return Screen(
        title=_("Which game on {map}?", map=name), text=text, rows=tuple(fitted_rows(button_rows(buttons), MAX_ROWS))
    )


def _public_in(request: Request, options: PlayOptions) -> int | None:
    return None if options.public is None else request.caller.channel if options.public else 0
