"""Reads the commands that handle things: take, examine, use and inventory."""

import re
from collections.abc import Sequence
from itertools import chain

from bot.engine import N_, Direction, Refused, _, listed, ngettext, number, sentences, shortened
from bot.games.quest.definition import Effect, Kind, Thing, Verb
from bot.games.quest.play import controls
from bot.games.quest.play.controls import MAX_NAMED, Response, which
from bot.games.quest.play.intents import Do, Look, Meaning, TakeAll
from bot.games.quest.play.matching import is_whole_name, mentions, splits, things_called
from bot.games.quest.play.narration import description
from bot.games.quest.play.rules import is_wasted
from bot.games.quest.play.view import View

_PARTICLE = re.compile(r"^(?:down|out|off|over) | (?:up|down|out|off|on|in|over|away)$")  # as in `wind the clock up`


def names(things: Sequence[Thing], last: str = "and") -> str:
    others = len(things) - MAX_NAMED
    more = [ngettext("{count} more", "{count} more", others)] if others > 0 else []
    return listed([*(thing.name for thing in things[:MAX_NAMED]), *more], last)


def unseen(view: View, words: str) -> Refused:
    words = words.removeprefix("up ").removeprefix("at ")
    if scenery := things_called(words, view.scenery):
        return Refused(_("You can only examine {thing}.", thing=scenery[0].the))
    if mentions(view.prose, words):
        mattering = _("What matters here: {things}.", things=names(view.present)) if view.present else ""
        return Refused(
            sentences(_("There is no more to “{words}” than meets the eye.", words=shortened(words)), mattering)
        )
    problem = _not_here(words) if view.lit else _("It is too dark to see.")
    here = _("Here: {things}.", things=names(view.present)) if view.present else ""
    carried = _("You carry: {things}.", things=names(view.carried)) if view.carried else ""
    return Refused(sentences(problem, here, carried))


def _not_here(words: str) -> str:
    return _("You see no “{words}” that matters here.", words=shortened(words))


def require_no_foe(view: View) -> None:
    if view.foe:
        raise Refused(_("Not while {monster} is here. Deal with that first.", monster=view.foe.the))


def cannot_afford(view: View, effect: Effect) -> Response:
    key, price = next((key, -amount) for key, amount in effect.amounts if view.counts[key] < -amount)
    short = N_("You cannot afford that. {counter}: it takes {price}, and you have {value}.")
    name, value = view.quest.counters[key].name, number(view.counts[key])
    return Response((_(short, counter=name, price=number(price), value=value),), stops=True)


def ask_where_to_shoot(view: View) -> Response:
    return Response((_("Shoot which way? A miss ends the game."),), controls.shots(view))


def inventory(view: View, words: str) -> Response:
    if not view.carried:
        return Response((_("You are carrying nothing."),))
    lines = (_("You are carrying: {things}.", things=listed(thing.name for thing in view.carried)),)
    return Response(lines, [button(thing) for button in (controls.examine, controls.use) for thing in view.carried])


def take(view: View, words: str) -> Meaning:
    effects = {effect.subject: index for index, effect in view.open_effects(Verb.TAKE).items()}
    loose = [view.quest.things[name] for name in effects]
    found = things_called(words, loose) if words else loose
    if words.casefold() in ("all", "everything") and loose and not any(it.handle == words for it in loose):
        # Taking everything must not buy anything.
        free = tuple(index for index in effects.values() if not view.quest.effects[index].has_price)
        return TakeAll(free) if len(free) > 1 else Do(*free) if free else which([controls.take(it) for it in loose])
    for effect in view.unaffordable(Verb.TAKE).values():
        if [it.id for it in things_called(words, view.present)] == [effect.subject]:
            return cannot_afford(view, effect)
    # With the pole in hand, `take pole` is no slip for a pile that lies here.
    is_held = is_whole_name(words, view.carried) and not is_whole_name(words, view.present)
    if found and not is_held:
        return Do(effects[found[0].id]) if len(found) == 1 else which([controls.take(it) for it in found])
    stuck = things_called(words, view.present)
    if (is_held or not stuck) and (held := things_called(words, view.carried)):
        raise Refused(_("You already have {thing}.", thing=held[0].the))
    require_no_foe(view)
    if stuck and words.casefold().startswith(("in ", "into ", "on ")):  # `get in boat`
        return _use_alone(view, stuck[0])
    if stuck and stuck[0].kind is Kind.ITEM:
        raise Refused(_("You cannot take {thing} just now.", thing=stuck[0].the))
    if stuck:
        raise Refused(_("You cannot pick up {thing}. Try examining it, or using something on it.", thing=stuck[0].the))
    if view.lit and words.casefold() in ("", "all", "everything"):
        raise Refused(_("There is nothing here to take."))
    raise unseen(view, words)


