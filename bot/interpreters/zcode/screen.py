"""Keeps the two windows (Standard §8). The lower one is a stream of text, and the upper one a grid."""

from msgspec import Struct, field

from bot.interpreters.turns import Grid, Output, Style
from bot.interpreters.zcode.core.opcodes import Op
from bot.interpreters.zcode.core.state import signed

_STYLES = [Style(bits >> 1) for bits in range(16)]  # `set_text_style` has the same bits, after one for reverse video
_REVERSE, _FIXED_FONT = 1, 4


class Screen(Struct):
    upper: Grid = field(default_factory=Grid)
    in_upper: bool = False
    style: int = 0
    font: int = 1
    silent: bool = False
    unseen: bool = False  # the upper window has been written to since the player last saw it

    def write(self, output: Output, text: str, fixed: bool = False) -> None:
        if self.silent:
            return
        if self.in_upper:
            if self.upper.y >= len(self.upper.rows):  # stories forget to make room
                self.upper.resize(self.upper.y + 1)
            self.upper.write(text, is_highlighted=bool(self.style & _REVERSE))
            self.unseen = True
            return
        style = _STYLES[self.style & 0xF]
        output.write(text, style | Style.FIXED if fixed or self.font == _FIXED_FONT else style)

    def carry_out(self, output: Output, number: int, a: int, b: int) -> None:
        """Run one of the screen instructions that the core queues."""
        match number:
            case Op.SPLIT_WINDOW:
                self._split(output, a)
            case Op.SET_WINDOW:
                self._select(a)
            case Op.ERASE_WINDOW:
                self.erase(signed(a))
            case Op.ERASE_LINE if a == 1:
                self._erase_line()
            case Op.SET_CURSOR:
                self._move_cursor(signed(a), signed(b))
            case Op.SET_TEXT_STYLE:
                self.style = a and self.style | a

    def _split(self, output: Output, height: int) -> None:
        """Resize the upper window.

        Rows that are cut off unseen go in a box, since stories draw a quotation that way.
        """
        cut = self.upper.resize(height)
        if self.unseen:
            output.write_box(cut)
        if self.upper.y >= height:
            self.upper.x = self.upper.y = 0

    def _select(self, window: int) -> None:
        self.in_upper = window == 1
        if self.in_upper:
            self.upper.x = self.upper.y = 0

    def erase(self, window: int) -> None:
        """Erase a window. What the lower one has printed stays, since the player has not read it yet."""
        if window:
            self.upper.clear()
        if window == -1:
            self.upper.resize(0)
            self.in_upper = False

    def _erase_line(self) -> None:
        if self.in_upper and self.upper.y < len(self.upper.rows):
            self.upper.rows[self.upper.y] = self.upper.rows[self.upper.y][: self.upper.x].rstrip()

    def _move_cursor(self, line: int, column: int) -> None:
        if self.in_upper:
            self.upper.y, self.upper.x = max(0, line - 1), max(0, column - 1)

    def set_font(self, font: int) -> int:
        """Change the font. Return the one before, or 0 if there is no such font."""
        before = self.font
        if font in (1, _FIXED_FONT):
            self.font = font
        return before if font in (0, 1, _FIXED_FONT) else 0
