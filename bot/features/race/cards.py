"""Builds a race's cards: its lobby, its standings, the message that ends it, and each racer's own card."""

from msgspec.structs import replace

from bot.engine import Action, Button, Chart, Field, Tone, _, listed, ngettext, number, sentences
from bot.engine.i18n import labelled, with_commas
from bot.engine.languages import using
from bot.features.party import card_parts as parts
from bot.features.party.state import PartyState
from bot.features.party.tables.parties import Member, Presence
from bot.features.race import standings
from bot.features.report import recording
from bot.host.card import Outcome, game_card, map_button, scene_page, tool_buttons
from bot.host.screen import Delivery, Screen
from bot.storage.tables.saves import Status

MAX_RACERS, MAX_NAMES = 10, 15


def public_card(state: PartyState) -> Screen:
    """Return the card that the channel sees: the lobby, the standings or the results, in the party's language."""
    with using(state.language):
        return _public_card(state)


def announcement(state: PartyState) -> Screen:
    """Return the new message that names the winner, in the party's language."""
    with using(state.language):
        return _announcement(state)


def racer_card(
    state: PartyState, outcome: Outcome, chart: Chart | None, rules: list[Field], *, map_open: bool
) -> Screen:
    """Return the private card of one racer's own game."""
    session, ended = outcome.session, state.party.ended
    if not ended:  # the coach's remark on an ending may say where things were, which others have yet to find
        session = replace(session, save=replace(session.save, debrief=None))
    outcome = parts.with_report_notice(replace(outcome, session=session, scene=None))
    page = scene_page(outcome)
    tools = (
        *map_button(session, map_open),
        *(page.more or tool_buttons(rules=not session.save.turn, log=session.save.turn)),
        *tool_buttons(undo=session.allows_undo and session.playing and not ended),
        parts.OPTIONS.translated(),
    )
    card = game_card(
        outcome,
        page,
        footer=parts.footer(state, session),
        rows=[tools],
        fields=(*parts.clock_fields(state, _("Race ends")), *rules),
        chart=chart,
        delivery=Delivery.REPLACE_PRIVATE,
    )
    return replace(card, rows=()) if outcome.is_cheat else card


def _public_card(state: PartyState) -> Screen:
    party, game = state.party, _(state.session.game.about.title)
    if party.ended:
        title, text = _("Race results: {game}", game=game), _("The race is over.")
        fields = [_standings(state), *_score(state), *parts.last_fields(state)]
        buttons = [Button(_("My game"), parts.JOIN.action, tone=Tone.LEAD), _onward(state)]
    elif party.started:
        title, text = _("Race: {game}", game=game), sentences(_rules(state), _("Press Play for your card."))
        fields = [_standings(state), *_score(state), *parts.last_fields(state)]
        fields += parts.clock_fields(state, _("Race ends"))
        buttons = [*parts.membership_buttons(state), Button(_("Play"), parts.JOIN.action, tone=Tone.LEAD)]
    else:
        title = _("Race lobby: {game}", game=game)
        text = sentences(_rules(state), _("Press Join. Everyone starts together."))
        fields = [parts.members_field(state, MAX_NAMES), *_score(state), *parts.last_fields(state)]
        fields += parts.clock_fields(state, _("Race starts"))
        buttons = [*parts.membership_buttons(state), parts.START.translated()]
    return Screen(
        title=title,
        text=text,
        fields=(*_round(state), *fields),
        footer=parts.footer(state),
        tone=Tone.PLAIN if party.ended else Tone.LEAD,
        rows=((*buttons, parts.OPTIONS.translated()),),
        turn_ref=state.session.turn_ref,
        public=True,
        shared=state.shared_card,
        language=state.language,
    )


def _announcement(state: PartyState) -> Screen:
    party, winner, leaders = state.party, standings.winner(state), standings.leaders(state)
    if party.rounds > 1 and party.round == party.rounds and leaders:
        names = listed(parts.capped([parts.name_of(leader) for leader in leaders], MAX_RACERS))
        title = _("{name} wins the match", name=names) if len(leaders) == 1 else _("A tie: {names}", names=names)
    elif winner is None:
        title = _("Nobody won the race")
    elif party.rounds > 1:
        title = _("{name} wins round {round}", name=parts.name_of(winner), round=party.round)
    else:
        title = _("{name} wins the race", name=parts.name_of(winner))
    return Screen(
        title=title,
        fields=(*_round(state), _standings(state), *_score(state), *parts.last_fields(state)[1:]),
        footer=parts.footer(state),
        tone=Tone.GOOD if winner else Tone.PLAIN,
        rows=((_onward(state),),),
        delivery=Delivery.PUBLIC,
        language=state.language,
    )


def standing_lines(state: PartyState) -> list[tuple[Member, str]]:
    """Return each racer in order, with a line that says how far they have got."""
    lines = []
    for rank, racer in enumerate(standings.in_order(state), 1):
        line = labelled(parts.name_of(racer), _progress(state, racer))
        if racer.unranked:
            line = _("Unranked: {racer}", racer=line)
        elif racer.turns:
            line = f"{rank}. {line}"
        lines.append((racer, line))
    return lines


def _rules(state: PartyState) -> str:
    return sentences(
        _("Everyone plays the same secret deal in private, with one attempt and no hints."),
        _("The highest score wins.")
        if standings.is_by_score(state)
        else _("Winners rank by fewest turns, and the rest by score."),
        recording.notice_for(state.session.game, state.session.save),
    )


def _standings(state: PartyState) -> Field:
    lines = parts.capped([line for _racer, line in standing_lines(state)], MAX_RACERS)
    return Field(_("Standings"), "\n".join(lines) or _("Nobody is racing."), wide=True)


def _round(state: PartyState) -> list[Field]:
    party = state.party
    return (
        [Field(_("Round"), _("{count} of {total}", count=party.round, total=party.rounds))] if party.rounds > 1 else []
    )


def _score(state: PartyState) -> list[Field]:
    lines = [
        ngettext("{name}: {count} point", "{name}: {count} points", points, name=parts.name_of(member))
        for member, points in standings.running_score(state)
    ]
    shown = lines and state.party.rounds > 1
    return [Field(_("Running score"), "\n".join(parts.capped(lines, MAX_RACERS)), wide=True)] if shown else []


def _onward(state: PartyState) -> Button:
    label = _("Next round") if state.party.round < state.party.rounds else _("Rematch")
    return Button(label, Action("party.next", str(state.party.id)), tone=Tone.GOOD)


def _progress(state: PartyState, racer: Member) -> str:
    """Return how far a racer has got. It never says how they lost, which would tell the others of a hazard."""
    won = racer.outcome is Status.WON
    if won and not standings.is_by_score(state):
        return ngettext("won in {count} turn", "won in {count} turns", racer.turns)
    if not racer.turns:
        return _("not started")
    stopped = state.party.ended or racer.presence is not Presence.IN
    lost = racer.outcome is Status.LOST
    words = [_("finished") if won else _("lost") if lost else _("stopped") if stopped else _("playing")]
    if not state.session.game.about.low_score_leads:
        words.append(_("score {score}", score=number(racer.score)))
    return with_commas([*words, ngettext("{count} turn", "{count} turns", racer.turns)])
