"""Opens a party, for `/party start`."""

import asyncio
import re
from collections.abc import Sequence
from datetime import time

from msgspec import Struct
from msgspec.structs import replace

from bot.engine import N_, AnyGame, Refused, Setup, Tone, _, sentences
from bot.engine.languages import using
from bot.engine.typed import folded
from bot.features.party import card_parts, history, shared
from bot.features.party.commands import require_public
from bot.features.party.state import PartyRules, PartyState
from bot.features.party.tables import parties as rows
from bot.features.party.tables import party_cards
from bot.features.party.tables.parties import Member, Mode, Party, Presence
from bot.features.party.updates import Parties
from bot.features.party.voting import deadline_after
from bot.features.report import recording
from bot.features.spoilers.checks import require_fair_play
from bot.host.outbox import Delayed, Undeliverable
from bot.host.request import Caller, Request
from bot.host.screen import Delivery, Screen, invite_links
from bot.host.session import START, encode
from bot.host.turn import secret_dice, start_game
from bot.storage.tables import saves
from bot.storage.tables.turns import TurnRow
from bot.timing.zones import next_occurrence

MAX_IN_SERVER, MAX_OF_STARTER = 200, 25  # open parties that are not idle
MAX_WAIT, THREAD_SECONDS = 30 * 86_400, 10
# A unit is known by more than its first letter, since `1 month` is not a minute, nor `2 Stunden` two seconds.
_WAIT = r"(?:in )?(\d{1,5}) ?(s|se[cgk]\w*|m|min\w*|h|hrs?|hours?|horas?|heures?|d|days?|d[ií]as?)?"
MODES = tuple(mode.value for mode in Mode)


class Duration(Struct, frozen=True):
    """Holds the shortest, the usual and the longest wait of one mode, in seconds."""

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
    thread: bool = False

    @property
    def has_lobby(self) -> bool:
        return self.lobby or self.start is not None or self.rounds not in (None, 1)

    def mode_for(self, game: AnyGame) -> Mode:
        """Return the mode that was named, or else the one that the other options imply."""
        is_race = self.has_lobby and game.about.races and not self.thread
        return Mode(self.mode or (Mode.RACE if is_race or self.rounds not in (None, 1) else Mode.ANYONE))


async def start_shared_game(parties: Parties, request: Request, options: PartyOptions) -> Screen:
    """Open a party that shares one game, and return its card."""
    party = new_party(request, options)
    if options.rounds not in (None, 1):
        raise Refused(_("Only a race has rounds. Leave them out, or choose mode:race."))
    game = request.catalog.find(options.game, options.variant)
    return await open_party(parties, request, game, options, party, shared.RULES)


def new_party(request: Request, options: PartyOptions) -> Party:
    """Return the row of a party that the caller starts in this channel. `open_party` gives it its id and its times."""
    guild = require_public(request)
    game = request.catalog.find(options.game, options.variant)
    request.require_on("parties")
    request.require_on(game.about.name)
    mode = options.mode_for(game)
    return Party(
        id=0,
        guild_id=guild,
        channel_id=request.caller.channel,
        mode=mode,
        seconds=_seconds(mode, options),
        player_id=request.caller.id,
        waiting_since=0,
        played_at=0,
        lobby=int(options.has_lobby),
        started=int(not options.has_lobby),
        deadline=deadline_after(request.services, _seconds_until(request, options.start)) if options.start else None,
    )


