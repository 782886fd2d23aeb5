"""Builds the card of a shared game: the public one, and a member's private view of it."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from bot.engine import (
    MAX_BUTTONS,
    MAX_OPTIONS,
    MAX_ROWS,
    N_,
    Action,
    Button,
    Field,
    Menu,
    Row,
    Tone,
    _,
    ngettext,
    sentences,
)
from bot.engine.languages import using
from bot.features.party import card_parts as parts
from bot.features.party import history
from bot.features.party.state import PartyState, Typing
from bot.features.party.tables.parties import Mode
from bot.host.card import PAGE_SIZE, Outcome, game_card, map_button, rules_field, scene_page, tool_buttons
from bot.host.screen import Delivery, Screen

MAX_NAMES = 15
VOTE_NAMES, VOTE_CHOICES, VOTE_PAGE_SIZE = 4, 3, 700  # a vote is watched as it goes, so its card must fit a phone

HOW_IT_CHOOSES = {
    Mode.ANYONE: N_("Any member may press, and the first press counts."),
    Mode.TURNS: N_("Members play in the order that they joined."),
    Mode.VOTE: N_("Each press is a ballot. A majority acts at once."),
    Mode.DRIVER: N_("One member plays for all, and can hand over."),
}


def public_card(state: PartyState) -> Screen:
    """Return the card that the channel sees, in the party's language."""
    with using(state.language):
        if not state.party.started:
            return _lobby(state)
        tell = partial(history.with_name, state) if state.in_thread else lambda row, lines: lines
        happened = [line for row in state.last_turn for line in tell(row, state.session.retell(row))]
        return _card(state, Outcome(session=state.session, happened=happened), is_public=True)


def _lobby(state: PartyState) -> Screen:
    """Return the card of a party that has not begun."""
    buttons = parts.JOIN.translated(), parts.LEAVE.translated(), parts.START.translated()
    return Screen(
        title=history.title_of(state),
        text=sentences(_("Press Join. Everyone starts together."), _(HOW_IT_CHOOSES[state.party.mode])),
        fields=(parts.members_field(state, MAX_NAMES), *parts.clock_fields(state, _("Starts"))),
        footer=parts.footer(state),
        tone=Tone.LEAD,
        rows=() if state.party.ended else (buttons,),
        turn_ref=state.session.turn_ref,
        public=True,
        shared=state.shared_card,
        language=state.language,
    )


def private_card(state: PartyState, outcome: Outcome) -> Screen:
    """Return one member's own view of the card, with the answer to a tool or to an action that cost no turn."""
    card = _card(state, outcome, is_public=False)
    return replace(card, rows=()) if outcome.is_cheat else card


def _card(state: PartyState, outcome: Outcome, *, is_public: bool) -> Screen:
    session, party = outcome.session, state.party
    is_vote, is_opening = party.mode is Mode.VOTE, not session.save.turn
    outcome = parts.with_report_notice(outcome)
    # A thread keeps each turn to be read again, so its text is not split behind a button that will go.
    page = scene_page(outcome, None if state.in_thread and is_public else VOTE_PAGE_SIZE if is_vote else PAGE_SIZE)
    undo = tool_buttons(undo=session.allows_undo and not party.ended and not session.playing)
    between = [*parts.membership_buttons(state)[1:], *(page.more or map_button(session))]
    if state.in_thread:
        between = [*between[:2], parts.RECAP.translated()]
    else:
        between += tool_buttons(rules=is_opening and is_vote)
    seconding = _seconding_buttons(state, page.scene.rows)
    if len(page.scene.rows) == MAX_ROWS - 1 and 0 < len(seconding) <= MAX_BUTTONS - 2:
        between, seconding = seconding, []  # there is no row to spare, and Options has what gives way
    tools = (parts.membership_buttons(state)[0], *between, parts.OPTIONS.translated())
    ballots = (
        Menu(_("Second a choice"), tuple(seconding[:MAX_OPTIONS])) if len(seconding) > MAX_BUTTONS else tuple(seconding)
    )
    rules = [rules_field(session)] if is_opening and not (is_vote or party.ended) else []
    return game_card(
        replace(outcome, fields=()),
        page,
        footer=parts.footer(state, session),
        rows=[row for row in (undo, ballots, tools) if row],
        fields=(*rules, *_party_fields(state), *outcome.fields),
        delivery=Delivery.REPLACE if is_public else Delivery.REPLACE_PRIVATE,
        public=is_public,
        shared=state.shared_card if is_public else None,
        language=state.language if is_public else None,
    )


def _seconding_buttons(state: PartyState, scene_rows: Sequence[Row]) -> list[Button]:
    """Return a button for each choice that has a ballot, unless the scene has one for it already."""
    offered = {button.action for row in scene_rows if isinstance(row, tuple) for button in row}
    actions = [choice.action for choice in state.tally if choice.action not in offered]
    return [
        Button(_("Vote: {choice}", choice=label), Action(parts.SECOND.verb, parts.ballot_key(action)), tone=Tone.GOOD)
        for action, label in zip(actions, parts.labels_of(state.session, actions), strict=True)
    ]


def _party_fields(state: PartyState) -> list[Field]:
    party, is_opening = state.party, not state.session.save.turn
    fields = [parts.members_field(state, VOTE_NAMES if party.mode is Mode.VOTE else MAX_NAMES)]
    last = parts.last_fields(state)
    if state.in_thread and not is_opening:  # where the turn itself says who did what
        fields, last = [], last[1:] if state.last_event and state.last_event.kind == "chose" else last
    if party.ended:
        return [*fields, *last]
    if state.in_thread and is_opening:
        fields.append(Field(_("Typing"), _how_to_type(state.typing), wide=True))
    if party.mode is Mode.VOTE:
        return [*fields, *_vote_fields(state)]
    fields += [*last, *(_vote_fields(state) if state.tally else ())]
    if is_opening:
        fields.append(Field(_("How the party chooses"), _(HOW_IT_CHOOSES[party.mode]), wide=True))
    if party.mode is Mode.TURNS and (awaited := state.next_to_play):
        skippable = party.waiting_since + party.seconds
        fields += [Field(_("Turn"), parts.name_of(awaited)), Field(_("Skip allowed"), "", moment=skippable)]
    if party.mode is Mode.DRIVER and (driver := state.next_to_play):
        fields.append(Field(_("Driver"), parts.name_of(driver)))
    return fields


def _how_to_type(typing: Typing) -> str:
    return sentences(
        _("Type a move as “@{bot} look”, or reply to one of my messages.", bot=typing.bot_name),
        _("“>look” works too.") if typing.reads_all else "",
        _("All else is chat, and I keep none of it. A move joins you to the party, and Recap catches you up."),
    )


def _vote_fields(state: PartyState) -> list[Field]:
    """Return the fields of the vote under way. Until it has a ballot, they also show how the last one went."""
    tally = state.tally
    lines = [
        ngettext("{choice}: {count} vote", "{choice}: {count} votes", len(choice.voters), choice=label)
        for choice, label in zip(tally, parts.labels_of(state.session, [it.action for it in tally]), strict=True)
    ]
    none = _("None yet.") if state.session.save.turn else _(HOW_IT_CHOOSES[Mode.VOTE])
    return [
        *([] if tally else parts.last_fields(state)),
        Field(_("Votes"), "\n".join(parts.capped(lines, VOTE_CHOICES + 1)) or none, wide=True),
        Field(
            _("Majority"), _("{count} of {total}", count=state.majority, total=max(len(state.active), state.majority))
        ),
        *(parts.clock_fields(state, _("Vote ends")) if state.party.mode is Mode.VOTE else ()),
    ]
