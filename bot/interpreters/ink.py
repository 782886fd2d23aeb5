"""An Ink story as it runs, by way of bink. A story can loop for ever or abort the process, so run it in a worker."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec
from bink.story import Story

from bot.interpreters import snapshots
from bot.interpreters.storage import Files
from bot.interpreters.story import StoryFile, one_line
from bot.interpreters.turns import MAX_OUTPUT, NOT_WANTED, TOO_MUCH_TEXT, Choice, Input, Output, Style, Wants
from bot.interpreters.wasm.subset import Fault

_HTML = re.compile(r"<(/?)(b|strong|i|em|br) */?>", re.IGNORECASE)
_STYLES = {"b": Style.BOLD, "strong": Style.BOLD, "i": Style.ITALIC, "em": Style.ITALIC}
_NO_ENDING = "ran out of content"  # authors often leave out `-> END`, and the reader should still see the last words


class Snapshot(msgspec.Struct):
    state: str  # Ink's own JSON


class InkMachine:
    def __init__(self, story: StoryFile) -> None:
        self._errors: list[str] = []
        errors = self._errors  # so that the handler does not keep the machine alive
        with _errors_as_faults():
            self._story = Story(story.code.decode())
            self._story.set_allow_external_function_fallbacks(True)
            self._story.set_error_handler(lambda message, is_error: errors.append(message) if is_error else None)
            self._first_state = msgspec.json.decode(self._story.save_state())

    def start(self, seed: int, files: Files) -> Output:
        """Ink adds to its seed in 32 signed bits, so the seed is kept well below that."""
        with _errors_as_faults():
            self._story.load_state(msgspec.json.encode(self._first_state | {"storySeed": seed % 2**30}).decode())
            return self._run()

    def resume(self, snapshot: bytes, given: Input, files: Files) -> Output:
        with _errors_as_faults():
            self._story.load_state(snapshots.decode(snapshot, Snapshot).state)
            if not isinstance(given, Choice) or not 0 <= given.index < len(self._story.choices):
                raise Fault(NOT_WANTED)
            self._story.choose_choice_index(given.index)
            return self._run()

    def knows(self, word: str) -> bool:
        return False

    def _run(self) -> Output:
        output, style = Output(), Style.PLAIN
        for line in self._story:
            style = _write_html(output, line.replace("\n", "\n\n"), style)  # each line is a paragraph
        for error in self._errors:
            if _NO_ENDING not in error:
                raise _fault(error)
        self._errors.clear()
        choices = list(self._story.choices)
        output.choices = [" ".join(_plain(choice).split()) for choice in choices]
        if output.length + sum(len(choice) + 1 for choice in output.choices) > MAX_OUTPUT:
            raise Fault(TOO_MUCH_TEXT)
        output.wants = Wants.CHOICE if output.choices else Wants.NOTHING
        output.snapshot = snapshots.encode(Snapshot(_without_fallbacks(self._story.save_state(), choices)))
        return output


def _without_fallbacks(saved: str, shown: list[str]) -> str:
    """bink saves a hidden fallback choice like any other, so once loaded it would take a shown choice's number."""
    state = msgspec.json.decode(saved)
    flow = state["flows"][state["currentFlowName"]]
    if len(flow["currentChoices"]) == len(shown):
        return saved
    rest = iter(flow["currentChoices"])
    flow["currentChoices"] = [next(choice for choice in rest if choice["text"] == text) for text in shown]
    return msgspec.json.encode(state).decode()


def _write_html(output: Output, text: str, style: Style) -> Style:
    """Returns the style that is still open at its end. Anything else in angle brackets is text."""
    at = 0
    for tag in _HTML.finditer(text):
        output.write(text[at : tag.start()], style)
        closing, name, at = tag[1], tag[2].casefold(), tag.end()
        if name in _STYLES:
            style = style & ~_STYLES[name] if closing else style | _STYLES[name]
        else:
            output.write("\n", style)
    output.write(text[at:], style)
    return style


def _plain(text: str) -> str:
    output = Output()
    _write_html(output, text, Style.PLAIN)
    return output.text


@contextmanager
def _errors_as_faults() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        raise _fault(str(error)) from None


def _fault(message: str) -> Fault:
    return Fault(f"it met an error in its Ink ({one_line(message, 200).rstrip('.')})")
