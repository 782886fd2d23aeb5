"""Builds the card of a shared game: the public one, and a member's private view of it."""

from msgspec.structs import replace

from bot.engine import N_, Field, _, ngettext
from bot.engine.languages import using
from bot.features.party import card_parts as parts
from bot.features.party.state import PartyState
from bot.features.party.tables.parties import Mode
from bot.host.card import PAGE_SIZE, Outcome, game_card, map_button, rules_field, scene_page, tool_buttons
from bot.host.screen import Delivery, Screen

MAX_NAMES = 15
VOTE_NAMES, VOTE_CHOICES, VOTE_PAGE_SIZE = 4, 3, 700  # a vote is watched as it goes, so its card must fit a phone

_HOW_IT_CHOOSES = {
    Mode.ANYONE: N_("Any member may press, and the first press counts."),
    Mode.TURNS: N_("Members play in the order that they joined."),
    Mode.VOTE: N_("Each press is a ballot. A majority acts at once."),
}


def public_card(state: PartyState) -> Screen:
    """Return the card that the channel sees, in the party's language."""
    with using(state.language):
        happened = [line for row in state.last_turn for line in state.session.retell(row)]
        return _card(state, Outcome(session=state.session, happened=happened), is_public=True)


def private_card(state: PartyState, outcome: Outcome) -> Screen:
    """Return one member's own view of the card, with the answer to a tool or to an action that cost no turn."""
    card = _card(state, outcome, is_public=False)
    return replace(card, rows=()) if outcome.is_cheat else card


def _card(state: PartyState, outcome: Outcome, *, is_public: bool) -> Screen:
    session, party = outcome.session, state.party
    is_vote, is_opening = party.mode is Mode.VOTE, not session.save.turn
    outcome = parts.with_report_notice(outcome)
    page = scene_page(outcome, VOTE_PAGE_SIZE if is_vote else PAGE_SIZE)
    undo = tool_buttons(undo=session.allows_undo and not party.ended and not session.playing)
    tools = (
        *parts.membership_buttons(state),
        *(page.more or map_button(session)),
        *tool_buttons(rules=is_opening and is_vote),
        parts.OPTIONS.translated(),
    )
    rules = [rules_field(session)] if is_opening and not (is_vote or party.ended) else []
    return game_card(
        replace(outcome, fields=()),
        page,
        footer=parts.footer(state, session),
        rows=[undo, tools] if undo else [tools],
        fields=(*rules, *_party_fields(state), *outcome.fields),
        delivery=Delivery.REPLACE if is_public else Delivery.REPLACE_PRIVATE,
        public=is_public,
        shared=state.shared_card if is_public else None,
        language=state.language if is_public else None,
    )


def _party_fields(state: PartyState) -> list[Field]:
    party = state.party
    fields = [parts.members_field(state, VOTE_NAMES if party.mode is Mode.VOTE else MAX_NAMES)]
    if party.ended:
        return [*fields, *parts.last_fields(state)]
    if party.mode is Mode.VOTE:
        return [*fields, *_vote_fields(state)]
    fields += parts.last_fields(state)
    if not state.session.save.turn:
        fields.append(Field(_("How the party chooses"), _(_HOW_IT_CHOOSES[party.mode]), wide=True))
    if party.mode is Mode.TURNS and (awaited := state.next_to_play):
        skippable = party.waiting_since + party.seconds
        fields += [Field(_("Turn"), parts.name_of(awaited)), Field(_("Skip allowed"), "", moment=skippable)]
    return fields


def _vote_fields(state: PartyState) -> list[Field]:
    """Return the fields of the vote under way. Until it has a ballot, they also show how the last one went."""
    tally = state.tally
    lines = [
        ngettext("{choice}: {count} vote", "{choice}: {count} votes", len(choice.voters), choice=label)
        for choice, label in zip(tally, parts.labels_of(state.session, [it.action for it in tally]), strict=True)
    ]
    none = _("None yet.") if state.session.save.turn else _(_HOW_IT_CHOOSES[Mode.VOTE])
    return [
        *([] if tally else parts.last_fields(state)),
        Field(_("Votes"), "\n".join(parts.capped(lines, VOTE_CHOICES + 1)) or none, wide=True),
        Field(
            _("Majority"), _("{count} of {total}", count=state.majority, total=max(len(state.active), state.majority))
        ),
        *parts.clock_fields(state, _("Vote ends")),
    ]
