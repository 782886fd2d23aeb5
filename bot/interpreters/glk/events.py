"""Asks for input, waits for it, and receives it (Glk §4). A turn ends when the story calls `glk_select`."""

from bot.interpreters.glk import characters, filerefs, streams, windows
from bot.interpreters.glk.library import Glk
from bot.interpreters.glk.objects import Request, Window
from bot.interpreters.turns import Input, Key, Line, Link, Output, Tick, Wants

Event = tuple[int, int, int, int]  # its type, its window and two values

_TIMER, _CHARACTER, _LINE, _HYPERLINK = 1, 2, 3, 8
_NO_EVENT: Event = (0, 0, 0, 0)

KEYS = {
    "left": 0xFFFFFFFE, "right": 0xFFFFFFFD, "up": 0xFFFFFFFC, "down": 0xFFFFFFFB,
    "return": 0xFFFFFFFA, "delete": 0xFFFFFFF9, "escape": 0xFFFFFFF8,
}  # fmt: skip
_UNKNOWN_KEY = 0xFFFFFFFF


def request_line(glk: Glk, number: int, at: int, capacity: int, prefilled: int, *, width: int) -> None:
    window = windows.find(glk, number)
    window.request = Request(True, width, at, capacity, min(prefilled, capacity), window.echoes_lines)


def request_char(glk: Glk, number: int, *, width: int) -> None:
    windows.find(glk, number).request = Request(False, width)


def request_hyperlink(glk: Glk, number: int) -> None:
    windows.find(glk, number).wants_link = True


def request_timer(glk: Glk, milliseconds: int) -> None:
    glk.state.has_timer = milliseconds > 0


def cancel_line(glk: Glk, number: int, event_at: int) -> None:
    window, event = windows.find(glk, number), _NO_EVENT
    if window.request and window.request.is_line:
        event, window.request = (_LINE, number, window.request.prefilled, 0), None
    glk.memory.put(event_at, *event)


def cancel_char(glk: Glk, number: int) -> None:
    window = windows.find(glk, number)
    if window.request and not window.request.is_line:
        window.request = None


def cancel_hyperlink(glk: Glk, number: int) -> None:
    windows.find(glk, number).wants_link = False


def set_echo_line(glk: Glk, number: int, echoes: int) -> None:
    windows.find(glk, number).echoes_lines = bool(echoes)


def select(glk: Glk, event_at: int) -> None:
    glk.state.awaited_event = event_at


def select_poll(glk: Glk, event_at: int) -> None:
    """Report that no event has happened, since no time passes within a turn."""
    glk.memory.put(event_at, *_NO_EVENT)


def exit_story(glk: Glk) -> None:
    glk.state.has_ended = True


def end_turn(glk: Glk) -> Output:
    filerefs.store_all(glk)
    state, output = glk.state, glk.display.output()
    if state.has_ended:
        return output
    output.has_timer = state.has_timer
    for window in state.windows.values():
        if window.wants_link:
            output.links |= {value: text.strip() for value, text in window.links.items()}
    if waiting := _waiting(glk):
        output.wants = Wants.LINE if waiting[0][1].is_line else Wants.KEY
    elif output.has_timer or output.links:
        output.wants = Wants.EVENT
    return output


def deliver(glk: Glk, given: Input) -> None:
    """Give the player's input to the story. If it has not asked for such input, it goes on waiting."""
    state = glk.state
    if state.awaited_event is not None and (event := _event_for(glk, given)):
        glk.memory.put(state.awaited_event, *event)
        state.awaited_event = None


def _waiting(glk: Glk) -> list[tuple[Window, Request]]:
    """Return the windows that wait for input, with their requests. Those that want a line come first."""
    waiting = [(window, window.request) for window in glk.state.windows.values() if window.request]
    return sorted(waiting, key=lambda each: not each[1].is_line)


def _event_for(glk: Glk, given: Input) -> Event | None:
    waiting = _waiting(glk)
    match given:
        case Line(text) if waiting and waiting[0][1].is_line:
            return _take_line(glk, *waiting[0], text)
        case Line(text) if waiting:
            return _take_key(*waiting[0], text[:1] or "return")
        case Key(name) if waiting and not waiting[-1][1].is_line:
            return _take_key(*waiting[-1], name)
        case Link(value):
            return _take_link(glk, value)
        case Tick() if glk.state.has_timer:
            return _TIMER, 0, 0, 0
    return None


def _take_line(glk: Glk, window: Window, request: Request, text: str) -> Event:
    """Put a typed line in the story's buffer, over any text that the story began and the player never saw."""
    text = text[: request.capacity]
    glk.memory.write(request.buffer, characters.to_bytes(characters.from_text(text), request.width))
    if request.echoes:
        streams.write(glk, window.echo, characters.from_text(text + "\n"))
    window.request = None
    return _LINE, window.id, len(text), 0


def _take_key(window: Window, request: Request, name: str) -> Event:
    fits = len(name) == 1 and (request.width == 4 or ord(name) <= 0xFF)
    window.request = None
    return _CHARACTER, window.id, ord(name) if fits else KEYS.get(name, _UNKNOWN_KEY), 0


def _take_link(glk: Glk, value: int) -> Event | None:
    listening = [window for window in glk.state.windows.values() if window.wants_link]
    if not (window := max(listening, key=lambda each: value in each.links, default=None)):
        return None
    window.wants_link = False
    return _HYPERLINK, window.id, value, 0
