"""Defines the `lamplighter` command."""

import io
import sys
from collections.abc import Sequence

import click

from bot.cli import backups, check, doctor, library, play, quests, serve, setup
from bot.cli.common import Failure
from bot.engine import Refused, printable
from bot.ops.config import BadSetting, load_settings
from bot.storage.database import CannotOpen

HOW_TO_CONNECT = """\
There is no Discord token yet, so here is the game in your terminal.
To put it on Discord, run `lamplighter setup` (from a clone: `make setup`).
Or make an application at https://discord.com/developers/applications and put its bot token in .env as DISCORD_TOKEN.
"""


@click.group(
    commands=[
        serve.serve,
        play.play,
        check.check,
        library.library,
        setup.setup,
        doctor.doctor,
        quests.solve,
        quests.new,
        backups.backup,
        backups.restore,
        backups.transfer,
    ],
    invoke_without_command=True,
    epilog="With no command: serve if there is a token, and otherwise play.",
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="lamplighter", message="%(prog)s %(version)s")
@click.pass_context
def lamplighter(context: click.Context) -> None:
    """Host text adventures on Discord, or play them in this terminal."""
    if context.invoked_subcommand:
        return
    token = load_settings().discord_token
    if not token:
        print(HOW_TO_CONNECT)
    context.invoke(serve.serve if token else play.play)


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # its encoding may lack some of a map's letters
    try:
        return lamplighter(argv, "lamplighter", standalone_mode=False) or 0
    except click.ClickException as usage:
        usage.show()
        return usage.exit_code
    except (Failure, Refused, BadSetting, CannotOpen) as failure:
        print(printable(str(failure)), file=sys.stderr)
        return 1
    except click.Abort:
        return 130
