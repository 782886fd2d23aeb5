"""Reads scripts in Andrew Plotkin's RegTest format, which Glk's test stories come with.

A script has tests (`* name`). A test has inputs (`> line`, or `>{char} x` and the like), each followed by checks on
what the story then shows: some text, `/a regular expression`, or either after `!` for what must not be there.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from bot.engine import TYPED, Action, unstyled
from bot.host.screen import Screen
from bot.terminal.display import controls

_INPUT = re.compile(r">\s*(?:\{(\w+)\})?(.*)")
_CHECK = re.compile(r"((?:!|\{(?:invert|status|graphics|vital)\}|\s)*)(?:\{([^}]*)\})?\s*(.*)")
_UNSUPPORTED_INPUTS = ("mouse", "arrange", "refresh")


@dataclass(frozen=True)
class Check:
    line_number: int
    source: str

    def passes(self, card: Screen) -> bool | None:
        """Return whether the check holds, or None if it is about something that a card does not show."""
        parts = _CHECK.fullmatch(self.source)
        assert parts
        prefixes, special, text = parts.groups("")
        inverted = "!" in prefixes or "{invert}" in prefixes
        name, _, value = special.partition(" ")[0].partition("=")
        if "{graphics}" in prefixes or name not in ("", "count", "hyperlink", "image"):
            return None
        if name == "image":
            return None if inverted else bool(card.pictures)
        shown = "\n".join([*card.happened, unstyled(card.text)])
        if "{status}" in prefixes:
            shown = "\n".join([card.title, *(each.value for each in card.fields), shown])
        if name == "hyperlink":
            shown = "\n".join(button.label for button in controls(card) if button.action == Action("link", value))
        pattern = text[1:].strip() if text.startswith("/") else re.escape(text)
        found = sum(len(re.findall(pattern, line)) for line in shown.split("\n"))
        return (found >= (int(value) if name == "count" else 1)) != inverted


@dataclass(frozen=True)
class Step:
    kind: str  # "start", "line", or what stands in an input's braces
    text: str = ""
    checks: list[Check] = field(default_factory=list)

    @property
    def is_supported(self) -> bool:
        return self.kind not in _UNSUPPORTED_INPUTS

    @property
    def action(self) -> Action | None:
        """Return the step's action. A `fileref_prompt` has none, since we never ask for a file's name."""
        match self.kind:
            case "line":
                return Action(TYPED, self.text)
            case "char" if self.text.startswith("0x"):
                return Action("key", chr(int(self.text, 16)))
            case "char":
                return Action("key", "enter" if self.text in ("", "return") else self.text)
            case "hyperlink":
                return Action("link", self.text)
            case "timer":
                return Action("tick")
        return None


def read_script(path: Path) -> tuple[str, list[list[Step]]]:
    """Return the name of the story's file, and the steps of each test."""
    game, tests, steps = "", dict[str, list[Step]](), [Step("start")]
    for number, line in enumerate(map(str.strip, path.read_text("utf-8").split("\n")), 1):
        if line.startswith("** game:"):
            game = line.partition(":")[2].strip()
        elif not line or line.startswith(("#", "**")):
            continue
        elif line.startswith("*"):
            steps = tests[line[1:].strip()] = [Step("start")]
        elif given := _INPUT.fullmatch(line):
            steps.append(Step(given[1] or "line", given[2].strip()))
        else:
            steps[-1].checks.append(Check(number, line))
    names = [name for name in tests if not name.startswith(("-", "_"))]  # the others are only for including
    return game, [[tests[name][0], *_inputs(tests, name)] for name in names]


def _inputs(tests: dict[str, list[Step]], name: str) -> Iterator[Step]:
    for step in tests[name][1:]:
        if step.kind == "include":
            yield from _inputs(tests, step.text)
        yield step