async def open_party(
    parties: Parties,
    request: Request,
    game: AnyGame,
    options: PartyOptions,
    party: Party,
    rules: PartyRules,
    members: Sequence[Member] = (),
    follows: Party | None = None,
) -> Screen:
    """Start a party's game with new dice, commit the party, and return its card as a new public message.

    With no `members`, the caller is the first. `follows` is the party whose next round or rematch this is.
    """
    caller, services = request.caller, request.services
    maps = request.as_plain_member().maps
    where = await maps.find(options.map or await maps.default_for(game))
    await require_fair_play(request, game, where)
    await recording.require_party_allowed(request, game, where)
    _require_capacity(*await rows.count_active(request.db, party.guild_id, caller.id, request.now))
    party_id, language = saves.new_id(services.clock()), request.shared_language
    with using(language):
        turn = await start_game(
            request, game, where, Setup(secret_dice()), id=party_id, party_id=party_id, player_id=None, name=""
        )
    party = replace(party, id=party_id, waiting_since=request.now, played_at=request.now, language=language.code)
    state = PartyState(party, tuple(replace(member, party_id=party_id) for member in members), turn.session, rules)
    if not members:
        state = state.with_member(replace(state.newcomer(caller), presence=Presence.IN))
    no_thread = ""
    if options.thread:
        state, no_thread = await _in_a_thread(request, state)
    writes = [*turn.writes, rows.create(state.party), *map(rows.put_member, state.members)]
    if state.in_thread:
        writes.append(party_cards.post_again(party_id))
    if not state.is_race:
        writes += recording.enrolment(caller, game, turn.session.save)
    if follows:
        writes.append(rows.revise(replace(follows, next_id=party_id, revision=follows.revision + 1), follows.revision))
    await services.commit(*writes)
    if state.in_thread:
        parties.on_change()
        return _pointer_to_thread(state)
    opening = TurnRow(party_id, 0, caller.id, caller.request, str(START), encode(turn.events))
    card = rules.public_card(replace(state, last_turn=[opening]))
    return replace(
        card,
        delivery=Delivery.PUBLIC,
        notice=sentences(no_thread, _why_card_may_lag(caller)),
        links=invite_links(caller.invite),
    )


async def _in_a_thread(request: Request, state: PartyState) -> tuple[PartyState, str]:
    """Return the party in a thread: this one, or a new one. If none can be made, return it as it is, and why."""
    caller = request.caller
    thread, parent = caller.channel, caller.parent_channel
    try:
        if caller.invite or caller.open_thread is None:
            raise Undeliverable
        if not parent:
            async with request.slow_work(), asyncio.timeout(THREAD_SECONDS):
                thread, parent = await caller.open_thread(history.title_of(state)), caller.channel
    except (Undeliverable, Delayed, TimeoutError):
        return state, _(
            "I could not make a thread here, so the game is on this card. In a text channel, the permissions Create "
            "Public Threads and Send Messages in Threads would let me."
        )
    # A revision that no message has shown is what makes the first message due.
    return state.with_party(channel_id=thread, parent_id=parent, revision=1), ""


def _pointer_to_thread(state: PartyState) -> Screen:
    with using(state.language):
        return Screen(
            title=history.title_of(state),
            text=_("Come and play in the thread."),
            channels=(state.party.channel_id,),
            fields=tuple(card_parts.clock_fields(state, _("Starts")) if not state.party.started else ()),
            footer=card_parts.footer(state),
            tone=Tone.LEAD,
            delivery=Delivery.PUBLIC,
            language=state.language,
        )


def _why_card_may_lag(caller: Caller) -> str:
    """Return a warning if the bot cannot edit a card in this channel by itself, or else ""."""
    if caller.invite:
        return _("This server has my commands but not me, so this card changes only when someone presses it.")
    if {"view_channel", "embed_links"} & set(caller.bot_lacks(caller.channel)):
        return _("I lack View Channel or Embed Links here, so this card changes only when someone presses it.")
    return ""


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


def _seconds_until(request: Request, typed: str) -> int:
    """Return the wait until a time of day in the server's zone, or a wait that was typed, by default in minutes."""
    text, zone = folded(typed), request.services.zone_called(request.zone_name)
    if wait := re.fullmatch(_WAIT, text):
        seconds = int(wait[1]) * {"s": 1, "m": 60, "h": 3600, "d": 86_400}[(wait[2] or "m")[0]]
        if 0 < seconds <= MAX_WAIT:
            return seconds
    elif clock := re.fullmatch(r"([01]?\d|2[0-3])[:.]([0-5]\d)", text):
        return next_occurrence(time(int(clock[1]), int(clock[2])), zone, request.now) - request.now
    advice = N_("Give the start as a time, such as 20:30 in {zone} time, or as a wait of up to 30 days, such as 3d.")
    raise Refused(_(advice, zone=zone))
