"""Gives badges, each in the commit of the turn that earns it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from msgspec.structs import replace

from bot.content.catalog import Catalog
from bot.content.maps import STORY
from bot.engine import AnyGame, Badge, Finish
from bot.features.profile import general
from bot.features.profile.tables import badges
from bot.host.request import Request, Services
from bot.host.session import GameSession, GameUnavailable, PendingTurn, load_session
from bot.storage.database import Write
from bot.storage.tables import players, results, saves, streaks
from bot.storage.tables.results import Result
from bot.storage.tables.saves import DamagedSave, Status

MAX_OLD_SAVES = 200  # of a player's old results, the latest so many are judged with their saves


def every_badge(catalog: Catalog) -> dict[str, Badge]:
    return {it.key: it for it in (*general.BADGES, *(badge for game in catalog.games for badge in game.badges))}


async def award_in_play(request: Request, turn: PendingTurn) -> PendingTurn:
    """Add the badges that a turn's events earn, and those for the end of a party's game."""
    session, save = turn.session, turn.session.save
    if save.aided or (save.party_id and not save.turn):
        return turn
    earned = [it for it in session.game.badges if it.event and any(map(it.event, turn.events))]
    if save.party_id and not session.playing:
        earned += _for_finish(session.game, _finish(session, wins=int(save.status is Status.WON)))
    if save.is_shared:
        earned += general.for_party(won=save.status is Status.WON, size=len(turn.player_ids))
    return await _give(request, turn, turn.player_ids, earned) if earned else turn


async def award_for_result(request: Request, turn: PendingTurn, result: Result, streak: int) -> PendingTurn:
    """Add the badges that the end of a solo game earns. `streak` is the player's longest, with this game."""
    if result.aided:
        return turn
    wins = Counter[tuple[str, str]]()
    for best in await results.bests(request.db.long_reads, result.player_id, but_for=result.save_id):
        wins[best.game, best.mode] += best.won
    wins[result.game, result.mode] += result.outcome == Status.WON
    finish = _finish(turn.session, wins[result.game, result.mode])
    earned = [*_for_finish(turn.session.game, finish), *general.for_result(result, wins, streak)]
    if result.game == STORY and turn.session.game.progress(turn.session.content, turn.session.state).ending:
        earned += general.for_stories(
            len(await results.maps_finished(request.db, result.player_id, STORY) | {result.map_name})
        )
    if earned and not request.player.badges_checked:
        old, writes = await from_old_results(request.services, result.player_id)
        turn, earned = turn.with_writes(*writes), [badge for badge in earned if badge.key not in old]
    return await _give(request, turn, [result.player_id], earned) if earned else turn


async def from_old_results(services: Services, player_id: int) -> tuple[set[str], list[Write]]:
    """Return the badges that results from before there were badges earn, and the writes that give them."""
    db, earned_at, wins = services.db.long_reads, dict[str, int](), Counter[tuple[str, str]]()
    stored, streak = await results.unaided(db, player_id), (await streaks.find(db, player_id)).longest
    for age, result in zip(range(len(stored), 0, -1), stored, strict=True):
        kind = result.game, result.mode
        wins[kind] += result.outcome == Status.WON
        earned = list(general.for_result(result, wins, streak))
        if game := services.catalog.by_key.get(kind):
            earned += _for_finish(game, await _old_finish(services, result, wins[kind], age <= MAX_OLD_SAVES))
        for badge in earned:
            earned_at.setdefault(badge.key, result.ended_at)
    writes = [badges.add(player_id, key, moment) for key, moment in earned_at.items()]
    return set(earned_at), [*writes, players.put(player_id, "badges_checked", 1)]


async def _give(request: Request, turn: PendingTurn, player_ids: Sequence[int], earned: Iterable[Badge]) -> PendingTurn:
    owned = await badges.owned(request.db, player_ids)
    new = [(player_id, badge) for badge in earned for player_id in player_ids if badge.key not in owned[player_id]]
    turn = turn.with_writes(*(badges.add(player_id, badge.key, request.now) for player_id, badge in new))
    return replace(turn, badges=tuple({it.key: it for it in (*turn.badges, *(badge for _, badge in new))}.values()))


def _for_finish(game: AnyGame, finish: Finish) -> Iterator[Badge]:
    return (badge for badge in game.badges if badge.finish and badge.finish(finish))


def _finish(session: GameSession, wins: int) -> Finish:
    save = session.save
    return Finish(
        mode=save.mode,
        won=save.status is Status.WON,
        score=session.game.score(session.content, session.state),
        turns=save.turn,
        par=session.debrief.par,
        lucky=session.is_lucky,
        wins=wins,
        bundled_map=save.map_name if save.map_guild_id is None else "",
        state=session.state,
    )


async def _old_finish(services: Services, result: Result, wins: int, with_save: bool) -> Finish:
    with suppress(DamagedSave, GameUnavailable):
        save = await saves.find(services.db.long_reads, result.save_id) if with_save else None
        if save and (save.status, save.turn) == (result.outcome, result.actions):
            return _finish(await load_session(services.contents, save), wins)
    return Finish(
        mode=result.mode,
        won=result.outcome == Status.WON,
        score=result.score,
        turns=result.actions,
        par=result.par,
        lucky=bool(result.lucky),
        wins=wins,
        bundled_map=result.map_name if result.ranked else "",
    )
