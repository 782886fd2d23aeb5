"""A Screen as coloured text. It is built from `Text`, never from markup, so that nobody's words are read as codes."""

from collections.abc import Iterator

from rich.console import Console
from rich.text import Text

from bot.engine.screen import Button, Field, Menu, Screen, Tone
from bot.engine.text import bar, printable
from bot.host.tools import BOXES
from bot.pictures import describe

WIDEST = 100
_COLOURS = {Tone.PLAIN: "yellow", Tone.LEAD: "blue", Tone.GOOD: "green", Tone.WARY: "dark_orange", Tone.BAD: "red"}


def controls(screen: Screen) -> list[Button]:
    """Every control that can be used now. A menu's option is labelled with what the menu is for."""
    found: list[Button] = []
    for row in screen.rows:
        if isinstance(row, Menu):
            found += [Button(f"{row.placeholder}: {option.label}", option.action) for option in row.options]
        elif isinstance(row, tuple):
            found += [button for button in row if button.enabled]
    return found


def show(console: Console, screen: Screen) -> None:
    for line in _lines(screen, console.is_terminal):
        # Piped output is for programs too, which are better served by whole lines.
        console.print(line, width=min(console.width, WIDEST), soft_wrap=not console.is_terminal)


def _lines(screen: Screen, bars: bool) -> Iterator[Text]:
    yield Text()
    if screen.notice:
        yield Text(printable(screen.notice), "bold dark_orange")
    for line in screen.happened:
        yield Text(printable(line), "italic cyan")
    yield Text(printable(screen.title), f"bold {_COLOURS[screen.tone]}")
    if screen.text:
        yield Text(printable(screen.text))
    for field in screen.fields:
        yield _field(field, bars)
    if screen.chart:
        yield Text(printable(describe(screen.chart, unabridged=screen.poster)))
    yield from _offers(screen)


def _field(field: Field, bars: bool) -> Text:
    value = printable(field.value).replace("\n", "\n    ")
    gauge = f" {bar(field.level, field.gauge)}" if field.gauge and bars else ""
    return Text.assemble((f"  {printable(field.name)}: ", "bold"), value, (gauge, "green"))


def _offers(screen: Screen) -> Iterator[Text]:
    """A menu's controls are picked by number. In a game a number is a move, so there they are typed."""
    if screen.ticket is None:
        for number, button in enumerate(controls(screen), 1):
            yield Text.assemble((f"  {number:>2} ", "bold"), printable(button.label))
    elif words := [_typed_as(button) for button in controls(screen) if button.action.verb not in ("move", *BOXES)]:
        yield Text(printable(f"  Try: {' · '.join(dict.fromkeys(words))}"), "dim")


def _typed_as(button: Button) -> str:
    by_label = button.action.is_menu or button.label in ("Confirm", "Cancel")
    return button.label.lower() if by_label else str(button.action)
