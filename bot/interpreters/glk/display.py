"""Collects what a turn wrote to its windows, and turns it into one `Output`.

The largest text buffer is the main window. Text in any other buffer goes just before the prompt, or in a box at the top
if it is a quotation. Grids make up the panel.
"""

import re
import zlib
from typing import NamedTuple

from bot.interpreters.glk.objects import BLOCK_QUOTE, BUFFER, GlkState, Window
from bot.interpreters.turns import MAX_OUTPUT, Grid, Output, TooMuchText

MAX_LINKS, MAX_LINK_LENGTH, MAX_DRAWN = 100, 200, 50
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Run(NamedTuple):
    style: int
    is_quote: bool
    parts: list[str]


class Display:
    def __init__(self, state: GlkState) -> None:
        self._state, self._length = state, 0
        self._runs: dict[int, list[Run]] = {}  # by window
        self._boxes: list[list[str]] = []
        self._pictures: list[int] = []
        self._cleared: set[int] = set()
        self._unseen_grids: set[int] = set()  # written to below their first row
        self._relinked: set[int] = set()  # windows that have had a link in this turn
        self._open_link: tuple[int, int] | None = None  # the window and value of the last text, if it was a link

    def write(self, window: Window, text: str) -> None:
        text = _UNPRINTABLE.sub("", text)
        if window.grid:
            self._write_grid(window, window.grid, text.replace("\t", " "))
        elif window.kind == BUFFER:
            self._count(len(text))
            runs = self._runs.setdefault(window.id, [])
            style, is_quote = window.styles[window.style], window.style == BLOCK_QUOTE
            if not runs or runs[-1].style != style or runs[-1].is_quote != is_quote:
                runs.append(Run(style, is_quote, []))
            runs[-1].parts.append(text)
        if window.link:
            self._add_link(window, text)
        else:
            self._open_link = None

    def draw(self, image: int) -> None:
        if image not in self._pictures and len(self._pictures) < MAX_DRAWN:
            self._pictures.append(image)

    def clear(self, window: Window) -> None:
        """Clear a window. What the main window has printed stays, since the player has not read it yet."""
        window.links = {}
        if window.grid:
            window.grid.clear()
        elif window is not self._main_window():
            self._runs.pop(window.id, None)
            self._cleared.add(window.id)

    def resize(self, window: Window, grid: Grid) -> None:
        """Resize a grid. Rows that are cut off unseen go in a box, since some stories draw a quotation that way."""
        cut = grid.resize(window.height)
        if window.id in self._unseen_grids and any(cut):
            self._count(sum(map(len, cut)) + len(cut))
            self._boxes.append(cut)

    def output(self) -> Output:
        main, story, asides = self._main_window(), list[Run](), list[Run]()
        for number, runs in self._runs.items():
            window, text = self._state.windows.get(number), "".join(["".join(run.parts) for run in runs])
            if window is not main and all(run.is_quote or not "".join(run.parts).strip() for run in runs):
                self._boxes.append([text.rstrip()])
            elif window is main or window is None:
                story += runs
            elif self._is_new(window, text):
                asides += [_plain("\n"), *runs, _plain("\n" if text.endswith("\n") else "\n\n")]
        output = Output(pictures=self._pictures)
        for grid in self._grids():
            output.selected += grid.selected(first_row=len(output.panel))
            output.panel += grid.rows
        for box in self._boxes:
            output.write_box(box)
        for run in _before_prompt(story, asides) if asides else story:
            output.write("".join(run.parts), run.style)
        return output

    def _count(self, length: int) -> None:
        self._length += length
        if self._length > MAX_OUTPUT:
            raise TooMuchText

    def _write_grid(self, window: Window, grid: Grid, text: str) -> None:
        """Write text at a grid's cursor, wrapping it at the window's edge (Glk §3.5.4)."""
        for number, line in enumerate(text[: (window.width + 1) * window.height].split("\n", window.height)):
            if number:
                grid.x, grid.y = 0, grid.y + 1
            while line and window.width and grid.y < window.height:
                if grid.x >= window.width:
                    grid.x, grid.y = 0, grid.y + 1
                room = window.width - grid.x
                grid.write(line[:room], is_highlighted=window.style != 0)
                line = line[room:]
                if grid.y:
                    self._unseen_grids.add(window.id)

    def _add_link(self, window: Window, text: str) -> None:
        """Offer a link. A buffer's links stay on offer until a later turn writes new ones."""
        if window.id not in self._relinked and not window.grid:
            window.links = {}
        self._relinked.add(window.id)
        if window.link in window.links or len(window.links) < MAX_LINKS:
            before = window.links.get(window.link, "") if self._open_link == (window.id, window.link) else ""
            window.links[window.link] = (before + text)[:MAX_LINK_LENGTH]
        self._open_link = window.id, window.link

    def _main_window(self) -> Window | None:
        buffers = [window for window in self._state.windows.values() if window.kind == BUFFER]
        return max(buffers, key=lambda window: window.width * window.height, default=None)

    def _is_new(self, window: Window, text: str) -> bool:
        """Return whether to show a side window. One that is redrawn in every turn is shown only when it changes."""
        before, window.shown = window.shown, zlib.crc32(text.encode())
        return bool(text.strip()) and (window.id not in self._cleared or window.shown != before)

    def _grids(self) -> list[Grid]:
        """Return the grids that are not empty, from the top down, which puts the status line first."""
        windows = sorted(self._state.windows.values(), key=lambda window: (window.top, window.height))
        return [window.grid for window in windows if window.grid and any(window.grid.rows)]


def _plain(text: str) -> Run:
    return Run(0, False, [text])


def _before_prompt(story: list[Run], asides: list[Run]) -> list[Run]:
    """Put the side windows' text before the prompt, which is what follows the last line break."""
    for index in reversed(range(len(story))):
        run = story[index]
        before, newline, prompt = "".join(run.parts).rpartition("\n")
        if newline:
            halves = run._replace(parts=[before, newline]), run._replace(parts=[prompt])
            return [*story[:index], halves[0], *asides, halves[1], *story[index + 1 :]]
    return asides + story
