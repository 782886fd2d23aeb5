"""The tools that every game shares, alone or in a party. None plays a turn."""

from msgspec.structs import replace

from bot.engine import MAX_LINE, Action, Button, Field, Prompt, Refused, Sight, Tone, listed, printable
from bot.engine.i18n import _, ngettext, percent, sentences, with_semicolons
from bot.host import versions
from bot.host.card import HIDE_MAP, back_button
from bot.host.controller import Controller, Tool
from bot.host.log import send_transcript, show_log
from bot.host.maps import MapChoice
from bot.host.paging import number_in
from bot.host.screen import CONFIRMED, NO_PICTURE, Delivery, Screen, notice, question
from bot.host.spoilers import require_cheating_allowed
from bot.host.turn import quit_game, require_playing
from bot.storage.database import write
from bot.storage.tables import players
from bot.storage.tables.changes import Change
from bot.storage.tables.saves import Status

MAX_NAME = 80


async def show_map(controller: Controller, words: str) -> Screen:
    chart = await controller.chart(controller.sight())
    if controller.keeps_map:
        await _keep_map(controller, is_open=True)
    card = controller.card()
    return replace(card, chart=chart) if chart else replace(card, notice=_(NO_PICTURE), add_extras=None)


async def hide_map(controller: Controller, words: str) -> Screen:
    await _keep_map(controller, is_open=False)
    return controller.card()


async def _keep_map(controller: Controller, *, is_open: bool) -> None:
    if controller.map_open != is_open:
        await write(controller.request.db, players.put(controller.request.caller.id, "map_open", int(is_open)))
        controller.map_open = is_open


async def show_rules(controller: Controller, words: str) -> Screen:
    about = controller.session.game.about
    commands = _("Typed commands: {commands}.", commands=with_semicolons(map(_, about.commands)))
    return notice(_(about.title), f"{_(about.how_to_play)}\n\n{commands}", tone=Tone.LEAD)


async def show_page(controller: Controller, words: str) -> Screen:
    return controller.card(page=number_in(words, 1))


async def rename(controller: Controller, words: str) -> Screen:
    if not words:
        prompt = Prompt("rename", _("Rename"), _("What should the game call you?"), MAX_NAME)
        return await open_prompt(controller, words, prompt)
    controller.session = controller.session.revised(name=checked_name(words))
    hidden = _("Renamed. This server keeps custom names off public cards, so it does not show here.")
    screen = await controller.look(
        hidden if controller.session.alias else _("You are now {name}.", name=controller.session.name)
    )
    await controller.request.commit(Change(controller.session.save))
    return screen


async def open_prompt(controller: Controller, words: str, prompt: Prompt | None = None, verb: str = "") -> Screen:
    """A box to type in, by default for any command. `verb` opens it, where that is not the prompt's own.

    The text and the button are for when a front end cannot open one at once.
    """
    prompt = prompt or Prompt("type", _("Type a command"), _("What do you do?"), MAX_LINE)
    button = Button(prompt.title, Action(verb or prompt.verb), tone=Tone.LEAD)
    screen = notice(prompt.title, _("Press the button to type."), button, tone=Tone.PLAIN)
    return replace(screen, prompt=prompt, ticket=controller.session.ticket)


async def quit(controller: Controller, words: str) -> Screen:
    return await controller.commit(await quit_game(controller.request, controller.session))


async def hint(controller: Controller, words: str) -> Screen:
    if asking := await controller.before_aid("hint", words):
        return asking
    request, session = controller.request, controller.session
    require_playing(session)
    if not session.game.gives_hints(session.content):
        raise Refused(_("This game has no hints."))
    history, again = await session.history(request.db), session.save.hinted_turn == session.save.turn
    given = await request.run(session.game.hint, session.content, session.state, history, again)
    fields = [Field(_("Hint"), given.reason, wide=True)]
    if given.action:
        fields = [Field(_("Hint"), controller.command_text(given.action)), Field(_("Why"), given.reason, wide=True)]
    if given.action and given.risk is not None:
        risk = _("{risk} (estimated)", risk=percent(given.risk)) if given.estimated else percent(given.risk)
        fields.insert(1, Field(_("Risk"), risk))
    if not again:
        controller.session = session.revised(hinted_turn=session.save.turn, played_at=request.now)
    screen = controller.card()
    if not again:
        await request.commit(Change(controller.session.save))
    return replace(screen, fields=(*screen.fields, *fields))


