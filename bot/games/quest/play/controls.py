"""Builds the controls for the actions on offer. They name only what the player can see, so they give no puzzle away."""

from collections import Counter
from collections.abc import Callable, Sequence

from msgspec import Struct

from bot.engine import N_, Action, Aside, Direction, _, listed, ngettext, number, sentences, shortened
from bot.engine.screen import MAX_ACTION, MAX_BUTTONS, MAX_OPTIONS, Button, Menu, Row, Tone
from bot.engine.vocabulary import usual_spelling
from bot.games.mechanics.walking import in_order, move_button
from bot.games.quest.definition import Effect, Kind, Thing, Verb
from bot.games.quest.play.matching import direction_called, normalize
from bot.games.quest.play.view import View
from bot.games.quest.texts import amount_of, is_spent

_MAX_LABEL = 80
_MAX_WORDS = 60  # characters of a control's action, after its verb
MAX_NAMED = 12
_MAX_PAIRS = 600
_FEW_ROOMS = 3  # until more than these are known, nowhere is far
_DIRECTION_WORDS = frozenset(Direction)
# Commands that a player is told to type, so their translations must work.
_COMMANDS = {
    "take": N_("take {words}"),
    "examine": N_("examine {words}"),
    "use": N_("use {words}"),
    "talk": N_("talk {words}"),
    "say": N_("say {words}"),
    "answer": N_("answer {words}"),
    "shoot": N_("shoot {words}"),
    "travel": N_("travel {words}"),
}

INVENTORY = Button(N_("Inventory"), Action("inventory"), emoji="🎒")
TYPE = Button(N_("Type…"), Action("type"), emoji="⌨️")
MORE = Action("more")
ANSWER = Button(N_("Answer"), Action("type-answer"), emoji="❓")
BACK = Button(N_("Back"), Action("look"))
TRAVEL = Button(N_("Go back to…"), Action("travel"), emoji="🧭", detail=N_("Anywhere that you have been"))
WAIT = Button(N_("Wait"), Action("wait"), emoji="⏳")
ATTACK = Button(N_("Attack"), Action("attack"), tone=Tone.BAD, emoji="⚔️")
FIGHT = Button(N_("Fight to the finish"), Action("fight"), tone=Tone.BAD, emoji="⚔️")


class Response(Struct, frozen=True):
    """Holds an answer that costs no turn, and may offer some choices."""

    lines: tuple[str, ...]
    choices: Sequence[Button] = ()
    stops: bool = False  # the rest of a chain, as a choice does too

    def aside(self, asked: Action, page: int) -> Aside:
        if not self.choices:
            return Aside(self.lines, stops=self.stops)
        back = BACK.translated()
        # Only a button that moves may name a direction, so an author's “north key” goes in a menu.
        buttons = len(self.choices) < MAX_BUTTONS and all(
            _DIRECTION_WORDS.isdisjoint(normalize(choice.label)) for choice in self.choices
        )
        rows: tuple[Row, ...] = ((*self.choices, back),) if buttons else (menu(self.choices, asked, page), (back,))
        return Aside(self.lines, rows, stops=self.stops or asked.verb not in ("inventory", "i"))


def which(choices: Sequence[Button], asking: str = "") -> Response:
    """Ask which choice was meant. Nothing remembers the question, so each is spelled out as a whole command."""
    spelled = [_spelled(choice) for choice in choices[:MAX_NAMED]]
    advice, others = _("Type {commands}.", commands=listed(spelled, "or")), len(choices) - MAX_NAMED
    more = ngettext("The menu has {count} more.", "The menu has {count} more.", others) if others > 0 else ""
    return Response((sentences(asking or _("Which do you mean?"), advice, more),), choices)


def _spelled(choice: Button) -> str:
    if "#" in choice.action.words:
        return _("“{words}” ({meaning})", words=as_typed(choice.action), meaning=choice.label)
    return _("“{words}”", words=as_typed(choice.action))


def as_typed(command: Action, name_of: Callable[[str], str] = str) -> str:
    """Return a command as the reader would type it in their language. `name_of` gives the name to show for a word."""
    thing, _on, other = command.words.partition(" on ")
    if command.verb == "use" and other:
        return _(
            "use {thing} on {other}",
            thing=name_of(thing),
            other=usual_spelling(other) if other in _DIRECTION_WORDS else name_of(other),
        )
    words = usual_spelling(command.words) if command.verb == "shoot" else name_of(command.words)
    return (
        _(_COMMANDS[command.verb], words=words)
        if words and command.verb in _COMMANDS
        else f"{usual_spelling(command.verb)} {words}".strip()
    )


