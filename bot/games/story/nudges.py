"""Searches for the commands that would change something now, by trying each usual verb on each thing in reach.

Something has changed if the score has, or the place, or what `look` or `inventory` says, or if the same command then
gets another reply. Trials use other dice than the game, so a nudge does not tell how a gamble will fall.
"""

from collections.abc import Iterator, Sequence
from itertools import islice, product

from msgspec import Struct

from bot.engine import TYPED, Action, Button, Direction, Hint, _, listed, sentences
from bot.games.story import commands, survey
from bot.games.story.commands import THING
from bot.games.story.layout import score_in
from bot.games.story.places import Atlas
from bot.games.story.state import Position, Thing
from bot.games.story.things import command_label
from bot.games.story.trials import Reply, Trials, without_words
from bot.interpreters import player
from bot.interpreters.story import StoryFile

SECONDS = 3.0  # of work, of which the search may use `_SEARCH_SHARE`. The rest ranks and checks what it found
MAX_COMMANDS = 8
_SEARCH_SHARE = 0.8
_SAFETY_DICE = (2, 0)  # a command must be safe with these too, of which 0 is the game's own
_LOOKING = ("examine", "look", "read", "search", "smell", "listen", "touch", "ask", "tell", "talk", "show")
_UNDOING = (
    "drop",
    "put",
    "throw",
    "close",
    "lock",
    "remove",
    "extinguish",
    "turn off",
    "empty",
    "pour",
    "eat",
    "drink",
)
_NEVER = ("again", "take all", "drop all", "examine me", "yes", "no", "exits", "score", "hint", "help", "think", "wait")


class _Find(Struct):
    """Holds a command that changes something."""

    line: str
    things: tuple[str, ...]
    reply: Reply
    rank: int  # the lowest comes first


def nudge(story: StoryFile, state: Position, *, tell: bool) -> Hint:
    """Return the things that are worth a try, or with `tell` the commands."""
    if not state.takes_command:
        return Hint(_("The story is waiting for an answer. Give one, and then ask again."))
    trials = Trials(story, state, SECONDS)
    search = _Search(trials)
    finds = search.run()
    labels = [way.adverb for way in search.untried_exits()]
    has_hints = player.kinds_of(story, ["hint", "hints"])
    reason = sentences(
        _("This is a search of common commands, and not the author’s advice."),
        "" if finds else _("Nothing here seems to change anything, but examining things and talking may still help."),
        _("You have not tried going {directions}.", directions=listed(labels, "or")) if labels else "",
        _("The story may have hints of its own: type {word}.", word=min(has_hints).upper()) if has_hints else "",
    )
    if tell:
        return Hint(reason, commands=tuple(Button(command_label(it.line), Action(TYPED, it.line)) for it in finds))
    things = sorted({name for find in finds for name in find.things}, key=str.casefold)
    return Hint(reason, things=tuple(things) or ((_("something that needs no thing"),) if finds else ()))


