"""Keeps the tree of windows, and the size of each on an imagined screen (Glk §3).

A story may use a window that it failed to open, so a call on an unknown one does nothing. A graphics window opens, for
stories that do not ask first, but takes no room and is never shown.
"""

from bot.interpreters.glk import streams
from bot.interpreters.glk.library import Glk, rock_of
from bot.interpreters.glk.objects import BLANK, GRAPHICS, GRID, MAX_WINDOWS, PAIR, WRITE, Place, Split, Stream, Window
from bot.interpreters.turns import HEIGHT, WIDTH, Grid

_AFTER, _VERTICAL, _PROPORTIONAL = 0x01, 0x02, 0x20  # bits of a split's method: the first is for right or below
_GRAPHICS_PIXELS = 640, 480
_WINDOW_COST = 300  # in instructions, for each window that a call may visit


def open_window(glk: Glk, beside: int, method: int, size: int, kind: int, rock: int) -> int:
    state = glk.state
    old = state.windows.get(beside)
    if not BLANK <= kind <= GRAPHICS or (state.root and not old) or len(state.windows) + 2 > MAX_WINDOWS:
        return 0
    window = _new_window(glk, kind, rock)
    if old:
        pair = _new_window(glk, PAIR, 0)
        pair.split = Split(window.id, old.id, method, size, window.id)
        _replace(glk, old, pair)
        window.parent = old.parent = pair.id
    else:
        state.root = window.id
    _lay_out(glk)
    return window.id


def close(glk: Glk, number: int, result_at: int) -> None:
    windows = glk.state.windows
    if not (window := windows.get(number)):
        glk.memory.put(result_at, 0, 0)
        return
    if pair := windows.get(window.parent):
        _replace(glk, pair, windows[get_sibling(glk, number)])
        pair.split = None
        _discard(glk, pair, 0)
    else:
        glk.state.root = 0
    _discard(glk, window, result_at)
    _lay_out(glk)


def iterate(glk: Glk, after: int, rock_at: int) -> int:
    return glk.next_object(glk.state.windows, after, rock_at)


def get_rock(glk: Glk, number: int) -> int:
    return rock_of(glk.state.windows, number)


def get_root(glk: Glk) -> int:
    return glk.state.root


def get_type(glk: Glk, number: int) -> int:
    return find(glk, number).kind


def get_parent(glk: Glk, number: int) -> int:
    return find(glk, number).parent


def get_sibling(glk: Glk, number: int) -> int:
    split = find(glk, get_parent(glk, number)).split
    return 0 if not split else split.other if split.sized == number else split.sized


def get_size(glk: Glk, number: int, width_at: int, height_at: int) -> None:
    window = find(glk, number)
    sizes = {PAIR: (0, 0), BLANK: (0, 0), GRAPHICS: _GRAPHICS_PIXELS}
    width, height = sizes.get(window.kind, (window.width, window.height))
    glk.memory.put(width_at, width)
    glk.memory.put(height_at, height)


def set_arrangement(glk: Glk, number: int, method: int, size: int, key: int) -> None:
    split = find(glk, number).split
    if not split or (method, size, key or split.key) == (split.method, split.size, split.key):
        return
    if (method ^ split.method) & _AFTER:  # the windows stay where they are, and the size now applies to the other
        split.sized, split.other = split.other, split.sized
    split.method, split.size, split.key = method, size, key or split.key
    _lay_out(glk)


def get_arrangement(glk: Glk, number: int, method_at: int, size_at: int, key_at: int) -> None:
    split = find(glk, number).split or Split(0, 0, 0, 0, 0)
    glk.memory.put(method_at, split.method)
    glk.memory.put(size_at, split.size)
    glk.memory.put(key_at, find(glk, split.key).id)


def clear(glk: Glk, number: int) -> None:
    glk.memory.spend(_WINDOW_COST * len(glk.state.windows))
    glk.display.clear(find(glk, number))


def move_cursor(glk: Glk, number: int, x: int, y: int) -> None:
    if grid := find(glk, number).grid:
        grid.x, grid.y = x, y


def get_stream(glk: Glk, number: int) -> int:
    return find(glk, number).stream


def set_echo_stream(glk: Glk, number: int, stream: int) -> None:
    find(glk, number).echo = stream


def get_echo_stream(glk: Glk, number: int) -> int:
    echo = find(glk, number).echo
    return echo if echo in glk.state.streams else 0


def set_window(glk: Glk, number: int) -> None:
    glk.state.current = find(glk, number).stream


def find(glk: Glk, number: int) -> Window:
    """Return the window with this number. For an unknown number, return an empty window that is kept nowhere."""
    return glk.state.windows.get(number) or Window(0, 0, 0)


def _new_window(glk: Glk, kind: int, rock: int) -> Window:
    state = glk.state
    window = Window(state.new_id(), rock, kind, list(state.styles), grid=Grid() if kind == GRID else None)
    window.stream = state.add(state.streams, Stream(0, Place.WINDOW, WRITE, window.id))
    state.windows[window.id] = window
    return window


def _replace(glk: Glk, old: Window, new: Window) -> None:
    """Give one window another's place in the tree."""
    new.parent, split = old.parent, find(glk, old.parent).split
    if not split:
        glk.state.root = new.id
    elif split.sized == old.id:
        split.sized = new.id
    else:
        split.other = new.id


def _discard(glk: Glk, window: Window, result_at: int) -> None:
    if window.split:
        _discard(glk, glk.state.windows[window.split.sized], 0)
        _discard(glk, glk.state.windows[window.split.other], 0)
    streams.discard(glk, window.stream, result_at)
    del glk.state.windows[window.id]


def _lay_out(glk: Glk) -> None:
    glk.memory.spend(_WINDOW_COST * len(glk.state.windows))
    _fit(glk, find(glk, glk.state.root), 0, WIDTH, HEIGHT)


def _fit(glk: Glk, window: Window, top: int, width: int, height: int) -> None:
    window.top, window.width, window.height = top, width, height
    if window.grid:
        glk.display.resize(window, window.grid)
    if not (split := window.split):
        return
    sized, other = glk.state.windows[split.sized], glk.state.windows[split.other]
    if split.method & _VERTICAL:
        share = _share(glk, split, height)
        sized_top, other_top = (top + height - share, top) if split.method & _AFTER else (top, top + share)
        _fit(glk, sized, sized_top, width, share)
        _fit(glk, other, other_top, width, height - share)
    else:
        share = _share(glk, split, width)
        _fit(glk, sized, top, share, height)
        _fit(glk, other, top, width - share, height)


def _share(glk: Glk, split: Split, room: int) -> int:
    if find(glk, split.sized).kind == GRAPHICS:
        return 0
    if split.method & _PROPORTIONAL:
        return room * min(split.size, 100) // 100
    return min(split.size, room) if BLANK < find(glk, split.key).kind < GRAPHICS else 0
