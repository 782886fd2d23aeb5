"""How one request uses one game: what its card looks like, who may do what, and how a turn is committed."""

from collections.abc import Awaitable, Callable, Sequence

from msgspec.structs import replace

from bot.engine import Action, Aside, Refused, Row, Sight, _, isolated
from bot.host import card
from bot.host.request import Request
from bot.host.screen import Delivery, Screen, Ticket
from bot.host.session import GameSession, load_session
from bot.host.turn import PendingTurn, play_turn
from bot.storage.tables import players
from bot.storage.tables.changes import Change
from bot.storage.tables.guilds import PublicCards
from bot.storage.tables.saves import DamagedSave, Save, Status

RECALLED_TURNS = 3

Tool = Callable[["Controller", str], Awaitable[Screen]]  # it plays no turn, so it works from a card of any age
ControllerFactory = Callable[[Request, GameSession], "Controller | None"]


class Controller:
    """For one player's own game. A feature subclasses it for the games that it runs differently."""

    takes_chains = True  # several commands in one line

    def __init__(self, request: Request, session: GameSession) -> None:
        self.request, self.session = request, session
        self.was_stopped = False  # by an aside that ends a chain

    async def handle(self, action: Action, ticket: Ticket | None, tool: Tool | None) -> Screen:
        """Answer an action. `tool` is what the table of tools has for it, if anything."""
        request, session = self.request, self.session
        try:
            if tool:
                if session.playing and request.context.current_save != session.save.id:
                    async with request.db.transaction() as tx:  # or a hint's command would go to another game
                        await players.set_current_save(tx, request.caller.id, session.save.id)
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

    def card(self, happened: Sequence[str] = (), *, page: int = 1, rows: tuple[Row, ...] = ()) -> Screen:
        if self.request.caller.scrolls and self.session.game.about.literal:
            page = card.UNPAGED
        screen, more = card.scene_screen(self.session, happened, page, rows)
        tools = card.tool_rows(self.session, more)
        return replace(screen, rows=(*screen.rows, *tools), footer=self.footer(), public=self.is_public())

    def footer(self) -> str:
        save = self.session.save
        parts = self.session.name, self.heading(), _("turn {turn}", turn=save.turn), _("unranked") if save.aided else ""
        return " · ".join(filter(None, parts))

    def heading(self) -> str:
        return " · ".join(filter(None, (_(self.session.game.about.title), isolated(self.session.save.map_name))))

    def is_public(self) -> bool:
        """A card is for the player alone, unless they or their server chose otherwise."""
        policy, asked_in = self.request.settings.public_cards, self.session.save.public_in
        wanted = policy is PublicCards.DEFAULT if asked_in is None else asked_in == self.request.caller.channel != 0
        return wanted and policy is not PublicCards.NEVER

    def sight(self) -> Sight:
        return Sight.COACHED if self.session.playing and self.session.save.hinted_turn is not None else Sight.KNOWN

    def command_text(self, action: Action) -> str:
        """What the player would type to take this action."""
        return f"/{action}" if action.verb in self.session.game.about.slash_verbs else f"/do {action}"

    async def before_aid(self, verb: str, words: str) -> Screen | None:
        """Called before a `hint` or a `cheat`. It may raise `Refused`, or return a question to ask first."""
        return None

    async def look(self, notice: str = "") -> Screen:
        return replace(self.card(await self.session.recent(self.request.db)), notice=notice)

    async def resume(self, **columns: object) -> Screen:
        """Make this the game that commands go to, and recall its last few turns."""
        status = Status.PLAYING if self.session.save.status is Status.QUIT else self.session.save.status
        self.session = self.session.revised(status=status, played_at=self.request.now, **columns)
        recalled = 1 if self.session.game.about.literal else RECALLED_TURNS  # it has the answer only to its last line
        screen = self.card(await self.session.recent(self.request.db, recalled))
        await self.request.commit(Change(self.session.save, makes_current=True))
        return replace(screen, notice=_("Welcome back. Here is where you were.")) if self.session.playing else screen

    async def commit(self, turn: PendingTurn) -> Screen:
        """The card is made first, so that a turn which cannot be shown is not played either."""
        self.session, change = turn.session, turn.change
        screen = self.card(turn.happened)
        if self.request.context.current_save != change.save.id:
            change = replace(change, makes_current=True)
        await self.request.commit(change)
        return screen

    async def share_screen(self) -> Screen:
        """What the channel sees when an ended game is shared."""
        session = self.session
        return Screen(
            title=_("{name} played {game}", name=self.request.caller.name, game=_(session.game.about.title)),
            fields=(card.result_field(session), *session.game.stats(session.content, session.state)),
            footer=self.footer(),
            tone=card.ending_tone(session),
            delivery=Delivery.PUBLIC,
        )


async def open_controller(request: Request, save: Save) -> Controller:
    session = await load_session(request.services, save)
    claimed = (factory(request, session) for factory in request.services.controllers)
    return next(filter(None, claimed), None) or Controller(request, session)


def _require_showable(session: GameSession) -> None:
    """A state can be well formed and still name a room that its world lacks."""
    try:
        session.game.scene(session.content, session.state, session.name)
    except (LookupError, ValueError) as error:
        raise DamagedSave(session.save.id) from error
