"""Tells a shared game's past, with the names of those who played: one turn, a recap, or the whole transcript."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime

from msgspec.structs import replace

from bot.engine import TYPED, Field, Refused, Sight, Tone, _, listed, shortened, unstyled
from bot.engine.i18n import labelled
from bot.engine.languages import using
from bot.features.party import card_parts as parts
from bot.features.party.state import PartyState
from bot.features.party.tables import notes
from bot.features.party.tables.notes import Note
from bot.features.tools import charts, log
from bot.host.card import Outcome
from bot.host.request import Request, Services
from bot.host.screen import Delivery, Screen
from bot.host.session import UNDO
from bot.storage.tables.turns import TurnRow

RECAP_TURNS, RECAP_NOTES, RECAP_LINE = 5, 5, 160


def title_of(state: PartyState) -> str:
    """Return the title of what a party plays."""
    session = state.session
    own_title = session.content.credits().title if session.content else ""
    is_default = session.save.map_name == session.game.about.default_map
    return own_title or (_(session.game.about.title) if is_default else session.save.map_name)


def with_name(state: PartyState, row: TurnRow, lines: Sequence[str]) -> Sequence[str]:
    """Return the lines that tell a turn, headed by who played it and what they did."""
    if not row.number:
        return lines
    member = state.member(row.actor_id)
    name = parts.name_of(member) if member else _("An admin") if row.actor_id else _("Nobody")
    if lines and lines[0].startswith(TYPED):
        return (f"{name} {lines[0]}", *lines[1:])
    action = UNDO.verb if row.action.startswith(UNDO.verb) else row.action or "…"
    return (f"{name} {TYPED} {action}", *lines)


def earlier_turns(state: PartyState, rows: Sequence[TurnRow]) -> Screen:
    """Return a thread's message for turns that others have already followed. It has their words, and no controls."""
    with using(state.language):
        told = [with_name(state, row, state.session.transcribe(row)) for row in rows]
        return Screen(
            title=title_of(state),
            text="\n\n".join(unstyled("\n".join(lines)) for lines in told),
            footer=_("turn {turn}", turn=rows[-1].number),
            language=state.language,
        )


async def recap(request: Request, state: PartyState, outcome: Outcome) -> Outcome:
    """Add to a member's view of the game what a latecomer needs: the last turns, the notes and the map."""
    session, db = outcome.session, request.db
    rows = await session.last_turns(db, RECAP_TURNS)
    told = (" ".join(with_name(state, row, session.transcribe(row))) for row in rows if row.number)
    fields = [Field(_("Last turns"), "\n".join(shortened(unstyled(it), RECAP_LINE) for it in told), wide=True)]
    if kept := await notes.of_party(db, state.party.id):
        lines = (shortened(note_line(note), RECAP_LINE) for note in kept[-RECAP_NOTES:])
        fields.append(Field(_("Notes"), "\n".join(lines), wide=True))
    chart = None
    if session.game.has_map(session.content):
        async with request.best_effort():
            chart = await charts.make_chart(request, session, await session.history(db), Sight.KNOWN)
    return replace(outcome, notice=_("The story so far"), fields=tuple(fields), chart=chart)


def note_line(note: Note) -> str:
    return labelled(note.name, note.text)


async def transcript(services: Services, state: PartyState) -> Screen:
    """Return the whole game as a file, with who played each turn and with the notes, in the party's language."""
    db, session = services.db.long_reads, state.session
    by_turn: dict[int, list[str]] = defaultdict(list)
    with using(state.language):
        for note in await notes.of_party(db, state.party.id):
            by_turn[note.turn] += ["", _("[Note by {name}: {text}]", name=note.name, text=note.text)]
        author = session.content.credits().author if session.content else ""
        first, last = (
            datetime.fromtimestamp(it, UTC).date() for it in (session.save.started_at, session.save.played_at)
        )
        heading = (
            _("{title}, by {author}", title=title_of(state), author=author) if author else title_of(state),
            _("Played by {names}", names=listed(member.name for member in state.members) or _("Nobody")),
            str(first) if first == last else f"{first} – {last}",
        )

        def tell(row: TurnRow) -> Sequence[str]:
            return (*with_name(state, row, session.transcribe(row)), *by_turn[row.number])

        screen = await log.transcript(db, session, tell, heading="\n".join(heading))
        return replace(screen, footer=parts.footer(state), language=state.language)


async def announcement(services: Services, state: PartyState) -> Screen | None:
    """Return the message that ends a shared game, with its transcript. One that had no turn ends without any."""
    if not state.session.save.turn:
        return None
    try:
        screen = await transcript(services, state)
    except Refused:
        return None
    with using(state.language):
        return replace(screen, title=_("The party is over"), tone=Tone.GOOD, delivery=Delivery.PUBLIC)
