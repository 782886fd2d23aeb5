"""What a party looks like: the one public card, and the private views of it."""

from collections.abc import Sequence

from msgspec import structs
from msgspec.structs import replace

from bot.engine.action import Action
from bot.engine.game import Aside
from bot.engine.screen import Button, Field, Row, Screen, Tone
from bot.engine.text import counted, listed, shortened
from bot.host.card import LOG, MAP, UNDO, card
from bot.host.party.gathering import Gathering
from bot.host.sitting import Sitting
from bot.storage.tables.parties import Member, Mode, Presence
from bot.storage.tables.saves import Status

# These verbs travel with a ticket, as a game's do. They live on in old messages: add to them, but never rename one.
JOIN = Button("Join", Action("party-join"), tone=Tone.GOOD)
LEAVE = Button("Leave", Action("party-leave"))
SKIP = Button("Skip", Action("party-skip"))
OPTIONS = Button("Options", Action("party-options"), emoji="⚙️")
REPOST = Button("Repost the card", Action("party-repost"))

MAX_NAMES, MAX_CHOICES, MAX_RACERS, NAME_LENGTH = 15, 6, 10, 24  # so that each list fits in a field

_RULES = {
    Mode.ANYONE: "Any member may press, and the first press counts.",
    Mode.TURNS: "Members play in the order that they joined.",
    Mode.VOTE: "Each press is a ballot. A majority acts at once; otherwise the leading choice acts when time is up.",
    Mode.RACE: (
        "Everyone plays the same secret deal in private, with one attempt and no hints. "
        "Winners rank by fewest turns, and the rest by score."
    ),
}


class PartyCard(Screen, frozen=True, kw_only=True):
    """The public card. It says what it shows, so that the front end can tell when a message has fallen behind."""

    party_id: int
    revision: int


class Whisper(Screen, frozen=True, kw_only=True):
    """For the asker alone: it replaces a private message, and leaves the public card as it is."""


def whispered(screen: Screen) -> Whisper:
    return Whisper(**structs.asdict(replace(screen, public=False)))


def public_card(gathering: Gathering) -> PartyCard:
    party, sitting = gathering.party, gathering.sitting
    screen = _race(gathering) if gathering.racing else game_card(gathering, sitting, gathering.happened)
    return PartyCard(**structs.asdict(replace(screen, public=True)), party_id=party.id, revision=party.revision)


def game_card(gathering: Gathering, sitting: Sitting, happened: Sequence[str] = (), page: int = 1) -> Screen:
    """The solo card of the shared game or of a racer's own, with the party's row in place of the player's tools."""
    secret = gathering.racing and not gathering.party.ended  # a coach's remark may say where things were
    screen = card(
        replace(sitting, save=replace(sitting.save, debrief=None)) if secret else sitting, happened, page=page
    )
    more = [each for each in _buttons(screen.rows[-1]) if each.action.verb == "page"]
    undo = [UNDO] if sitting.game.allows_undo(sitting.world) and not gathering.party.ended else []
    scene = screen.rows[:-1] if sitting.playing else ()
    if gathering.racing:
        row, fields = (MAP, *(more or [LOG]), *(undo if sitting.playing else ()), OPTIONS), _clock(gathering)
    else:
        row, fields = (*_doors(gathering), *(more or [MAP]), OPTIONS), _party_fields(gathering)
        scene = scene or ((tuple(undo),) if undo else ())
    return replace(screen, fields=(*screen.fields, *fields), rows=(*scene, row), footer=footer(gathering, sitting))


def aside_card(gathering: Gathering, sitting: Sitting, aside: Aside) -> Whisper:
    screen = game_card(gathering, sitting, aside.lines)
    return whispered(replace(screen, rows=(*aside.rows, screen.rows[-1])) if aside.rows else screen)


def footer(gathering: Gathering, sitting: Sitting | None = None) -> str:
    save = gathering.sitting.save
    parts = [f"Party: {gathering.party.mode}", gathering.sitting.game.about.title, save.map_name]
    if sitting:
        parts.append(f"turn {sitting.save.turn}")
    return " · ".join([*parts, *["aided"] * (save.aided and not gathering.racing)])