async def cheat(controller: Controller, words: str) -> Screen:
    request, session = controller.request, controller.session
    await require_cheating_allowed(request, session.content, MapChoice.of(session.save))
    has_map, secrets = session.game.has_map(session.content), session.game.secrets(session.content, session.state)
    if not (has_map or secrets):
        raise Refused(_("This game has nothing to show a cheat."))
    if asking := await controller.before_aid("cheat", words):
        return asking
    chart = await controller.chart(Sight.REVEALED) if has_map else None
    if (chart or secrets) and session.save.status in (Status.PLAYING, Status.QUIT) and not session.save.cheated:
        controller.session = session.revised(cheated=1, played_at=request.now)
    screen = controller.card()
    if has_map and chart is None:
        screen = replace(screen, notice=_(NO_PICTURE), add_extras=None)
    if controller.session is not session:
        await request.commit(Change(controller.session.save))
    return replace(screen, fields=(*screen.fields, *secrets), chart=chart, poster=True, delivery=Delivery.PRIVATE)


async def review(controller: Controller, words: str) -> Screen:
    request, session = controller.request, controller.session
    if not session.game.about.reviewed:
        reviewed = {game.about.name for game in request.catalog.games if game.about.reviewed}
        titles = listed(_(request.catalog.find(name).about.title) for name in sorted(reviewed))
        others = ngettext("{games} does.", "{games} do.", len(reviewed), games=titles) if reviewed else ""
        raise Refused(sentences(_("This game has no review."), others))
    if session.playing:
        raise Refused(_("A review shows where everything is, so it comes after the game. Finish it or /quit first."))
    if session.save.status is Status.QUIT and words != CONFIRMED:
        text = _("A review shows where everything is, so you could not resume this game afterwards.")
        return question(_("End this game for good?"), text, Action("review", CONFIRMED), Action("look"), session.ticket)
    found = await request.run(session.game.review, session.content, session.state, await session.history(request.db))
    if session.save.status is Status.QUIT:
        await request.commit(Change(session.revised(status=Status.CLOSED).save))
    return Screen(
        title=_("Review"),
        happened=(found.summary,),
        text="\n".join(found.steps),
        footer=controller.footer(),
        chart=found.chart,
        rows=((back_button(),),),
        ticket=session.ticket,
    )


async def move_to_new_version(controller: Controller, words: str) -> Screen:
    controller.session, change = await versions.moved(controller.request, controller.session)
    await controller.request.commit(change)
    return replace(controller.card(), notice=_("You are on the new version, with all your turns."))


def checked_name(words: str) -> str:
    name = " ".join(words.split())
    if len(name) > MAX_NAME or not any(character.isprintable() for character in name.replace(" ", "")):
        raise Refused(_("A name has 1 to {most} characters, and some must be visible. Choose another.", most=MAX_NAME))
    return printable(name)


TOOLS: dict[str, Tool] = {
    "look": lambda controller, words: controller.look(),
    "resume": lambda controller, words: controller.resume(),
    "map": show_map,
    HIDE_MAP.verb: hide_map,
    "rules": show_rules,
    "page": show_page,
    "log": show_log,
    "transcript": send_transcript,
    "rename": rename,
    "type": open_prompt,
    "quit": quit,
    "hint": hint,
    "cheat": cheat,
    "review": review,
    versions.MOVE.verb: move_to_new_version,
}
