"""A race: each member plays a private copy of one deal, once."""

from msgspec.structs import replace

from bot.engine.action import Action, Refused
from bot.engine.game import Aside
from bot.engine.screen import Screen, Ticket
from bot.host.party import cards, choosing, ledger
from bot.host.party.gathering import Gathering
from bot.host.sitting import Played, Sitting, sit
from bot.host.visit import Visit
from bot.storage.tables import saves, turns
from bot.storage.tables.changes import Change
from bot.storage.tables.turns import TurnRow


async def enter(visit: Visit, gathering: Gathering) -> Screen:
    """Show a member their own card. Whoever comes back finds their game as they left it."""
    party, member = gathering.party, gathering.member(visit.visitor.id)
    if member and not member.save_id and not party.ended:
        [opening] = await turns.between(visit.db, party.id, 0, 0)
        gathering = await ledger.update(visit.services, party.id, lambda now: _deal_in(visit, now, opening))
    sitting = await own_game(visit, gathering)
    if sitting is None:
        raise Refused("This race is over. Start another with /party start.")
    return await own_card(visit, gathering, sitting)


async def own_game(visit: Visit, gathering: Gathering) -> Sitting | None:
    member = gathering.member(visit.visitor.id)
    save = await saves.find(visit.db, member.save_id) if member and member.save_id else None
    return await sit(visit.services, save) if save else None


async def own_card(visit: Visit, gathering: Gathering, sitting: Sitting, notice: str = "") -> Screen:
    screen = cards.game_card(gathering, sitting, await sitting.recall(visit.db, 1))
    return cards.whispered(replace(screen, notice=notice))


async def play(visit: Visit, gathering: Gathering, sitting: Sitting, action: Action, ticket: Ticket) -> Screen:
    """The turn is worked out before it joins the party's line, so that no racer waits for another's rules."""
    if gathering.party.ended:
        return await own_card(visit, gathering, sitting, "The race is over, so no turn was played.")
    gathering.require_member(visit.visitor)
    if ticket != sitting.ticket or not sitting.playing:
        return await own_card(visit, gathering, sitting, "That card was out of date, so no turn was played.")
    played = await choosing.attempt(visit, sitting, action)
    if isinstance(played, Aside):
        return cards.aside_card(gathering, sitting, played)
    gathering = await ledger.update(visit.services, gathering.party.id, lambda now: _record(visit, now, played))
    return cards.whispered(cards.game_card(gathering, played.sitting, played.happened))


async def give_up_rank(visit: Visit, gathering: Gathering) -> Gathering:
    """The price of seeing the deal, which an admin pays too in case they join later."""
    member = gathering.member(visit.visitor.id) or gathering.newcomer(visit.visitor)
    after = gathering.with_member(replace(member, unranked=1))
    return after.with_party(actor_id=member.player_id, deed="looked at the secrets")


async def _deal_in(visit: Visit, gathering: Gathering, opening: TurnRow) -> Gathering:
    member, deal = gathering.require_member(visit.visitor), gathering.sitting.save
    if member.save_id:
        return gathering
    save = replace(deal, id=saves.new_id(visit.services.clock()), revision=0, name=member.name, cheated=0)
    change = Change(save, replace(opening, save_id=save.id, actor_id=member.player_id, request=visit.visitor.request))
    return gathering.with_member(replace(member, save_id=save.id)).with_change(change)


async def _record(visit: Visit, gathering: Gathering, played: Played) -> Gathering:
    sitting = played.sitting
    racer = replace(
        gathering.require_member(visit.visitor),
        acted=gathering.party.revision,
        outcome=sitting.save.status,
        turns=sitting.save.turn,
        score=0 if sitting.game.about.low_score_leads else sitting.game.score(sitting.world, sitting.state),
    )
    return gathering.with_member(racer).with_change(played.change)
