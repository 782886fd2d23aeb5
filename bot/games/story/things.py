"""Builds the menus of Things: what is in reach, the commands for one thing, and the commands that need none."""

from collections.abc import Iterable, Sequence

from bot.engine import (
    MAX_ACTION,
    MAX_OPTIONS,
    TYPED,
    Action,
    Aside,
    Button,
    Direction,
    Menu,
    Row,
    Tone,
    _,
    button_rows,
    length,
)
from bot.games.story import saves
from bot.games.story.commands import THING
from bot.games.story.places import Atlas
from bot.games.story.state import Position, Survey, Thing

VERB, WALK = "things", "goto"
_ASKING = (" about {}", " for {}")  # these take a topic, which need not be here
_BUTTONS = 4  # of a thing's first commands


def switch_button(*, is_on: bool) -> Button:
    if is_on:
        return Button(_("Hide things"), Action(VERB, "off"))
    return Button(_("Things"), Action(VERB), tone=Tone.LEAD)


def other_button(*, is_on: bool) -> Button:
    return Button(_("Other…"), Action(VERB, "other 1" if is_on else "other 0"))


def things_menu(found: Survey, page: int = 1) -> Menu:
    options = [
        Button(command_label(it.name), Action(VERB, f"pick {it.name}"), detail=_("carried") if it.is_carried else "")
        for it in found.things
    ]
    return _paged(_("Things"), options, "page", page)


def walk_menu(state: Position, page: int = 1) -> Menu:
    """Return a menu of the known rooms that can be walked to, the nearest first."""
    atlas = Atlas.unpacked(state.atlas)
    options = [
        Button(atlas.places[room].name, Action(WALK, str(room)), detail=_("steps: {count}", count=len(route)))
        for room, route in atlas.routes().items()
    ]
    whole = [Button(_("Show the whole map"), Action("map", "all"))] if len(atlas.places) > 9 else []
    return _paged(_("Walk to…"), [*whole, *options], "rooms", page)


def answer(state: Position, words: str) -> Aside:
    """Return the menus that an action of Things leads to. `state` has been surveyed."""
    found, (kind, _space, rest) = state.survey or Survey(), words.partition(" ")
    page = int(rest) if rest.isdecimal() else 1
    match kind:
        case "pick":
            rows = _commands_for(state, found, rest)
        case "with":
            rows = _second_things(found, rest)
        case "rooms":
            rows = walk_menu(state, page), (_back(),)
        case "other":
            rows = _other_commands(state, found, is_on=rest == "1")
        case _:
            rows = things_menu(found, page), (_back(),)
    return Aside((), rows)


def completions(found: Survey, typed: str) -> list[str]:
    """Return whole commands that begin as `typed` does, or that finish its last words with the name of a thing."""
    typed, names = " ".join(typed.lower().split()) + " " * typed.endswith(" "), [it.name.lower() for it in found.things]
    simple = [form for form in found.commands if form.count(THING) == 1]
    lines = [form.format(name) for form in simple for name in names] + [it for it in found.commands if THING not in it]
    starting = [line for line in lines if line.startswith(typed.lstrip())]
    for at in (index + 1 for index, letter in enumerate(typed) if letter == " "):
        takes_any_word = not found.things or typed[:at].endswith((" about ", " for "))  # as a story with no `examine`
        begun, topics = typed[at:], found.topics if takes_any_word else ()
        tails = (name[start:] for name in (*names, *topics) for start in _word_starts(name))
        starting += [
            typed[:at] + tail for tail in tails if tail.startswith(begun) and (begun or tail in (*names, *topics))
        ]
    return list(dict.fromkeys(starting or [line for line in lines if typed.strip() in line]))[:MAX_OPTIONS]


def command_label(line: str) -> str:
    return line[:1].upper() + line[1:]


def _word_starts(name: str) -> list[int]:
    return [0, *(index + 1 for index, letter in enumerate(name) if letter == " ")]


def _commands_for(state: Position, found: Survey, name: str) -> tuple[Row, ...]:
    thing = next((it for it in found.things if it.name.casefold() == name.casefold()), Thing(name))
    unwanted = state.spelled("take" if thing.is_carried else "drop").split()[:1]
    forms = [it for it in found.commands if THING in it and it.split()[:1] != unwanted]
    # What the player has typed or been taught goes before the rarer verbs, and any that do not fit are the rarest.
    forms = forms[:_BUTTONS] + sorted(forms[_BUTTONS:], key=lambda form: form not in state.learned)
    simple = _buttons(form.format(name) for form in forms if form.count(THING) == 1)
    begun = (form.replace(THING, name, 1) for form in forms if form.count(THING) == 2)
    double = [Button(command_label(it.replace(f" {THING}", "…")), Action(VERB, f"with {it}")) for it in begun]
    titles = _("More to do with {thing}", thing=name), _("Still more")
    menus = [
        Menu(title, options)
        for title, options in zip(titles, button_rows(simple[_BUTTONS:], MAX_OPTIONS), strict=False)
    ]
    double = [it for it in double if length(str(it.action)) <= MAX_ACTION]
    return (*simple[:_BUTTONS], _back()), *menus, Menu(_("With something else"), tuple(double[:MAX_OPTIONS]))


def _second_things(found: Survey, begun: str) -> tuple[Row, ...]:
    before = begun.partition(THING)[0]
    things = [it.name for it in found.things if f" {it.name} " not in before]
    topics = [it for it in found.topics if it not in things] if begun.endswith(_ASKING) else []
    options = _buttons(begun.replace(THING, name, 1) for name in (*things, *topics))
    title = command_label(begun.replace(f" {THING}", "…"))
    return *(Menu(title, some) for some in button_rows(options, MAX_OPTIONS)[:3]), (_back(),)


def _other_commands(state: Position, found: Survey, *, is_on: bool) -> tuple[Row, ...]:
    ways = [Button(way.label, Action("move", way)) for way in (Direction.IN, Direction.OUT) if state.spelled(way)]
    alone = sorted((it for it in found.commands if THING not in it), key=lambda it: it not in state.learned)
    every = Button(_("Restore"), Action(TYPED, saves.RESTORE)), *_buttons(alone)
    menus = [Menu(_("Other commands"), options) for options in button_rows(every, MAX_OPTIONS)[:2]]
    return (*ways, saves.save_button(), switch_button(is_on=is_on), _back()), *menus, walk_menu(state)


def _buttons(lines: Iterable[str]) -> list[Button]:
    buttons = (Button(command_label(line), Action(TYPED, line.lower())) for line in lines)
    return [button for button in buttons if length(str(button.action)) <= MAX_ACTION]


def _paged(title: str, options: Sequence[Button], kind: str, page: int) -> Menu:
    """Return one page of a menu. Its last option leads to the next page, and from the last page to the first."""
    if len(options) <= MAX_OPTIONS:
        return Menu(title, tuple(options))
    pages = button_rows(options, MAX_OPTIONS - 1)
    page = min(max(page, 1), len(pages))
    return Menu(title, (*pages[page - 1], Button(_("More…"), Action(VERB, f"{kind} {page % len(pages) + 1}"))))


def _back() -> Button:
    return Button(_("Back"), Action("look"))
