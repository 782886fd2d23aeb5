"""How a party picks the next action of the game that it shares. Each step returns the party as it would then be."""

from msgspec.structs import replace

from bot.engine.action import Action, Refused
from bot.engine.game import Aside
from bot.engine.screen import Button, Menu
from bot.engine.text import counted, shortened
from bot.host.party.gathering import Choice, Gathering
from bot.host.sitting import UNDO, Played, Sitting, advance, take_back
from bot.host.visit import Services, Visit, Visitor
from bot.storage.tables.contexts import PlayerContext
from bot.storage.tables.guilds import GuildSettings
from bot.storage.tables.parties import Member, Mode
from bot.storage.tables.saves import Status

MAX_LABEL = 50
_NO_SEAT = PlayerContext(plain=False, current_save=None, settings=GuildSettings(), repeated=False, save_row=(None,))


def deadline_after(services: Services, seconds: int) -> int:
    return round(services.clock()) + seconds


async def attempt(visit: Visit, sitting: Sitting, action: Action) -> Played | Aside:
    """What an action would lead to. Nothing is written."""
    if action == UNDO:
        return await take_back(visit, sitting)
    if not sitting.playing:
        raise Refused("This game is over.")
    outcome = sitting.game.play(sitting.world, sitting.state, action)
    return outcome if isinstance(outcome, Aside) else await advance(visit, sitting, action, outcome)


async def choose(visit: Visit, gathering: Gathering, member: Member, action: Action) -> Gathering:
    """A member asks for an action that costs a turn."""
    action = _as_offered(gathering.sitting, action)
    if gathering.party.mode is Mode.VOTE:
        return await count(visit.services, _cast(visit, gathering, member, action))
    awaited = gathering.next_to_play
    if gathering.party.mode is Mode.TURNS and awaited and awaited is not member:
        raise Refused(f"It is {awaited.name}’s turn. If they are away, press Skip.")
    after = await _play(visit, gathering, action, f"chose {_label(gathering.sitting, action)}")
    return after.waiting_on(member.place + 1, visit.now)


async def count(services: Services, gathering: Gathering) -> Gathering:
    """Act on a majority, and call off a vote that has no ballots left."""
    tally = gathering.tally
    if not tally:
        return gathering.without_ballots()
    return await _carry(services, gathering, tally[0]) if len(tally[0].voters) >= gathering.majority else gathering


async def run_out(services: Services, gathering: Gathering) -> Gathering:
    """The deadline has passed."""
    if gathering.racing:
        return gathering.finished()
    tally = gathering.tally
    return await _carry(services, gathering, tally[0]) if tally else gathering.without_ballots()


def skip(visit: Visit, gathering: Gathering, place: int) -> Gathering:
    """Pass over the member in this place. Of several who ask at once, only the first finds them still there."""
    visitor, party, awaited = visit.visitor, gathering.party, gathering.next_to_play
    if not gathering.led_by(visitor):
        gathering.require_member(visitor)
    if party.mode is not Mode.TURNS or awaited is None or awaited.place != place:
        return gathering
    left = party.waiting_since + party.seconds - visit.now
    passing = awaited.player_id == visitor.id
    if left > 0 and not (passing or gathering.led_by(visitor)):
        raise Refused(f"{awaited.name} has {counted(left, 'more second')} before they can be skipped.")
    deed = "passed" if passing else "skipped a player"
    return gathering.with_party(actor_id=visitor.id, deed=deed).waiting_on(place + 1, visit.now)


def _cast(visit: Visit, gathering: Gathering, member: Member, action: Action) -> Gathering:
    party = gathering.party
    if (member.ballot or "").casefold() == str(action).casefold():
        return gathering  # a second press keeps the first one's place in a tie
    rivals = {str(choice.action).casefold(): choice.action for choice in gathering.tally}
    action = rivals.get(str(action).casefold(), action)
    ballot = replace(member, ballot=str(action), ballot_label=_label(gathering.sitting, action), acted=party.revision)
    deadline = party.deadline or deadline_after(visit.services, party.seconds)
    return gathering.with_member(ballot).with_party(deadline=deadline)


async def _carry(services: Services, gathering: Gathering, choice: Choice) -> Gathering:
    """Play a vote's winner, in the name of whoever proposed it."""
    first = choice.voters[0]
    visit = Visit(services, Visitor(id=first.player_id, name=first.name), _NO_SEAT)
    deed = f"proposed {choice.label}, which won with {counted(len(choice.voters), 'vote')}"
    try:
        return await _play(visit, gathering, choice.action, deed)
    except Refused:  # a release between the ballot and the count changed the rules
        return gathering.without_ballots()


async def _play(visit: Visit, gathering: Gathering, action: Action, deed: str) -> Gathering:
    played = await attempt(visit, gathering.sitting, action)
    if isinstance(played, Aside):
        return gathering.without_ballots()
    sitting = played.sitting
    after = replace(gathering, sitting=sitting).with_change(played.change).without_ballots()
    after = after.with_party(actor_id=visit.visitor.id, deed=deed)
    can_go_on = sitting.playing or (sitting.save.status is Status.LOST and sitting.game.allows_undo(sitting.world))
    return after if can_go_on else after.finished()


def _as_offered(sitting: Sitting, action: Action) -> Action:
    """The option that does just what a typed command does, so that `get lamp` and the Take button are one choice."""
    game, world, state = sitting.game, sitting.world, sitting.state
    offered = [option.action for option in game.options(world, state)] if sitting.playing else []
    if action == UNDO or action in offered or not offered:
        return action
    outcome = game.play(world, state, action)
    return next((option for option in offered if game.play(world, state, option) == outcome), action)


def _label(sitting: Sitting, action: Action) -> str:
    """What the action's control says, or else the words that were typed."""
    game, world, state = sitting.game, sitting.world, sitting.state
    offered: list[Button] = [Button("Undo", UNDO)]
    for row in game.scene(world, state, sitting.save.name).rows:
        offered += row.options if isinstance(row, Menu) else row if isinstance(row, tuple) else ()
    found = next((button for button in offered if button.action == action), None)
    found = found or next((button for button in game.options(world, state) if button.action == action), None)
    return shortened(found.label if found else str(action), MAX_LABEL)
