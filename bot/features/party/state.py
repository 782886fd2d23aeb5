"""Describes a party as it stands: its members, its game, and what follows from them. Nothing here waits or writes."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from bot.engine import Action, Refused, _
from bot.engine.languages import Language, find_language
from bot.features.party.tables.parties import Member, Mode, Party, Presence
from bot.host.request import Caller, Services
from bot.host.screen import Screen, SharedCard
from bot.host.session import GameSession, encode
from bot.storage.database import Write
from bot.storage.tables.turns import TurnRow

IDLE_AFTER = 2  # missed turns. One vote that runs out counts as that many
REMEMBERED_REQUESTS = 10  # of each member


class Choice(Struct, frozen=True):
    """Holds an action and the members who have voted for it."""

    action: Action
    voters: tuple[Member, ...]  # the earliest first


class LastEvent(Struct, frozen=True, omit_defaults=True):
    """Records what a member last did. It is stored in `Party.deed`."""

    kind: Literal[
        "chose",
        "failed",
        "passed",
        "skipped",
        "absent",
        "ended",
        "rewound",
        "cheated",
        "scouted",
        "won",
        "mode",
        "drives",
    ]
    action: str = ""
    votes: int = 0
    badges: tuple[str, ...] = ()  # the keys of those that it earned


class Typing(Struct, frozen=True):
    """Says how members can type their moves to this bot."""

    bot_name: str = "Lamplighter"
    reads_all: bool = False  # it gets the text of every message, so a move may start with `>`


class PartyRules(Struct, frozen=True, kw_only=True):
    """Holds what differs between a shared game and a race, for the code that stores parties and edits their cards."""

    public_card: Callable[["PartyState"], Screen]
    member_lines: Callable[["PartyState"], list[tuple[Member, str]]]  # for the list of members
    expire: Callable[[Services, "PartyState"], Awaitable["PartyState"]]  # called once its deadline has passed
    after_join_or_leave: Callable[[Services, "PartyState"], Awaitable["PartyState"]]
    after_ending: Callable[[Services, "PartyState"], Awaitable["PartyState"]]  # adds the members' records to the commit
    announcement: Callable[[Services, "PartyState"], Awaitable[Screen | None]]  # a new message for its end


class PartyState(Struct, frozen=True):
    """Holds a party's rows and its game. Its `with_` methods return a changed copy."""

    party: Party
    members: tuple[Member, ...]  # by place, and with those who have left
    session: GameSession  # in a race, the opening that each racer's game is a copy of
    rules: PartyRules
    last_turn: Sequence[TurnRow] = ()  # of the shared game
    unsaved: tuple[Write, ...] = ()  # to commit with the party's own rows
    typing: Typing = Typing()

    @property
    def language(self) -> Language:
        return find_language(self.party.language)

    @property
    def shared_card(self) -> SharedCard:
        return SharedCard(self.party.id, self.party.revision)

    @property
    def is_race(self) -> bool:
        return self.party.mode is Mode.RACE

    @property
    def in_thread(self) -> bool:
        """Return whether each turn is a new message in a thread."""
        return bool(self.party.parent_id)

    @property
    def present(self) -> list[Member]:
        return [member for member in self.members if member.presence is Presence.IN]

    @property
    def active(self) -> list[Member]:
        """Return the members whom the party waits for. An idle member is active again with their next press."""
        present = self.present
        return [member for member in present if member.missed < IDLE_AFTER] or present

    @property
    def next_to_play(self) -> Member | None:
        active = self.active
        return next((each for each in active if each.place >= self.party.next_place), active[0] if active else None)

    @property
    def tally(self) -> list[Choice]:
        """Return the choices that have ballots, the leading one first. The earliest ballot breaks a tie."""
        voters: dict[str, list[Member]] = {}
        for member in sorted(self.present, key=lambda each: each.acted):
            if member.ballot:
                voters.setdefault(member.ballot, []).append(member)
        choices = [Choice(Action.parse(text), tuple(who)) for text, who in voters.items()]
        return sorted(choices, key=lambda choice: -len(choice.voters))

    @property
    def majority(self) -> int:
        """Return how many ballots act at once. One is never enough while the party has another member."""
        return max(len(self.active) // 2 + 1, min(len(self.present), 2))

    @property
    def last_event(self) -> LastEvent | None:
        return msgspec.json.decode(self.party.deed, type=LastEvent) if self.party.deed else None

    def overdue(self, now: float) -> bool:
        return self.party.deadline is not None and self.party.deadline <= now

    def member(self, player_id: int | None) -> Member | None:
        return next((member for member in self.members if member.player_id == player_id), None)

    def has_member(self, caller: Caller) -> bool:
        return any(member.player_id == caller.id for member in self.present)

    def led_by(self, caller: Caller) -> bool:
        return caller.id == self.party.player_id or caller.is_admin

    def require_open(self) -> None:
        if self.party.ended:
            raise Refused(_("This party is over. Start another with /party start."))

    def require_started(self) -> None:
        if not self.party.started:
            raise Refused(_("It has not started yet. Its card will say when it has."))

    def require_leader_or_member(self, caller: Caller) -> None:
        if not self.led_by(caller):
            self.require_member(caller)

    def require_member(self, caller: Caller) -> Member:
        member = self.member(caller.id)
        if member is None or member.presence is not Presence.IN:
            raise Refused(_("You are not in this party. Press Join on its card first."))
        return member

    def newcomer(self, caller: Caller) -> Member:
        """Return a row for someone who has none yet. They are not in the party until they join."""
        place = self.members[-1].place + 1 if self.members else 0
        return Member(party_id=self.party.id, player_id=caller.id, name=caller.name, place=place, presence=Presence.OUT)

    def has_handled(self, caller: Caller) -> bool:
        """Return whether this interaction has been acted on already. Discord may deliver one again after a restart."""
        member = self.member(caller.id)
        return member is not None and caller.request != 0 and str(caller.request) in member.requests.split()

    def with_request(self, caller: Caller) -> "PartyState":
        """Return the party with a member's interaction noted, for `has_handled`."""
        member = self.member(caller.id)
        if member is None:
            return self
        requests = [*member.requests.split(), str(caller.request)][-REMEMBERED_REQUESTS:]
        return self.with_member(replace(member, requests=" ".join(requests)))

    def with_party(self, **columns: object) -> "PartyState":
        return replace(self, party=replace(self.party, **columns))

    def with_event(self, actor_id: int, event: LastEvent) -> "PartyState":
        return self.with_party(actor_id=actor_id, deed=encode(event), previous_state=None)

    def with_member(self, member: Member) -> "PartyState":
        others = [each for each in self.members if each.player_id != member.player_id]
        return replace(self, members=tuple(sorted((*others, member), key=lambda each: each.place)))

    def with_writes(self, *writes: Write) -> "PartyState":
        return replace(self, unsaved=(*self.unsaved, *writes))

    def without_ballots(self) -> "PartyState":
        cleared = (replace(each, ballot=None) if each.ballot else each for each in self.members)
        return replace(self.with_party(deadline=None), members=tuple(cleared))

    def with_turn_deadline(self) -> "PartyState":
        """Return the party with its turn timed, but only while someone else could take that turn."""
        awaited, party = self.next_to_play, self.party
        if party.mode is not Mode.TURNS or party.ended or not party.started:
            return self
        waiting = any(it is not awaited and it.missed < IDLE_AFTER for it in self.present)
        return self.with_party(deadline=party.waiting_since + party.seconds if waiting else None)

    def waiting_on(self, place: int, now: int) -> "PartyState":
        """Give the turn to the first member from this place on. It stays theirs whoever joins later."""
        member = self.with_party(next_place=place).next_to_play
        return self.with_party(next_place=member.place if member else 0, waiting_since=now)

    def finished(self) -> "PartyState":
        return self.without_ballots().with_party(ended=1)