def menu(choices: Sequence[Button], asked: Action, page: int = 0, placeholder: str = "") -> Menu:
    """Return one page of the choices as a menu. The action `page N ACTION` asks for a later page."""
    placeholder = placeholder or _("Choose…")
    if len(choices) <= MAX_OPTIONS:
        return Menu(placeholder, tuple(choices))
    size = MAX_OPTIONS - 1
    pages = -(-len(choices) // size)
    page %= pages
    turn = Action.parse(f"page {(page + 1) % pages} {asked}"[:MAX_ACTION])
    more = Button(_("More… (this is page {page} of {pages})", page=page + 1, pages=pages), turn)
    return Menu(placeholder, (*choices[page * size : (page + 1) * size], more))


def offer(label: str, verb: str, words: str, emoji: str = "", detail: str = "") -> Button:
    return Button(shortened(label, _MAX_LABEL), Action(verb, words), emoji=emoji, detail=shortened(detail, _MAX_LABEL))


def priced(view: View, words: str, effect: Effect | None) -> str:
    """Return the words followed by what the effect costs and how long it takes, in counters that the card shows."""
    costs = [(view.quest.counters[key].name, -amount) for key, amount in (effect.amounts if effect else ())]
    shown = [_("{counter}: {value}", counter=name, value=number(cost)) for name, cost in costs if name and cost > 0]
    times = [(view.quest.counters[key], amount) for key, amount in (effect.time if effect else ())]
    shown += [
        f"⏳ {amount_of(clock, abs(amount))}" for clock, amount in times if clock.name and is_spent(clock, amount)
    ]
    return _("{thing} ({price})", thing=words, price=listed(shown)) if shown else words


def take(thing: Thing) -> Button:
    return offer(_("Take {thing}", thing=thing.name), "take", thing.handle, "✋")


def examine(thing: Thing) -> Button:
    return offer(_("Examine {thing}", thing=thing.name), "examine", thing.handle, "🔍")


def talk(thing: Thing) -> Button:
    return offer(_("Talk to {thing}", thing=thing.name), "talk", thing.handle, "💬")


def use(thing: Thing, target: Thing | None = None) -> Button:
    if target is None:
        return offer(_("Use {thing}", thing=thing.name), "use", thing.handle, "🔧")
    label = _("Use {thing} on {other}", thing=thing.name, other=target.name)
    return offer(label, "use", f"{thing.handle} on {target.handle}", "🔧")


def unlock(thing: Thing, direction: str) -> Button:
    label = _("Use {thing} on the way {direction}", thing=thing.name, direction=Direction(direction).adverb)
    return offer(label, "use", f"{thing.handle} on {direction}", "🔧")


def topics(view: View) -> dict[int, Button]:
    """Return a button for each thing that can be said now, by the index of its effect."""
    effects, buttons = view.open_effects(Verb.SAY), {}
    for (index, effect), words in zip(
        effects.items(), _words_for([it.original or it.target for it in effects.values()]), strict=True
    ):
        detail = _("Say to {character}", character=view.quest.things[effect.subject].name)
        buttons[index] = offer(priced(view, _("“{words}”", words=effect.target), effect), "say", words, "💬", detail)
    return buttons


def answers(view: View) -> list[Button]:
    choices = view.open_choices
    carried = _words_for(choices, exact=bool(view.riddle and view.riddle.exact))
    return [
        offer(_("Answer: {choice}", choice=choice), "answer", words, "❓")
        for choice, words in zip(choices, carried, strict=True)
    ]


def choice_buttons(view: View) -> list[Button]:
    """Return the choices as buttons. Only a button that moves may name a direction, so the rest show a number."""
    buttons, are_numbers = [], any(choice[0].isdecimal() for choice in view.open_choices)
    for at, (choice, answer) in enumerate(zip(view.open_choices, answers(view), strict=True), 1):
        label = choice if are_numbers else f"{at}. {choice}"
        label = label if _DIRECTION_WORDS.isdisjoint(normalize(choice)) else f"#{at}" if are_numbers else str(at)
        buttons.append(Button(shortened(label, _MAX_LABEL), answer.action, tone=Tone.LEAD))
    return buttons


def opening(text: str) -> str:
    """Return as much of a topic or a choice as a control can carry."""
    return text[:_MAX_WORDS].rstrip()


def _words_for(texts: Sequence[str], exact: bool = False) -> list[str]:
    """Return what the control of each text carries: the text, which outlasts a change of order, or else its number."""
    fold = str if exact else str.casefold
    count = Counter(fold(opening(text)) for text in texts)
    return [
        words if _fits_a_control(words) and count[fold(words)] == 1 else f"#{at}"
        for at, words in enumerate(map(opening, texts), 1)
    ]


def journeys(view: View, rooms: Sequence[int]) -> list[Button]:
    """Return a button for each room. It carries the room's name if that is unique, or else its id or its number."""
    names = Counter(view.room_names(room)[-1].casefold() for room in view.state.visited)
    ids = Counter(view.world.rooms[room].id.casefold() for room in view.state.visited)
    buttons = []
    for room in rooms:
        name, key = view.room_names(room)[-1], view.world.rooms[room].id
        plain = _fits_a_control(name) and names[name.casefold()] == 1 and not direction_called(name)
        by_id = key.isidentifier() and _fits_a_control(key) and ids[key.casefold()] == 1
        buttons.append(
            offer(view.world.rooms[room].name, "travel", name if plain else f"#{key if by_id else room + 1}", "🧭")
        )
    return buttons


def _fits_a_control(words: str) -> bool:
    return len(words) <= _MAX_WORDS and words.isprintable() and not words.startswith("#")


def shots(view: View) -> list[Button]:
    ways = [way for way in in_order(view.exits) if not view.barrier(way)] if view.open_effects(Verb.SHOOT) else []
    detail = _("A miss ends the game")
    return [offer(_("Shoot {direction}", direction=way.adverb), "shoot", way.value, "🏹", detail) for way in ways]


def usable(view: View) -> list[Thing]:
    return [thing for thing in view.present if thing.kind is Kind.FIXTURE] + view.carried


def targets(view: View, thing: Thing) -> list[Thing]:
    """Return what a thing could be used on. An item has to be picked up first."""
    return [
        it for it in view.within_reach if it is not thing and (it.kind is not Kind.ITEM or it.id in view.state.facts)
    ]


def menu_actions(view: View) -> list[Button]:
    """Return the actions of the scene's menu, the most urgent first."""
    takes = [take(view.quest.things[effect.subject]) for effect in view.open_effects(Verb.TAKE).values()]
    return [
        *([FIGHT.translated()] if view.foe else []),
        *answers(view),
        *shots(view),
        *takes,
        *topics(view).values(),
        *(examine(thing) for thing in view.present),
        *([TRAVEL.translated()] if len(view.state.visited) > _FEW_ROOMS and not view.state.wounds else []),
        *(use(thing) for thing in usable(view)),
        *([WAIT.translated()] if view.open_effects(Verb.WAIT) else []),
        *(examine(thing) for thing in view.scenery if not any(it.handle == thing.handle for it in view.within_reach)),
    ]


def everything(view: View) -> list[Button]:
    """Return every action on offer. That includes pairs of things that do nothing, unless there are too many."""
    things = view.quest.things
    if len(view.carried) * len(view.within_reach) <= _MAX_PAIRS:
        pairs = [(one, other) for one in usable(view) for other in targets(view, one)]
    else:
        pairs = [(things[it.subject], things[it.target]) for it in view.open_effects(Verb.USE).values() if it.target]
    free = not view.state.wounds
    buttons = [
        *(move_button(way) for way in in_order(view.exits) if free and not view.barrier(way)),
        *([ATTACK.translated()] if view.foe else []),
        *menu_actions(view),
        *(talk(thing) for thing in view.present if thing.kind is Kind.CHARACTER and not view.foe),
        *(examine(thing) for thing in view.carried),
        *(use(one, other) for one, other in pairs),
        *(unlock(things[effect.subject], effect.target) for effect in view.open_effects(Verb.UNLOCK).values()),
        INVENTORY.translated(),
    ]
    return list({button.action: button for button in buttons}.values())
