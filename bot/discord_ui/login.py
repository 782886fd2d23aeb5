"""Helps the bot log in to Discord, and tells the operator what to do when that fails."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus

import aiohttp
import discord

from bot.engine import shortened

PORTAL = "https://discord.com/developers/applications"
_NEW_TOKEN = f"Get a new one with Reset Token, on the Bot page at {PORTAL}. `lamplighter setup` saves it."
# Answers need none of these. They are for pictures, the daily post, a party's card when a vote runs out, and threads.
PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    create_public_threads=True,
    embed_links=True,
    attach_files=True,
)
MESSAGE_CONTENT = (
    "Members can always type a party's moves by mentioning the bot or replying to it. To let them type >take lamp too, "
    f"switch on Message Content Intent on the Bot page at {PORTAL}, and restart. The bot never needs it."
)
ENDPOINT_SET = (
    "The application has an Interactions Endpoint URL, so Discord sends every command there, and none to this bot. "
    f"Clear it, on the General Information page at {PORTAL}."
)


class LoginProblem(Exception):
    """Signals that the bot cannot log in. Its message says what to do, and never contains the token."""


class BadToken(LoginProblem):
    setting = "DISCORD_TOKEN"


def invite_link(application_id: int) -> str:
    return discord.utils.oauth_url(application_id, permissions=PERMISSIONS, scopes=("bot", "applications.commands"))


def has_message_content(application: discord.AppInfo) -> bool:
    return application.flags.gateway_message_content or application.flags.gateway_message_content_limited


def clean_token(pasted: str) -> str:
    """Return a token without the quotes and prefixes that people paste along with it."""
    token = pasted.strip().removeprefix("DISCORD_TOKEN=").strip("\"' ").removeprefix("Bot ")
    if not token:
        raise LoginProblem("There is no DISCORD_TOKEN. Run `lamplighter setup`, or put your bot's token in .env.")
    if not re.fullmatch(r"[\w.-]{1,256}", token, re.ASCII):
        raise BadToken(f"DISCORD_TOKEN has characters that no token has. {_NEW_TOKEN}")
    return token


@contextmanager
def explain_login_errors() -> Iterator[None]:
    """Turn what discord.py raises on connecting into a `LoginProblem`."""
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # the bot has no voice
    try:
        yield
    except discord.LoginFailure:
        raise BadToken(f"Discord refused DISCORD_TOKEN. {_NEW_TOKEN}") from None
    except discord.PrivilegedIntentsRequired:
        raise LoginProblem("Message Content was switched off while the bot ran. Start it again.") from None
    except discord.ConnectionClosed as closed:
        advice = _NEW_TOKEN if closed.code == 4004 else "If it is 4010 or 4011, correct --shards and --shard-count."
        raise LoginProblem(f"Discord closed the connection with code {closed.code}. {advice}") from None
    except discord.HTTPException as error:
        raise LoginProblem(_explain_refusal(error)) from None
    except aiohttp.ClientConnectorCertificateError as error:
        raise LoginProblem(_explain_certificate(error.certificate_error)) from None
    except (aiohttp.ClientError, discord.GatewayNotFound, TimeoutError) as error:
        cause = str(error) or "no answer in time"
        raise LoginProblem(f"Discord cannot be reached ({cause}). Check the network, and try again.") from None


def _explain_certificate(error: Exception) -> str:
    if sys.platform == "darwin":  # where Python from python.org comes with no certificates
        fix = "Run “Install Certificates.command”, in Python's folder under Applications."
    else:
        fix = "Install or update the system's root certificates, often a package called ca-certificates."
    return (
        f"Discord's certificate cannot be verified ({getattr(error, 'verify_message', error)}). {fix} "
        "If that does not help, check the clock, or set SSL_CERT_FILE to the certificate of your network's proxy."
    )


def _explain_refusal(error: discord.HTTPException) -> str:
    said = f"status {error.status}, code {error.code}: {shortened(error.text, 300)}"
    if error.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return f"Discord is failing ({said}). See https://discordstatus.com, and try again later."
    if error.status == HTTPStatus.TOO_MANY_REQUESTS:
        return f"Discord is limiting this bot or this machine's address ({said}). Wait an hour before trying again."
    return f"Discord refused a request ({said}). Check the application's settings at {PORTAL}."
