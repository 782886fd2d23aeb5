"""How one request uses one game: what its card looks like, who may do what, and how a turn is committed."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from msgspec.structs import replace

from bot.engine import Action, Aside, Badge, Button, Chart, Field, Refused, Row, Sight, Tone, _, isolated
from bot.host import card, versions
from bot.host.maps import MapChoice
from bot.host.request import Request
from bot.host.screen import CONFIRMED, Delivery, Screen, Ticket, question
from bot.host.session import GameSession, is_public, load_session, with_allowed_name
from bot.host.spoilers import require_fair_play
from bot.host.turn import PendingTurn, play_turn
from bot.storage.database import write
from bot.storage.tables import players, results
from bot.storage.tables.changes import Change
from bot.storage.tables.saves import DamagedSave, Save, Status
from bot.workers.jobs import PICTURE_LIMITS, Busy, JobFailed

RECALLED_TURNS = 3

Tool = Callable[["Controller", str], Awaitable[Screen]]  # it plays no turn, so it works from a card of any age
ControllerFactory = Callable[[Request, GameSession], "Controller | None"]
EndingHook = Callable[[Request, GameSession], Awaitable[Sequence[Field]]]  # more fields for a solo game's last card


class Controller:
    """For one player's own game. A feature subclasses it for the games that it runs differently."""

    takes_chains = True  # several commands in one line

    def __init__(self, request: Request, session: GameSession) -> None:
        self.request, self.session = request, with_allowed_name(request, session)
        self.by_button = False
        self.was_stopped = False  # by an aside that ends a chain
        self.map_open = bool(request.player.map_open)
        self.badges: list[Badge] = []  # earned in this request

    async def handle(self, action: Action, ticket: Ticket | None, tool: Tool | None) -> Screen:
        """Answer an action. `tool` is what the table of tools has for it, if anything."""
        request, session = self.request, self.session
        try:
            if tool:
                await self._make_current()
                return await tool(self, action.words)
            if request.context.repeated:
                return await self.look()
            if ticket and ticket != session.ticket:
                return await self.look(_("That button was out of date: its turn had already been played."))
            turn = await play_turn(request, session, action)
            if isinstance(turn, Aside):
                self.was_stopped = turn.stops
                return self.card(turn.lines, rows=turn.rows)
            return await self.commit(turn)
        except Refused as refusal:
            self.session = session
            return replace(self.card(), notice=str(refusal), public=False)
        except (LookupError, ValueError):
            _require_showable(session)
            raise

    async def _make_current(self) -> None:
        """Or a hint's command would go to another game, or to a party."""
        player, caller, save = self.request.player, self.request.caller, self.session.save
        if self.session.playing and (player.current_save != save.id or player.party_id):
            chosen = players.put(caller.id, "current_save", save.id), players.put(caller.id, "party_id", None)
            await write(self.request.db, *chosen)

    def card(self, happened: Sequence[str] = (), *, page: int = 1, rows: tuple[Row, ...] = ()) -> Screen:
        if self.request.caller.scrolls and self.session.game.about.literal:
            page = card.UNPAGED
        screen, more = card.scene_screen(self.session, happened, page, rows)
        in_mid_game = self.session.playing and self.session.save.turn
        has_extras = self.map_open or not in_mid_game or versions.can_move(self.session)
        return replace(
            screen,
            fields=(*screen.fields, *card.badge_fields(self.badges)),
            rows=(*screen.rows, *card.tool_rows(self.session, more, self.map_open)),
            footer=self.footer(),
            public=self.is_public(),
            add_extras=self.add_extras if has_extras else None,
        )

    async def add_extras(self, screen: Screen) -> Screen:
        """What a card needs a query for: an open map, a newer version, a newcomer's rules, and an ending's figures."""
        session = self.session
        if self.map_open and screen.chart is None and session.game.has_map(session.content):
            with suppress(Refused):  # a game too old to have its history
                screen = replace(screen, make_chart=await session.chart_maker(self.request.db, self.sight()))
        if not session.playing:
            return await self.add_to_ending(screen)
        if versions.can_move(session):
            screen = await versions.with_offer(self.request, session, screen)
        if session.save.turn or await self._has_finished_one():
            return screen
        return replace(screen, fields=(*screen.fields, card.rules_field(session)))

    async def add_to_ending(self, screen: Screen) -> Screen:
        added = [
            field for hook in self.request.services.ending_hooks for field in await hook(self.request, self.session)
        ]
        return replace(screen, fields=(screen.fields[0], *added, *screen.fields[1:]))

    async def chart(self, sight: Sight) -> Chart | None:
        """Return the game's map, or None if no worker made it in time, which must not fail the command."""
        try:
            return await self.request.run(await self.session.chart_maker(self.request.db, sight), limits=PICTURE_LIMITS)
        except (Busy, JobFailed):
            return None

    async def _has_finished_one(self) -> bool:
        request, game = self.request, self.session.game
        kind = game.about.name, game.about.mode
        return await results.has_any(request.db, request.caller.id, *kind, finished=game.implements("ending"))

    @property
    def keeps_map(self) -> bool:
        """Whether an opened map stays on the card. In a terminal the last one is still in sight."""
        return not self.request.caller.scrolls

    def footer(self) -> str:
        save = self.session.save
        parts = self.session.name, self.heading(), _("turn {turn}", turn=save.turn), _("unranked") if save.aided else ""
        return " · ".join(filter(None, parts))

    def heading(self) -> str:
        return " · ".join(filter(None, (_(self.session.game.about.title), isolated(self.session.save.map_name))))

    def is_public(self) -> bool:
        return is_public(self.request, self.session.save)

    def sight(self) -> Sight:
        return Sight.COACHED if self.session.playing and self.session.save.hinted_turn is not None else Sight.KNOWN

    def command_text(self, action: Action) -> str:
        """What the player would type to take this action."""
        return f"/{action}" if action.verb in self.session.game.about.slash_verbs else f"/do {action}"

    async def before_aid(self, verb: str, words: str) -> Screen | None:
        """Called before a `hint` or a `cheat`. It may raise `Refused`, or return a question to ask first."""
        save, featured = self.session.save, self.request.settings.featured
        could_rank = save.map_guild_id is None or (featured and featured.map_name == save.map_name)
        if not (verb == "hint" and self.by_button and words != CONFIRMED and self.session.playing):
            return None
        if save.aided or not could_rank:
            return None
        text = _("With a hint, this game is not ranked and earns no badges. Later hints in it will not ask.")
        return self.ask_before_aid(verb, text)

    def ask_before_aid(self, verb: str, text: str) -> Screen:
        return question(_("Give up your rank?"), text, Action(verb, CONFIRMED), Action("look"), self.session.ticket)

    async def look(self, notice: str = "") -> Screen:
        return replace(self.card(await self.session.recent(self.request.db)), notice=notice)

    async def resume(self, **columns: object) -> Screen:
        """Make this the game that commands go to, and recall its last few turns."""
        status = Status.PLAYING if self.session.save.status is Status.QUIT else self.session.save.status
        self.session = self.session.revised(status=status, played_at=self.request.now, **columns)
        self.session = with_allowed_name(self.request, self.session)
        recalled = 1 if self.session.game.about.literal else RECALLED_TURNS  # it has the answer only to its last line
        screen = self.card(await self.session.recent(self.request.db, recalled))
        await self.request.commit(Change(self.session.save, makes_current=True))
        return replace(screen, notice=_("Welcome back. Here is where you were.")) if self.session.playing else screen

    async def commit(self, turn: PendingTurn) -> Screen:
        """The card is made first, so that a turn which cannot be shown is not played either."""
        self.session, change = turn.session, turn.change
        self.badges += turn.badges
        screen = self.card(turn.happened)
        if self.request.player.current_save != change.save.id:
            change = replace(change, makes_current=True)
        await self.request.commit(change)
        return screen

    async def share_screen(self) -> Screen:
        """What the channel sees when an ended game is shared."""
        session = self.session = with_allowed_name(self.request, self.session, public=True)
        return Screen(
            title=_("{name} played {game}", name=self.request.caller.name, game=_(session.game.about.title)),
            fields=(card.result_field(session), *session.game.stats(session.content, session.state)),
            footer=self.footer(),
            tone=card.ending_tone(session),
            rows=((Button(_("Play"), card.start_action(session.game.about, session.save.map_name), tone=Tone.GOOD),),),
            delivery=Delivery.PUBLIC,
        )


async def open_controller(request: Request, save: Save) -> Controller:
    session = await load_session(request.services, save)
    if not save.party_id:
        await require_fair_play(request, session.game, session.content, MapChoice.of(save))
    claimed = (factory(request, session) for factory in request.services.controllers)
    return next(filter(None, claimed), None) or Controller(request, session)


def _require_showable(session: GameSession) -> None:
    """A state can be well formed and still name a room that its world lacks."""
    try:
        session.game.scene(session.content, session.state, session.name)
    except (LookupError, ValueError) as error:
        raise DamagedSave(session.save.id) from error