class _Search:
    """Tries commands from one position, and compares each result with what happens when the player only waits."""

    def __init__(self, trials: Trials) -> None:
        self._trials, self._state = trials, trials.state
        self._things = survey.find_things(trials)
        self._exits = {way: trials.run(self._state.spelled(way)) for way in Direction}
        # What the story says when nothing is done, with several dice, is no sign of a change.
        self._waits = [trials.run(self._state.spelled("wait"), reseed=dice) for dice in (1, 2, 3)]
        idle = [self._view(after) for after in (None, *self._waits) if after is None or after.snapshot]
        self._always, self._sometimes = set.intersection(*idle), set.union(*idle, *(it.sentences for it in self._waits))
        self._idle_score = max(score_in(self._state.status), *(wait.score for wait in self._waits))
        self._idle_move = any(map(self._has_moved, self._waits))

    def run(self) -> list[_Find]:
        """Return the best commands: those that score, then those that open a way, and then the rest."""
        # They are keyed by what each changes, so that of several verbs with one effect the first stays.
        finds: dict[object, _Find] = {}
        stock_replies = set()
        for form, names in self._candidates():
            if self._trials.is_over(_SEARCH_SHARE):
                break
            line = form.format(*names)
            reply = self._trials.run(line)
            is_question = len(reply.sentences) == 1 and reply.text.endswith("?")  # as in “With what?”
            if reply.is_fatal or is_question or not reply.text or reply.score < score_in(self._state.status):
                continue
            stock = without_words(" ".join(it for it in reply.sentences if it not in self._sometimes), " ".join(names))
            if stock in stock_replies and reply.score <= self._idle_score and not self._has_moved(reply):
                continue
            if any(find.reply.text == reply.text and find.things == names for find in finds.values()):
                continue  # another word for the same verb
            if change := self._change(line, reply):
                finds.setdefault(change, _Find(line, names, reply, self._rank(form, reply)))
            else:
                stock_replies.add(stock)
        return self._best(list(finds.values()))

    def untried_exits(self) -> list[Direction]:
        """Return the directions that lead safely somewhere, and that the player has not walked or come from."""
        atlas = Atlas.unpacked(self._state.atlas)
        walked = atlas.places[atlas.here].exits if atlas.places else {}
        leads_back = {way.opposite for it in atlas.places for way, to in it.exits.items() if to == atlas.here}
        open_ways = (way for way, reply in self._exits.items() if self._has_moved(reply) and not reply.is_fatal)
        return [] if self._idle_move else [way for way in open_ways if way not in (*walked, *leads_back)]

    def _candidates(self) -> Iterator[tuple[str, tuple[str, ...]]]:
        """Yield each command to try, with its things. The likeliest come first, since a costly story gets few."""
        usual = commands.usual_commands(self._trials.story)
        forms = [it for it in dict.fromkeys([*usual, *self._state.learned]) if it not in _NEVER]
        with_one = [form for form in forms if form.count(THING) == 1]
        carried = [thing for thing in self._things if thing.is_carried]
        for form, thing in product(with_one[1:12], self._things):
            yield form, (thing.name,)
        yield from ((form, ()) for form in forms if form in usual and THING not in form)
        for form, thing in product(with_one[12:] + with_one[:1], self._things):
            yield form, (thing.name,)
        for form in (form for form in forms if form.count(THING) == 2 and not form.startswith(("ask", "tell", "take"))):
            pairs: Iterator[Sequence[Thing]] = (
                product(self._things, carried) if " with " in form else product(carried, self._things)
            )
            yield from ((form, (one.name, other.name)) for one, other in pairs if one != other)

    def _change(self, line: str, reply: Reply) -> object:
        """Return what a command changes, as a value that is equal for equal changes, or None if it changes nothing."""
        if self._has_moved(reply) and not self._idle_move:
            return (
                None if reply.place in (it.place for it in self._exits.values() if self._has_moved(it)) else reply.place
            )
        view = self._view(reply)
        difference = (view - self._sometimes) | (self._always - view) if view else set()
        if difference and reply.score <= self._idle_score:  # once more with other dice, since it may have been chance
            again = self._view(self._trials.run(line, reseed=2), reseed=3)
            difference &= (again - self._sometimes) | (self._always - again)
        if difference or reply.score > self._idle_score:
            return frozenset(difference), reply.score
        if line.startswith(_LOOKING):
            return None
        first = reply.sentences[0]
        repeated = self._trials.run(line, reply, reseed=2).sentences[:1]
        if repeated and repeated != [first]:
            is_chance = any(self._trials.run(line, reseed=dice).sentences[:1] != [first] for dice in (2, 3, 4))
            return None if is_chance else first
        return None

    def _view(self, after: Reply | None, reseed: int = 1) -> set[str]:
        """Return the sentences of what the player would see and carry."""
        replies = (self._trials.run(self._state.spelled(it), after, reseed) for it in ("look", "inventory"))
        return {f"{index} {sentence}" for index, reply in enumerate(replies) for sentence in reply.sentences}

    def _has_moved(self, reply: Reply) -> bool:
        return reply.moved or (bool(reply.place) and not reply.place.startswith(self._state.place[:12]))

    def _rank(self, form: str, reply: Reply) -> int:
        """Return 0 for a command that scores, 1 if it leads somewhere, 3 if it undoes something, and otherwise 2."""
        if reply.score > self._idle_score:
            return 0
        if self._has_moved(reply) and not self._idle_move:
            return 1
        return 3 if form.startswith(_UNDOING) else 2

    def _best(self, finds: list[_Find]) -> list[_Find]:
        """Rank higher the commands that open an exit, and return the first few that prove to be safe."""
        shut = [way for way, reply in self._exits.items() if reply.text and not self._has_moved(reply)]
        refusals = [self._exits[way].text for way in shut]
        usual = max(refusals, key=refusals.count, default="")
        doors = [way for way in shut if self._exits[way].text != usual] or shut  # those with a refusal of their own
        for find in finds:
            if find.rank > 1 and not self._trials.is_over(0.93):
                walks = (self._trials.run(self._state.spelled(way), find.reply) for way in doors)
                find.rank = 1 if any(it.moved and not it.is_fatal for it in walks) else find.rank
        best = [
            it
            for it in sorted(finds, key=lambda find: find.rank)
            if it.rank < 3 or len(it.things) == 2 or not it.line.startswith("drop")
        ]
        checks = Trials(self._trials.story, self._state, SECONDS / 4)
        safe = (
            it
            for it in best
            if all((reply := checks.run(it.line, reseed=dice)).text and not reply.is_fatal for dice in _SAFETY_DICE)
        )
        return list(islice(safe, MAX_COMMANDS))