def examine(view: View, words: str) -> Meaning:
    found = _to_examine(view, words) if words else view.examinable
    if not found:
        raise unseen(view, words) if words else Refused(_("There is nothing here to examine."))
    if len(found) > 1:
        return which([controls.examine(it) for it in found])
    thing = found[0]
    if thing.kind is Kind.SCENERY:
        return Response(description(thing, view.line))
    if (effect := view.open_effect(Verb.EXAMINE, thing.id)) is not None:
        return Do(effect)
    untold = (effect for effect in view.nearby_effects.values() if effect.mark not in view.state.facts)
    if view.foe and any(effect.verb is Verb.EXAMINE and effect.subject == thing.id for effect in untold):
        return Response((_("There is no time for a close look while {monster} is here.", monster=view.foe.the),))
    for unaffordable in view.unaffordable(Verb.EXAMINE).values():
        if unaffordable.subject == thing.id:
            return cannot_afford(view, unaffordable)
    return (
        Look(thing.id)
        if thing.picture and view.lit and view.state.shown != thing.id
        else Response(description(thing, view.line))
    )


def _to_examine(view: View, words: str) -> list[Thing]:
    """Return what the words name. A thing comes before scenery, unless they are the whole name of the scenery."""
    named = words.partition(" ")[2] if words.casefold().startswith(("at ", "in ", "under ")) else words
    things, scenery = things_called(words, view.within_reach), things_called(words, view.scenery)
    exactly = any(it.handle.casefold() == words.casefold() for it in things)
    return scenery if not things or (not exactly and is_whole_name(named, scenery)) else things


def use(view: View, words: str) -> Meaning:
    if not words:
        if not controls.usable(view):
            raise Refused(_("You have nothing to use yet."))
        return Response((_("Use what?"),), [controls.use(thing) for thing in controls.usable(view)])
    alone = things_called(words, view.within_reach)
    readings = _readings(view, words)
    for first, second in readings:
        if reply := _use_pair(view, first, second):
            return reply
    if len(alone) == 1:
        return _use_alone(view, alone[0])
    if alone:
        return which([controls.use(it) for it in alone])
    raise unseen(view, readings[0][0] if readings else words)


def _readings(view: View, words: str) -> list[tuple[str, str]]:
    """Return the ways to read the words as two things, the likeliest first. A name may itself hold “on” or “with”."""
    things = view.within_reach
    handles = {*(thing.handle.casefold() for thing in things), *Direction}

    def is_exact(split: tuple[str, str]) -> bool:
        return all(part.casefold() in handles for part in split)

    def likelihood(split: tuple[str, str]) -> tuple[bool, int, int, bool]:
        ones, others = ({thing.id for thing in things_called(part, things)} for part in split)
        known = bool(ones) + bool(others - ones or Direction.parse(split[1]))
        works = any(it.subject in ones and it.target in others for it in view.open_effects(Verb.USE).values())
        return is_exact(split), known, sum(is_whole_name(part, things) for part in split), works

    readings = splits(words)
    if words.casefold() in handles or (is_whole_name(words, things) and not any(map(is_exact, readings))):
        return []
    return sorted(readings, key=likelihood, reverse=True) if len(readings) > 1 else readings


