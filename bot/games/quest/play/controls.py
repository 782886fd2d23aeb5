"""The actions on offer, as controls. They name only what the player can see, so they give no puzzle away."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from bot.engine import N_, Action, Aside, Direction, _, listed, sentences, shortened
from bot.engine.screen import MAX_ACTION, MAX_BUTTONS, MAX_OPTIONS, Button, Menu, Row, Tone
from bot.games.mechanics.walking import in_order, move_button
from bot.games.quest.definition import Kind, Thing, Verb
from bot.games.quest.play.matching import direction_called, normalize
from bot.games.quest.play.view import View

_MAX_LABEL = 80
MAX_NAMED = 12
_MAX_PAIRS = 600
_FEW_ROOMS = 3  # until more than these are known, nowhere is far
_DIRECTION_WORDS = frozenset(Direction)

INVENTORY = Button(N_("Inventory"), Action("inventory"), emoji="🎒")
TYPE = Button(N_("Type…"), Action("type"), emoji="⌨️")
ANSWER = Button(N_("Answer"), Action("type-answer"), emoji="❓")
BACK = Button(N_("Back"), Action("look"))
TRAVEL = Button(N_("Go back to…"), Action("travel"), emoji="🧭", detail=N_("Anywhere that you have been"))
ATTACK = Button(N_("Attack"), Action("attack"), tone=Tone.BAD, emoji="⚔️")
FIGHT = Button(N_("Fight to the finish"), Action("fight"), tone=Tone.BAD, emoji="⚔️")


class Response(Struct, frozen=True):
    """An answer that costs no turn and leads on to a choice."""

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
    """Nothing remembers that this was asked, so each choice is spelled out as a whole command."""
    spelled = [f"“{it.action}”" + (f" ({it.label})" if "#" in it.action.words else "") for it in choices[:MAX_NAMED]]
    more = [_("pick from {count} more", count=len(choices) - MAX_NAMED)] if len(choices) > MAX_NAMED else []
    advice = _("Type {commands}.", commands=listed([*spelled, *more], "or"))
    return Response((sentences(asking or _("Which do you mean?"), advice),), choices)


def menu(choices: Sequence[Button], asked: Action, page: int = 0, placeholder: str = "") -> Menu:
    """One page of the choices. `page N ACTION` asks again for a later one."""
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
    """By deed. A control carries the words themselves where they are short and can mean nothing else."""
    deeds = view.open_deeds(Verb.SAY)
    said = [deed.target.casefold() for deed in deeds.values()]
    buttons = {}
    for number, (index, deed) in enumerate(deeds.items(), 1):
        plain = _fits_a_control(deed.target) and said.count(deed.target.casefold()) == 1
        words = deed.target if plain else f"#{number}"
        detail = _("Say to {character}", character=view.quest.things[deed.subject].name)
        buttons[index] = offer(f"“{deed.target}”", "say", words, "💬", detail)
    return buttons


def journeys(view: View, rooms: Sequence[int]) -> list[Button]:
    """As with topics, a control carries the name itself where that can mean nothing else."""
    known = Counter(view.world.rooms[room].name.casefold() for room in view.state.visited)
    buttons = []
    for room in rooms:
        name = view.world.rooms[room].name
        plain = _fits_a_control(name) and known[name.casefold()] == 1 and not direction_called(name)
        buttons.append(offer(name, "travel", name if plain else f"#{room + 1}", "🧭"))
    return buttons


def _fits_a_control(words: str) -> bool:
    return len(words) <= 60 and words.isprintable() and not words.startswith("#")


def answers(view: View) -> list[Button]:
    return [
        offer(_("Answer: {choice}", choice=choice), "answer", f"#{number}", "❓")
        for deed in view.open_deeds(Verb.ANSWER).values()
        for number, choice in enumerate(view.quest.riddles[deed.subject].choices, 1)
    ]


def shots(view: View) -> list[Button]:
    ways = [way for way in in_order(view.exits) if not view.barrier(way)] if view.open_deeds(Verb.SHOOT) else []
    detail = _("A miss ends the game")
    return [offer(_("Shoot {direction}", direction=way.adverb), "shoot", way.value, "🏹", detail) for way in ways]


def usable(view: View) -> list[Thing]:
    return [thing for thing in view.present if thing.kind is Kind.FIXTURE] + view.carried


def targets(view: View, thing: Thing) -> list[Thing]:
    """What a thing could be used on. An item has to be picked up first."""
    return [
        it for it in view.within_reach if it is not thing and (it.kind is not Kind.ITEM or it.id in view.state.facts)
    ]


def menu_actions(view: View) -> list[Button]:
    """The scene's menu, with what is most pressing first."""
    takes = [take(view.quest.things[deed.subject]) for deed in view.open_deeds(Verb.TAKE).values()]
    return [
        *([FIGHT.translated()] if view.foe else []),
        *answers(view),
        *shots(view),
        *takes,
        *topics(view).values(),
        *(examine(thing) for thing in view.present),
        *([TRAVEL.translated()] if len(view.state.visited) > _FEW_ROOMS and not view.state.wounds else []),
        *(use(thing) for thing in usable(view)),
    ]


def everything(view: View) -> list[Button]:
    """Every pair of things is on offer, and not only those that work, until there are too many to list."""
    things = view.quest.things
    if len(view.carried) * len(view.within_reach) <= _MAX_PAIRS:
        pairs = [(one, other) for one in usable(view) for other in targets(view, one)]
    else:
        pairs = [(things[it.subject], things[it.target]) for it in view.open_deeds(Verb.USE).values() if it.target]
    free = not view.state.wounds
    buttons = [
        *(move_button(way) for way in in_order(view.exits) if free and not view.barrier(way)),
        *([ATTACK.translated()] if view.foe else []),
        *menu_actions(view),
        *(talk(thing) for thing in view.present if thing.kind is Kind.CHARACTER and not view.foe),
        *(examine(thing) for thing in view.carried),
        *(use(one, other) for one, other in pairs),
        *(unlock(things[deed.subject], deed.target) for deed in view.open_deeds(Verb.UNLOCK).values()),
        INVENTORY.translated(),
    ]
    return list({button.action: button for button in buttons}.values())


def command_for(view: View, index: int) -> Action:
    """The command that does a deed which is open here. Unlike a control, it may hold a riddle's answer."""
    deed, things = view.quest.deeds[index], view.quest.things
    match deed.verb:
        case Verb.TAKE | Verb.EXAMINE:
            return Action(deed.verb.value, things[deed.subject].handle)
        case Verb.USE:
            return use(things[deed.subject], things.get(deed.target)).action
        case Verb.UNLOCK:
            return unlock(things[deed.subject], deed.target).action
        case Verb.SAY:
            return topics(view)[index].action
        case Verb.ANSWER:
            riddle = view.quest.riddles[deed.subject]
            right = riddle.answers[0]
            if riddle.choices and (len(right) > 60 or right.startswith("#")):
                right = f"#{[choice.casefold() for choice in riddle.choices].index(right.casefold()) + 1}"
            return Action("answer", right)
        case Verb.SHOOT:
            return Action("shoot", deed.target)
        case Verb.FIGHT:
            return FIGHT.action
