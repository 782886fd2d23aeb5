"""What the end of a party adds to its members' profiles."""

from bot.features.party.state import LastEvent, PartyState
from bot.features.profile.general import RACE
from bot.storage.database import Connection, Write
from bot.storage.tables import badges, totals
from bot.storage.tables.saves import Status


async def for_ending(db: Connection, state: PartyState) -> tuple[PartyState, list[Write]]:
    """The party, with any new badge on its card, and the rows to commit with it."""
    save, winner = state.session.save, state.winner
    if not state.racing:
        return state, for_shared_game(state)
    racers = [member for member in state.members if member.turns]
    writes = [totals.party_game(it.player_id, save.game, save.mode, won=it.outcome is Status.WON) for it in racers]
    if winner and len(racers) > 1 and RACE.key not in (await badges.owned(db, [winner.player_id]))[winner.player_id]:
        writes.append(badges.add(winner.player_id, RACE.key, state.party.played_at))
        state = state.with_event(winner.player_id, LastEvent("won", badges=(RACE.key,)))
    return state, writes


def for_shared_game(state: PartyState, sign: int = 1) -> list[Write]:
    """Return the rows that add an ended game to its members' records, or with a `sign` of -1 take it out again."""
    save = state.session.save
    won, players = save.status is Status.WON, state.present if save.turn else []
    return [totals.party_game(it.player_id, save.game, save.mode, won=won, sign=sign) for it in players]
