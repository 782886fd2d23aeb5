"""Works out what a report says of each game: its score, how far it came, and its answers as they are marked now."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from bot.engine import N_, Answer, AnyGame, Progress, _
from bot.features.report.tables.reports import ReportedAnswer
from bot.host.session import GameUnavailable, decode_state
from bot.storage.tables.saves import DamagedSave, Save, Status

_OUTCOMES = {Status.WON: N_("won"), Status.LOST: N_("lost"), Status.ENDED: N_("ended"), Status.PLAYING: N_("under way")}


class Played(Struct, frozen=True):
    """Holds a reported game as it is stored."""

    player_id: int  # for a party, the save's id
    name: str
    save: Save
    game: AnyGame
    content: Any


class Attempt(Struct, frozen=True, kw_only=True):
    """Describes one game in a report."""

    player_id: int
    name: str
    save: Save
    version: int | None
    score: int
    progress: Progress
    answers: Sequence[Answer]

    @property
    def is_party(self) -> bool:
        return self.player_id == self.save.id

    @property
    def finished(self) -> bool:
        return bool(self.progress.ending) or self.save.status in (Status.WON, Status.LOST)

    @property
    def outcome(self) -> str:
        return _(_OUTCOMES.get(self.save.status, N_("quit")))


def attempts_of(
    played: Sequence[Played], answers: Sequence[ReportedAnswer], versions: Mapping[str, int], current: Any
) -> list[Attempt]:
    """Return the games with their answers marked by the `current` content, and one wording for each question."""
    given = defaultdict(list)
    for it in answers:
        given[it.save_id].append(Answer(it.question, it.given, bool(it.correct), it.question_id))
    attempts = [_attempt(each, given[each.save.id], versions.get(each.save.world_hash), current) for each in played]
    wordings = _wordings(attempts)
    return [
        replace(each, answers=[replace(it, question=wordings.get(it.question_id, it.question)) for it in each.answers])
        for each in attempts
    ]


def _wordings(attempts: Sequence[Attempt]) -> dict[str, str]:
    """Return each question's latest wording, by its id. Questions that are worded alike get a number."""
    newest_last = sorted(attempts, key=lambda attempt: attempt.version or 0)
    wordings = {it.question_id: it.question for each in newest_last for it in each.answers if it.question_id}
    uses = Counter[str]()
    for key, wording in wordings.items():
        uses[wording] += 1
        wordings[key] = wording if uses[wording] == 1 else f"({uses[wording]}) {wording}"
    return wordings


def _attempt(played: Played, answers: Sequence[Answer], version: int | None, current: Any) -> Attempt:
    save, game, content = played.save, played.game, played.content
    score, gain, progress = 0, 0, Progress("")
    with suppress(DamagedSave, GameUnavailable):
        state = decode_state(save.id, game, save.state, save.state_format)
        score, progress = game.score(content, state), game.progress(content, state)
    if isinstance(current, game.content_type) and current is not content:
        marked, gain = game.marked_anew(content, current, answers)
        answers = [_with_id_if_removed(old, new) for old, new in zip(answers, marked, strict=True)]
    return Attempt(
        player_id=played.player_id,
        name=played.name or _("The Party"),
        save=save,
        version=version,
        score=score + gain,
        progress=progress,
        answers=answers,
    )


def _with_id_if_removed(old: Answer, new: Answer) -> Answer:
    """Give an answer to a removed question an id of its own, since another question may have its id or wording now."""
    was_removed = old.question_id and not new.question_id
    return replace(new, question_id=f"gone {old.question_id} {old.question}") if was_removed else new
