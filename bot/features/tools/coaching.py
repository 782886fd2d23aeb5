"""Gives hints, cheats and reviews, each of which shows what the player could not otherwise know."""

from bot.content.maps import MapChoice
from bot.engine import (
    Action,
    Button,
    Field,
    Hint,
    Refused,
    Row,
    Sight,
    Tone,
    _,
    button_rows,
    listed,
    ngettext,
    percent,
    sentences,
)
from bot.features.spoilers.checks import require_cheating_allowed
from bot.features.tools.call import ToolCall
from bot.features.tools.charts import make_chart
from bot.host.card import Outcome, back_button
from bot.host.screen import CONFIRMED, NO_PICTURE, Screen, question
from bot.host.turn import require_playing
from bot.storage.tables import saves
from bot.storage.tables.saves import Status
from bot.workers.jobs import Limits

_HINT_LIMITS = Limits(caches=True)


async def hint(call: ToolCall) -> Outcome | Screen:
    """Add the best next step to the card, and mark the game as aided."""
    request, session = call.request, call.session
    if not session.game.gives_hints(session.content):
        raise Refused(_("This game has no hints."))
    if asking := await call.variant.before_hint_or_cheat(call, "hint"):
        return asking
    require_playing(session)
    history = await session.history(request.db)
    again = session.save.hinted_turn == session.save.turn
    given = await request.run(session.game.hint, session.content, session.state, history, again, limits=_HINT_LIMITS)
    if not again:
        session = session.revised(hinted_turn=session.save.turn, played_at=request.now)
        await request.services.commit(saves.put(session.save))
    return Outcome(session=session, fields=_hint_fields(call, given), rows=_hint_rows(given), stops=True)


async def cheat(call: ToolCall) -> Outcome | Screen:
    """Show the whole map and the game's secrets in private, and mark the game as aided if it can go on."""
    request, session = call.request, call.session
    await require_cheating_allowed(request, session.content, MapChoice.of(session.save))
    has_map = session.game.has_map(session.content)
    secrets = tuple(session.game.secrets(session.content, session.state))
    if not (has_map or secrets):
        raise Refused(_("This game has nothing to show a cheat."))
    if asking := await call.variant.before_hint_or_cheat(call, "cheat"):
        return asking
    chart = await make_chart(request, session, await session.history(request.db), Sight.REVEALED) if has_map else None
    if (chart or secrets) and session.save.status in (Status.PLAYING, Status.QUIT) and not session.save.cheated:
        session = session.revised(cheated=1, played_at=request.now)
        await request.services.commit(saves.put(session.save))
    notice = _(NO_PICTURE) if has_map and chart is None else ""
    return Outcome(session=session, notice=notice, fields=secrets, chart=chart, is_cheat=True, stops=True)


async def review(call: ToolCall) -> Screen:
    """Go over a game that has ended. One that was only quit is ended for good first, after asking."""
    request, session = call.request, call.session
    if not session.game.implements("review"):
        names = sorted({game.about.name for game in request.catalog.games if game.implements("review")})
        titles = listed(_(request.catalog.find(name).about.title) for name in names)
        others = ngettext("{games} does.", "{games} do.", len(names), games=titles) if names else ""
        raise Refused(sentences(_("This game has no review."), others))
    if session.playing:
        raise Refused(_("A review shows where everything is, so it comes after the game. Finish it or /quit first."))
    if session.save.status is Status.QUIT and call.words != CONFIRMED:
        text = _("A review shows where everything is, so you could not resume this game afterwards.")
        return question(
            _("End this game for good?"), text, Action("review", CONFIRMED), Action("look"), session.turn_ref
        )
    found = await request.run(session.game.review, session.content, session.state, await session.history(request.db))
    if session.save.status is Status.QUIT:
        await request.services.commit(saves.put(session.revised(status=Status.CLOSED).save))
    return Screen(
        title=_("Review"),
        happened=(found.summary,),
        text="\n".join(found.steps),
        footer=call.footer,
        chart=found.chart,
        rows=((back_button(),),),
        turn_ref=session.turn_ref,
    )


def ask_to_give_up_rank(call: ToolCall, verb: str, text: str, cancel: Action | None = None) -> Screen:
    """Return the question that comes before a hint or a cheat that would cost the player their rank."""
    confirm = Action(verb, CONFIRMED)
    return question(_("Give up your rank?"), text, confirm, cancel or Action("look"), call.session.turn_ref)


def _hint_fields(call: ToolCall, given: Hint) -> tuple[Field, ...]:
    if given.things or given.commands:
        name, lines = (
            (_("Try"), given.things) if given.things else (_("Hint"), [it.action.words for it in given.commands])
        )
        return Field(name, "\n".join(lines), wide=True), Field(_("Why"), given.reason, wide=True)
    if given.action is None:
        return (Field(_("Hint"), given.reason, wide=True),)
    fields = [Field(_("Hint"), _command_for(call, given.action))]
    if given.risk is not None:
        risk = percent(given.risk)
        fields.append(Field(_("Risk"), _("{risk} (estimated)", risk=risk) if given.estimated else risk))
    return (*fields, Field(_("Why"), given.reason, wide=True))


def _hint_rows(given: Hint) -> tuple[Row, ...]:
    if given.things:
        return ((Button(_("Tell me"), Action("hint", CONFIRMED), tone=Tone.LEAD), back_button()),)
    return (*button_rows(given.commands, 3), (back_button(),)) if given.commands else ()


def _command_for(call: ToolCall, action: Action) -> str:
    """Return what the player would type to take an action."""
    if call.variant.command_prefix:
        return f"{call.variant.command_prefix} {action}"
    return f"/{action}" if action.verb in call.session.game.about.slash_verbs else f"/do {action}"
