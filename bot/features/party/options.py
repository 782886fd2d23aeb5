"""Builds the private panel behind a party's Options button."""

from bot.engine import Action, Button, Menu, Row, Tone, _, sentences
from bot.features.party import card_parts as parts
from bot.features.party.state import PartyState
from bot.features.party.tables.parties import Mode
from bot.host.card import back_button, tool_buttons
from bot.host.request import Request
from bot.host.screen import Delivery, Screen
from bot.host.session import GameSession


def options_panel(request: Request, state: PartyState, session: GameSession, *, is_chosen: bool) -> Screen:
    """Return the panel. `is_chosen` says that the caller's commands come here even while they have a solo game."""
    game, party = session.game, state.party
    has_game = not state.is_race or session.save.id != party.id  # a race's deal is not played itself
    shared_and_open = not state.is_race and not party.ended
    tools = tool_buttons(
        map=has_game and game.has_map(session.content),
        log=has_game,
        hint=shared_and_open and game.gives_hints(session.content),
        undo=shared_and_open and session.allows_undo,
        review=party.ended and game.implements("review") and has_game,
        rules=not party.ended,
    )
    members = Button(_("Members"), Action("party.members", str(party.id)))
    notes = (
        () if state.is_race else (parts.RECAP.translated(), Button(_("Notes"), Action("party.notes", str(party.id))))
    )
    rows: list[Row] = [tools, (members, *notes, parts.REPOST.translated(), back_button())]
    text = _("Only you see this. If chat has buried the party’s card, repost it here or with /party card.")
    if state.has_member(request.caller) and not party.ended:
        if is_chosen:
            where = _("Your /move and other commands come to this party.")
            switch = Button(_("Send my commands to my own game"), Action(parts.COMMANDS.verb, "off"))
        else:
            where = _("Your /move and other commands come here only while you have no game of your own under way.")
            switch = Button(_("Send my commands here"), Action(parts.COMMANDS.verb, "on"))
        if state.in_thread and not is_chosen:
            where = _("In this thread, your /move and other commands come to this party.")
        text, rows = sentences(text, where), [*rows, (switch, parts.LEAVE.translated())]
    driver = state.next_to_play if party.mode is Mode.DRIVER and not party.ended else None
    hand_over = (Button(_("Hand over"), Action("party.driver", str(party.id))),) if driver else ()
    if state.led_by(request.caller):
        end = Button(_("End the party"), Action("party.end", str(party.id)), not party.ended, Tone.BAD)
        rows.append((Button(_("Cheat"), Action("cheat"), request.settings.cheating), *hand_over, end))
        modes = (it for it in parts.MODE_NAMES if shared_and_open and it not in (party.mode, Mode.RACE))
        options = (Button(_(parts.MODE_NAMES[it]), Action("party.mode", f"{party.id} {it}")) for it in modes)
        rows.append(Menu(_("Change the mode"), tuple(options)))
    elif driver and driver.player_id == request.caller.id:
        rows.append(hand_over)
    return Screen(
        title=_("Party options"),
        text=text,
        fields=tuple(game.stats(session.content, session.state)) if has_game else (),
        footer=parts.footer(state),
        rows=tuple(filter(None, rows)),
        turn_ref=session.turn_ref,
        delivery=Delivery.REPLACE_PRIVATE,
    )
