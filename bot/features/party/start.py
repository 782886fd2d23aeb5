"""`/party start`."""

import re
from collections.abc import Sequence
from datetime import time

from msgspec import Struct
from msgspec.structs import replace

from bot.engine import N_, AnyGame, Refused, Setup, _, sentences
from bot.engine.languages import using
from bot.engine.typed import folded
from bot.features.party import cards, voting
from bot.features.party.state import PartyState
from bot.features.report import recording
from bot.host.maps import default_map, find_map
from bot.host.request import BARRED, Conflict, Request
from bot.host.screen import Delivery, Screen
from bot.host.session import load_session
from bot.host.turn import new_session, secret_dice
from bot.host.zones import next_occurrence
from bot.storage.tables import changes, parties
from bot.storage.tables.guilds import PublicCards
from bot.storage.tables.parties import Member, Mode, Party, Presence

MAX_IN_SERVER, MAX_OF_STARTER = 200, 25  # open parties that are not idle
MAX_ROUNDS, MAX_WAIT = 10, 24 * 3600
MODES = tuple(mode.value for mode in Mode)
_WAIT = r"(?:in )?(\d{1,5}) ?(?:(s(?!t)|[mh])[a-z]*)?"  # `2 Stunden` is not two seconds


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
    lobby: bool = False
    start: str | None = None
    rounds: int | None = None


def require_public(request: Request) -> int:
    """The server, if a party may be played here."""
    if request.caller.guild is None:
        raise Refused(_("A party needs a server that has added the bot. Here you can play alone, with /play."))
    request.require_play_channel()
    if request.is_barred:
        raise Refused(_(BARRED))
    if request.settings.public_cards is PublicCards.NEVER:
        raise Refused(_("This server keeps games private, and a party’s card is public. Use /play, or ask an admin."))
    return request.caller.guild


async def start_party(request: Request, options: PartyOptions) -> Screen:
    guild, caller = require_public(request), request.caller
    lobby = options.lobby or options.start is not None or options.rounds not in (None, 1)
    mode = Mode(options.mode or (Mode.RACE if lobby else Mode.ANYONE))
    seconds, game = _seconds(mode, options), request.catalog.find(options.game, options.variant)
    if mode is Mode.RACE and not game.about.races:
        raise Refused(_("This game does not say who did best, so it cannot be raced. Choose anyone, turns or vote."))
    if lobby and mode is not Mode.RACE:
        raise Refused(_("Only a race has a lobby, a start and rounds. Leave those out, or choose mode:race."))
    if options.rounds is not None and not 1 <= options.rounds <= MAX_ROUNDS:
        raise Refused(_("A race has 1 to {most} rounds. Choose a number between those.", most=MAX_ROUNDS))
    wait = (
        _seconds_until(request, options.start) if options.start else seconds if mode is Mode.RACE and not lobby else 0
    )
    party = Party(
        id=0,
        guild_id=guild,
        channel_id=caller.channel,
        mode=mode,
        seconds=seconds,
        player_id=caller.id,
        deadline=voting.deadline_after(request.services, wait) if wait else None,
        waiting_since=0,
        played_at=0,
        lobby=int(lobby),
        started=int(not lobby),
        rounds=options.rounds or 1,
    )
    return await open_party(request, game, options.map, party)


async def open_party(
    request: Request,
    game: AnyGame,
    map_name: str | None,
    party: Party,
    members: Sequence[Member] = (),
    follows: Party | None = None,
) -> Screen:
    """On a new deal. `party` has its rules. With no `members`, the caller is its first."""
    caller, guild = request.caller, party.guild_id
    as_member = request.as_plain_member()
    where = await find_map(as_member, map_name or await default_map(as_member, game))
    turn = await new_session(request, game, where, Setup(secret_dice()), name="", player_id=None)
    save = replace(turn.session.save, party_id=turn.session.save.id)
    fresh = {
        "revision": 0,
        "ended": 0,
        "actor_id": None,
        "deed": "",
        "language": request.shared_language.code,
    }
    party = replace(party, id=save.id, waiting_since=request.now, played_at=request.now, **fresh)
    carried = tuple(replace(member, party_id=party.id) for member in members)
    with using(request.shared_language):
        session = await load_session(request.services, save)
    state = PartyState(party, carried, session, tuple(filter(None, [turn.change.turn])))
    if not carried:
        state = state.with_member(replace(state.newcomer(caller), presence=Presence.IN))
    if not state.racing:
        turn = turn.with_writes(*recording.enrolment(caller, game, save, is_party=True))
    async with request.db.transaction() as tx:
        await tx.lock(guild)
        _require_capacity(*await parties.count_active(tx, guild, caller.id, request.now))
        if follows and not await parties.revise(
            tx, replace(follows, next_id=party.id, revision=follows.revision + 1), follows.revision
        ):
            raise Conflict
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


def _seconds_until(request: Request, typed: str) -> int:
    """A time of day in the server's zone, or a wait: in minutes, unless it says seconds or hours."""
    text, zone = folded(typed), request.services.zone_called(request.zone_name)
    if wait := re.fullmatch(_WAIT, text):
        if 0 < (seconds := int(wait[1]) * {"s": 1, "m": 60, "h": 3600}[wait[2] or "m"]) <= MAX_WAIT:
            return seconds
    elif clock := re.fullmatch(r"([01]?\d|2[0-3])[:.]([0-5]\d)", text):
        return next_occurrence(time(int(clock[1]), int(clock[2])), zone, request.now) - request.now
    advice = N_("Give the start as a time, such as 20:30 in {zone} time, or as a wait of up to a day, such as 10m.")
    raise Refused(_(advice, zone=zone))


def _require_capacity(in_server: int, of_starter: int) -> None:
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
