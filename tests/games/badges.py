"""Which of a game's badges a player has earned, judged as the host would."""

from bot.engine import Finish


def earned(game, content, state, events=(), **facts):
    """The keys, without the game's name. `facts` replace those of the `Finish`."""
    ending = game.ending(content, state)
    won, score = bool(ending and ending.won), game.score(content, state)
    finish = Finish(**{"mode": game.about.mode, "won": won, "score": score, "turns": 1, "state": state} | facts)
    return {
        badge.key.removeprefix(f"{game.about.name}.")
        for badge in game.badges
        if (badge.finish and badge.finish(finish)) or (badge.event and any(map(badge.event, events)))
    }
