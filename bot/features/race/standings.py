"""Works out who leads a race, and the running score of a match of several rounds."""

from bot.features.party.state import PartyState
from bot.features.party.tables.parties import Member, Presence
from bot.storage.tables.saves import Status


def is_by_score(state: PartyState) -> bool:
    """Return whether the highest score wins this race, and not the win in the fewest turns."""
    return state.session.game.races_by_score(state.session.content)


def in_order(state: PartyState) -> list[Member]:
    """Return the racers, the best first. Whoever got there first wins a tie, and unranked racers come last."""
    by_score = is_by_score(state)

    def order(racer: Member) -> tuple[int, ...]:
        won = racer.outcome is Status.WON
        merit = (-racer.score, not won) if by_score else (not won, 0 if won else -racer.score)
        return racer.unranked, not racer.turns, *merit, racer.turns, racer.acted

    gone_but_raced = [it for it in state.members if it.presence is Presence.OUT and (it.turns or it.unranked)]
    return sorted(state.present + gone_but_raced, key=order)


def placed(state: PartyState) -> list[Member]:
    """Return the ranked racers who won or scored, in order. Merely to have lost soonest earns nothing."""
    return [it for it in in_order(state) if it.turns and not it.unranked and (it.outcome is Status.WON or it.score > 0)]


def winner(state: PartyState) -> Member | None:
    return next(iter(placed(state)), None)


def running_score(state: PartyState) -> list[tuple[Member, int]]:
    """Return each member who has points, with their points, the most first.

    Once a round has ended, a place in it is worth one point, and one more for each racer behind.
    """
    racers = sum(1 for member in state.members if member.turns)
    gained = {it.player_id: racers - at for at, it in enumerate(placed(state))} if state.party.ended else {}
    members = [member for member in state.members if member.presence is not Presence.REMOVED]
    totals = [(member, member.points + gained.get(member.player_id, 0)) for member in members]
    return sorted(((member, points) for member, points in totals if points), key=lambda pair: -pair[1])


def leaders(state: PartyState) -> list[Member]:
    """Return the members who share the highest running score."""
    score = running_score(state)
    return [member for member, points in score if points == score[0][1]]
