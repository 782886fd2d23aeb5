"""A party as it stands: its members, its game, and what follows from them. Nothing here waits or writes."""

from collections.abc import Sequence
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from bot.engine import Action, Refused, _
from bot.host.request import Caller
from bot.host.session import GameSession, encode
from bot.storage.tables.changes import Change
from bot.storage.tables.parties import Member, Mode, Party, Presence
from bot.storage.tables.saves import Status
from bot.storage.tables.turns import TurnRow


class Choice(Struct, frozen=True):
    """An action with ballots for it."""

    action: Action
    voters: tuple[Member, ...]  # the earliest first


class LastEvent(Struct, frozen=True, omit_defaults=True):
    """What a member last did, as it is stored in `Party.deed`."""

    kind: Literal["chose", "failed", "passed", "skipped", "ended", "cheated"]
    action: str = ""
    votes: int = 0


class PartyState(Struct, frozen=True):
    party: Party
    members: tuple[Member, ...]  # by place, and with those who have left
    session: GameSession  # in a race, the deal
    last_turn: Sequence[TurnRow] = ()  # of the shared game
    unsaved: tuple[Change, ...] = ()

    @property
    def racing(self) -> bool:
        return self.party.mode is Mode.RACE

    @property
    def present(self) -> list[Member]:
        return [member for member in self.members if member.presence is Presence.IN]

    @property
    def next_to_play(self) -> Member | None:
        present = self.present
        return next((each for each in present if each.place >= self.party.next_place), present[0] if present else None)

    @property
    def tally(self) -> list[Choice]:
        """The leading choice first. Of two that tie, the one with the earliest ballot leads."""
        voters: dict[str, list[Member]] = {}
        for member in sorted(self.present, key=lambda each: each.acted):
            if member.ballot:
                voters.setdefault(member.ballot, []).append(member)
        choices = [Choice(Action.parse(text), tuple(who)) for text, who in voters.items()]
        return sorted(choices, key=lambda choice: -len(choice.voters))

    @property
    def majority(self) -> int:
        return len(self.present) // 2 + 1

    @property
    def standings(self) -> list[Member]:
        """Winners by fewest turns, then the rest by score; whoever got there first wins a tie."""

        def order(racer: Member) -> tuple[int, ...]:
            won = racer.outcome is Status.WON
            return racer.unranked, not racer.turns, not won, 0 if won else -racer.score, racer.turns, racer.acted

        gone_but_raced = [each for each in self.members if each.presence is Presence.OUT and each.turns + each.unranked]
        return sorted(self.present + gone_but_raced, key=order)

    @property
    def last_event(self) -> LastEvent | None:
        return msgspec.json.decode(self.party.deed, type=LastEvent) if self.party.deed.startswith("{") else None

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

    def require_member(self, caller: Caller) -> Member:
        member = self.member(caller.id)
        if member is None or member.presence is not Presence.IN:
            raise Refused(_("You are not in this party. Press Join on its card first."))
        return member

    def newcomer(self, caller: Caller) -> Member:
        """A row for someone who has none yet, and is not in the party until they join."""
        place = self.members[-1].place + 1 if self.members else 0
        return Member(
            party_id=self.party.id,
            player_id=caller.id,
            name=caller.name,
            place=place,
            presence=Presence.OUT,
            unranked=self.party.scouted,
        )

    def with_party(self, **columns: object) -> "PartyState":
        return replace(self, party=replace(self.party, **columns))

    def with_event(self, actor_id: int, event: LastEvent) -> "PartyState":
        return self.with_party(actor_id=actor_id, deed=encode(event), previous_state=None)

    def with_member(self, member: Member) -> "PartyState":
        others = [each for each in self.members if each.player_id != member.player_id]
        return replace(self, members=tuple(sorted((*others, member), key=lambda each: each.place)))

    def with_change(self, change: Change) -> "PartyState":
        return replace(self, unsaved=(*self.unsaved, change))

    def without_ballots(self) -> "PartyState":
        cleared = (replace(each, ballot=None) if each.ballot else each for each in self.members)
        return replace(self.with_party(deadline=None), members=tuple(cleared))

    def waiting_on(self, place: int, now: int) -> "PartyState":
        """Give the turn to the first member from this place on. It stays theirs whoever joins later."""
        member = self.with_party(next_place=place).next_to_play
        return self.with_party(next_place=member.place if member else 0, waiting_since=now)

    def finished(self) -> "PartyState":
        return self.without_ballots().with_party(ended=1)