def apply(view: View, words: str) -> Meaning:
    """Read a command that names one of two things, such as `fit lens`. If only one pair can be meant, use that pair."""
    named = [] if _readings(view, words) else things_called(words, view.within_reach)
    parts = words.split()
    for at in () if named or splits(words) else range(1, len(parts)):  # `give the clerk a coin`
        whom, what = " ".join(parts[:at]), " ".join(parts[at:])
        if things_called(whom, view.present) and things_called(what, view.carried):
            return use(view, f"{what} on {whom}")
    if not any(view.open_effect(Verb.USE, thing.id, "") is not None for thing in named):
        pairs = [pair for pair in _pairs_that_work(view) if pair[0] in named or pair[1] in named]
        if len(pairs) == 1:
            return _use_together(view, *pairs[0])
    return use(view, words)


def ids_named(view: View, words: str) -> set[str]:
    """Return the ids of the things within reach that the words name."""
    parts = (words, _PARTICLE.sub("", words), *chain(*splits(words)))
    return {it.id for part in parts for it in things_called(part, view.within_reach)}


def by_own_verb(verb: str, view: View, words: str) -> Meaning:
    """Read a command with a verb that the author gave to a use. Either thing of that use may be named."""
    named = ids_named(view, words)
    uses = [
        effect
        for effect in view.nearby_effects.values()
        if verb in effect.verbs and (named and named <= {effect.subject, effect.target})
    ]
    ready = [effect for effect in uses if effect.when.holds(view.state.facts)]
    things = view.quest.things
    if len(ready) == 1 and (reply := _attempt(view, things[ready[0].subject], things.get(ready[0].target))):
        return reply
    if named and not ready and (waiting := [it for it in uses if it.otherwise and it.mark not in view.state.facts]):
        return Response((view.line(waiting[0].otherwise),), stops=True)
    return apply(view, words)


def _pairs_that_work(view: View) -> list[tuple[Thing, Thing]]:
    """Return the pairs that work with something in the room. Pairs of carried things are the player's to find."""
    things, pairs = view.quest.things, {}
    for effect in view.open_effects(Verb.USE).values():
        if effect.room is not None and (other := effect.target or (view.quest.lamp if effect.oil else "")):
            pairs[effect.subject, other] = things[effect.subject], things[other]
    for effect in view.open_effects(Verb.SAY).values():
        pairs |= {
            (it.id, effect.subject): (it, things[effect.subject]) for it in view.carried if it.id in effect.when.needs
        }
    return list(pairs.values())


def _use_alone(view: View, thing: Thing) -> Meaning:
    if reply := _attempt(view, thing, None) or _open_way(view, thing, None):
        return reply
    _require_carried(view, thing)
    if thing.kind is Kind.CHARACTER or thing.kind is Kind.MONSTER:
        return examine(view, thing.handle)
    if any(
        thing.id in effect.when.needs and thing.id != view.quest.lamp
        for effect in view.open_effects(Verb.SHOOT).values()
    ):
        return ask_where_to_shoot(view)
    lamp = _("The lamp lights itself in the dark, for as long as it has oil.") if thing.id == view.quest.lamp else ""
    weapon = _("You always attack with the best weapon that you carry.") if thing.damage else ""
    said = _too_soon(view, thing, None) or sentences(lamp, weapon)
    said = said or _("By itself, {thing} does nothing here.", thing=thing.the)
    others = controls.targets(view, thing)
    done = any(effect.mark in view.state.facts for effect in _uses(view, thing, None))
    asking = _("Use it on what?") if others and not done else ""
    return Response((sentences(said, asking),), [controls.use(thing, other) for other in others])


def _use_pair(view: View, first: str, second: str) -> Meaning | None:
    """Use two things together in either order, since people type both `use key on box` and `open box with key`."""
    ones, others = (things_called(words, view.within_reach) for words in (first, second))
    direction = None if any(other.handle == second for other in others) else Direction.parse(second)
    if direction or not ones or not others:  # a door is no thing, but its key is
        if not ones and others and all(it.kind is not Kind.ITEM for it in others):  # `give hat to clerk`, with no hat
            raise unseen(view, first)
        known, unknown = (ones, second) if ones else (others, first)
        if len(known) > 1:
            return which([controls.use(thing) for thing in known])
        return _open_way(view, known[0], direction) or _no_use(view, known[0], unknown) if known else None
    pairs = [(one, other) for one in ones[:MAX_NAMED] for other in others[:MAX_NAMED] if one is not other]
    fitting = [(one, other) for one, other in pairs if view.open_effect(Verb.USE, one.id, other.id) is not None]
    pairs = fitting or pairs
    if len(pairs) > 1:
        return which([controls.use(one, other) for one, other in pairs])
    return _use_together(view, *pairs[0]) if pairs else _use_alone(view, ones[0])


