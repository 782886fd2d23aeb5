"""Decides whether a slash command such as `/move` goes to a party or to the player's own game."""

from bot.features.party.tables import parties
from bot.host.request import Request
from bot.storage.tables.saves import Save, Status

_ONLY_SOLO = ("quit", "review", "share", "resume", "rename", "stats")  # these are wanted after a solo game's end too


async def target_save(request: Request, verb: str = "") -> Save | None:
    """Return the game that a command goes to.

    It is a party's if the member is in that party's thread, has chosen the party, or has no solo game under way.
    """
    caller, chosen, own = request.caller, request.player.party_id, request.context.save()
    in_thread = caller.guild and caller.parent_channel and verb not in _ONLY_SOLO
    if in_thread and (save := await parties.thread_save(request.db, caller.guild or 0, caller.channel, caller.id)):
        return save
    has_own_game = own is not None and own.status is Status.PLAYING
    if caller.guild is None or verb in _ONLY_SOLO or (has_own_game and not chosen):
        return own
    save = await parties.commanded_save(request.db, caller.guild, caller.channel, caller.id, chosen, request.now)
    return save if save and (save.party_id == chosen or not has_own_game) else own
