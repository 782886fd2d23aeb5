"""Lists the tools by their verbs, and holds the small ones."""

from collections.abc import Mapping
from functools import partial

from bot.engine import MAX_LINE, Action, AnyGame, Prompt, Tone, _
from bot.engine.i18n import with_semicolons
from bot.features.tools import charts, coaching, log, things
from bot.features.tools.call import Tool, ToolCall
from bot.host.card import HIDE_MAP, Outcome
from bot.host.paging import number_in
from bot.host.screen import Screen, notice, prompt_screen


def find_tool(tools: Mapping[str, Tool], game: AnyGame, action: Action) -> Tool | None:
    """Return the tool that an action asks for, or None if the action is for the game itself."""
    # With other words these verbs are the game's: `look lamp`, `type 42`, `hide key`, or a page of its own menu.
    if action.words and action.verb in ("look", "type"):
        return None
    if action.words and action.verb == "page" and not action.words.isdecimal():
        return None
    if action.verb == HIDE_MAP.verb and action.spelled_out() != HIDE_MAP:
        return None
    if action.verb == things.ON.verb and not game.implements("survey"):
        return None
    if action.verb == "mark" and not game.implements("marked"):
        return None
    if prompt := game.prompts().get(action.verb):
        return partial(_open_prompt, prompt, action.verb)
    return tools.get(action.verb)


async def _show_rules(call: ToolCall) -> Screen:
    about = call.session.game.about
    commands = _("Typed commands: {commands}.", commands=with_semicolons(map(_, about.commands)))
    return notice(_(about.title), f"{_(about.how_to_play)}\n\n{commands}", tone=Tone.LEAD)


async def _show_page(call: ToolCall) -> Outcome:
    return Outcome(session=call.session, page=number_in(call.words, 1))


async def _ask_for_line(call: ToolCall) -> Screen:
    return await _open_prompt(Prompt("type", _("Type a command"), _("What do you do?"), MAX_LINE), "type", call)


async def _open_prompt(prompt: Prompt, opening_verb: str, call: ToolCall) -> Screen:
    return prompt_screen(prompt, Action(opening_verb), call.session.turn_ref)


TOOLS: dict[str, Tool] = {
    "map": charts.show_map,
    HIDE_MAP.verb: charts.hide_map,
    things.ON.verb: things.use_things,
    "rules": _show_rules,
    "page": _show_page,
    "log": log.show_log,
    "transcript": log.send_transcript,
    "type": _ask_for_line,
    "hint": coaching.hint,
    "cheat": coaching.cheat,
    "review": coaching.review,
}
