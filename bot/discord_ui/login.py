"""What an operator is told when Discord will not have the bot."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp
import discord

PORTAL = "https://discord.com/developers/applications"
_NEW_TOKEN = f"Get a new one with Reset Token, on the Bot page at {PORTAL}. `lamplighter setup` saves it."


class LoginProblem(Exception):
    """The message says what to do, and never holds the token."""


def clean_token(pasted: str) -> str:
    """Without what people paste along with a token."""
    token = pasted.strip().removeprefix("DISCORD_TOKEN=").strip("\"' ").removeprefix("Bot ")
    if not token:
        raise LoginProblem("There is no DISCORD_TOKEN. Run `lamplighter setup`, or put your bot's token in .env.")
    if not re.fullmatch(r"[\w.-]{1,256}", token, re.ASCII):
        raise LoginProblem(f"DISCORD_TOKEN has characters that no token has. {_NEW_TOKEN}")
    return token


@contextmanager
def explain_login_errors() -> Iterator[None]:
    """Turn what discord.py raises on connecting into a `LoginProblem`."""
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # the bot has no voice
    try:
        yield
    except discord.LoginFailure:
        raise LoginProblem(f"Discord refused DISCORD_TOKEN. {_NEW_TOKEN}") from None
    except discord.ConnectionClosed as closed:
        advice = _NEW_TOKEN if closed.code == 4004 else "If it is 4010 or 4011, correct --shards and --shard-count."
        raise LoginProblem(f"Discord closed the connection with code {closed.code}. {advice}") from None
    except (aiohttp.ClientError, discord.GatewayNotFound, discord.HTTPException, TimeoutError) as error:
        cause = str(error) or "no answer in time"
        raise LoginProblem(f"Discord cannot be reached ({cause}). Check the network, and try again.") from None
