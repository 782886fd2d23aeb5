"""What a party looks like: the one public card, and the private views of it."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from bot.engine import (
    N_,
    Action,
    Button,
    Field,
    Row,
    Tone,
    _,
    buttons_in,
    isolated,
    listed,
    ngettext,
    number,
    shortened,
)
from bot.features.party.state import PartyState
from bot.host.card import scene_screen, tool_buttons
from bot.host.screen import Screen, SharedCard
from bot.host.session import UNDO, GameSession, decode_state
from bot.storage.tables.parties import Member, Mode, Presence
from bot.storage.tables.saves import DamagedSave, Status

# These verbs are sent with a ticket, as a game's are. They are in old messages, so none is ever renamed.
JOIN = Button(N_("Join"), Action("party-join"), tone=Tone.GOOD)
LEAVE = Button(N_("Leave"), Action("party-leave"))
SKIP = Button(N_("Skip"), Action("party-skip"))
OPTIONS = Button(N_("Options"), Action("party-options"), emoji="⚙️")
REPOST = Button(N_("Repost the card"), Action("party-repost"))

MAX_NAMES, MAX_CHOICES, MAX_RACERS, MAX_NAME, MAX_LABEL = 15, 6, 10, 24, 50  # so that each list fits in a field

_MODES = {
    Mode.ANYONE: (N_("Party: anyone"), N_("Any member may press, and the first press counts.")),
    Mode.TURNS: (N_("Party: turns"), N_("Members play in the order that they joined.")),
    Mode.VOTE: (
        N_("Party: vote"),
        N_("Each press is a ballot. A majority acts at once; otherwise the leading choice acts when time is up."),
    ),
    Mode.RACE: (
        N_("Party: race"),
        N_(
            "Everyone plays the same secret deal in private, with one attempt and no hints. Winners rank by fewest "
            "turns, and the rest by score. Press Join to enter, and Play to find your card."
        ),
    ),
}
_EVENTS = {
    "chose": N_("{name} chose {action}."),
    "failed": N_("{name} proposed {action}, which could not be played."),
    "passed": N_("{name} passed."),
    "skipped": N_("{name} skipped a player."),
    "ended": N_("{name} ended the party."),
    "cheated": N_("{name} looked at the secrets."),
}


def public_card(state: PartyState) -> Screen:
    happened = [line for row in state.last_turn for line in state.session.retell(row)]
    screen = _race(state) if state.racing else game_card(state, state.session, happened)
    return replace(screen, public=True, shared=SharedCard(state.party.id, state.party.revision))


def game_card(
    state: PartyState, session: GameSession, happened: Sequence[str] = (), page: int = 1, rows: tuple[Row, ...] = ()
) -> Screen:
    """The card of the shared game or of a racer's own, with the party's row in place of a player's tools."""
    ended = state.party.ended
    if state.racing and not ended:  # a remark on the ending may say where things were
        session = replace(session, save=replace(session.save, debrief=None))
    screen, more = scene_screen(session, happened, page, rows)
    the_map, undo = tool_buttons(map=session.game.has_map(session.content)), session.allows_undo and not ended
    if state.racing:
        reading = more or tool_buttons(log=True)
        tools, fields = [(*the_map, *reading, *tool_buttons(undo=undo and session.playing))], _clock(state)
    else:
        tools = [tool_buttons(undo=undo and not session.playing), (*_membership_buttons(state), *(more or the_map))]
        fields = _party_fields(state)
    tools[-1] += (OPTIONS.translated(),)
    every_row = (*screen.rows, *filter(None, tools))
    return replace(screen, fields=(*screen.fields, *fields), rows=every_row, footer=footer(state, session))


def footer(state: PartyState, session: GameSession | None = None) -> str:
    save = state.session.save
    parts = [_(_MODES[state.party.mode][0]), _(state.session.game.about.title), isolated(save.map_name)]
    if session:
        parts.append(_("turn {turn}", turn=session.save.turn))
    if save.aided and not state.racing:
        parts.append(_("aided"))
    return " · ".join(filter(None, parts))


def standing_lines(state: PartyState) -> list[str]:
    lines = []
    for rank, racer in enumerate(state.standings, 1):
        line = f"{_name(racer)}: {_progress(state, racer)}"
        lines.append(
            _("Unranked: {racer}", racer=line) if racer.unranked else f"{rank}. {line}" if racer.turns else line
        )
    return lines