def _use_together(view: View, one: Thing, other: Thing) -> Meaning:
    if reply := _attempt(view, one, other) or _attempt(view, other, one) or _hand_over(view, one, other):
        return reply
    for thing in (one, other):
        _require_carried(view, thing)
    said = _too_soon(view, one, other) or _too_soon(view, other, one)
    if other.kind is Kind.MONSTER and one.damage and not said:
        said = _("Attack, and you will strike with the best weapon that you carry.")
    return Response(
        (said or _("Nothing comes of using {thing} on {other}.", thing=one.the, other=other.the),), stops=True
    )


def _attempt(view: View, thing: Thing, target: Thing | None) -> Meaning | None:
    index = view.open_effect(Verb.USE, thing.id, target.id if target else "")
    if index is None and target:  # `use barrel on lamp` is a natural way to say `use barrel`
        plain = view.open_effects(Verb.USE, thing.id) if target.id == view.quest.lamp else {}
        index = next((index for index, effect in plain.items() if effect.oil and not effect.target), None)
    if index is None:
        return None
    if is_wasted(view.quest, view.state, index):
        heals = view.quest.effects[index].heals
        return Response((_("You are unhurt: save it for later.") if heals else _("The lamp is already full."),))
    return Do(index)


def _hand_over(view: View, item: Thing, character: Thing) -> Meaning | None:
    """Give or show an item to a character, by saying the one thing that needs it."""
    fitting = [
        index for index, effect in view.open_effects(Verb.SAY, character.id).items() if item.id in effect.when.needs
    ]
    if len(fitting) > 1:
        return which([controls.topics(view)[index] for index in fitting], _("What do you say?"))
    return Do(fitting[0]) if fitting else None


def _open_way(view: View, key: Thing, direction: Direction | None) -> Meaning | None:
    locks = {
        index: effect
        for index, effect in view.open_effects(Verb.UNLOCK).items()
        if key.id in effect.when.needs and direction in (None, effect.target)
    }
    if len(locks) > 1:
        return which([controls.unlock(key, effect.target) for effect in locks.values()], _("Which way?"))
    if locks:
        return Do(next(iter(locks)))
    for way in view.exits:
        fits = any(key.id in lock.when.needs for lock in view.place.locks.get(way, ()))
        if fits and direction in (None, way) and not view.barrier(way):
            return Response(
                (_("Carrying {thing} is enough: just go {direction}.", thing=key.the, direction=way.adverb),)
            )
    return None


def _no_use(view: View, thing: Thing, unknown: str) -> Response:
    others = controls.targets(view, thing)
    choices = [controls.use(thing), *(controls.use(thing, other) for other in others)]
    return Response((sentences(_not_here(unknown), _("Use {thing} some other way?", thing=thing.the)),), choices)


def _require_carried(view: View, thing: Thing) -> None:
    if thing.kind is Kind.ITEM and thing.id not in view.state.facts:
        raise Refused(_("Take {thing} first.", thing=thing.the))


def _uses(view: View, thing: Thing, target: Thing | None) -> list[Effect]:
    """Return the uses that the author wrote for these things, whether or not they can be done now."""
    wanted = Verb.USE, thing.id, target.id if target else ""
    return [effect for effect in view.nearby_effects.values() if (effect.verb, effect.subject, effect.target) == wanted]


def _too_soon(view: View, thing: Thing, target: Thing | None) -> str:
    """Return why a use that the author wrote does not work just now, or an empty string."""
    for effect in _uses(view, thing, target):
        if effect.mark in view.state.facts:
            return _("You have done that already.")
        if effect.room is not None and view.foe and view.foe is not target:
            return _("Not while {monster} is here.", monster=view.foe.the)
        if effect.oil and not view.has_lamp:
            return _("You have no lamp to fill.")
        if effect.otherwise:
            return view.told(effect.otherwise)
        if effect in view.unaffordable(Verb.USE).values():
            return cannot_afford(view, effect).lines[0]
    return ""
