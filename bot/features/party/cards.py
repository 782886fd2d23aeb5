"""What a party looks like: the one public card, and the private views of it."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.engine import N_, Field, Row, _, ngettext
from bot.engine.languages import using
from bot.features.party import card_parts as parts
from bot.features.party.race_cards import race_card
from bot.features.party.state import PartyState
from bot.features.report import recording
from bot.host.card import PAGE_SIZE, map_button, rules_field, scene_screen, tool_buttons
from bot.host.screen import Screen, SharedCard
from bot.host.session import GameSession
from bot.storage.tables.parties import Mode

MAX_NAMES = 15
VOTE_NAMES, VOTE_CHOICES, VOTE_PAGE_SIZE = 4, 3, 700  # a vote is watched as it goes, so its card must fit a phone

_HOW_IT_CHOOSES = {
    Mode.ANYONE: N_("Any member may press, and the first press counts."),
    Mode.TURNS: N_("Members play in the order that they joined."),
    Mode.VOTE: N_("Each press is a ballot. A majority acts at once."),
}


def public_card(state: PartyState) -> Screen:
    with using(state.language):
        happened = [line for row in state.last_turn for line in state.session.retell(row)]
        screen = race_card(state) if state.racing else game_card(state, state.session, happened)
    return replace(
        screen, public=True, shared=SharedCard(state.party.id, state.party.revision), language=state.language
    )


def game_card(
    state: PartyState,
    session: GameSession,
    happened: Sequence[str] = (),
    page: int = 1,
    rows: tuple[Row, ...] = (),
    *,
    map_open: bool = False,
) -> Screen:
    """The card of the shared game or of a racer's own, with the party's row in place of a player's tools."""
    ended, voting, opening = state.party.ended, state.party.mode is Mode.VOTE, not session.save.turn
    if state.racing and not ended:  # a remark on the ending may say where things were
        session = replace(session, save=replace(session.save, debrief=None))
    if opening and recording.is_reported(session.game):
        happened = (*happened, _(recording.NOTICE))
    screen, more = scene_screen(session, happened, page, rows, VOTE_PAGE_SIZE if voting else PAGE_SIZE)
    the_map, undo = map_button(session, map_open), session.allows_undo and not ended
    if state.racing:
        reading = more or tool_buttons(rules=opening, log=not opening)
        tools = [(*the_map, *reading, *tool_buttons(undo=undo and session.playing))]
        fields = parts.clock_fields(state, _("Race ends"))
    else:
        own = (*parts.membership_buttons(state), *(more or the_map), *tool_buttons(rules=opening and voting))
        tools = [tool_buttons(undo=undo and not session.playing), own]
        fields = [*([rules_field(session)] if opening and not (voting or ended) else []), *_party_fields(state)]
    tools[-1] += (parts.OPTIONS.translated(),)
    every_row = (*screen.rows, *filter(None, tools))
    return replace(screen, fields=(*screen.fields, *fields), rows=every_row, footer=parts.footer(state, session))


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
    """The last vote's outcome, until the next has a ballot."""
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
