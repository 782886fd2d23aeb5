"""Defines the `lamplighter` command."""

import io
import sys
from collections.abc import Sequence
from importlib import import_module

import click

from bot.cli.common import Failure
from bot.engine import printable
from bot.ops.config import BadSetting, load_settings
from bot.storage.database import CannotOpen

HOW_TO_CONNECT = """\
There is no Discord token yet, so here is the game in your terminal.
To put it on Discord, run `lamplighter setup` (from a clone: `make setup`).
Or make an application at https://discord.com/developers/applications and put its bot token in .env as DISCORD_TOKEN.
"""


_MODULES = {
    **{name: name for name in ("serve", "play", "check", "library", "setup", "doctor")},
    **dict.fromkeys(("solve", "new"), "quests"),
    **dict.fromkeys(("backup", "restore", "transfer"), "backups"),
}


class LazyGroup(click.Group):
    """Imports only the command that runs, so that `check` does not wait for discord.py, nor `serve` hold the rest."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _load_command(cmd_name) if cmd_name in _MODULES else None


def _load_command(name: str) -> click.Command:
    command: click.Command = getattr(import_module(f"bot.cli.{_MODULES[name]}"), name)
    return command


@click.group(
    cls=LazyGroup,
    invoke_without_command=True,
    epilog="With no command: serve if there is a token, and otherwise play.",
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.pass_context
def lamplighter(context: click.Context) -> None:
    """Host text adventures on Discord, or play them in this terminal."""
    if context.invoked_subcommand:
        return
    token = load_settings().discord_token
    if not token:
        print(HOW_TO_CONNECT)
    context.invoke(_load_command("serve" if token else "play"))


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # its encoding may lack some of a map's letters
    try:
        return lamplighter(argv, "lamplighter", standalone_mode=False) or 0
    except click.ClickException as usage:
        usage.show()
        return usage.exit_code
    except (Failure, BadSetting, CannotOpen) as failure:
        print(printable(str(failure)), file=sys.stderr)
        return 1
    except click.Abort:
        return 130
