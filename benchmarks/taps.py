"""Measures Things and nudges on walkthroughs: `python -m benchmarks.taps FOLDER`, or `make bench WALKTHROUGHS=FOLDER`.

The folder has stories, each beside a `.txt` of the same name with one command a line. For the first 80 commands:

- A command can be tapped if some button or option gets the same reply. Look and Inventory, which are buttons, count as
  read. Commands that the story refuses are left out, since a walkthrough depends on the dice.
- An offered thing is not there if the parser refuses `take` of it in one of the libraries' English sentences.
- A step is useful if it scores, or changes what `look` or `inventory` says and is no move or drop. A nudge finds it if
  one of its commands leaves the same view, or takes one of several things that the step takes.
"""

import argparse
import os
import re
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from msgspec import Struct

from bot.engine import TYPED, Action, Aside, Dice, Refused, Setup, Step, StoredFiles, buttons_in
from bot.games.story import commands, words
from bot.games.story.content import FORMAT, Story
from bot.games.story.game import StoryGame
from bot.games.story.layout import score_in
from bot.games.story.state import Position
from bot.games.story.trials import Reply, Trials
from bot.interpreters import player

COMMANDS = 80
GAME = StoryGame()
_NOT_HERE = re.compile(
    r"(can't|don't|cannot|not) see (any|that|the|a|no)|don't know the word|not a verb|isn't here", re.I
)
_PRONOUNS = {"it", "them", "him", "her"}


class Tally(Struct):
    tapped: list[bool] = []
    absent: list[bool] = []
    nudged: list[bool] = []
    survey_seconds: list[float] = []
    nudge_seconds: list[float] = []


def measure(story: Story, lines: list[str], most_nudges: int, *, verbose: bool) -> Tally:
    tally, state = Tally(), GAME.start(story, Setup(Dice("1")), StoredFiles({}, 0)).state
    for line in lines[:COMMANDS]:
        state = _past_pauses(story, state)
        if state.answers or not state.takes_line:
            break
        trials = Trials(story.file, state, seconds=60)
        wanted = trials.run(commands.in_storys_words(story.file, line, state.last_line), reseed=0)
        if not _NOT_HERE.search(wanted.text[:80]):
            state = _having_read(story, state, trials)
            began = time.process_time()
            seen = GAME.survey(story, state)
            tally.survey_seconds.append(time.process_time() - began)
            tally.tapped.append(_can_tap(story, seen, line, wanted, trials))
            things = seen.survey.things if seen.survey else ()
            absent = [it.name for it in things if _NOT_HERE.search(trials.run(f"take {it.name}").text[:80])]
            tally.absent += [it.name in absent for it in things]
            if verbose and (absent or not tally.tapped[-1]):
                print(f"  {line!r}: tapped {tally.tapped[-1]}, absent {absent}, of {[it.name for it in things]}")
            if len(tally.nudged) < most_nudges and _is_useful(story, line, wanted, trials):
                _nudge(story, line, wanted, trials, tally, verbose=verbose)
        state = _played(story, state, Action(TYPED, line))
    return tally


def _played(story: Story, state: Position, action: Action) -> Position:
    try:
        step = GAME.play(story, state, action, StoredFiles({}, 0))
    except Refused:
        return state
    return step.state if isinstance(step, Step) else state


def _past_pauses(story: Story, state: Position) -> Position:
    for _pause in range(12):
        state = _played(story, state, Action("key", "space")) if state.takes_key else state
    return state


def _having_read(story: Story, state: Position, trials: Trials) -> Position:
    read = words.words_in(" ".join(trials.run(line, reseed=0).text for line in ("look", "inventory")))
    return words.with_seen(state, read, player.kinds_of(story.file, read))


def _tappable(story: Story, state: Position, actions: list[Action], typed: set[str]) -> Iterator[str]:
    """Yield each line that these controls lead to. Things that the typed line does not name are passed over."""
    for action in actions:
        if action.verb in (TYPED, "move"):
            yield state.spelled(action.words)
        elif action.words.startswith(("with", "other", "page 2")) or (
            action.words.startswith("pick") and typed & {*action.words.lower().split(), *_PRONOUNS}
        ):
            aside = GAME.interpret(story, state, action)
            assert isinstance(aside, Aside)
            yield from _tappable(
                story, state, [it.action for it in buttons_in(aside.rows) if it.action != action], typed
            )


