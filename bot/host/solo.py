"""Playing one's own game: a turn, an undo, quitting and coming back."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.engine.action import Action, Refused
from bot.engine.chart import Grade
from bot.engine.game import Aside
from bot.engine.screen import Screen
from bot.host.card import card
from bot.host.sitting import Played, Sitting, advance, take_back
from bot.host.streaks import DAY
from bot.host.visit import Visit
from bot.storage.tables import players
from bot.storage.tables.changes import Change
from bot.storage.tables.guilds import PublicCards
from bot.storage.tables.results import Result
from bot.storage.tables.saves import Status

RECALLED_TURNS = 3


def show(visit: Visit, sitting: Sitting, happened: Sequence[str] = (), *, notice: str = "", page: int = 1) -> Screen:
    """The card, for the player alone unless they or their server chose otherwise."""
    screen = card(sitting, happened, notice=notice, page=page)
    policy, asked_in = visit.settings.public_cards, sitting.save.public_in
    wanted = policy is PublicCards.DEFAULT if asked_in is None else asked_in == visit.visitor.channel != 0
    if wanted and policy is not PublicCards.NEVER and not sitting.save.daily:
        return replace(screen, public=True)
    return screen


async def look(visit: Visit, sitting: Sitting, words: str = "", *, notice: str = "") -> Screen:
    return show(visit, sitting, await sitting.recall(visit.db, 1), notice=notice)


async def play_turn(visit: Visit, sitting: Sitting, action: Action) -> Screen:
    require_playing(sitting)
    outcome = sitting.game.play(sitting.world, sitting.state, action)
    if isinstance(outcome, Aside):
        screen = show(visit, sitting, outcome.lines)
        return replace(screen, rows=(*outcome.rows, screen.rows[-1])) if outcome.rows else screen
    return await commit(visit, await advance(visit, sitting, action, outcome))


async def undo(visit: Visit, sitting: Sitting) -> Screen:
    return await commit(visit, await take_back(visit, sitting))


async def quit_game(visit: Visit, sitting: Sitting, words: str) -> Screen:
    require_playing(sitting)
    after = sitting.revised(status=Status.QUIT, played_at=visit.now)
    return await commit(visit, Played(after, (), Change(after.save)))


async def resume(visit: Visit, sitting: Sitting, words: str = "", **columns: object) -> Screen:
    """Make this the game that commands go to, and recall its last few turns."""
    status = Status.PLAYING if sitting.save.status is Status.QUIT else sitting.save.status
    after = sitting.revised(status=status, played_at=visit.now, **columns)
    notice = "Welcome back. Here is where you were." if after.playing else ""
    if after.playing and is_overdue(visit, after):
        notice = "This hunt is from before yesterday. You can finish it, but it no longer ranks."
    screen = show(visit, after, await sitting.recall(visit.db, RECALLED_TURNS), notice=notice)
    await visit.commit(Change(after.save, makes_current=True))
    return screen


async def commit(visit: Visit, played: Played, notice: str = "") -> Screen:
    """The card is made first, so that a turn which cannot be shown is not played either."""
    sitting, change = played.sitting, played.change
    screen = show(visit, sitting, played.happened, notice=notice)
    if visit.seat.current_save != sitting.save.id:
        change = replace(change, makes_current=True)
    if not sitting.playing:
        change = replace(change, result=_result(visit, sitting))
    await visit.commit(change)
    return screen


async def make_current(visit: Visit, sitting: Sitting) -> None:
    async with visit.db.transaction() as tx:
        await players.set_current_save(tx, visit.visitor.id, sitting.save.id)


def require_playing(sitting: Sitting) -> None:
    if sitting.save.status is Status.QUIT:
        raise Refused("You quit this game. Resume it, or start another with /play.")
    if not sitting.playing:
        undo = "Take back the last turn with Undo, or start" if sitting.game.allows_undo(sitting.world) else "Start"
        raise Refused(f"This game is over. {undo} another with /play.")


def is_overdue(visit: Visit, sitting: Sitting) -> bool:
    """A daily hunt counts until the end of the next day, so that a streak cannot be filled in afterwards."""
    return sitting.save.daily is not None and sitting.save.daily < (visit.today - DAY).isoformat()


def is_lucky(sitting: Sitting) -> bool:
    return sitting.save.status is Status.WON and any(grade is not Grade.SAFE for grade in sitting.debrief.grades)


def _result(visit: Visit, sitting: Sitting) -> Result:
    save = sitting.save
    on_default_map = save.map_guild_id is None and save.map_name == sitting.game.about.default_map
    return Result(
        save_id=save.id,
        player_id=visit.visitor.id,
        player_name=visit.visitor.name,
        guild_id=visit.visitor.guild,
        game=save.game,
        mode=save.mode,
        outcome=save.status,
        score=sitting.game.score(sitting.world, sitting.state),
        actions=save.turn,
        ranked=int(on_default_map and not save.aided and not is_overdue(visit, sitting)),
        daily=save.daily,
        par=sitting.debrief.par,
        lucky=int(is_lucky(sitting)),
        ended_at=visit.now,
    )
