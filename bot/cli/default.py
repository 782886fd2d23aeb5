"""`lamplighter` with no command."""

import argparse

from bot.cli import main
from bot.settings import load_settings

HOW_TO_CONNECT = """\
There is no Discord token yet, so here is the game in your terminal.
To put it on Discord, run `lamplighter setup` (from a clone: `make setup`).
Or make an application at https://discord.com/developers/applications and put its bot token in .env as DISCORD_TOKEN.
"""


def run(args: argparse.Namespace) -> int:
    if load_settings().discord_token:
        return main(["serve"])
    print(HOW_TO_CONNECT)
    return main(["play"])
