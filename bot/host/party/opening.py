"""`/party start`."""

from msgspec import Struct
from msgspec.structs import replace

from bot.engine.action import Refused
from bot.engine.game import Setup
from bot.engine.screen import Delivery, Screen
from bot.engine.text import counted
from bot.host import catalog
from bot.host.party import cards, choosing
from bot.host.party.gathering import Gathering
from bot.host.sitting import deal, secret_dice
from bot.host.visit import Conflict, Visit, Visitor
from bot.storage.tables import changes, parties
from bot.storage.tables.guilds import PublicCards
from bot.storage.tables.parties import Mode, Party, Presence

MAX_IN_SERVER, MAX_OF_STARTER = 200, 25  # open parties
MODES = tuple(mode.value for mode in Mode)
NAME = "The Party"  # what the game calls them, which is nobody's own name


class Length(Struct, frozen=True):
    """In seconds."""

    of: str
    least: int
    usual: int
    most: int


LENGTHS = {
    Mode.TURNS: Length("The wait for an idle player", 5, 60, 24 * 3600),
    Mode.VOTE: Length("A vote", 2, 60, 14 * 60),
    Mode.RACE: Length("A race", 5, 15 * 60, 24 * 3600),
}


class Plan(Struct, frozen=True, kw_only=True):
    """The options of `/party start`."""

    game: str
    map: str | None = None
    mode: str | None = None
    variant: str | None = None  # the game's own mode
    seconds: int | None = None
    minutes: int | None = None


def require_public(visit: Visit) -> int:
    """The server, if a party may be played here."""
    if visit.visitor.guild is None:
        raise Refused("A party needs a server that has added the bot. Here you can play alone, with /play.")
    visit.require_play_channel()
    if visit.settings.public_cards is PublicCards.NEVER:
        raise Refused("This server keeps games private, and a party’s card is public. Use /play, or ask an admin.")
    return visit.visitor.guild


async def start(visit: Visit, plan: Plan) -> Screen:
    guild, visitor, mode = require_public(visit), visit.visitor, Mode(plan.mode or Mode.ANYONE)
    seconds, game = _seconds(mode, plan), catalog.find_game(plan.game, plan.variant)
    as_member = replace(visit, visitor=Visitor(id=visitor.id, name=visitor.name, guild=guild))  # who sees no draft
    where = await catalog.find_map(as_member, plan.map or await catalog.default_map(as_member, game))
    dealt = await deal(visit, game, where, Setup(secret_dice()), NAME, player_id=None)
    save = replace(dealt.sitting.save, party_id=dealt.sitting.save.id)
    party = Party(
        id=save.id,
        guild_id=guild,
        channel_id=visitor.channel,
        mode=mode,
        seconds=seconds,
        player_id=visitor.id,
        deadline=choosing.deadline_after(visit.services, seconds) if mode is Mode.RACE else None,
        waiting_since=visit.now,
        played_at=visit.now,
    )
    gathering = Gathering(party, (), replace(dealt.sitting, save=save), tuple(dealt.happened))
    gathering = gathering.with_member(replace(gathering.newcomer(visitor), presence=Presence.IN))
    async with visit.db.transaction() as tx:
        await tx.lock(guild)
        _require_room(*await parties.count_open(tx, guild, visitor.id))
        if not all(await changes.apply(tx, [replace(dealt.change, save=save)])):
            raise Conflict
        await parties.create(tx, party)
        await parties.put_members(tx, gathering.members)
    return replace(cards.public_card(gathering), delivery=Delivery.PUBLIC)


def _require_room(in_server: int, of_starter: int) -> None:
    if of_starter >= MAX_OF_STARTER:
        raise Refused(f"You have {MAX_OF_STARTER} parties open here, which is the limit. Use /party end on one first.")
    if in_server >= MAX_IN_SERVER:
        raise Refused(f"This server has {MAX_IN_SERVER} parties open, which is the limit. Join one, or have one ended.")


def _seconds(mode: Mode, plan: Plan) -> int:
    length = LENGTHS.get(mode)
    if plan.seconds is None and plan.minutes is None:
        return length.usual if length else 0
    if length is None:
        raise Refused("When anyone may press, nothing is timed. Leave the length out, or choose another mode.")
    seconds = (plan.seconds or 0) + 60 * (plan.minutes or 0)
    if not length.least <= seconds <= length.most:
        most = counted(length.most // 60, "minute")
        raise Refused(f"{length.of} lasts from {length.least} seconds to {most}. Choose a length between those.")
    return seconds
