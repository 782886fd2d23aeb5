"""Finds Glk's calls by their selectors (Glk §12.1.6).

The machine itself serves `glk_tick`, and the calls that print to the current stream or change one character's case.
"""

import inspect
from collections.abc import Callable
from functools import cache, partial

from bot.interpreters.glk import appearance, clock, events, filerefs, letters, streams, windows
from bot.interpreters.glk.gestalt import gestalt
from bot.interpreters.glk.library import Glk
from bot.interpreters.wasm.subset import Fault

Call = Callable[..., int | None]


def call(glk: Glk, selector: int, arguments: list[int]) -> int:
    """Make one Glk call, and return its result. Missing arguments are 0, and extra ones are dropped."""
    function, count = _find(selector)
    return function(glk, *arguments[:count], *[0] * (count - len(arguments))) or 0


@cache
def _find(selector: int) -> tuple[Call, int]:
    """Return a selector's function, and how many of the story's arguments it takes."""
    if selector not in _CALLS:
        raise Fault("it made a call that Glk does not have")
    parameters = inspect.signature(_CALLS[selector]).parameters.values()
    return _CALLS[selector], sum(each.kind != each.KEYWORD_ONLY for each in parameters) - 1


def _both(latin_1: int, unicode: int, function: Call) -> dict[int, Call]:
    return {latin_1: partial(function, width=1), unicode: partial(function, width=4)}


def _ignore(glk: Glk) -> None:
    """Do nothing, for what cannot be shown or heard. The result of 0 tells the story that the call failed."""


_CALLS: dict[int, Call] = {
    0x001: events.exit_story,
    0x002: _ignore,  # the interrupt handler
    0x004: gestalt,
    0x005: gestalt,
    0x020: windows.iterate,
    0x021: windows.get_rock,
    0x022: windows.get_root,
    0x023: windows.open_window,
    0x024: windows.close,
    0x025: windows.get_size,
    0x026: windows.set_arrangement,
    0x027: windows.get_arrangement,
    0x028: windows.get_type,
    0x029: windows.get_parent,
    0x02A: windows.clear,
    0x02B: windows.move_cursor,
    0x02C: windows.get_stream,
    0x02D: windows.set_echo_stream,
    0x02E: windows.get_echo_stream,
    0x02F: windows.set_window,
    0x030: windows.get_sibling,
    0x040: streams.iterate,
    0x041: streams.get_rock,
    **_both(0x042, 0x138, streams.open_file),
    **_both(0x043, 0x139, streams.open_memory),
    0x044: streams.close,
    0x045: streams.set_position,
    0x046: streams.get_position,
    0x047: streams.set_current,
    0x048: streams.get_current,
    **_both(0x049, 0x13A, streams.open_resource),
    0x060: filerefs.create_temp,
    0x061: filerefs.create_by_name,
    0x062: filerefs.create_by_prompt,
    0x063: filerefs.destroy,
    0x064: filerefs.iterate,
    0x065: filerefs.get_rock,
    0x066: filerefs.delete_file,
    0x067: filerefs.does_file_exist,
    0x068: filerefs.create_from_fileref,
    **_both(0x081, 0x12B, streams.put_char),
    **_both(0x083, 0x12C, streams.put_string),
    **_both(0x084, 0x12A, streams.put_buffer_to_current),  # when it is too long for the machine's queue
    **_both(0x085, 0x12D, streams.put_buffer),
    0x086: appearance.set_style,
    0x087: appearance.set_style_of,
    **_both(0x090, 0x130, streams.get_char),
    **_both(0x091, 0x132, streams.get_line),
    **_both(0x092, 0x131, streams.get_buffer),
    0x0B0: appearance.set_hint,
    0x0B1: appearance.clear_hint,
    0x0B2: appearance.distinguish,
    0x0B3: appearance.measure,
    0x0C0: events.select,
    0x0C1: events.select_poll,
    **_both(0x0D0, 0x141, events.request_line),
    0x0D1: events.cancel_line,
    **_both(0x0D2, 0x140, events.request_char),
    0x0D3: events.cancel_char,
    **dict.fromkeys((0x0D4, 0x0D5), _ignore),  # the mouse
    0x0D6: events.request_timer,
    0x0E0: appearance.get_image_info,
    **dict.fromkeys((0x0E1, 0x0E2, 0x0EC), appearance.draw_image),
    **dict.fromkeys(range(0x0E8, 0x0EC), _ignore),  # flow breaks, and painting
    **dict.fromkeys(range(0x0F0, 0x100), _ignore),  # sound
    0x100: appearance.set_hyperlink,
    0x101: appearance.set_hyperlink_of,
    0x102: events.request_hyperlink,
    0x103: events.cancel_hyperlink,
    0x120: letters.to_lower,
    0x121: letters.to_upper,
    0x122: letters.to_title,
    0x123: letters.decompose,
    0x124: letters.compose,
    0x150: events.set_echo_line,
    0x151: _ignore,  # other keys to end a line with: a player can only send it
    0x160: clock.current_time,
    0x161: clock.current_simple_time,
    **dict.fromkeys((0x168, 0x169), clock.time_to_date),
    **dict.fromkeys((0x16A, 0x16B), clock.simple_time_to_date),
    **dict.fromkeys((0x16C, 0x16D), clock.date_to_time),
    **dict.fromkeys((0x16E, 0x16F), clock.date_to_simple_time),
}
