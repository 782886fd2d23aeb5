"""Builds the buttons, the fields and the footer that a party's cards share."""

from collections.abc import Sequence
from contextlib import suppress
from zlib import crc32

from msgspec.structs import replace

from bot.engine import N_, TYPED, Action, Button, Field, Tone, _, buttons_in, isolated, listed, ngettext, shortened
from bot.features.party.state import PartyState
from bot.features.party.tables.parties import Member, Mode
from bot.features.profile import general
from bot.features.report import recording
from bot.host.card import Outcome, badge_fields
from bot.host.session import UNDO, GameSession, decode_state
from bot.storage.tables.saves import DamagedSave

# These verbs are sent with a `TurnRef`, as a game's are. They are in old messages, so none is ever renamed.
JOIN = Button(N_("Join"), Action("party-join"), tone=Tone.GOOD)
LEAVE = Button(N_("Leave"), Action("party-leave"))
SKIP = Button(N_("Skip"), Action("party-skip"))
OPTIONS = Button(N_("Options"), Action("party-options"), emoji="⚙️")
REPOST = Button(N_("Repost the card"), Action("party-repost"))
START = Button(N_("Start"), Action("party-start"), tone=Tone.LEAD)
RECAP = Button(N_("Recap"), Action("party-recap"))
SECOND = Action("party-second")  # with `ballot_key` of the choice
COMMANDS = Action("party-commands")  # with `on` or `off`

MAX_NAME, MAX_LABEL = 24, 50  # so that each list fits in a field

MODE_NAMES = {
    Mode.ANYONE: N_("Party: anyone"),
    Mode.TURNS: N_("Party: turns"),
    Mode.VOTE: N_("Party: vote"),
    Mode.DRIVER: N_("Party: driver"),
    Mode.RACE: N_("Party: race"),
}
_EVENTS = {
    "chose": N_("{name} chose {action}."),
    "failed": N_("{name} proposed {action}, which could not be played."),
    "passed": N_("{name} passed."),
    "skipped": N_("{name} skipped a player."),
    "absent": N_("{name} was away, and was skipped."),
    "ended": N_("{name} ended the party."),
    "rewound": N_("{name} rewound the game."),
    "cheated": N_("{name} looked at the secrets."),
    "scouted": N_("{name} has seen this quest since the race opened, and is unranked."),
    "mode": N_("{name} changed how the party chooses."),
    "drives": N_("{name} is now driving."),
    "won": N_("{name} won."),
}


def footer(state: PartyState, session: GameSession | None = None) -> str:
    save = state.session.save
    parts = [_(MODE_NAMES[state.party.mode]), _(state.session.game.about.title), isolated(save.map_name)]
    if session:
        parts.append(_("turn {turn}", turn=session.save.turn))
    if save.aided and not state.is_race:
        parts.append(_("aided"))
    return " · ".join(filter(None, parts))


def with_report_notice(outcome: Outcome) -> Outcome:
    """Add to a game's opening the notice that managers will see it in a report, if they will."""
    session = outcome.session
    notice = "" if session.save.turn else recording.notice_for(session.game, session.save)
    return replace(outcome, happened=(*outcome.happened, notice)) if notice else outcome


def members_field(state: PartyState, most: int) -> Field:
    names = listed(capped([name_of(member) for member in state.present], most))
    return Field(_("Party"), names or _("Nobody. Press Join."), wide=True)


def last_fields(state: PartyState) -> list[Field]:
    party, event, actor = state.party, state.last_event, state.member(state.party.actor_id)
    name = name_of(actor) if actor else _("An admin")
    if event is None:
        return []
    label, session = event.action, state.session
    with suppress(DamagedSave):  # the game's state has changed its version since
        if event.action and party.previous_state:
            before = decode_state(party.id, session.game, party.previous_state, session.game.state_version)
            [label] = labels_of(replace(session, state=before), [Action.parse(event.action)])
    text = _(_EVENTS[event.kind], name=name, action=label)
    if event.votes:
        text = ngettext(
            "{name} proposed {action}, which won with {count} vote.",
            "{name} proposed {action}, which won with {count} votes.",
            event.votes, name=name, action=label,
        )  # fmt: skip
    earned = [badge for badge in (*session.game.badges, *general.BADGES) if badge.key in event.badges]
    return [Field(_("Last"), text, wide=True), *badge_fields(earned)]


def labels_of(session: GameSession, actions: Sequence[Action]) -> list[str]:
    """Return the label of each action's control, or else the words that were typed."""
    game, content, state = session.game, session.content, session.state
    labels = {UNDO: _("Undo")} | {it.action: it.label for it in buttons_in(game.scene(content, state, "").rows)}
    if not labels.keys() >= set(actions):
        labels = {option.action: option.label for option in game.options(content, state)} | labels
    return [shortened(labels.get(action, str(action).removeprefix(f"{TYPED} ")), MAX_LABEL) for action in actions]


def ballot_key(action: Action) -> str:
    """Return a short name for a ballot, since a typed one can be too long for a button's id."""
    return f"{crc32(str(action).encode()):x}"


def clock_fields(state: PartyState, name: str) -> list[Field]:
    return [Field(name, "", moment=state.party.deadline)] if state.party.deadline else []


def membership_buttons(state: PartyState) -> list[Button]:
    buttons, awaited = [JOIN, LEAVE], state.next_to_play
    if state.party.mode is Mode.TURNS:
        buttons.append(Button(SKIP.label, Action(SKIP.action.verb, str(awaited.place if awaited else 0))))
    return [replace(button.translated(), enabled=not state.party.ended) for button in buttons]


def name_of(member: Member) -> str:
    return isolated(shortened(member.name, MAX_NAME))


def capped(lines: list[str], most: int) -> list[str]:
    return lines if len(lines) <= most else [*lines[: most - 1], _("{count} more", count=len(lines) - most + 1)]
