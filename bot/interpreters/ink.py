"""Runs an Ink story with bink. A damaged one can abort the process, so play it in a worker."""

import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec
from bink.story import Story

from bot.engine.i18n import _
from bot.interpreters import snapshots
from bot.interpreters.markup import from_html
from bot.interpreters.storage import Files
from bot.interpreters.story import StoryFile, Unplayable, image_key, one_line
from bot.interpreters.turns import (
    MAX_OUTPUT,
    NOT_WANTED,
    Choice,
    Input,
    OutOfFuel,
    Output,
    TooMuchText,
    Trial,
    Wants,
    WordKind,
)
from bot.interpreters.wasm.subset import Fault

if sys.platform != "win32":
    import resource

MAX_SECONDS = 2.0  # of CPU in a turn, since bink counts no instructions
MAX_GROWTH = 128 << 20  # bytes in a turn. `lamplighter check` has no worker to limit its memory
_STEP_MILLISECONDS = 5  # between two checks of those limits
_SEEDS = 2**30  # Ink adds to its seed in 32 signed bits, so the seed is kept well below that
_EXTERNAL_CALL = re.compile(r'\{"x\(\)":"([^"]*)"')
_OUTCOME_TAGS = {"WIN": "won", "WON": "won", "LOSE": "lost", "LOSS": "lost", "LOST": "lost", "ENDING": "ended"}
_RAN_OUT = re.compile("ran out of content|reached end of content")  # bink gives its errors only as text


class Snapshot(msgspec.Struct):
    state: str  # Ink's own JSON


class InkMachine:
    def __init__(self, story: StoryFile) -> None:
        self._image_numbers = story.image_numbers
        self._errors: list[str] = []
        errors = self._errors  # so that the handler does not keep the machine alive
        with _errors_as_faults():
            self._story = Story(story.code.decode())
            _require_fallbacks(story.code.decode())
            self._story.set_allow_external_function_fallbacks(True)
            self._story.set_error_handler(lambda message, is_error: errors.append(message) if is_error else None)
            self._first_state = msgspec.json.decode(self._story.save_state())

    def start(self, seed: int, files: Files) -> Output:
        with _errors_as_faults():
            self._reset(seed)
            return self._run()

    def resume(self, snapshot: bytes, given: Input, files: Files, trial: Trial | None = None) -> Output:
        with _errors_as_faults():
            self._story.load_state(snapshots.decode(snapshot, Snapshot).state)
            if not isinstance(given, Choice) or not 0 <= given.index < len(self._story.choices):
                raise Fault(NOT_WANTED)
            self._story.choose_choice_index(given.index)
            return self._run()

    def kind_of(self, word: str) -> WordKind:
        return WordKind(0)

    def plain_words(self) -> list[str]:
        return []

    def _reset(self, seed: int) -> None:
        self._story.load_state(msgspec.json.encode(self._first_state | {"storySeed": seed % _SEEDS}).decode())

    def _lines(self) -> list[tuple[str, list[str]]]:
        """Return each line that the story prints up to its next choice, with its tags.

        The tags CLEAR and RESTART act as in Inky's web page.
        """
        lines: list[tuple[str, list[str]]] = []
        length, deadline, most_memory = 0, time.thread_time() + MAX_SECONDS, _peak_memory() + MAX_GROWTH
        while self._story.can_continue():
            if time.thread_time() > deadline or _peak_memory() > most_memory:
                raise OutOfFuel
            if not self._story.continue_async(_STEP_MILLISECONDS):
                continue
            line, tags = self._story.current_text, [tag.strip() for tag in self._story.tags]
            length += len(line)
            if length > MAX_OUTPUT:
                raise TooMuchText
            if "RESTART" in tags:
                state = msgspec.json.decode(self._story.save_state())
                self._reset(state["storySeed"] + state["previousRandom"] + 1)  # so that the dice fall differently
                self._errors.clear()  # a story need not say where it goes after a restart
                lines.clear()
            elif "CLEAR" in tags:
                lines = [(line, tags)]
            else:
                lines.append((line, tags))
        return lines

    def _run(self) -> Output:
        lines = self._lines()
        output = from_html("".join(line for line, _tags in lines).replace("\n", "\n\n"))  # each line is a paragraph
        for name, _colon, value in (tag.partition(":") for _line, tags in lines for tag in tags):
            if name.strip() == "IMAGE" and image_key(value) in self._image_numbers:
                output.pictures.append(self._image_numbers[image_key(value)])
            if (kind := _OUTCOME_TAGS.get(name.strip().upper())) is not None:
                output.outcome = kind, one_line(value, 100)
        for error in self._errors:
            if not _RAN_OUT.search(error):
                raise _fault(error)
            output.ran_out = True
        self._errors.clear()
        choices = list(self._story.choices)
        output.choices = [" ".join(from_html(choice).text.split()) for choice in choices]
        if output.length + sum(len(choice) + 1 for choice in output.choices) > MAX_OUTPUT:
            raise TooMuchText
        output.wants = Wants.CHOICE if output.choices else Wants.NOTHING
        output.snapshot = snapshots.encode(Snapshot(_without_fallbacks(self._story.save_state(), choices)))
        return output


def _without_fallbacks(saved: str, shown: list[str]) -> str:
    """Remove hidden fallback choices from a saved state. bink would load one under a shown choice's number."""
    state = msgspec.json.decode(saved)
    flow = state["flows"][state["currentFlowName"]]
    if len(flow["currentChoices"]) == len(shown):
        return saved
    rest = iter(flow["currentChoices"])
    flow["currentChoices"] = [next(choice for choice in rest if choice["text"] == text) for text in shown]
    return msgspec.json.encode(state).decode()


def _require_fallbacks(code: str) -> None:
    """Raise `Unplayable` if the story calls an external function and has no Ink function of that name."""
    if not (called := set(_EXTERNAL_CALL.findall(code))):
        return
    knots = msgspec.json.decode(code)["root"][-1]
    if missing := sorted(called.difference(knots if isinstance(knots, dict) else ())):
        names = one_line(", ".join(missing), 300)
        raise Unplayable(
            _("The story calls external functions that only its own web page or program has: {names}.", names=names),
            _("Add an Ink function of the same name for each, as a fallback, and export the story again."),
        )


def _peak_memory() -> int:
    """Return the most bytes that this process has held, or 0 where the system does not say."""
    if sys.platform == "win32":
        return 0
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss << (0 if sys.platform == "darwin" else 10)


@contextmanager
def _errors_as_faults() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        raise _fault(str(error)) from None


def _fault(message: str) -> Fault:
    return Fault(f"it met an error in its Ink ({one_line(message, 200).rstrip('.')})")
