"""Tries commands in a story and throws the results away. A game is a snapshot, so nothing that is tried changes it."""

import re

from msgspec import Struct

from bot.engine import unstyled
from bot.games.story import prompts
from bot.games.story.layout import lay_out, score_in
from bot.games.story.state import Position
from bot.interpreters import player
from bot.interpreters.storage import Files
from bot.interpreters.story import StoryFile
from bot.interpreters.turns import Key, Line, Output, Trial, Wants
from bot.interpreters.wasm.subset import Fault

# Work is counted in instructions and not timed, so that a result is the same on any computer.
SECOND = 200_000_000  # about what one core runs in that time
_OVERHEAD = SECOND // 4000  # of one trial, outside the story's own code
_MAX_KEYS = 4  # pauses to press through in one trial
_SENTENCE_END = re.compile(r"(?<=[.!?:\"])\s+|\s*\n\s*")


class Reply(Struct, frozen=True):
    """Holds what a story answered to a command that was tried."""

    text: str = ""
    snapshot: bytes = b""  # empty unless the story then takes another line
    place: str = ""
    score: int = 0
    moved: bool = False
    is_fatal: bool = False  # the game ended, or the player died

    @property
    def sentences(self) -> list[str]:
        return [sentence for sentence in _SENTENCE_END.split(self.text) if sentence]


class Trials:
    """Tries commands from one position, until an amount of work is used up."""

    def __init__(self, story: StoryFile, state: Position, seconds: float) -> None:
        self.story, self.state, self.spent = story, state, 0
        self._budget = int(seconds * SECOND)

    def is_over(self, share: float = 1) -> bool:
        """Return whether this share of the work has been used up."""
        return self.spent >= self._budget * share

    def run(self, line: str, after: Reply | None = None, reseed: int = 1) -> Reply:
        """Try a line now, or after an earlier trial. Unless `reseed` is 0, the dice are not those of the real game."""
        snapshot = after.snapshot if after else self.state.snapshot
        if not (snapshot and line) or self.is_over():
            return Reply()
        outputs = [self._resume(snapshot, Line(line), reseed)]
        while outputs[-1].wants is Wants.KEY and len(outputs) <= _MAX_KEYS:
            outputs.append(self._resume(outputs[-1].snapshot, Key(" "), 0))
        if not outputs[0].snapshot:
            return Reply()
        last, moved = outputs[-1], any(output.moved for output in outputs)
        layouts = [lay_out(output, self.state.place) for output in outputs]
        text = "\n".join(unstyled(layout.text) for layout in layouts).strip()
        return Reply(
            text=text,
            snapshot=last.snapshot if last.wants is Wants.LINE else b"",
            place=layouts[-1].place,
            score=score_in(layouts[-1].status),
            moved=moved,
            is_fatal=last.wants is Wants.NOTHING or prompts.tells_of_death(text) or bool(prompts.final_answers(text)),
        )

    def _resume(self, snapshot: bytes, given: Line | Key, reseed: int) -> Output:
        trial = Trial(fuel=SECOND // 2, reseed=reseed * 0x9E3779B9)
        try:
            output = player.resume(self.story, snapshot, given, Files({}), trial)
        except Fault:
            output = Output(cost=trial.fuel)
        self.spent += output.cost + _OVERHEAD
        return output


def without_words(text: str, words: str) -> str:
    """Return a reply without the words of a thing's name, so that one stock reply reads the same for every thing."""
    unwanted = {*words.lower().split(), "a", "an", "any", "the", "some", "your", "it", "them", "that", "those"}
    return " ".join(word for word in re.findall(r"[\w'-]+", text.lower()) if word not in unwanted)
