"""Read and run scripts in Andrew Plotkin's RegTest format, which Glk's test stories come with.

A script has tests (`* name`). A test has inputs (`> line`, or `>{char} x` and the like), each followed by checks on
what the story then shows: some text, `/a regular expression`, or either after `!` for what must not be there.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from bot.interpreters.turns import Input, Key, Line, Link, Output, Tick

_INPUT = re.compile(r">\s*(?:\{(\w+)\})?(.*)")
_CHECK = re.compile(r"((?:!|\{(?:invert|status|graphics|vital)\}|\s)*)(?:\{([^}]*)\})?\s*(.*)")
_UNSUPPORTED_INPUTS = ("mouse", "arrange", "refresh")


class Player(Protocol):
    def start(self) -> Output:
        """Begin the story afresh, with no saved files."""

    def send(self, given: Input) -> Output: ...


@dataclass(frozen=True)
class Check:
    line_number: int
    source: str

    def passes(self, output: Output) -> bool | None:
        """None if it is about something that an `Output` does not hold. Of a picture, only its number is checked."""
        parts = _CHECK.fullmatch(self.source)
        assert parts
        prefixes, special, text = parts.groups("")
        inverted = "!" in prefixes or "{invert}" in prefixes
        name, _, value = special.partition(" ")[0].partition("=")
        if "{graphics}" in prefixes or name not in ("", "count", "hyperlink", "image"):
            return None
        if name == "image":
            return None if inverted and " " in special else (int(value) in output.pictures) != inverted
        shown = "\n".join(output.panel) if "{status}" in prefixes else output.text
        if name == "hyperlink":
            shown = output.links.get(int(value), "")
        pattern = text[1:].strip() if text.startswith("/") else re.escape(text)
        found = sum(len(re.findall(pattern, line)) for line in shown.split("\n"))
        return (found >= (int(value) if name == "count" else 1)) != inverted


@dataclass(frozen=True)
class Step:
    kind: str  # "start", "line", or what stands in an input's braces
    text: str = ""
    checks: list[Check] = field(default_factory=list)


@dataclass(frozen=True)
class Script:
    game: str  # the name of the story's file
    tests: dict[str, list[Step]]


@dataclass
class Report:
    passed: int = 0
    failed: list[Check] = field(default_factory=list)
    skipped: list[Check] = field(default_factory=list)


def read_script(path: Path) -> Script:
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
    return Script(game, tests)


def run_script(path: Path, player: Player) -> Report:
    """A check is skipped if it is about graphics, or follows input that a player cannot give."""
    script, report = read_script(path), Report()
    for name, (first, *_) in script.tests.items():
        if name.startswith(("-", "_")):  # it is only for including
            continue
        output = player.start()
        for step in (first, *_inputs(script, name)):
            if given := _input_for(step):
                output = player.send(given)
            for check in step.checks:
                outcome = None if step.kind in _UNSUPPORTED_INPUTS else check.passes(output)
                if outcome:
                    report.passed += 1
                else:
                    (report.skipped if outcome is None else report.failed).append(check)
    return report


def _inputs(script: Script, name: str) -> Iterator[Step]:
    for step in script.tests[name][1:]:
        if step.kind == "include":
            yield from _inputs(script, step.text)
        yield step


def _input_for(step: Step) -> Input | None:
    """There is none for a `fileref_prompt`: we never ask for a file's name, so its checks are of the same output."""
    match step.kind:
        case "line":
            return Line(step.text)
        case "char" if step.text.startswith("0x"):
            return Key(chr(int(step.text, 16)))
        case "char":
            return Key({"": "return", "space": " "}.get(step.text, step.text))
        case "hyperlink":
            return Link(int(step.text))
        case "timer":
            return Tick()
    return None
