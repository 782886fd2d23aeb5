"""`lamplighter setup`: from no application to an invite link."""

import asyncio
import os
import sys
from getpass import getpass
from pathlib import Path

import click
import discord
import dotenv

from bot.cli.common import Failure
from bot.discord_ui.login import PORTAL, LoginProblem, clean_token, explain_login_errors, invite_link
from bot.engine import printable
from bot.ops.config import ENV_FILE, read_env_file

TRIES = 3
STEPS = f"""\
Connect Lamplighter to Discord:

  1. Open {PORTAL} and press New Application. Any name will do.
  2. On its Installation page, leave Guild Install on. Tick User Install too, to let people take the bot anywhere.
  3. On its Bot page, press Reset Token and copy the token. Leave every privileged intent off.
"""


@click.command()
def setup() -> None:
    """Connect the bot to Discord, step by step."""
    print(STEPS)
    token, application = _working_token()
    try:
        _save(token, ENV_FILE)
    except OSError as error:
        raise Failure(f"{ENV_FILE} cannot be written: {error.strerror}. Run this in a folder of your own.") from None
    print(
        f"\nThe token is that of {printable(application.name)}. It is saved in {ENV_FILE}, which only you can read.\n"
    )
    print(f"  4. Add the bot to your server: {invite_link(application.id)}")
    print("  5. Start it with `lamplighter` (from a clone: `make run`), and type /play in Discord.")
    if os.environ.get("DISCORD_TOKEN", token) != token:
        print("\nAnother DISCORD_TOKEN is set in your environment, and would win over this one. Unset it.")


def _working_token() -> tuple[str, discord.AppInfo]:
    for _ in range(TRIES):
        if not (pasted := _ask("Paste the token here (it will not be shown): ")).strip():
            break
        try:
            token = clean_token(pasted)
            with explain_login_errors():
                return token, asyncio.run(_application_of(token))
        except LoginProblem as problem:
            print(problem, file=sys.stderr)
    raise Failure("No working token was given, so nothing was changed.")


def _ask(prompt: str) -> str:
    try:
        return getpass(prompt) if sys.stdin.isatty() else sys.stdin.readline(1024)
    except EOFError:
        return ""


async def _application_of(token: str) -> discord.AppInfo:
    async with asyncio.timeout(30), discord.Client(intents=discord.Intents(guilds=True)) as client:
        await client.login(token)
        return await client.application_info()


def _save(token: str, path: Path) -> None:
    """Keep the other settings, in UTF-8. The file is its owner's alone before the token is in it."""
    others = read_env_file(path)
    path.touch(0o600)
    path.chmod(0o600)
    path.write_text(others, "utf-8")
    dotenv.set_key(path.resolve(), "DISCORD_TOKEN", token, quote_mode="never")
