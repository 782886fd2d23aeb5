"""Defines `lamplighter setup`, which leads an operator from no application to an invite link."""

import asyncio
import os
import re
import subprocess
import sys
from getpass import getpass
from io import StringIO
from pathlib import Path

import click
import discord
from dotenv.parser import parse_stream

from bot.cli.common import Failure
from bot.discord_ui.login import MESSAGE_CONTENT, PORTAL, LoginProblem, clean_token, explain_login_errors, invite_link
from bot.engine import printable
from bot.ops.config import ENV_FILE, read_env_file

TRIES = 3
ON_WINDOWS = os.name == "nt"
STEPS = f"""\
Connect Lamplighter to Discord:

  1. Open {PORTAL} and press New Application. Any name will do.
  2. On its Installation page, leave Guild Install on. Tick User Install too, to let people take the bot anywhere.
  3. On its Bot page, press Reset Token and copy the token. No privileged intent is needed.
"""


@click.command()
def setup() -> None:
    """Connect the bot to Discord, step by step."""
    print(STEPS)
    token, application = _working_token()
    try:
        is_private = _save(token, ENV_FILE)
    except OSError as error:
        raise Failure(f"{ENV_FILE} cannot be written: {error.strerror}. Run this in a folder of your own.") from None
    readers = "only you can read" if is_private else "could not be made private. Keep it in a folder of your own"
    print(f"\nThe token is that of {printable(application.name)}. It is saved in {ENV_FILE}, which {readers}.\n")
    print(f"  4. Add the bot to your server: {invite_link(application.id)}")
    print("  5. Start it with `lamplighter` (from a clone: `make run`), and type /play in Discord.")
    print(f"\n{MESSAGE_CONTENT}")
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


def _save(token: str, path: Path) -> bool:
    """Save the token beside the file's other settings, in UTF-8, and return whether only this user can read it."""
    lines = parse_stream(StringIO(read_env_file(path), newline=None))
    others = "".join(line.original.string for line in lines if line.key != "DISCORD_TOKEN").rstrip()
    path.touch(0o600)
    path.chmod(0o600)
    is_private = not ON_WINDOWS or _restrict_on_windows(path)
    # Written in place: `dotenv.set_key` would put a new file there, which on Windows has its folder's permissions.
    path.write_text(f"{others}\nDISCORD_TOKEN={token}\n".lstrip(), "utf-8")
    return is_private


def _restrict_on_windows(path: Path) -> bool:
    """Give this user alone access to a file, which `chmod` cannot do on Windows, and return whether that worked."""
    tools = Path(os.environ.get("SYSTEMROOT", r"C:\Windows"), "System32")
    try:
        [user] = re.findall(rb'"(S-1-[\d-]+)"', subprocess.check_output([tools / "whoami.exe", "/user", "/fo", "csv"]))
        for change in (["/reset"], ["/inheritance:r", "/grant:r", f"*{user.decode()}:F"]):
            subprocess.run([tools / "icacls.exe", path, *change], check=True, capture_output=True)
    except (OSError, ValueError, subprocess.CalledProcessError):
        return False
    return True
