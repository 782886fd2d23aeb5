"""Handles styles, pictures and hyperlinks (Glk §5.5, §7 and §9). Only weight, slant and pitch can be shown."""

from collections.abc import Iterator

from bot.interpreters.glk import streams, windows
from bot.interpreters.glk.library import Glk, signed
from bot.interpreters.glk.objects import BUFFER, DEFAULT_STYLES, Place, Window
from bot.interpreters.turns import Style

_ALL_TYPES = 0
_WEIGHT, _OBLIQUE, _PROPORTIONAL = 4, 5, 6
_HINTED = {_WEIGHT: int(Style.BOLD), _OBLIQUE: int(Style.ITALIC), _PROPORTIONAL: int(Style.FIXED)}


def set_style(glk: Glk, style: int) -> None:
    set_style_of(glk, glk.state.current, style)


def set_style_of(glk: Glk, stream: int, style: int) -> None:
    for window in _windows_of(glk, stream):
        window.style = style if style < len(DEFAULT_STYLES) else 0


def set_hyperlink(glk: Glk, value: int) -> None:
    set_hyperlink_of(glk, glk.state.current, value)


def set_hyperlink_of(glk: Glk, stream: int, value: int) -> None:
    for window in _windows_of(glk, stream):
        window.link = value


def set_hint(glk: Glk, kind: int, style: int, hint: int, value: int) -> None:
    _hint(glk, kind, style, hint, is_on=value == 0 if hint == _PROPORTIONAL else signed(value) > 0)


def clear_hint(glk: Glk, kind: int, style: int, hint: int) -> None:
    if style < len(DEFAULT_STYLES):
        _hint(glk, kind, style, hint, is_on=bool(DEFAULT_STYLES[style] & _HINTED.get(hint, 0)))


def distinguish(glk: Glk, number: int, one: int, other: int) -> bool:
    window = windows.find(glk, number)
    return window.kind == BUFFER and max(one, other) < len(window.styles) and window.styles[one] != window.styles[other]


def measure(glk: Glk, number: int, style: int, hint: int, result_at: int) -> bool:
    window = windows.find(glk, number)
    is_known = window.kind == BUFFER and style < len(window.styles) and hint in _HINTED
    glk.memory.put(result_at, is_known and bool(window.styles[style] & _HINTED[hint]) != (hint == _PROPORTIONAL))
    return is_known


def get_image_info(glk: Glk, number: int, width_at: int, height_at: int) -> bool:
    image = glk.story.images.get(number)
    glk.memory.put(width_at, image.width if image else 0)
    glk.memory.put(height_at, image.height if image else 0)
    return image is not None


def draw_image(glk: Glk, window: int, number: int) -> bool:
    """Show a picture whole, whatever alignment and scale the story asks for."""
    can_draw = number in glk.story.images and windows.find(glk, window).kind == BUFFER
    if can_draw:
        glk.display.draw(number)
    return can_draw


def _hint(glk: Glk, kind: int, style: int, hint: int, *, is_on: bool) -> None:
    styles = glk.state.styles
    if kind in (_ALL_TYPES, BUFFER) and style < len(styles) and hint in _HINTED:
        styles[style] = styles[style] | _HINTED[hint] if is_on else styles[style] & ~_HINTED[hint]


def _windows_of(glk: Glk, stream: int) -> Iterator[Window]:
    return (glk.state.windows[each.at] for each in streams.with_echoes(glk, stream) if each.place == Place.WINDOW)