def _can_tap(story: Story, state: Position, line: str, wanted: Reply, trials: Trials) -> bool:
    typed = {*line.casefold().split(), *filter(None, [commands.direction_of(story.file, line)])}
    actions = [button.action for button in buttons_in(GAME.scene(story, state, "").rows)]
    named = typed - words.COMMON
    if state.survey and not any(named & set(it.name.lower().split()) for it in state.survey.things):
        typed |= _PRONOUNS  # it may be a thing under another name
    likeliest = sorted(
        set(_tappable(story, state, actions, typed)), key=lambda it: (-len(typed & set(it.split())), len(it), it)
    )
    return any(_gist(trials.run(it, reseed=0)) == _gist(wanted) for it in likeliest[:250])


def _gist(reply: Reply) -> str:
    return re.sub(r"\A(\(.*\)\s*)+", "", reply.text)


def _view(trials: Trials, after: Reply) -> tuple[str, str]:
    return trials.run("look", after, reseed=0).text, trials.run("inventory", after, reseed=0).text


def _is_useful(story: Story, line: str, wanted: Reply, trials: Trials) -> bool:
    state = trials.state
    is_idle = line.casefold().split()[0] in ("drop", "z", "wait", "g", "again") or not state.takes_command
    if is_idle or commands.direction_of(story.file, line) or wanted.is_fatal:
        return False
    wait = trials.run("wait", reseed=0)
    still = trials.run("look", reseed=0).text, trials.run("inventory", reseed=0).text
    has_scored = wanted.score > max(wait.score, score_in(state.status))
    return has_scored or all(_view(trials, wanted) != idle for idle in (still, _view(trials, wait)))


def _nudge(story: Story, line: str, wanted: Reply, trials: Trials, tally: Tally, *, verbose: bool) -> None:
    began = time.process_time()
    offered = [it.action.words for it in GAME.hint(story, _having_read(story, trials.state, trials), (), True).commands]
    tally.nudge_seconds.append(time.process_time() - began)
    replies = [trials.run(it, reseed=0) for it in offered]
    is_part = re.search(r" all\b| and |,", line, re.I) and any(it.startswith("take") for it in offered)
    tally.nudged.append(bool(is_part) or any(_view(trials, it) == _view(trials, wanted) for it in replies))
    if verbose and not tally.nudged[-1]:
        print(f"  {line!r}: not among {offered}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", nargs="?", default=os.environ.get("WALKTHROUGHS"))
    parser.add_argument("--nudges", type=int, default=5, help="how many useful steps to ask about, in each story")
    parser.add_argument("--verbose", action="store_true", help="print each miss")
    given = parser.parse_args()
    if not given.folder:
        print("Skipped: give a folder of stories and walkthroughs, as in `make bench WALKTHROUGHS=FOLDER`.")
        return
    tallies = []
    for path in sorted(it for it in Path(given.folder).iterdir() if it.suffix != ".txt"):
        story = FORMAT.read(path.read_bytes(), path.name).content
        assert isinstance(story, Story), f"{path} cannot be played"
        lines = [line for line in path.with_suffix(".txt").read_text("utf-8").splitlines() if line.strip()]
        if (tally := measure(story, lines, given.nudges, verbose=given.verbose)).tapped:
            tallies.append(tally)
            print(
                f"{path.name:18} taps {sum(tally.tapped):2}/{len(tally.tapped):2}  absent {sum(tally.absent)}/"
                f"{len(tally.absent)}  nudges {sum(tally.nudged)}/{len(tally.nudged)}  survey median "
                f"{1000 * median(tally.survey_seconds):.0f} ms, most {max(tally.survey_seconds):.2f} s",
                flush=True,
            )
    absent, nudged = [it for each in tallies for it in each.absent], [it for each in tallies for it in each.nudged]
    print(
        f"Taps: a median of {median(sum(it.tapped) / len(it.tapped) for it in tallies):.0%} in {len(tallies)} stories"
    )
    print(f"Things that were not there: {sum(absent)} of {len(absent)}")
    print(f"Survey: a median of {1000 * median(s for it in tallies for s in it.survey_seconds):.0f} ms of CPU")
    if nudged:
        slowest = max(seconds for it in tallies for seconds in it.nudge_seconds)
        print(f"Nudges: {sum(nudged)} of {len(nudged)} useful steps, in at most {slowest:.1f} s of CPU")


if __name__ == "__main__":
    main()
