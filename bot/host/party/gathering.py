"""A party as it stands: its members, its game, and what follows from them. Nothing here waits or writes."""

from msgspec import Struct
from msgspec.structs import replace

from bot.engine.action import Action, Refused
from bot.host.sitting import Sitting
from bot.host.visit import Visitor
from bot.storage.tables.changes import Change
from bot.storage.tables.parties import Member, Mode, Party, Presence
from bot.storage.tables.saves import Status


class Choice(Struct, frozen=True):
    """An action with ballots for it."""

    action: Action
    label: str
    voters: tuple[Member, ...]  # the earliest first


class Gathering(Struct, frozen=True):
    party: Party
    members: tuple[Member, ...]  # by place, and with those who have left
    sitting: Sitting  # in a race, the deal
    happened: tuple[str, ...] = ()  # in the shared game's last turn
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
        choices = [Choice(Action.parse(text), who[0].ballot_label or text, tuple(who)) for text, who in voters.items()]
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

    def overdue(self, now: float) -> bool:
        return self.party.deadline is not None and self.party.deadline <= now

    def member(self, player_id: int | None) -> Member | None:
        return next((member for member in self.members if member.player_id == player_id), None)

    def led_by(self, visitor: Visitor) -> bool:
        return visitor.id == self.party.player_id or visitor.manages

    def require_open(self) -> None:
        if self.party.ended:
            raise Refused("This party is over. Start another with /party start.")

    def require_member(self, visitor: Visitor) -> Member:
        member = self.member(visitor.id)
        if member is None or member.presence is not Presence.IN:
            raise Refused("You are not in this party. Press Join on its card first.")
        return member

    def require_leader(self, visitor: Visitor, deed: str) -> None:
        if not self.led_by(visitor):
            raise Refused(f"Only the party’s starter, or someone with Manage Server, can {deed}.")

    def newcomer(self, visitor: Visitor) -> Member:
        """A row for someone who has none yet, and is not in the party until they join."""
        place = self.members[-1].place + 1 if self.members else 0
        return Member(
            party_id=self.party.id,
            player_id=visitor.id,
            name=visitor.name,
            place=place,
            presence=Presence.OUT,
            unranked=self.party.scouted,
        )

    def with_party(self, **columns: object) -> "Gathering":
        return replace(self, party=replace(self.party, **columns))

    def with_member(self, member: Member) -> "Gathering":
        others = [each for each in self.members if each.player_id != member.player_id]
        return replace(self, members=tuple(sorted((*others, member), key=lambda each: each.place)))

    def with_change(self, change: Change) -> "Gathering":
        return replace(self, unsaved=(*self.unsaved, change))

    def without_ballots(self) -> "Gathering":
        cleared = (replace(each, ballot=None, ballot_label=None) if each.ballot else each for each in self.members)
        return replace(self.with_party(deadline=None), members=tuple(cleared))

    def waiting_on(self, place: int, now: int) -> "Gathering":
        """Give the turn to the first member from this place on. It stays theirs whoever joins later."""
        member = self.with_party(next_place=place).next_to_play
        return self.with_party(next_place=member.place if member else 0, waiting_since=now)

    def finished(self) -> "Gathering":
        return self.without_ballots().with_party(ended=1)
