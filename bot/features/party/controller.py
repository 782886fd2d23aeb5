"""What a press on one of a party's cards does. Tools answer in private, and keep a race's deal secret."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from bot.engine import Action, Aside, Refused, Row, Sight, _
from bot.features.party import card_parts as parts
from bot.features.party import cards, membership, race, voting
from bot.features.party.options import options_panel
from bot.features.party.start import require_public
from bot.features.party.state import PartyState
from bot.features.party.updates import Parties
from bot.host import errors
from bot.host.card import badge_fields
from bot.host.controller import Controller, Tool
from bot.host.maps import MapChoice
from bot.host.paging import number_in
from bot.host.request import Request
from bot.host.screen import CONFIRMED, Delivery, Screen, Ticket, question
from bot.host.session import UNDO, GameSession, undo_count
from bot.host.spoilers import require_not_racing
from bot.host.turn import play_turn, turn_to_undo
from bot.storage.database import write
from bot.storage.tables import players

_SOLO_TOOLS = ("look", "rename", "resume", "again", "share")
_MEMBERSHIP = (parts.JOIN.action.verb, parts.LEAVE.action.verb, parts.SKIP.action.verb, parts.START.action.verb)


class PartyController(Controller):
    """Its session is the party's own save, or a racer's."""

    state: PartyState
    takes_chains = False

    def __init__(self, parties: Parties, request: Request, session: GameSession) -> None:
        super().__init__(request, session)
        self.parties, self.party_id = parties, session.save.party_id or 0

    async def handle(self, action: Action, ticket: Ticket | None, tool: Tool | None) -> Screen:
        """A command has no ticket. Its answer is for the caller alone, and the party's own card follows by itself."""
        require_public(self.request)
        if action != parts.LEAVE.action:
            await require_not_racing(self.request, self.session.content, MapChoice.of(self.session.save), self.party_id)
        if ticket:
            return await self._handle(action, ticket, tool)
        await self.open_own_game()
        if self.state.racing and self.session.save.id == self.party_id:
            self._require_started()
            self.state.require_member(self.request.caller)
            self.state, self.session = await race.enter(self.request, self.parties, self.state)
        screen = await self._handle(action, self.session.ticket, tool)
        return replace(screen, public=False, shared=None) if screen.delivery is Delivery.REPLACE else screen

    async def _handle(self, action: Action, ticket: Ticket, tool: Tool | None) -> Screen:
        if action.verb == "quit":
            raise Refused(
                _("To go, press Leave on the party’s card. Its starter can end it for everyone with /party end.")
            )
        if action.verb in ("stats", parts.OPTIONS.action.verb, parts.COMMANDS.verb):
            await self.open_own_game()
            is_chosen = self.request.player.party_id == self.party_id
            if action.verb == parts.COMMANDS.verb:
                is_chosen = action.words == "on"
                await write(
                    self.request.db,
                    players.put(self.request.caller.id, "party_id", self.party_id if is_chosen else None),
                )
            return _private(options_panel(self.request, self.state, self.session, is_chosen=is_chosen))
        if action == parts.REPOST.action:
            self.state = await self.parties.current(self.party_id)
            return self._repost()
        if tool and action.verb not in _SOLO_TOOLS:
            return await self._use_tool(tool, action)
        if self.session.save.id != self.party_id:
            return await self._race_turn(action, ticket)
        try:
            return await self._shared_turn(action, ticket)
        except voting.NoTurn as answer:
            self.state = await self.parties.current(self.party_id)
            return _private(self.card(answer.aside.lines, rows=answer.aside.rows))

    def card(self, happened: Sequence[str] = (), *, page: int = 1, rows: tuple[Row, ...] = ()) -> Screen:
        screen = cards.game_card(
            self.state, self.session, happened, page, rows, map_open=self.keeps_map and self.map_open
        )
        fields = (*screen.fields, *badge_fields(self.badges))
        return replace(screen, fields=fields, add_extras=self.add_extras if self.keeps_map else None)

    @property
    def keeps_map(self) -> bool:
        """Only a racer's own card. A shared one follows no one member's choice."""
        return self.session.save.id != self.party_id

    async def add_to_ending(self, screen: Screen) -> Screen:
        return screen  # a racer's place is on the race's card

    def footer(self) -> str:
        return parts.footer(self.state, self.session)

    def sight(self) -> Sight:
        return Sight.KNOWN

    def command_text(self, action: Action) -> str:
        return f"/party do {action}"

    async def before_aid(self, verb: str, words: str) -> Screen | None:
        state, caller = self.state, self.request.caller
        if verb == "hint":
            if state.racing:
                raise Refused(_("There are no hints in a race."))
            state.require_open()
            state.require_member(caller)
        elif not state.led_by(caller):
            raise Refused(_("Only the party’s starter, or someone with Manage Server, can cheat in it."))
        elif state.racing and not state.party.ended:
            if words != CONFIRMED:
                text = _("Cheating takes you out of the ranking, and the race’s card will say that you looked.")
                confirm, cancel = Action("cheat", CONFIRMED), parts.OPTIONS.action
                return question(_("Give up your rank?"), text, confirm, cancel, self.session.ticket)
            await self.parties.apply_if_open(self.party_id, partial(race.give_up_rank, self.request))
        return None

    async def open_own_game(self) -> None:
        """In a race a tool works on the caller's own game, whichever card it was pressed on."""
        self.state = await self.parties.current(self.party_id)
        self.session = await race.own_game(self.request, self.state) or self.state.session

    async def join_other(self, party_id: int) -> Screen:
        """The party that follows this one, as a private copy of its card."""
        state = await self.parties.current(party_id)
        if not state.party.ended:
            state = await self.parties.apply_if_open(party_id, partial(membership.join, self.request))
        notice = "" if state.party.ended else _("It was already open, and you are in it.")
        return replace(cards.public_card(state), notice=notice, delivery=Delivery.PRIVATE)

    def _repost(self) -> Screen:
        caller, screen = self.request.caller, cards.public_card(self.state)
        if self.state.led_by(caller) or self.state.has_member(caller):
            if not self.parties.reposts.allows(self.party_id):
                raise Refused(_("The card has just been reposted several times. Try again in ten seconds."))
            return replace(screen, delivery=Delivery.PUBLIC)
        # Its card may have been deleted, and with it the only Join button.
        return replace(screen, notice=_("Only members can repost the card."), delivery=Delivery.PRIVATE)

    async def _use_tool(self, tool: Tool, action: Action) -> Screen:
        await self.open_own_game()
        if action.verb not in ("cheat", "rules"):
            self._require_started()
        if action.verb == "review" and not self.state.party.ended:
            raise Refused(_("A review shows where everything is, so it comes when the party is over."))
        screen = await tool(self, action.words)
        if screen.prompt:  # checked now, so that nobody types in vain
            self.state.require_open()
            self.state.require_member(self.request.caller)
        return _private(replace(screen, rows=()) if screen.poster else screen)  # a cheat's card has no controls

    async def _shared_turn(self, action: Action, ticket: Ticket | None) -> Screen:
        if action == Action("look"):
            return cards.public_card(await self.parties.current(self.party_id))
        self.state = await self.parties.apply(self.party_id, partial(self._update, action, ticket))
        if self.state.racing and self.state.party.started and action == parts.JOIN.action:
            self.state, self.session = await race.enter(self.request, self.parties, self.state)
            return _private(await self.look())
        return cards.public_card(self.state)

    async def _interpret(self, session: GameSession, action: Action) -> Action:
        """Refuse what cannot be done before it becomes a ballot, and answer what costs no turn."""
        if action.verb == UNDO.verb:
            if undo_count(action) > 1:
                raise Refused(
                    _("A party takes back one turn at a time. Its starter can go further with /party rewind.")
                )
            await turn_to_undo(self.request, session)
            return UNDO
        meant = session.game.interpret(session.content, session.state, action) if session.playing else action
        if isinstance(meant, Aside):
            raise voting.NoTurn(meant)
        return meant

    async def _update(self, action: Action, ticket: Ticket | None, state: PartyState) -> PartyState:
        """A press that comes too late changes nothing, and its answer brings the card up to date."""
        request = self.request
        is_typed = request.caller.from_modal or not self.by_button
        if is_typed:
            state.require_open()
        if state.party.ended:
            return state
        if action == parts.JOIN.action:
            return await membership.join(request, state)
        if action == parts.LEAVE.action:
            return await membership.leave(request, state)
        if action == parts.START.action:
            return await race.start(request, state)
        late = state.racing or ticket != state.session.ticket
        if action.verb == parts.SKIP.action.verb:
            return state if late else voting.skip(request, state, number_in(action.words, -1))
        # What someone took the trouble to type is played however many turns have passed meanwhile.
        if state.racing or (late and not is_typed) or state.has_handled(request.caller):
            state.require_member(request.caller)
            return state
        action = await self._interpret(state.session, action)
        state = state.with_request(request.caller)
        return await voting.choose(request, state, state.require_member(request.caller), action)

    async def _race_turn(self, action: Action, ticket: Ticket | None) -> Screen:
        """The turn is worked out before it joins the party's batch, so that no racer waits for another's rules."""
        self.state = await self.parties.current(self.party_id)
        member = self.state.member(self.request.caller.id)
        if member is None or member.save_id != self.session.save.id:
            return errors.not_yours()
        if action == Action("look") or self.state.has_handled(self.request.caller):
            return _private(await self.look())
        if self.state.party.ended:
            return _private(await self.look(_("The race is over, so no turn was played.")))
        self.state.require_member(self.request.caller)
        if ticket != self.session.ticket or not self.session.playing:
            return _private(await self.look(_("That card was out of date, so no turn was played.")))
        turn = await play_turn(self.request, self.session, action)
        if isinstance(turn, Aside):
            return _private(self.card(turn.lines, rows=turn.rows))
        self.state = await self.parties.apply_if_open(self.party_id, partial(race.record, self.request, turn))
        self.session, self.badges = turn.session, list(turn.badges)
        return _private(self.card(turn.happened))

    def _require_started(self) -> None:
        if not self.state.party.started:
            raise Refused(_("The race has not started yet. Its card will say when it has."))


def _private(screen: Screen) -> Screen:
    """For the caller alone: it may replace a private message, and leaves the public card as it is."""
    return replace(screen, delivery=Delivery.REPLACE_PRIVATE) if screen.delivery is Delivery.REPLACE else screen
