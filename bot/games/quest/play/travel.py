"""Reads the commands that move the player, by a direction or by the name of a place."""

import re

from bot.engine import N_, Direction, Refused, _, sentences
from bot.games.mechanics.walking import choose_exit, ways_out
from bot.games.quest.play import controls, things
from bot.games.quest.play.controls import Response
from bot.games.quest.play.intents import Go, Meaning, Travel
from bot.games.quest.play.matching import best_matches, direction_called, mentions, normalize, numbered, things_called
from bot.games.quest.play.paths import directions_to, paths_from
from bot.games.quest.play.rules import landing, outcome_at
from bot.games.quest.play.view import View, ways_open
from bot.games.quest.texts import capitalized


def move(view: View, words: str) -> Meaning:
    words = words.casefold()
    if words.startswith("to "):
        return travel(view, words.removeprefix("to "))
    if words.partition(" ")[0] == "back":
        return back(view, words.removeprefix("back").strip())
    direction = direction_called(words)
    if not direction:
        if found := things_called(words, view.present):  # `enter boat`
            return things.use(view, found[0].handle)
        if _next_door(view, words) or _rooms_called(view, words):
            return travel(view, words)
        direction = way_by(view, words)
    return _walk(view, choose_exit(view.exits, direction or words))


def way_by(view: View, words: str) -> Direction | None:
    """Return the exit that a thing in the room's text leads to, like the punt in “A punt serves the islet, west”."""
    told = [way for way, text in view.place.passages.items() if way in view.exits and mentions(text, words)]
    for sentence in re.split(r"(?<=[.!?])\s", view.prose) if len(told) != 1 else ():
        for part in (sentence, *re.split(r"[,;]| and ", sentence)):
            ways = [way for way in view.exits if way is not Direction.IN and way in normalize(part)]
            if len(ways) == 1 and mentions(part, words):
                return ways[0]
    return told[0] if len(told) == 1 else None


def back(view: View, words: str) -> Meaning:
    """Go to the room before this one or, as in `back to the mill`, to any room that has been visited."""
    if words:
        return travel(view, words.casefold().removeprefix("to "))
    ways = [way for way, room in view.exits.items() if room == view.state.came_from]
    if not ways:
        raise Refused(sentences(_("There is no way straight back from here."), ways_out(view.exits)))
    return _walk(view, min(ways, key=lambda way: view.barrier(way) is not None))


def climb(view: View, words: str) -> Meaning:
    """Climb up, or else down, by a ladder that may be only in the room's text."""
    ways = [way for way in (Direction.UP, Direction.DOWN) if way in view.exits]
    plain = Direction.parse(words.partition(" ")[0])
    if plain in ways and plain is not None:
        return _walk(view, plain)
    if ways and not things_called(words, view.present) and (not words or mentions(view.prose, words)):
        return _walk(view, ways[0])
    return move(view, words)


def travel(view: View, words: str) -> Meaning:
    if direction := direction_called(words):
        return _walk(view, choose_exit(view.exits, direction))
    _require_no_fight(view)
    rooms = _rooms_called(view, words)
    if not rooms and (way := _next_door(view, words)):
        return _walk(view, way)
    if rooms == [view.state.room]:
        return Response((_("You are there already."),))
    if words and not rooms:
        raise Refused(sentences(_("You have been to no place of that name."), ways_out(view.exits)))
    paths = paths_from(view.state.room, lambda room: _sure_ways(view, room))
    found = [room for room in paths if room != view.state.room and (room in rooms or not words)]
    if not found:
        lost = _("You know no sure way there just now.") if words else _("You know no sure way back just now.")
        return Response((sentences(lost, ways_out(view.exits)),), stops=True)
    if words and len(found) == 1:
        return Travel(found[0], directions_to(paths, found[0]))
    journeys = controls.journeys(view, found)
    return controls.which(journeys) if words else Response((_("Go back to where?"),), journeys)


def _walk(view: View, direction: Direction) -> Meaning:
    _require_no_fight(view)
    if lock := view.barrier(direction):
        if lock.guard:
            blocked = _("{monster} is in the way.", monster=view.quest.things[lock.guard].the)
            return Response((capitalized(blocked),), stops=True)
        locked = _("The way {direction} is locked.", direction=direction.adverb)
        return Response((view.line(lock.refusal) or locked,), stops=True)  # not a refusal: trying a door is no mistake
    return Go(direction)


def _require_no_fight(view: View) -> None:
    if view.state.wounds and view.foe:
        engaged = N_("There is no leaving now that you have struck {monster}. Attack, or use something.")
        raise Refused(_(engaged, monster=view.foe.the))


def _rooms_called(view: View, words: str) -> list[int]:
    """Return the visited rooms that the words name."""
    if words.startswith("#"):
        rooms = view.world.rooms
        by_number = [room for room in numbered(words, range(len(rooms))) if room in view.state.visited]
        return by_number or [room for room in view.state.visited if rooms[room].id.casefold() == words[1:].casefold()]
    return best_matches(words, list(view.state.visited), view.room_names)


def _next_door(view: View, words: str) -> Direction | None:
    """Return the exit to a room of this name. The text must mention it, or guessing names would reveal rooms."""
    if not mentions(view.prose, words):
        return None
    ways = [way for way, room in view.exits.items() if mentions(view.world.rooms[room].name, words)]
    return ways[0] if len(ways) == 1 else None


def _sure_ways(view: View, room: int) -> dict[Direction, int]:
    """Return the exits that nobody could regret: to a known room, past no hazard or ending, and with a way back."""
    quest, facts = view.quest, view.state.facts
    if outcome_at(quest, room, facts) is not None:
        return {}
    return {
        way: target
        for way, target in ways_open(view.world, room, facts).items()
        if target in view.state.visited
        and not landing(quest, target, facts)[1]
        and room in ways_open(view.world, target, facts).values()
    }
