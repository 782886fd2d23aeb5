"""`/play`: resuming a game, or starting one beside the others."""

from msgspec import Struct
from msgspec.structs import replace

from bot.engine.action import Refused
from bot.engine.dice import Dice
from bot.engine.game import Setup
from bot.engine.screen import Screen
from bot.games import REGISTRY, AnyGame
from bot.host import catalog, menus, solo
from bot.host.bundled import BUNDLED
from bot.host.catalog import MapChoice
from bot.host.sitting import Sitting, deal, secret_dice, sit
from bot.host.tools import checked_name
from bot.host.visit import Visit
from bot.storage.tables import saves
from bot.storage.tables.guilds import PublicCards
from bot.storage.tables.saves import Save

MAX_UNFINISHED = 500
DOUBLED_PRESS_SECONDS = 5


class Wish(Struct, frozen=True, kw_only=True):
    """The options of `/play`."""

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


async def play(visit: Visit, wish: Wish) -> Screen:
    visit.require_play_channel()
    if visit.seat.repeated and (current := visit.seat.save()):
        return await solo.look(visit, await sit(visit.services, current))
    game = await _game_for(visit, wish)
    if game is None:
        unused = "Those options need a game too, as in /play game:wumpus. The buttons start one without them."
        return await menus.main(visit, notice="" if replace(wish, new=False) == Wish() else unused)
    if not wish.starts_anew and (save := await unfinished(visit, game, wish.map)):
        return await solo.resume(visit, await sit(visit.services, save), public_in=_public_in(visit, wish))
    return await _start(visit, game, wish)


async def unfinished(visit: Visit, game: AnyGame, where: str | MapChoice | None) -> Save | None:
    where = where or await catalog.default_map(visit, game)
    name = where.name if isinstance(where, MapChoice) else catalog.map_key(where)
    save = await saves.unfinished(visit.db, visit.visitor.id, game.about.name, name, visit.visitor.guild)
    edited_since = save and isinstance(where, MapChoice) and save.world_hash != where.world_hash
    return None if edited_since else save


async def start_pressed(visit: Visit, words: str) -> Screen:
    """A button that starts a game. Its words are the game, the mode and perhaps a map."""
    game, mode, *where = words.split(" ", 2)
    return await _start_once(visit, Wish(game=game, mode=mode, map=where[0] if where else None))


async def play_again(visit: Visit, sitting: Sitting, words: str) -> Screen:
    save = sitting.save
    if sitting.playing:
        raise Refused("This game is still under way. For another beside it, use /play with the game and new:True.")
    # A map from the terminal's command line has no name to find it by.
    nameless = save.map_guild_id is None and save.map_name not in BUNDLED
    where = MapChoice(save.map_name, save.world_hash) if nameless else save.map_name
    public = None if save.public_in is None else save.public_in == visit.visitor.channel
    wish = Wish(game=save.game, mode=words or save.mode, map=where, public=public)
    return await _start_once(replace(visit, visitor=replace(visit.visitor, name=save.name)), wish)


async def _start_once(visit: Visit, wish: Wish) -> Screen:
    """Start a game, unless the same button has just done so."""
    visit.require_play_channel()
    game = catalog.find_game(wish.game or "", wish.mode)
    latest = await unfinished(visit, game, wish.map)
    untouched = latest and (latest.revision, latest.mode, latest.seeded) == (0, game.about.mode, 0)
    if latest and untouched and visit.now - latest.started_at <= DOUBLED_PRESS_SECONDS:
        return await solo.look(visit, await sit(visit.services, latest))
    return await _start(visit, game, wish)


async def _start(visit: Visit, game: AnyGame, wish: Wish) -> Screen:
    name = visit.visitor.name if wish.name is None else checked_name(wish.name)
    dice = secret_dice() if wish.seed is None else Dice(str(wish.seed))
    setup = Setup(dice, catalog.find_role(game, wish.role))
    where = wish.map or await catalog.default_map(visit, game)
    where = where if isinstance(where, MapChoice) else await catalog.find_map(visit, where)
    if (await saves.count(visit.db, visit.visitor.id))[1] >= MAX_UNFINISHED:
        raise Refused(f"You have {MAX_UNFINISHED} games under way, which is the limit. Delete one in /saves first.")
    seeded, public_in = int(wish.seed is not None), _public_in(visit, wish)
    played = await deal(visit, game, where, setup, name, seeded=seeded, public_in=public_in)
    overruled = wish.public and visit.settings.public_cards is PublicCards.NEVER
    return await solo.commit(visit, played, "This server keeps cards private." if overruled else "")


async def _game_for(visit: Visit, wish: Wish) -> AnyGame | None:
    """The game named, or else the one that the other options point to."""
    if wish.game:
        return catalog.find_game(wish.game, wish.mode)
    names = [
        name for name, mode in REGISTRY if mode == (wish.mode or mode) and (catalog.about(name).roles or not wish.role)
    ]
    if wish.map:
        where = wish.map if isinstance(wish.map, MapChoice) else await catalog.find_map(visit, wish.map)
        world = await visit.services.shelf.world(where.world_hash)
        fitting = [name for name in names if not catalog.find_game(name).unsuited(world)]
        names = [name for name in fitting if catalog.about(name).default_map == where.name] or fitting
        if len(set(names)) > 1:
            raise Refused(f"Which game on {where.name}? Give the game too: {' or '.join(dict.fromkeys(names))}.")
    return catalog.find_game(names[0], wish.mode) if len(set(names)) == 1 else None


def _public_in(visit: Visit, wish: Wish) -> int | None:
    return None if wish.public is None else visit.visitor.channel if wish.public else 0
