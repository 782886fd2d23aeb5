"""Shows a game's history in words, a page at a time or whole in a file."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from bot.engine import Action, Button, Refused, _, printable, sentences, unstyled
from bot.features.tools.call import ToolCall
from bot.host.card import back_button
from bot.host.paging import Page, number_in
from bot.host.screen import Delivery, Download, Screen
from bot.host.session import GameSession
from bot.storage.database import Connection
from bot.storage.tables import turns
from bot.storage.tables.turns import TurnRow

TURNS_PER_PAGE = 8
MAX_TRANSCRIPT = 8 << 20  # bytes; of a longer one the end is kept
_TURNS_PER_READ = 50


async def show_log(call: ToolCall) -> Screen:
    """Show a page of the log, by default the last."""
    session = call.session
    count = session.save.turn + 1
    page = Page.of(count, TURNS_PER_PAGE, number_in(call.words, count))
    rows = await turns.between(call.request.db, session.save.id, page.offset, page.offset + page.size - 1)
    told = [(row.number, sentences(*session.transcribe(row))) for row in rows]
    text = "\n".join(_("Turn {turn}: {events}", turn=turn, events=events) for turn, events in told if events)
    if not text:
        text = _("Nothing has happened yet.") if rows else _("These turns are no longer kept.")
    return Screen(
        title=_("Log, page {page} of {pages}", page=page.number, pages=page.count),
        text=text,
        footer=call.footer,
        rows=(page.buttons("log"), (back_button(), Button(_("Transcript"), Action("transcript")))),
        turn_ref=session.turn_ref,
    )


async def send_transcript(call: ToolCall) -> Screen:
    session = call.session
    return replace(await transcript(call.request.db.long_reads, session, session.transcribe), footer=call.footer)


async def transcript(
    db: Connection, session: GameSession, tell: Callable[[TurnRow], Sequence[str]], heading: str = ""
) -> Screen:
    """Return a private screen with a game's turns in a file. `tell` puts each turn into lines."""
    newest_first: list[bytes] = []
    size, text = 0, _("The file has every turn of this game.")
    for last in range(session.save.turn, -1, -_TURNS_PER_READ):
        rows = await turns.between(db, session.save.id, last - _TURNS_PER_READ + 1, last)
        told = ("\n".join(tell(row)) for row in rows)
        newest_first.append(printable("".join(f"{turn}\n\n" for turn in told if turn)).encode())
        size += len(newest_first[-1])
        if size > MAX_TRANSCRIPT:
            text = _("The game is too long for one file, which has its latest turns.")
            break
    if not size:
        raise Refused(_("These turns are no longer kept.") if session.save.turn else _("Nothing has happened yet."))
    content = b"".join(reversed(newest_first))[-MAX_TRANSCRIPT:].decode(errors="ignore")
    content = f"{printable(heading)}\n\n{content}" if heading else content
    return Screen(
        title=_("Transcript"),
        text=text,
        download=Download("transcript.txt", unstyled(content).encode()),
        delivery=Delivery.PRIVATE,
    )
