"""`/party start`."""

from msgspec import Struct
from msgspec.structs import replace

from bot.engine import N_, Refused, Setup, _, sentences
from bot.features.party import cards, voting
from bot.features.party.state import PartyState
from bot.host.maps import default_map, find_map
from bot.host.request import Caller, Conflict, Request
from bot.host.screen import Delivery, Screen
from bot.host.turn import new_session, secret_dice
from bot.storage.tables import changes, parties
from bot.storage.tables.guilds import PublicCards
from bot.storage.tables.parties import Mode, Party, Presence

MAX_IN_SERVER, MAX_OF_STARTER = 200, 25  # open parties
MODES = tuple(mode.value for mode in Mode)


class Duration(Struct, frozen=True):
    """In seconds."""

    least: int
    usual: int
    most: int
    rule: str


DURATIONS = {
    Mode.TURNS: Duration(5, 60, 24 * 3600, N_("The wait for an idle player lasts from 5 seconds to 1,440 minutes.")),
    Mode.VOTE: Duration(2, 60, 14 * 60, N_("A vote lasts from 2 seconds to 14 minutes.")),
    Mode.RACE: Duration(5, 15 * 60, 24 * 3600, N_("A race lasts from 5 seconds to 1,440 minutes.")),
}


class PartyOptions(Struct, frozen=True, kw_only=True):
    game: str
    map: str | None = None
    mode: str | None = None
    variant: str | None = None  # the game's own mode
    seconds: int | None = None
    minutes: int | None = None


def require_public(request: Request) -> int:
    """The server, if a party may be played here."""
    if request.caller.guild is None:
        raise Refused(_("A party needs a server that has added the bot. Here you can play alone, with /play."))
    request.require_play_channel()
    if request.settings.public_cards is PublicCards.NEVER:
        raise Refused(_("This server keeps games private, and a party’s card is public. Use /play, or ask an admin."))
    return request.caller.guild


async def start_party(request: Request, options: PartyOptions) -> Screen:
    guild, caller, mode = require_public(request), request.caller, Mode(options.mode or Mode.ANYONE)
    seconds, game = _seconds(mode, options), request.catalog.find(options.game, options.variant)
    if mode is Mode.RACE and not game.about.races:
        raise Refused(_("This game does not say who did best, so it cannot be raced. Choose anyone, turns or vote."))
    as_member = replace(request, caller=Caller(id=caller.id, name=caller.name, guild=guild))  # who sees no draft
    where = await find_map(as_member, options.map or await default_map(as_member, game))
    turn = await new_session(request, game, where, Setup(secret_dice()), name="", player_id=None)
    save = replace(turn.session.save, party_id=turn.session.save.id)
    party = Party(
        id=save.id,
        guild_id=guild,
        channel_id=caller.channel,
        mode=mode,
        seconds=seconds,
        player_id=caller.id,
        deadline=voting.deadline_after(request.services, seconds) if mode is Mode.RACE else None,
        waiting_since=request.now,
        played_at=request.now,
    )
    state = PartyState(party, (), replace(turn.session, save=save), tuple(filter(None, [turn.change.turn])))
    state = state.with_member(replace(state.newcomer(caller), presence=Presence.IN))
    async with request.db.transaction() as tx:
        await tx.lock(guild)
        _require_room(*await parties.count_open(tx, guild, caller.id))
        if not all(await changes.apply(tx, [replace(turn.change, save=save)])):
            raise Conflict
        await parties.create(tx, party)
        await parties.put_members(tx, state.members)
    screen = replace(cards.public_card(state), delivery=Delivery.PUBLIC)
    if caller.invite or {"view_channel", "embed_links"} & {*caller.bot_lacks(caller.channel)}:
        cause = _("This server has my commands but not me, so this card changes only when someone presses it.")
        lacks = _("I lack View Channel or Embed Links here, so this card changes only when someone presses it.")
        return replace(screen, notice=cause if caller.invite else lacks, invite=caller.invite)
    return screen


def _require_room(in_server: int, of_starter: int) -> None:
    if of_starter >= MAX_OF_STARTER:
        full = N_("You have {most} parties open here, which is the limit. Use /party end on one first.")
        raise Refused(_(full, most=MAX_OF_STARTER))
    if in_server >= MAX_IN_SERVER:
        full = N_("This server has {most} parties open, which is the limit. Join one, or have one ended.")
        raise Refused(_(full, most=MAX_IN_SERVER))


def _seconds(mode: Mode, options: PartyOptions) -> int:
    duration = DURATIONS.get(mode)
    if options.seconds is None and options.minutes is None:
        return duration.usual if duration else 0
    if duration is None:
        raise Refused(_("When anyone may press, nothing is timed. Leave the length out, or choose another mode."))
    seconds = (options.seconds or 0) + 60 * (options.minutes or 0)
    if not duration.least <= seconds <= duration.most:
        raise Refused(sentences(_(duration.rule), _("Choose a length between those.")))
    return seconds
