"""Answers `/profile` with a player's record over all games, their best results and their badges."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.engine import About, Action, Button, Field, Refused, _, isolated, listed, ngettext, number
from bot.engine.i18n import with_commas
from bot.features.leaderboard.endings import best_of, score_in_words
from bot.features.profile import awards
from bot.features.profile.record import played_and_won, profile_button
from bot.features.profile.tables import badges
from bot.host.paging import Page, number_in
from bot.host.request import Request
from bot.host.screen import Screen, menu_button
from bot.storage.tables import players, results, streaks, totals
from bot.storage.tables.results import Best
from bot.storage.tables.totals import Total

BADGES_PER_PAGE = 15
MAX_MAPS = 3  # whose bests a game's field gives


async def show_own(request: Request, words: str = "") -> Screen:
    return await show(request, request.caller.id, request.caller.name)


async def show(request: Request, player_id: int, name: str) -> Screen:
    request.require_on("profile")
    db, is_own = request.db.long_reads, player_id == request.caller.id
    player = await players.find(db, player_id)
    if player.hidden and not is_own:
        raise Refused(_("{name} keeps their profile private.", name=name))
    solo, shared = await totals.of_player(db, player_id), await totals.of_player(db, player_id, totals.PARTY)
    if solo and not player.badges_checked:
        await request.services.commit(*(await awards.from_old_results(request.services, player_id))[1])
    bests, every = await results.bests(db, player_id), awards.every_badge(request.catalog)
    fields = [await _daily(request, player_id, daily)] if (daily := solo.get((totals.DAILY, ""))) else []
    for key, game in request.catalog.by_key.items():
        own_bests = [it for it in bests if (it.game, it.mode) == key and game.implements("score")]
        if lines := [*_counts(solo.get(key), shared.get(key)), *_bests(game.about, own_bests)]:
            fields.append(Field(_(game.about.title), "\n".join(lines)))
    owned = (await badges.owned(db, [player_id]))[player_id]
    titles = [_(badge.title) for key, badge in every.items() if key in owned]
    count = _("{count} of {total}", count=len(titles), total=len(every))
    label, value = (_("Show my profile"), "off") if player.hidden else (_("Hide my profile"), "on")
    tools = Button(_("All badges"), Action("profile.badges")), Button(label, Action("profile.hide", value))
    return Screen(
        title=_("Profile of {name}", name=isolated(name)),
        text="" if fields else _("No game finished yet."),
        fields=(*fields, Field(_("Badges"), "\n".join(filter(None, (count, listed(titles)))), wide=True)),
        footer=_("only you can see this profile") if player.hidden else _("games with a hint or a cheat set no bests"),
        rows=((*tools, menu_button()),) if is_own else (),
    )


async def show_badges(request: Request, words: str) -> Screen:
    every = list(awards.every_badge(request.catalog).values())
    owned = (await badges.owned(request.db, [request.caller.id]))[request.caller.id]
    page, fields = Page.of(len(every), BADGES_PER_PAGE, number_in(words, 1)), []
    for badge in page.cut(sorted(every, key=lambda it: it.key not in owned)):
        title = _("{badge} (earned)", badge=_(badge.title)) if badge.key in owned else _(badge.title)
        fields.append(Field(title, _(badge.description)))
    return Screen(
        title=_("Badges"),
        text=_("A game with a hint, a cheat or a chosen seed earns none."),
        fields=tuple(fields),
        footer=str(page),
        rows=(*page.rows("profile.badges"), (profile_button(),)),
    )


async def hide(request: Request, words: str) -> Screen:
    await request.services.commit(players.put(request.caller.id, "hidden", int(words == "on")))
    hidden = _("Others can no longer see your profile. Leaderboards still show your results.")
    return replace(await show_own(request), notice=hidden if words == "on" else _("Others can see your profile."))


async def _daily(request: Request, player_id: int, total: Total) -> Field:
    streak = await streaks.find(request.db, player_id)
    lines = (
        ngettext("{count} won", "{count} won", total.won),
        _("Streak: {days}", days=number(streak.on(request.today))),
        _("Longest streak: {days}", days=number(streak.longest)),
    )
    return Field(_("Daily hunt"), "\n".join(lines))


def _counts(solo: Total | None, shared: Total | None) -> list[str]:
    lines = []
    if solo:
        lines.append(with_commas(played_and_won(solo)))
    if shared:
        parties = ngettext(
            "{count} party game, {won} won", "{count} party games, {won} won", shared.played, won=number(shared.won)
        )
        lines.append(parties)
    return lines


def _bests(about: About, bests: Sequence[Best]) -> list[str]:
    """Return a line for the player's best result on each of a few maps, the default map first."""
    names = sorted({it.map_name for it in bests if it.map_name}, key=lambda name: (name != about.default_map, name))
    scores = {name: best_of(about, [it for it in bests if it.map_name == name]) for name in names}
    lines = [
        _("Best on {map}: {score}", map=name, score=score_in_words(about, score))
        for name, score in scores.items()
        if score is not None
    ]
    return lines[:MAX_MAPS]


ROUTES = {"profile.show": show_own, "profile.badges": show_badges, "profile.hide": hide}
