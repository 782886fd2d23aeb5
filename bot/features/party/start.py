"""Opens a party, for `/party start`."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from bot.engine import N_, AnyGame, Refused, Setup, _, sentences
from bot.engine.languages import using
from bot.features.party import shared
from bot.features.party.commands import require_public
from bot.features.party.state import PartyRules, PartyState
from bot.features.party.tables import parties
from bot.features.party.tables.parties import Member, Mode, Party, Presence
from bot.features.report import recording
from bot.features.spoilers.checks import require_fair_play
from bot.host.request import Caller, Request
from bot.host.screen import Delivery, Screen, invite_links
from bot.host.session import START, encode
from bot.host.turn import secret_dice, start_game
from bot.storage.tables import saves
from bot.storage.tables.turns import TurnRow

MAX_IN_SERVER, MAX_OF_STARTER = 200, 25  # open parties that are not idle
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

    @property
    def has_lobby(self) -> bool:
        return self.lobby or self.start is not None or self.rounds not in (None, 1)

    @property
    def chosen_mode(self) -> Mode:
        """Return the mode that was named, or else the one that the other options imply."""
        return Mode(self.mode or (Mode.RACE if self.has_lobby else Mode.ANYONE))


async def start_shared_game(request: Request, options: PartyOptions) -> Screen:
    """Open a party that shares one game, and return its card."""
    party = new_party(request, options)
    game = request.catalog.find(options.game, options.variant)
    if options.has_lobby:
        raise Refused(_("Only a race has a lobby, a start and rounds. Leave those out, or choose mode:race."))
    return await open_party(request, game, options.map, party, shared.RULES)


def new_party(request: Request, options: PartyOptions) -> Party:
    """Return the row of a party that the caller starts in this channel. `open_party` gives it its id and its times."""
    return Party(
        id=0,
        guild_id=require_public(request),
        channel_id=request.caller.channel,
        mode=options.chosen_mode,
        seconds=_seconds(options.chosen_mode, options),
        player_id=request.caller.id,
        waiting_since=0,
        played_at=0,
    )


async def open_party(
    request: Request,
    game: AnyGame,
    map_name: str | None,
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
    where = await maps.find(map_name or await maps.default_for(game))
    await require_fair_play(request, game, where)
    _require_capacity(*await parties.count_active(request.db, party.guild_id, caller.id, request.now))
    party_id, language = saves.new_id(services.clock()), request.shared_language
    with using(language):
        turn = await start_game(
            request, game, where, Setup(secret_dice()), id=party_id, party_id=party_id, player_id=None, name=""
        )
    party = replace(party, id=party_id, waiting_since=request.now, played_at=request.now, language=language.code)
    state = PartyState(party, tuple(replace(member, party_id=party_id) for member in members), turn.session, rules)
    if not members:
        state = state.with_member(replace(state.newcomer(caller), presence=Presence.IN))
    writes = [*turn.writes, parties.create(party), *map(parties.put_member, state.members)]
    if not state.is_race:
        writes += recording.enrolment(caller, game, turn.session.save)
    if follows:
        writes.append(
            parties.revise(replace(follows, next_id=party_id, revision=follows.revision + 1), follows.revision)
        )
    await services.commit(*writes)
    opening = TurnRow(party_id, 0, caller.id, caller.request, str(START), encode(turn.events))
    card = rules.public_card(replace(state, last_turn=[opening]))
    return replace(card, delivery=Delivery.PUBLIC, notice=_why_card_may_lag(caller), links=invite_links(caller.invite))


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
