"""Where a press on one of a party's cards goes."""

from bot.engine.action import Action
from bot.engine.game import Aside
from bot.engine.screen import Screen, Ticket
from bot.host import notices, tools
from bot.host.paging import number_in
from bot.host.party import cards, choosing, ledger, managing, membership, panel, race
from bot.host.party.gathering import Gathering
from bot.host.party.opening import require_public
from bot.host.sitting import UNDO, Sitting, sit
from bot.host.visit import Visit
from bot.storage.tables.saves import Save

_LOOKS = (Action("look"), Action("l"))
_DOORS = (cards.JOIN.action.verb, cards.LEAVE.action.verb, cards.SKIP.action.verb)


async def pressed(visit: Visit, save: Save, action: Action, ticket: Ticket) -> Screen:
    """`save` is the party's own, or a racer's."""
    assert save.party_id
    require_public(visit)
    services, party_id = visit.services, save.party_id
    if _is_free(action):
        return await _use_tool(visit, await ledger.current(services, party_id), action)
    sitting = await sit(services, save)
    if save.id != party_id:
        return await _in_race(visit, sitting, await ledger.current(services, party_id), action, ticket)
    if action in _LOOKS:
        return cards.public_card(await ledger.current(services, party_id))
    if action.verb not in _DOORS and ticket == sitting.ticket and (aside := await _try_out(visit, sitting, action)):
        return cards.aside_card(await ledger.current(services, party_id), sitting, aside)
    gathering = await ledger.apply(services, party_id, lambda now: _step(visit, now, action, ticket))
    if gathering.racing and action == cards.JOIN.action:
        return await race.enter(visit, gathering)
    return cards.public_card(gathering)


async def use_tool(visit: Visit, gathering: Gathering, words: str) -> Screen:
    """For a command that stands for one of the panel's buttons."""
    require_public(visit)
    return await _use_tool(visit, gathering, Action.parse(words))


async def _try_out(visit: Visit, sitting: Sitting, action: Action) -> Aside | None:
    """Refuse what cannot be done before it becomes a ballot, and find what costs no turn."""
    if action == UNDO:
        await choosing.attempt(visit, sitting, action)
    elif sitting.playing and isinstance(outcome := sitting.game.play(sitting.world, sitting.state, action), Aside):
        return outcome
    return None


async def _step(visit: Visit, gathering: Gathering, action: Action, ticket: Ticket) -> Gathering:
    """A press that comes too late changes nothing, and its answer puts the card right."""
    if gathering.party.ended:
        return gathering
    if action == cards.JOIN.action:
        return await membership.join(visit, gathering)
    if action == cards.LEAVE.action:
        return await membership.leave(visit, gathering)
    late = gathering.racing or ticket != gathering.sitting.ticket
    if action.verb == cards.SKIP.action.verb:
        return gathering if late else choosing.skip(visit, gathering, number_in(action.words, -1))
    member = gathering.require_member(visit.visitor)
    return gathering if late else await choosing.choose(visit, gathering, member, action)


async def _in_race(visit: Visit, sitting: Sitting, gathering: Gathering, action: Action, ticket: Ticket) -> Screen:
    member = gathering.member(visit.visitor.id)
    if member is None or member.save_id != sitting.save.id:
        return notices.NOT_YOURS
    if action in _LOOKS:
        return await race.own_card(visit, gathering, sitting)
    return await race.play(visit, gathering, sitting, action, ticket)


async def _use_tool(visit: Visit, gathering: Gathering, action: Action) -> Screen:
    """In a race a tool works on the visitor's own game, whichever card it was pressed on."""
    if action == cards.REPOST.action:
        return await managing.repost(visit, gathering)
    sitting = await race.own_game(visit, gathering) or gathering.sitting
    if action.verb in tools.BOXES:  # checked now, so that nobody types in vain
        gathering.require_open()
        gathering.require_member(visit.visitor)
        return await tools.BOXES[action.verb](visit, sitting, "")
    return cards.whispered(await panel.TOOLS[action.verb](visit, gathering, sitting, action.words))


def _is_free(action: Action) -> bool:
    if action.verb == "page":
        return action.words.isdecimal()  # with more words, it turns the page of a game's own menu
    return action.verb in panel.TOOLS or action.verb in tools.BOXES or action == cards.REPOST.action