def _race(state: PartyState) -> Screen:
    game, ended = _(state.session.game.about.title), state.party.ended
    lines = _capped(standing_lines(state), MAX_RACERS) or [_("Nobody is racing.")]
    play = Button(_("My game") if ended else _("Play"), JOIN.action, tone=Tone.LEAD)
    return Screen(
        title=_("Race results: {game}", game=game) if ended else _("Race: {game}", game=game),
        text=_("The race is over.") if ended else _(_MODES[Mode.RACE][1]),
        fields=(Field(_("Standings"), "\n".join(lines), wide=True), *_last(state), *_clock(state)),
        footer=footer(state),
        tone=Tone.PLAIN if ended else Tone.LEAD,
        rows=((*_membership_buttons(state), play, OPTIONS.translated()),),
        ticket=state.session.ticket,
    )


def _progress(state: PartyState, racer: Member) -> str:
    """It never says how anyone lost, which would tell the others something of the deal."""
    if racer.outcome is Status.WON:
        return ngettext("won in {count} turn", "won in {count} turns", racer.turns)
    if not racer.turns:
        return _("not started")
    stopped = state.party.ended or racer.presence is not Presence.IN
    parts = [_("lost") if racer.outcome is Status.LOST else _("stopped") if stopped else _("playing")]
    if not state.session.game.about.low_score_leads:
        parts.append(_("score {score}", score=number(racer.score)))
    return ", ".join([*parts, ngettext("{count} turn", "{count} turns", racer.turns)])


def _party_fields(state: PartyState) -> list[Field]:
    party, present = state.party, state.present
    names = listed(_capped([_name(member) for member in present], MAX_NAMES)) or _("Nobody. Press Join.")
    fields = [Field(_("Party"), names, wide=True), *_last(state)]
    if party.ended:
        return fields
    if not state.session.save.turn:
        fields.append(Field(_("How the party chooses"), _(_MODES[party.mode][1]), wide=True))
    if party.mode is Mode.TURNS and (awaited := state.next_to_play):
        skippable = party.waiting_since + party.seconds
        fields += [Field(_("Turn"), _name(awaited)), Field(_("Skip allowed"), "", moment=skippable)]
    if party.mode is Mode.VOTE:
        tally = state.tally
        labels = _labels(state.session, [choice.action for choice in tally])
        lines = [
            ngettext("{choice}: {count} vote", "{choice}: {count} votes", len(choice.voters), choice=label)
            for choice, label in zip(tally, labels, strict=True)
        ]
        fields += [
            Field(_("Votes"), "\n".join(_capped(lines, MAX_CHOICES)) or _("None yet."), wide=True),
            Field(_("Majority"), _("{count} of {total}", count=state.majority, total=len(present))),
            *_clock(state),
        ]
    return fields


def _last(state: PartyState) -> list[Field]:
    party, event, actor = state.party, state.last_event, state.member(state.party.actor_id)
    name = _name(actor) if actor else _("An admin")
    if event is None:  # the first format stored the rest of the sentence
        return [Field(_("Last"), f"{name} {party.deed}.", wide=True)] if party.deed else []
    label, session = event.action, state.session
    with suppress(DamagedSave):  # the game's state has changed its version since
        if event.action and party.previous_state:
            before = decode_state(party.id, session.game, party.previous_state, session.game.state_version)
            [label] = _labels(replace(session, state=before), [Action.parse(event.action)])
    text = _(_EVENTS[event.kind], name=name, action=label)
    if event.votes:
        text = ngettext(
            "{name} proposed {action}, which won with {count} vote.",
            "{name} proposed {action}, which won with {count} votes.",
            event.votes, name=name, action=label,
        )  # fmt: skip
    return [Field(_("Last"), text, wide=True)]


def _labels(session: GameSession, actions: Sequence[Action]) -> list[str]:
    """What each action's control says, or else the words that were typed."""
    game, content, state = session.game, session.content, session.state
    labels = {UNDO: _("Undo")} | {it.action: it.label for it in buttons_in(game.scene(content, state, "").rows)}
    if not labels.keys() >= set(actions):
        labels = {option.action: option.label for option in game.options(content, state)} | labels
    return [shortened(labels.get(action, str(action)), MAX_LABEL) for action in actions]


def _clock(state: PartyState) -> list[Field]:
    deadline = state.party.deadline
    return [Field(_("Race ends") if state.racing else _("Vote ends"), "", moment=deadline)] if deadline else []


def _membership_buttons(state: PartyState) -> list[Button]:
    buttons, awaited = [JOIN, LEAVE], state.next_to_play
    if state.party.mode is Mode.TURNS:
        buttons.append(Button(SKIP.label, Action(SKIP.action.verb, str(awaited.place if awaited else 0))))
    return [replace(button.translated(), enabled=not state.party.ended) for button in buttons]


def _name(member: Member) -> str:
    return isolated(shortened(member.name, MAX_NAME))


def _capped(lines: list[str], most: int) -> list[str]:
    return lines if len(lines) <= most else [*lines[: most - 1], _("{count} more", count=len(lines) - most + 1)]
