"""Guess a number in four tries."""

from collections.abc import Sequence

from msgspec import Struct

from bot.engine import About, Action, Board, Button, Ending, Event, Game, Refused, Scene, Setup, Step, button_rows


class Round(Struct, frozen=True):
    secret: int
    guesses: tuple[int, ...] = ()


class Guessed(Event, frozen=True):
    number: int
    verdict: int  # below 0 for too low, above 0 for too high


class Guess(Game[Round, Guessed]):
    about = About(
        name="guess",
        title="Guess the Number",
        emoji="🎲",
        pitch="Fifteen numbers and four tries.",
        how_to_play="Pick a number from 1 to 15. You are told if it is too low or too high.",
        commands=("8", "guess 8"),
    )
    state_type, event_type = Round, Guessed
    boards = (Board(key="guess", title="Numbers guessed"),)

    def start(self, content: None, setup: Setup) -> Step[Round, Guessed]:
        return Step(Round(secret=setup.dice.between(1, 15)[0]))

    def interpret(self, content: None, state: Round, action: Action) -> Action:
        if action.verb not in ("guess", "move") or action.words not in map(str, range(1, 16)):  # `8` is `move 8`
            raise Refused("Guess a number from 1 to 15.")
        return Action("guess", action.words)

    def play(self, content: None, state: Round, action: Action) -> Step[Round, Guessed]:
        number = int(self.interpret(content, state, action).words)
        verdict = (number > state.secret) - (number < state.secret)
        return Step(Round(state.secret, (*state.guesses, number)), [Guessed(number, verdict)])

    def scene(self, content: None, state: Round, name: str) -> Scene:
        buttons = (Button(str(n), Action("guess", str(n)), enabled=n not in state.guesses) for n in range(1, 16))
        return Scene(title="A number", text=f"Tries left: {4 - len(state.guesses)}.", rows=button_rows(buttons))

    def narrate(self, content: None, events: Sequence[Guessed], name: str) -> list[str]:
        return [f"{name} says {it.number}: {('right', 'too high', 'too low')[it.verdict]}." for it in events]

    def ending(self, content: None, state: Round) -> Ending | None:
        won = state.secret in state.guesses
        return Ending(won, f"it was {state.secret}") if won or len(state.guesses) == 4 else None