def standing_lines(gathering: Gathering) -> list[str]:
    return [_standing(gathering, rank, racer) for rank, racer in enumerate(gathering.standings, 1)]


def _race(gathering: Gathering) -> Screen:
    sitting, ended = gathering.sitting, gathering.party.ended
    lines = _capped(standing_lines(gathering), MAX_RACERS) or ["Nobody is racing."]
    play = Button("My game" if ended else "Play", JOIN.action, tone=Tone.LEAD)
    return Screen(
        title=f"{'Race results' if ended else 'Race'}: {sitting.game.about.title}",
        text="The race is over." if ended else f"{_RULES[Mode.RACE]} Press Join to enter, and Play to find your card.",
        fields=(Field("Standings", "\n".join(lines), wide=True), *_last(gathering), *_clock(gathering)),
        footer=footer(gathering),
        tone=Tone.PLAIN if ended else Tone.LEAD,
        rows=((*_doors(gathering), play, OPTIONS),),
        ticket=sitting.ticket,
    )


def _standing(gathering: Gathering, rank: int, racer: Member) -> str:
    """It never says how anyone lost, which would tell the others something of the deal."""
    turns = counted(racer.turns, "turn")
    if racer.outcome is Status.WON:
        how = f"won in {turns}"
    elif racer.turns:
        going = "stopped" if gathering.party.ended or racer.presence is not Presence.IN else "playing"
        score = "" if gathering.sitting.game.about.low_score_leads else f" score {racer.score:,},"
        how = f"{'lost' if racer.outcome is Status.LOST else going},{score} {turns}"
    else:
        how = "not started"
    place = "Unranked: " if racer.unranked else f"{rank}. " if racer.turns else ""
    return f"{place}{_name(racer)}: {how}"


def _party_fields(gathering: Gathering) -> list[Field]:
    party, present = gathering.party, gathering.present
    names = listed(_capped([_name(member) for member in present], MAX_NAMES)) or "Nobody. Press Join."
    fields = [Field("Party", names, wide=True), *_last(gathering)]
    if party.ended:
        return fields
    if not gathering.sitting.save.turn:
        fields.append(Field("How the party chooses", _RULES[party.mode], wide=True))
    if party.mode is Mode.TURNS and (awaited := gathering.next_to_play):
        fields += [Field("Turn", _name(awaited)), Field("Skip allowed", "", moment=party.waiting_since + party.seconds)]
    if party.mode is Mode.VOTE:
        lines = [f"{choice.label}: {counted(len(choice.voters), 'vote')}" for choice in gathering.tally]
        lines = _capped(lines, MAX_CHOICES) or ["None yet."]
        fields += [
            Field("Votes", "\n".join(lines), wide=True),
            Field("Majority", f"{gathering.majority} of {len(present)}"),
            *_clock(gathering),
        ]
    return fields


def _last(gathering: Gathering) -> list[Field]:
    party, actor = gathering.party, gathering.member(gathering.party.actor_id)
    return [Field("Last", f"{_name(actor) if actor else 'An admin'} {party.deed}.", wide=True)] if party.deed else []


def _clock(gathering: Gathering) -> list[Field]:
    deadline = gathering.party.deadline
    return [Field("Race ends" if gathering.racing else "Vote ends", "", moment=deadline)] if deadline else []


def _doors(gathering: Gathering) -> list[Button]:
    buttons, awaited = [JOIN, LEAVE], gathering.next_to_play
    if gathering.party.mode is Mode.TURNS:
        buttons.append(Button(SKIP.label, Action(SKIP.action.verb, str(awaited.place if awaited else 0))))
    return [replace(button, enabled=False) for button in buttons] if gathering.party.ended else buttons


def _buttons(row: Row) -> tuple[Button, ...]:
    return row if isinstance(row, tuple) else ()


def _name(member: Member) -> str:
    return shortened(member.name, NAME_LENGTH)


def _capped(lines: list[str], most: int) -> list[str]:
    return lines if len(lines) <= most else [*lines[: most - 1], f"{len(lines) - most + 1} more"]
