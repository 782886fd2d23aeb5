"""Finds the things that are in reach, by examining each name that the player has read of.

A name that the parser refuses is not here, and names that get the same description are one thing.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec.structs import replace

from bot.engine import MAX_OPTIONS, unstyled
from bot.games.story import commands, words
from bot.games.story.state import Position, Survey, Thing
from bot.games.story.trials import SECOND, Reply, Trials, without_words
from bot.interpreters import player
from bot.interpreters.story import StoryFile
from bot.interpreters.turns import WordKind

SECONDS = 0.8  # of work, for all of it
MAX_NAME = 26  # characters, so that a command with two names fits in a button's id
_EARLIER_WORDS = range(8, 60)  # how many to try of those that were read here before this turn: the fewest, and the most
_QUICK = SECOND // 50  # the work after which only the fewest are tried
_DESCRIPTION = 60  # characters. Two things can get the same shorter reply, such as “Nothing special.”
_NAMING = WordKind.NOUN | WordKind.ADJECTIVE
# Libraries' refusals that a far-away thing does not bring out.
REFUSAL = re.compile(
    r"need to refer to|(?:not|n't) (?:very )?important|(?:can't|cannot|don't) see (?:any|that|the|a)\b|noun missing"
    r"|only understood|n't understand|isn't here|not here|must supply|isn't available",
    re.IGNORECASE,
)


def survey(story: StoryFile, state: Position) -> Survey:
    """Return what is in reach, and the commands and topics to offer with it."""
    if not state.takes_command:
        return Survey()
    things = find_things(Trials(story, state, SECONDS))
    usual = commands.usual_commands(story)
    offered = dict.fromkeys([*usual, *(it for it in state.learned if not commands.direction_of(story, it))])
    kinds = player.kinds_of(story, state.words.split()[:150])
    nouns = [word for word, kind in kinds.items() if kind == WordKind.KNOWN | WordKind.NOUN and len(word) > 2]
    topics = [word for word in nouns if not commands.direction_of(story, word)]
    return Survey(things, tuple(offered), tuple(dict.fromkeys([*state.topics, *topics]))[:MAX_OPTIONS])


def find_things(trials: Trials) -> tuple[Thing, ...]:
    """Return the things in reach, in the order in which the story describes them, and then those that are carried."""
    state, finder = trials.state, _Finder(trials)
    look, inventory = (trials.run(state.spelled(command), reseed=0).text for command in ("look", "inventory"))
    heading, _newline, description = look.partition("\n")
    for name in finder.names_in(_listed_in(inventory, look)):
        finder.examine(name, is_carried=True)
    for text in (description, unstyled(state.text), heading):
        for name in finder.names_in(text):
            finder.examine(name)
    earlier = (
        name
        for word in state.words.split()[: state.words_here]
        for name in finder.names_in(word)
        if not finder.has_tried(name)
    )
    for count, name in enumerate(islice(earlier, _EARLIER_WORDS.stop)):
        if count >= _EARLIER_WORDS.start and trials.spent > _QUICK:
            break
        finder.examine(name)
    return tuple(sorted(finder.things, key=lambda thing: thing.is_carried))


class _Finder:
    """Examines names one by one, and collects the things that they turn out to be."""

    def __init__(self, trials: Trials) -> None:
        self._trials, self._examine = trials, trials.state.spelled("examine")
        self._seen = set(trials.state.words.split())
        self._tried: set[str] = set()
        self._replies: dict[Thing, str] = {}
        nouns = [noun for noun in _sample_nouns(trials.story) if noun not in self._seen][:5]
        self._not_here = self._learn_refusal(nouns)
        self._too_many_words = self._reply_to(f"me {nouns[0]}").split()[:4] if nouns else []

    @property
    def things(self) -> list[Thing]:
        return list(self._replies)

    def has_tried(self, name: str) -> bool:
        return name.lower() in self._tried

    def names_in(self, text: str) -> Iterator[str]:
        """Yield each run of words in a text that could name a thing, as `small mailbox` and `pair of boots` could."""
        story, text = self._trials.story, text[-words.SAMPLE :].replace("’", "'")
        kinds = words.kinds_of(story, self._seen.intersection(words.words_in(text)))
        naming = {word for word, kind in kinds.items() if kind & _NAMING and not commands.direction_of(story, word)}
        for clause in re.split(r"[^\w' -]+| - ", text):
            run: list[str] = []
            for place, word in enumerate([*words.WORD.findall(clause), ""]):
                if word.lower() in naming or (word == "of" and run):
                    run.append(word.lower() if word.isupper() or not place else word)
                    continue
                while run and not kinds.get(run[-1].lower(), WordKind(0)) & WordKind.NOUN:
                    run.pop()
                if any(not word.isdecimal() for word in run):
                    yield " ".join(run)
                run = []

    def examine(self, name: str, *, is_carried: bool = False) -> None:
        """Add the thing with this name if it is here. If the parser refuses a name of several words, try its parts."""
        if self.has_tried(name):
            return
        self._tried.add(name.lower())
        reply = self._trials.run(f"{self._examine} {name}", reseed=0) if len(name) <= MAX_NAME else Reply()
        first_line = reply.text.partition("\n")[0]
        if first_line.endswith("?") and "," in first_line and name.lower().split()[-1] in first_line.lower():
            for meant in self.names_in(first_line):  # “Which door do you mean, the oak door or the trap door?”
                self.examine(meant)
        elif self._is_refusal(reply, name):
            for part in _parts(name):
                self.examine(part, is_carried=is_carried)
        else:
            self._tried.update(name.lower().split())
            self._add(Thing(name, is_carried), reply)

    def _add(self, thing: Thing, reply: Reply) -> None:
        # The parser may first say in brackets which thing it chose. Whatever else happens in a turn comes last.
        text = re.sub(r"\A\(.*\)\s*", "", reply.text).partition("\n")[0]
        same = next(
            (it for it, its_text in self._replies.items() if text == its_text and _are_one(thing, it, text)), None
        )
        if same is None:
            self._replies[thing] = text
        elif same == self.things[-1] and " " not in same.name and same.name.lower() not in text.lower():
            # A lone word just before another name for the same thing is an adjective, as in “a narrow, dark alley”.
            self._replies[replace(same, name=thing.name)] = self._replies.pop(same)

    def _is_refusal(self, reply: Reply, name: str) -> bool:
        first = " ".join(reply.sentences[:1])
        stock = without_words(first, name)
        return (
            stock in ("", self._not_here)
            or stock.split()[:4] == self._too_many_words
            or bool(REFUSAL.search(first[:80]))
        )

    def _learn_refusal(self, nouns: list[str]) -> str:
        """Return how the parser refuses a thing that is not here, by asking about some that the player has not met."""
        answers: list[str] = []
        for noun in nouns:
            if (answer := self._reply_to(noun)) in answers:
                return answer
            answers.append(answer)
        return answers[0] if answers else ""

    def _reply_to(self, name: str) -> str:
        return without_words(" ".join(self._trials.run(f"{self._examine} {name}", reseed=0).sentences[:1]), name)


def _are_one(thing: Thing, other: Thing, description: str) -> bool:
    """Return whether two names that get the same reply are one thing, and not two that get a stock reply."""
    one, another = (set(it.name.lower().split()) for it in (thing, other))
    if one & another or (one | another) & set(words.words_in(description)):
        return True
    return len(description) > _DESCRIPTION and not (thing.is_carried and other.is_carried)


def _listed_in(inventory: str, look: str) -> str:
    """Return the list in a reply to `inventory`, without what else happened in that turn."""
    heading, *paragraphs = inventory.split("\n\n")
    listed = "\n".join([heading, *paragraphs[:1]]) if heading.endswith(":") else heading
    return "\n".join(line for line in listed.split("\n") if line not in look.split("\n"))


def _parts(name: str) -> Sequence[str]:
    """Return the shorter names to try when a whole one is refused."""
    if " of " in name:
        return name.split(" of ")
    return [name.partition(" ")[2], name.rpartition(" ")[0]] if " " in name else []


def _sample_nouns(story: StoryFile) -> list[str]:
    """Return some nouns from all over a story's dictionary. They are short, so that none has been cut off there."""
    if "sample_nouns" not in vars(story):
        kinds = player.kinds_of(story, (word for word in player.plain_words(story) if 4 <= len(word) <= 5))
        nouns = [word for word, kind in kinds.items() if kind == WordKind.KNOWN | WordKind.NOUN] or list(kinds)
        nouns = [word for word in nouns if word not in words.COMMON and not commands.direction_of(story, word)]
        vars(story)["sample_nouns"] = nouns[:: len(nouns) // 40 + 1]
    sample: list[str] = vars(story)["sample_nouns"]
    return sample
