"""Runs a shared game's evening: changes its mode, hands over the driving, and keeps its notes and its transcript."""

from functools import partial

from msgspec.structs import replace

from bot.engine import MAX_OPTIONS, Action, Button, Menu, Refused, Tone, _, length, printable
from bot.engine.languages import using
from bot.features.party import card_parts as parts
from bot.features.party import commands, history
from bot.features.party.cards import HOW_IT_CHOOSES
from bot.features.party.manage import Operation, by_id
from bot.features.party.start import DURATIONS
from bot.features.party.state import LastEvent, PartyState
from bot.features.party.tables import notes
from bot.features.party.tables.notes import Note
from bot.features.party.tables.parties import Mode
from bot.features.party.updates import Parties
from bot.host.paging import Page, number_in
from bot.host.request import Request, Route
from bot.host.screen import Delivery, Screen, notice

MAX_NOTE, MAX_NOTES = 1000, 1000  # characters of one, and notes of one party
NOTES_PER_PAGE = 3  # so that the longest fit an embed


def routes(parties: Parties) -> dict[str, Route]:
    operations: dict[str, Operation] = {
        "party.mode": change_mode,
        "party.driver": hand_over,
        "party.notes": show_notes,
    }
    return {verb: partial(by_id, parties, operation) for verb, operation in operations.items()}


async def change_mode(parties: Parties, request: Request, state: PartyState, words: str) -> Screen:
    """Change how a shared game chooses its next action. Any ballots are dropped."""
    await _require_shared(request, state)
    if not state.led_by(request.caller):
        raise Refused(_("Only the party’s starter, or someone with Manage Server, can change its mode."))
    mode = Mode(words)

    async def changed(state: PartyState) -> PartyState:
        duration, deadline = DURATIONS.get(mode), None if state.party.started else state.party.deadline
        seconds = state.party.seconds if mode is state.party.mode else duration.usual if duration else 0
        members = tuple(replace(member, missed=0) for member in state.without_ballots().members)
        after = replace(state, members=members).with_party(mode=mode, seconds=seconds, deadline=deadline)
        own = state.member(request.caller.id) if mode is Mode.DRIVER else None
        place = own.place if own else after.party.next_place
        return after.waiting_on(place, request.now).with_event(request.caller.id, LastEvent("mode"))

    await parties.apply_if_open(state.party.id, changed)
    return notice(_(parts.MODE_NAMES[mode]), _(HOW_IT_CHOOSES[mode]), tone=Tone.GOOD)


async def hand_over(parties: Parties, request: Request, state: PartyState, words: str) -> Screen:
    """Make the member whose id is given the driver, or with no id offer the members to choose from."""
    await _require_shared(request, state)

    async def handed(state: PartyState) -> PartyState:
        _require_may_hand_over(request, state)
        member = next((it for it in state.present if it.player_id == number_in(words, 0)), None)
        if member is None:
            raise Refused(_("That person is not in this party."))
        return state.waiting_on(member.place, request.now).with_event(member.player_id, LastEvent("drives"))

    if not words:
        _require_may_hand_over(request, state)
        options = (Button(it.name, Action("party.driver", f"{it.party_id} {it.player_id}")) for it in state.present)
        return Screen(title=_("Hand over"), rows=(Menu(_("Who drives?"), tuple(options)[:MAX_OPTIONS]),))
    driver = (await parties.apply_if_open(state.party.id, handed)).next_to_play
    assert driver
    return Screen(title=_("{name} is now driving.", name=parts.name_of(driver)), tone=Tone.GOOD)


async def add_note(parties: Parties, request: Request, state: PartyState, words: str) -> Screen:
    """Keep a remark and show it to the channel. With no words, show those that are kept."""
    caller, text = request.caller, printable(words.strip())
    if not text:
        return await show_notes(parties, request, state, "")
    await _require_shared(request, state)
    state.require_open()
    state.require_leader_or_member(caller)
    if length(text) > MAX_NOTE:
        raise Refused(_("A note has at most {most} characters. Split it in two.", most=MAX_NOTE))
    if len(await notes.of_party(request.db.long_reads, state.party.id)) >= MAX_NOTES:
        raise Refused(_("This party has {most} notes, which is the limit.", most=MAX_NOTES))
    note = Note(state.party.id, caller.request, state.session.save.turn, caller.id, caller.name, text)
    await request.services.commit(notes.add(note))
    with using(state.language):
        title, footer = _("Note by {name}", name=caller.name), _("/party note shows them all")
    return Screen(title=title, text=text, footer=footer, delivery=Delivery.PUBLIC, language=state.language)


async def show_notes(parties: Parties, request: Request, state: PartyState, words: str) -> Screen:
    """Show a page of the party's notes, by default the last."""
    await commands.require_allowed(request, state)
    kept = await notes.of_party(request.db.long_reads, state.party.id)
    size = NOTES_PER_PAGE if any(len(note.text) > MAX_NOTE // 4 for note in kept) else 4 * NOTES_PER_PAGE
    page = Page.of(len(kept), size, number_in(words, len(kept)))
    lines = (_("Turn {turn}: {events}", turn=it.turn, events=history.note_line(it)) for it in page.cut(kept))
    return Screen(
        title=_("Notes"),
        text="\n\n".join(lines) or _("None yet. Keep a clue with /party note."),
        footer=parts.footer(state),
        rows=page.rows("party.notes", str(state.party.id)),
        delivery=Delivery.REPLACE_PRIVATE,
    )


async def send_transcript(parties: Parties, request: Request, state: PartyState, words: str) -> Screen:
    await _require_shared(request, state)
    state.require_started()
    return await history.transcript(request.services, state)


async def _require_shared(request: Request, state: PartyState) -> None:
    await commands.require_allowed(request, state)
    if state.is_race:
        raise Refused(_("That is for a shared game. In a race, each member has their own."))


def _require_may_hand_over(request: Request, state: PartyState) -> None:
    driver = state.next_to_play
    if state.party.mode is not Mode.DRIVER:
        raise Refused(_("This party has no driver. Its starter can give it one with /party mode."))
    if not state.led_by(request.caller) and not (driver and driver.player_id == request.caller.id):
        raise Refused(_("Only the driver, the party’s starter, or someone with Manage Server can hand over."))
